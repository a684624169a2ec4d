"""Details that point at a person: e-mail addresses, home directories, session ids, numbers and street addresses."""

import re
from collections.abc import Iterator

from skillctl.checks.screen.findings import EMAIL, HOME_PATH, PERSONAL_DATA, SESSION_ID, ScreenMatch

# The look-behind starts a match only at the beginning of a word, which keeps long lines linear.
EMAIL_ADDRESS = re.compile(r"(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b", re.ASCII)
_NOBODY = re.compile(
    r"^(git|no-?reply)@|@\dx\.|\.(png|jpe?g|gif|svg|webp|js|ts|py|json|ya?ml|css|patch|service)$", re.IGNORECASE
)
_HOME = re.compile(
    r"""(?: (?<![\w.~/-]) | (?<=file://) | (?<=/mnt/[a-z]) | (?<=/c) )
    (?: /home/ | /Users/ | [A-Za-z]:[\\/]+[Uu]sers[\\/]+ ) (?P<user>(?u:\w[\w.-]*))""",
    re.VERBOSE | re.ASCII,
)
_SHARED_HOME = re.compile(
    r"runner(admin)?|user(name)?|you|me|name|shared|public|node|vscode|linuxbrew|.+\.(html?|php|aspx?|css|js|png)",
    re.IGNORECASE,
)
_SESSION = re.compile(
    r"""(?: (?:session|sess(?=id)|conversation|会话|对话) [ _-]? (?:id)? \\?["']? [ \t]* [:=：]? [ \t]* \\?["']?
          | --resume[ =] | \bsess_ | \bsid= | (?:chatgpt\.com/c|claude\.ai/chat)/ )
        (?P<id> (?=[\w-]{0,80}\d[\w-]{0,80}\d) [A-Za-z0-9][\w-]{7,200} ) (?![\w-]|\.\w|[(\[])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_SESSION_WORDS = ("sess", "conversation", "会话", "对话", "--resume", "sid=", "chatgpt.com/", "claude.ai/")
"""Every match of `_SESSION` has one of these."""
_WORDS_OR_DATE = re.compile(r"[A-Za-z_-]{7,}\d*|\d{4}-\d\d-\d\d.*")
# Phones, cards and identity numbers as people space them. Dates, versions and lists of numbers have other shapes.
SPACED_NUMBER = re.compile(
    r"""(?<![\w.-]) (?: \+\d[\d ().-]{7,18}\d | \(\d{2,4}\)[ ]?\d{3,4}[ .-]?\d{3,4} | \d{3}[ .-]\d{2,4}[ .-]\d{4}
    | 0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4} | \d{4}(?:[ -]\d{4}){3}
    | [A-Z]{2}\d\d(?:[ ]?[A-Z0-9]{4}){3,7}[ ]?\d{0,3} ) (?!\w)""",
    re.VERBOSE | re.ASCII,
)
STREET_ADDRESS = re.compile(
    r"\b\d{1,5}\w? (?:[A-Z]\w+ ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Boulevard|Way|Terrace|Court)\b"
    r"|[一-鿿]{2,8}[路街巷]\d+号\w{0,12}"
)
# In code, digits without spaces are mostly times and sizes, so these need a label or a fixed form.
_LABELLED_NUMBER = re.compile(
    r"""(?: (?<![a-z]) (?: phone | mobile | tel | ssn | passport | card | dob | birth(?:.?da(?:te|y))? | born )
        (?:.?(?:number|no))? | 手机号? | 电话 | 身份证号? | 生日 )
        ["']? [ ]? [:=：]? [ ]? ["']? [a-z]{0,2} \d[\d/.-]{6,18}\d
    | (?<![\w.]) (?: 1[3-9]\d{9} | [1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx] ) (?![\w.])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_SAMPLE_ADDRESS = re.compile(
    r"(user|test|you|me|name|e?mail|admin|someone|foo|a|b)\d?@([\w.]*\.)?(example(\.\w+)?|test|invalid)", re.IGNORECASE
)


def find_personal_data(text: str) -> Iterator[ScreenMatch]:
    """Find what `find_personal` does, apart from sample addresses, and personal numbers and street addresses."""
    yield from (hit for hit in find_personal(text) if not _SAMPLE_ADDRESS.fullmatch(text, hit.start, hit.end))
    for pattern in (SPACED_NUMBER, _LABELLED_NUMBER):
        yield from (ScreenMatch(PERSONAL_DATA, *match.span(), "a personal number") for match in pattern.finditer(text))
    yield from (
        ScreenMatch(PERSONAL_DATA, *match.span(), "a street address") for match in STREET_ADDRESS.finditer(text)
    )


def find_personal(text: str) -> Iterator[ScreenMatch]:
    if "@" in text:
        for match in EMAIL_ADDRESS.finditer(text):
            if not _NOBODY.search(match[0]):
                yield ScreenMatch(EMAIL, *match.span(), "an e-mail address")
    # These patterns are slow to search for, and most texts lack their words.
    lowered = text.lower()
    for match in _HOME.finditer(text) if "/home/" in text or "users" in lowered else ():
        if not _SHARED_HOME.fullmatch(match["user"]):
            yield ScreenMatch(HOME_PATH, *match.span(), "a path in someone's home directory")
    for match in _SESSION.finditer(text) if any(word in lowered for word in _SESSION_WORDS) else ():
        if not _WORDS_OR_DATE.fullmatch(match["id"]):
            yield ScreenMatch(SESSION_ID, *match.span("id"), "a session id")
