"""Secrets: what the scanner knows by their shape, and the plain passwords and keys that it leaves alone."""

import re
from collections.abc import Iterator

from skillctl.base import lazy
from skillctl.screen import scanner
from skillctl.screen.hits import SECRET, Hit
from skillctl.screen.personal import EMAIL_ADDRESS

_PASSWORD = r"password|passwd|passphrase|(?<![a-z])pwd|(?<=_)pass|密码|口令"
_KEY = r"secret|token|(?:api|access|secret|private|auth|signing|encryption|account)[ _-]?key|密钥|秘钥|令牌"
_ASSIGNMENT = lazy.pattern(
    rf"""(?: (?P<password>{_PASSWORD}) | {_KEY} )
    (?: \\?["'] \]? | \*\* | :\ str )?
    (?P<sign> [ \t]* (?: :=|=>|[=:：]|是|为 ) [ \t]* | \ is:?\ | >(?=[^<>\s]{{6,200}}</) )
    (?: \\?(?P<quote>["'`]) (?P<quoted>[^\s"'`\\][^\n"'`\\]{{5,200}}) \\?(?P=quote)
      | (?P<bare>[\w!@\#%^*+/~.$=-]{{6,200}}+) (?![(\[{{:]|<(?!/)) )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_URL = lazy.pattern(r"://[^\s:/@\"'`]{0,100}:(?P<password>[^\s/\"'`]{3,200})@(?P<host>[\w.-]+)")
_SHAPES = {
    # The scanner reports this id only beside its secret half.
    "an AWS access key id": lazy.pattern(r"A[KS]IA(?<![A-Za-z0-9]{5})[A-Z0-9]{16}(?![A-Za-z0-9])"),
    "an API key": lazy.pattern(r"sk-(?<![\w-]{4})[A-Za-z0-9_-]{20,}", re.ASCII),
    "a GitHub token": lazy.pattern(r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}", re.ASCII),
    "a Slack token": lazy.pattern(r"xox[abprs]-\d{6,}-[A-Za-z0-9-]{10,}"),
    "a bearer token": lazy.pattern(r"Bearer [A-Za-z0-9_.~+/=-]{24,}"),
    "a Basic login": lazy.pattern(r"Authorization\W{1,6}Basic [A-Za-z0-9+/]{16,}=*"),
    "a cloud access key id": lazy.pattern(r"(?:LTAI|AKID)(?<![A-Za-z0-9]{5})[A-Za-z0-9]{16,32}(?![A-Za-z0-9])"),
    "a Feishu webhook": lazy.pattern(r"open-apis/bot/v2/hook/[0-9a-f-]{36}"),
    # The scanner needs a key's last line too, which an excerpt lacks.
    "a private key": lazy.pattern(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s+[A-Za-z0-9+/=]{40,})+"),
}
_ARGUMENT = lazy.pattern(
    r"""(?: (?P<password> --password[ ] | login[ ]\S{1,80}\s+password[ ] | mysql\w*[ ](?:\S{1,80}[ ]){0,8}?-p )
          | --(?:token|secret|api-key)[ ] )
    ["']? (?P<value>[^\s"'`]{6,200})""",
    re.VERBOSE,
)
_STAND_IN = lazy.pattern(
    r"""example|sample|dummy|fake|placeholder|redacted|change.?(me|this|it)|replace|your|xxx|\*\*\*|\.\.\.|…
    | ^(my|test|mock|some|new|old|wrong|invalid)[\W_]?(pass|secret|token|key|api|db)
    | ^[$%<\[@/~] | ^\.\.?/ | :// | [{}] | \$\( | %[s(] | ^(.)\4+$""",
    re.VERBOSE | re.IGNORECASE,
)
_USUAL_PASSWORDS = lazy.pattern(
    r"([a-z]+_)?(pass(word|wd)?|pwd|secret|postgres|mysql|root|admin|guest|test|bar|token)\d?"
)
_NAME_IN_CODE = lazy.pattern(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+|[A-Z][A-Z0-9]*(_[A-Z0-9]+)+|[a-z][a-z0-9]*(_[a-z0-9]+)+")
_PASSPHRASE = lazy.pattern(r"[a-z0-9]+( [a-z0-9]+){2,}")
_LOG_LINE = lazy.pattern(r"\d:\d\d:\d\d\b.*\b(INFO|DEBUG)\b.*: $")
_EXAMPLE_SITE = lazy.pattern(r"\b(https?|ftps?)://[^\s/]+@([\w-]+\.)*example\.(com|org|net)\b")
_PLAIN_PASSWORD = "a password"
_URL_PASSWORD = "a URL with a password"


def find_secrets(text: str) -> list[Hit]:
    """In order, and without overlaps."""
    scanned = [hit for hit in scanner.scan(text) if not _is_textbook_example(text, hit)]
    merged: list[Hit] = []
    for hit in sorted([*scanned, *_assigned(text), *_shaped(text)], key=lambda hit: hit.start):
        if merged and hit.start < merged[-1].end:
            first = merged.pop()
            hit = Hit(SECRET, first.start, max(first.end, hit.end), first.what)
        merged.append(hit)
    return merged


def is_likely_a_sample(hit: Hit, text: str) -> bool:
    """What manuals and tests are full of: a log line, an address in a password's place, a login at example.com."""
    before = text[max(hit.start - 120, 0) : hit.start].rpartition("\n")[2]
    if hit.what == _PLAIN_PASSWORD:
        return bool(_LOG_LINE.search(before) or EMAIL_ADDRESS.fullmatch(text, hit.start, hit.end))
    is_url = hit.what == _URL_PASSWORD or "credential-uri" in hit.what
    return is_url and any(
        match.start() < len(before) + hit.end - hit.start and len(before) < match.end()
        for match in _EXAMPLE_SITE.finditer(before + text[hit.start : hit.end + 120])
    )


def _assigned(text: str) -> Iterator[Hit]:
    for match in _ASSIGNMENT.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        value = match[group].rstrip(".") if group == "bare" else match[group]
        if _STAND_IN.search(match[group]) or (group == "bare" and _NAME_IN_CODE.fullmatch(value)):
            continue
        if " " in value and not (match["password"] and "=" in match["sign"] and _PASSPHRASE.fullmatch(value)):
            continue
        if match["password"] and _is_password(value, is_quoted=group == "quoted"):
            yield Hit(SECRET, *match.span(group), _PLAIN_PASSWORD)
        elif _is_random(value):
            yield Hit(SECRET, *match.span(group), "a key or token")
    for match in _ARGUMENT.finditer(text):
        value = match["value"]
        is_secret = _is_password(value, is_quoted=False) if match["password"] else _is_random(value)
        if is_secret and not _STAND_IN.search(value) and not _NAME_IN_CODE.fullmatch(value):
            yield Hit(SECRET, *match.span("value"), "a password or token in a command")


def _shaped(text: str) -> Iterator[Hit]:
    for match in _URL.finditer(text):
        if not _is_example_url(match):
            yield Hit(SECRET, *match.span("password"), _URL_PASSWORD)
    for what, shape in _SHAPES.items():
        for match in shape.finditer(text):
            if _is_random(match[0], digit_runs=1) and not _STAND_IN.search(match[0]):
                yield Hit(SECRET, *match.span(), what)


def _is_textbook_example(text: str, hit: Hit) -> bool:
    """The scanner takes `Bearer ACCESS_TOKEN` and `user:pass@host` for secrets."""
    if "curl-auth" in hit.what:
        return bool(re.fullmatch(r"[A-Z]+(_[A-Z]+)+", text[hit.start : hit.end]))
    url = _URL.search(text, max(hit.start - 110, 0), hit.end + 100) if "credential-uri" in hit.what else None
    return url is not None and url.start() < hit.end and hit.start < url.end() and _is_example_url(url)


def _is_example_url(url: re.Match[str]) -> bool:
    is_nowhere = re.fullmatch(r"[^.]+|127\.0\.0\.1|(.+\.)?example\.\w+", url["host"])
    is_usual = is_nowhere and _USUAL_PASSWORDS.fullmatch(url["password"])
    return bool(is_usual or re.match(r"://user(name)?:pass(word)?@", url[0]) or _STAND_IN.search(url["password"]))


def _is_password(value: str, *, is_quoted: bool) -> bool:
    """A single word is a label or a variable far more often than it is a password."""
    has_letter, has_digit = re.search("[A-Za-z]", value), re.search(r"\d", value)
    if has_letter and (has_digit or re.search(r"\w[!@#%^&*]", value.rstrip("!*"))):
        return True
    is_about_passwords = re.search("(?<!secret)pass|pwd", value, re.IGNORECASE)
    return is_quoted and len(value) >= 8 and not is_about_passwords and not _NAME_IN_CODE.fullmatch(value)


def _is_random(value: str, digit_runs: int = 3) -> bool:
    return len(value) >= 16 and len(set(value)) >= 10 and len(re.findall(r"\d+", value)) >= digit_runs
