"""Secrets: what the scanner knows by their shape, and the plain passwords and keys that it leaves alone."""

import re
from collections.abc import Iterator

from skillctl.checks.screen import scanner
from skillctl.checks.screen.credentials import PASSWORD, find_credentials
from skillctl.checks.screen.findings import SECRET, ScreenMatch
from skillctl.checks.screen.personal import EMAIL_ADDRESS
from skillctl.checks.screen.values import is_placeholder, is_varied

_URL = re.compile(r"://[^\s:/@\"'`]{0,100}:(?P<password>[^\s/\"'`]{3,200})@(?P<host>[\w.-]+)")
_SHAPES = {
    # The scanner reports this id only beside its secret half.
    "an AWS access key id": re.compile(r"A[KS]IA(?<![A-Za-z0-9]{5})[A-Z0-9]{16}(?![A-Za-z0-9])"),
    "an API key": re.compile(r"sk-(?<![\w-]{4})[A-Za-z0-9_-]{20,}", re.ASCII),
    "a GitHub token": re.compile(r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}", re.ASCII),
    "a Slack token": re.compile(r"xox[abprs]-\d{6,}-[A-Za-z0-9-]{10,}"),
    "a bearer token": re.compile(r"Bearer [A-Za-z0-9_.~+/=-]{24,}"),
    "a Basic login": re.compile(r"Authorization\W{1,6}Basic [A-Za-z0-9+/]{16,}=*"),
    "a cloud access key id": re.compile(r"(?:LTAI|AKID)(?<![A-Za-z0-9]{5})[A-Za-z0-9]{16,32}(?![A-Za-z0-9])"),
    "a Feishu webhook": re.compile(r"open-apis/bot/v2/hook/[0-9a-f-]{36}"),
    # The scanner needs a key's last line too, which an excerpt lacks.
    "a private key": re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s+[A-Za-z0-9+/=]{40,})+"),
}
_USUAL_PASSWORDS = re.compile(
    r"([a-z]+_)?(pass(word|wd)?|pwd|secret|postgres|mysql|root|admin|guest|test|bar|token)\d?"
)
_LOG_LINE = re.compile(r"\d:\d\d:\d\d\b.*\b(INFO|DEBUG)\b.*: $")
_EXAMPLE_SITE = re.compile(r"\b(https?|ftps?)://[^\s/]+@([\w-]+\.)*example\.(com|org|net)\b")
_URL_PASSWORD = "a URL with a password"


def find_secrets(text: str) -> list[ScreenMatch]:
    """Find secrets, in order and without overlaps."""
    scanned = [hit for hit in scanner.scan(text) if not _is_textbook_example(text, hit)]
    merged: list[ScreenMatch] = []
    for hit in sorted([*scanned, *_shaped(text), *find_credentials(text)], key=lambda hit: hit.start):
        if merged and hit.start < merged[-1].end:
            first = merged.pop()
            hit = ScreenMatch(SECRET, first.start, max(first.end, hit.end), first.what)
        merged.append(hit)
    return merged


def is_likely_a_sample(hit: ScreenMatch, text: str) -> bool:
    """Whether a match is a usual sample: a log line, an address in a password's place, a login at example.com."""
    before = text[max(hit.start - 120, 0) : hit.start].rpartition("\n")[2]
    if hit.what == PASSWORD:
        return bool(_LOG_LINE.search(before) or EMAIL_ADDRESS.fullmatch(text, hit.start, hit.end))
    is_url = hit.what == _URL_PASSWORD or "credential-uri" in hit.what
    return is_url and any(
        match.start() < len(before) + hit.end - hit.start and len(before) < match.end()
        for match in _EXAMPLE_SITE.finditer(before + text[hit.start : hit.end + 120])
    )


def _shaped(text: str) -> Iterator[ScreenMatch]:
    for match in _URL.finditer(text):
        if not _is_example_url(match):
            yield ScreenMatch(SECRET, *match.span("password"), _URL_PASSWORD)
    for what, shape in _SHAPES.items():
        for match in shape.finditer(text):
            if is_varied(match[0], digit_runs=1) and not is_placeholder(match[0]):
                yield ScreenMatch(SECRET, *match.span(), what)


def _is_textbook_example(text: str, hit: ScreenMatch) -> bool:
    """Whether a match is a placeholder that the scanner takes for a secret, such as `user:pass@host`."""
    if "curl-auth" in hit.what:
        value = text[hit.start : hit.end].rpartition(":")[2]
        return bool(re.fullmatch(r"[A-Z]+(_[A-Z]+)+", value)) or is_placeholder(value)
    url = _URL.search(text, max(hit.start - 110, 0), hit.end + 100) if "credential-uri" in hit.what else None
    return url is not None and url.start() < hit.end and hit.start < url.end() and _is_example_url(url)


def _is_example_url(url: re.Match[str]) -> bool:
    is_nowhere = re.fullmatch(r"[^.]+|127\.0\.0\.1|(.+\.)?example\.\w+", url["host"])
    is_usual = is_nowhere and _USUAL_PASSWORDS.fullmatch(url["password"])
    return bool(is_usual or re.match(r"://user(name)?:pass(word)?@", url[0]) or is_placeholder(url["password"]))
