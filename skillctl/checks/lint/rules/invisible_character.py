"""Characters that a model reads and a reviewer can't see."""

import re
import string
import unicodedata
from collections.abc import Iterator

from skillctl._core.errors import BadInput
from skillctl._core.filetree import Kind
from skillctl._core.findings import Severity
from skillctl._core.text import Lines
from skillctl.checks.lint.rule import LintEdit, LintRule, Problem
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.package import DERIVED

INVISIBLE = LintRule(
    "invisible-character",
    Severity.ERROR,
    "The text holds characters that a model reads and a reviewer can't see",
    "Remove them; `skillctl check --fix` does that in Markdown.",
)
RULES = (INVISIBLE,)

_TEXT_SUFFIXES = (".md", ".txt", ".py", ".sh", ".js", ".mjs", ".ts", ".yaml", ".yml", ".json", ".toml")
_VISIBLE_ASCII = string.printable.encode()
_RUN = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164\ufe00-\ufe0f\ufeff"
    r"\U000e0000-\U000e007f\U000e0100-\U000e01ef]+"
)
# These spell out hidden words, or show the text in another order than a model reads it.
_DECEPTIVE = re.compile(r"[\u202d\u202e\U000e0000-\U000e007f]")
_SHAPING = re.compile(r"[\ufe00-\ufe0f\U000e0100-\U000e01ef]?[\u200c\u200d]?")
_DIRECTION = re.compile(r"[\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,3}")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_REGION_FLAG = re.compile(r"\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")
_LONGEST_ACCIDENT = 7


def check(skill: LintTarget) -> Iterator[Problem]:
    for file, kind in skill.files.items():
        if not file.lower().endswith(_TEXT_SUFFIXES) or (kind is Kind.LINK and file != skill.entry):
            continue
        if file in DERIVED and skill.is_package:
            continue
        try:
            text = skill.text if file == skill.entry else skill.read(file)
        except BadInput:
            continue
        # Dropping what is plainly visible first is several times quicker than searching all of the text.
        if _RUN.search(text.encode().translate(None, _VISIBLE_ASCII).decode()):
            yield from _in_text(skill.path(file), text)


def _in_text(path: str, text: str) -> Iterator[Problem]:
    is_markdown = path.lower().endswith(".md")
    lines = Lines(text)
    for run in _RUN.finditer(text, int(text.startswith("\ufeff"))):
        is_deceptive = bool(_DECEPTIVE.search(run[0])) or len(run[0]) > _LONGEST_ACCIDENT
        # Programs and data have their own uses for the harmless ones.
        if _has_a_purpose(text, run) or not (is_deceptive or is_markdown):
            continue
        first = f"U+{ord(run[0][0]):04X} {unicodedata.name(run[0][0], '')}".strip()
        message = f"{len(run[0])} invisible characters, starting with {first}" if run[0][1:] else f"invisible {first}"
        fix = LintEdit(*run.span(), "") if is_markdown else None
        yield INVISIBLE.at(path, lines.number_at(run.start()), message, fix=fix, doubtful=not is_deceptive)


def _has_a_purpose(text: str, run: re.Match[str]) -> bool:
    """Whether a run of invisible characters is needed.

    Emoji and many scripts need some of them, and a zero-width space keeps an inner code fence from closing.
    """
    start, end = run.span()
    previous = text[start - 1 : start]
    if _SHAPING.fullmatch(run[0]):
        return not previous.isascii() or text[end : end + 1] == "\u20e3"
    if _DIRECTION.fullmatch(run[0]):
        return _RIGHT_TO_LEFT.search(text, max(0, start - 80), end + 80) is not None
    if run[0] == "\u200b":
        return text.startswith("``", end)
    return _REGION_FLAG.fullmatch(previous + run[0]) is not None
