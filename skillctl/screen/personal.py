"""Details that point at a person: e-mail addresses, home folders and session ids."""

import re
from collections.abc import Iterator

from skillctl.base import lazy
from skillctl.screen.hits import EMAIL, HOME_PATH, SESSION_ID, Hit

# The look-behind starts a match only at the beginning of a word, which keeps long lines linear.
EMAIL_ADDRESS = lazy.pattern(r"(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b", re.ASCII)
_NOBODY = lazy.pattern(
    r"^(git|no-?reply)@|@\dx\.|\.(png|jpe?g|gif|svg|webp|js|ts|py|json|ya?ml|css|patch|service)$", re.IGNORECASE
)
_HOME = lazy.pattern(
    r"""(?: (?<![\w.~/-]) | (?<=file://) | (?<=/mnt/[a-z]) | (?<=/c) )
    (?: /home/ | /Users/ | [A-Za-z]:[\\/]+[Uu]sers[\\/]+ ) (?P<user>(?u:\w[\w.-]*))""",
    re.VERBOSE | re.ASCII,
)
_SHARED_HOME = lazy.pattern(
    r"runner(admin)?|user(name)?|you|me|name|shared|public|node|vscode|linuxbrew|.+\.(html?|php|aspx?|css|js|png)",
    re.IGNORECASE,
)
_SESSION = lazy.pattern(
    r"""(?: (?:session|sess(?=id)|conversation|会话|对话) [ _-]? (?:id)? \\?["']? [ \t]* [:=：]? [ \t]* \\?["']?
          | --resume[ =] | \bsess_ | \bsid= | (?:chatgpt\.com/c|claude\.ai/chat)/ )
        (?P<id> (?=[\w-]{0,80}\d[\w-]{0,80}\d) [A-Za-z0-9][\w-]{7,200} ) (?![\w-]|\.\w|[(\[])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_WORDS_OR_DATE = lazy.pattern(r"[A-Za-z_-]{7,}\d*|\d{4}-\d\d-\d\d.*")


def find_personal(text: str) -> Iterator[Hit]:
    if "@" in text:
        for match in EMAIL_ADDRESS.finditer(text):
            if not _NOBODY.search(match[0]):
                yield Hit(EMAIL, *match.span(), "an e-mail address")
    for match in _HOME.finditer(text):
        if not _SHARED_HOME.fullmatch(match["user"]):
            yield Hit(HOME_PATH, *match.span(), "a path in someone's home folder")
    for match in _SESSION.finditer(text):
        if not _WORDS_OR_DATE.fullmatch(match["id"]):
            yield Hit(SESSION_ID, *match.span("id"), "a session id")
