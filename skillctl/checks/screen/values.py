"""How much a value looks like a credential, wherever it stands."""

import re
from base64 import b64decode
from enum import IntEnum, auto


class Strength(IntEnum):
    NONE = auto()
    """A placeholder, a sample, a name in code or a short word."""
    WORD = auto()
    PHRASE = auto()
    """Longer than most words, as in `correcthorsebattery`."""
    MIXED = auto()
    """Letters with a digit or a symbol, as in `hunter2`, and also in `sha256`."""
    STRONG = auto()
    """Mixed in a way that words and names seldom are, as in `Winter2024!`."""
    RANDOM = auto()


_PLACEHOLDER = re.compile(
    r"""example|sample|dummy|fake|placeholder|redacted|change.?(me|this|it)|replace|your|xxx|\*\*\*|\.\.\.|…
    | ^(my|test|mock|some|new|old|wrong|invalid)[\W_]?(pass|secret|token|key|api|db)
    | ^[$%<\[@/~] | ^\.\.?/ | :// | [{}] | \$\( | %[s(] | %\d*\.\d*f | ^(.)\4+$""",
    re.VERBOSE | re.IGNORECASE,
)
# A value that only says what it is, and then counts: `secret123`, `secure-password-1`, `abc123`.
_SAMPLE = re.compile(
    r"""(?: (?: pass(?:word|wd)? | pwd | secret | secure | token | key | test | demo | foo | bar | abc(?:def?)? )
    [_-]? )+ (?: 1(?:2(?:3(?:4(?:5(?:6(?:78?9?)?)?)?)?)?)? | 456 | 789 )? [!@\#]*""",
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_CREDENTIALS = re.compile(r"(?<!secret)pass|pwd|credential|token|\b(secret|key)\b", re.IGNORECASE)
_NAME_IN_CODE = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+|[A-Z][A-Z0-9]*(_[A-Z0-9]+)+|[a-z][a-z0-9]*(_[a-z0-9]+)+")
_PHRASE = re.compile(r"[a-z]{12,}|[a-z]+(-[a-z]+){2,}|[a-z0-9]+( [a-z0-9]+){2,}")
_INNER_SYMBOL = re.compile(r"\w[!@#%^&*$]")
_WORD_AND_NUMBER = re.compile(r"([A-Z][A-Za-z]*[a-z][_-]?\d{2,}|[a-z]{4,}\d{3,})[!@#$%^&*]*|[A-Za-z]+\d[!#]")
_MADE_UP = re.compile(r"[A-Z][a-z]{3,}(?:(?:19|20)\d\d[!@#%*]*|[!@#%]\d{3,}|\d+[!@#%]+)")
_VERSIONED = re.compile(r"@v?\d{1,2}([.\d]*\.\d+)?$|@\d+-")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_TOKEN = re.compile(r"[\w+/=.~!@#$%^&*-]+", re.ASCII)
_RANDOM_PIECE_LENGTH = 3
"""Case and digits cut a name into words, and a random string into pieces of about two characters."""


def is_placeholder(value: str) -> bool:
    return any(_PLACEHOLDER.search(text) or _SAMPLE.fullmatch(text) for text in (value, _from_base64(value)))


def is_name_in_code(value: str) -> bool:
    return bool(_NAME_IN_CODE.fullmatch(value))


def is_varied(value: str, digit_runs: int) -> bool:
    return len(value) >= 16 and len(set(value)) >= 10 and len(re.findall(r"\d+", value)) >= digit_runs


def is_generated(value: str) -> bool:
    """Check for a random mix of both cases with digits or symbols. Hashes and ids mostly have one case."""
    has_all_kinds = all(re.search(kind, value) for kind in ("[a-z].*[a-z]", "[A-Z].*[A-Z]", "[^A-Za-z]"))
    is_url_encoded = len(re.findall(r"%[0-7][0-9A-F]", value)) >= 3
    return len(value) >= 10 and has_all_kinds and _is_scrambled(value) and not (is_url_encoded or is_placeholder(value))


def is_made_up(value: str) -> bool:
    """Check for what people make up to satisfy a password policy: a word with a capital, a number, maybe a symbol."""
    return bool(_MADE_UP.fullmatch(value)) and not is_placeholder(value)


def strength_of(value: str) -> Strength:
    if len(value) < 6 or is_placeholder(value):
        return Strength.NONE
    if " " in value:
        return Strength.WORD if _PHRASE.fullmatch(value) else Strength.NONE
    if _is_scrambled(value):
        return Strength.RANDOM if len(value) >= 16 else Strength.STRONG
    has_symbol, has_digit = _INNER_SYMBOL.search(value.rstrip("!*")), re.search(r"\d", value)
    if re.search("[A-Za-z]", value) and (has_digit or has_symbol):
        is_strong = _WORD_AND_NUMBER.fullmatch(value) or (has_digit and has_symbol and not _VERSIONED.search(value))
        return Strength.STRONG if is_strong and len(value) >= 8 and _TOKEN.fullmatch(value) else Strength.MIXED
    if len(value) < 8 or _ABOUT_CREDENTIALS.search(value) or is_name_in_code(value):
        return Strength.NONE
    return Strength.PHRASE if _PHRASE.fullmatch(value) else Strength.WORD


def _from_base64(value: str) -> str:
    """Decode a value that is words in Base64, and return nothing for any other."""
    try:
        words = b64decode(value, validate=True).decode("ascii")
    except ValueError:
        return ""
    return words if re.fullmatch(r"[a-z :_-]{8,}", words) else ""


def _is_scrambled(value: str) -> bool:
    if len(value) < 8 or len(set(value)) < 7 or not _TOKEN.fullmatch(value) or not re.search("[A-Za-z]", value):
        return False
    if "=" in value.rstrip("="):  # Base64 has it only at the end, so these are several settings
        return False
    parts = re.split(r"[_./-]+", value)
    pieces = _PIECE.findall(value)
    changes = len(pieces) - len(parts)  # those that a separator makes say nothing: `eu-west-1`
    is_choppy = changes >= 3 and sum(map(len, pieces)) <= _RANDOM_PIECE_LENGTH * len(pieces)
    return is_choppy or (changes >= 4 and is_varied(value, digit_runs=3))
