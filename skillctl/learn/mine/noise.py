"""What repeats in every history and is no fix: machines' files and commits, version bumps, formatting."""

import re
from functools import lru_cache

from skillctl._core.text import lines_of
from skillctl.learn.mine.edits import WORD, EditShape, LineEdit
from skillctl.skills.fix.generated import is_vendored_or_built

FORMATTING = "formatting"
VERSION_BUMPS = "version bumps"

_UNINSTRUCTIVE_PATH = re.compile(
    r"(^|/)(snapshots/|(change(log|s)|history|news|authors|contributors)(\.(md|rst|txt))?$)|\.(svg|pot?|ipynb)$",
    re.IGNORECASE,
)
_GENERATED_BLOCK = re.compile(
    r"\s*(<!--|#|//|/\*).*\b(auto-?generated|do not (manually )?(edit|modify))", re.IGNORECASE
)
_BLOCK_REACH = 8
_BOT = re.compile(
    r"\[bot\]|\b(bot|dependabot|renovate|greenkeeper|github[- ]actions?|crowdin|weblate|transifex)\b", re.IGNORECASE
)
_PREFIX = r"(\w+(\(.*?\))?: |\[[\w-]+\] )?"  # as in "chore(docs): " or "[docs] "
_AUTOMATIC = re.compile(
    _PREFIX + r"(automat(ed|ic) (\w+ )?(update|commit|sync|build|release)|(auto|re)-?generated?\b)", re.IGNORECASE
)
_REFORMAT = re.compile(_PREFIX + r"((re-?)?format|(apply|run) (black|prettier|\w*fmt))\b", re.IGNORECASE)
_RELEASE = re.compile(
    _PREFIX + r"(bump (the )?version|(prepare (for )?)?(release|version) v?\d|v?\d+\.\d+)", re.IGNORECASE
)
_NUMBER = re.compile(
    r"v?\d\w*|(?=[a-f]*\d)[0-9a-f]{7,}|(alpha|beta|rc|dev|post)\d*|unreleased|snapshot|(?-i:VERSION|NEXT)",
    re.IGNORECASE,
)
_VERSIONED = re.compile(r"\d\.[\dx]|\bv\d|[@^~]\d|version|\b(19|20)\d\d\b|[0-9a-f]{7}", re.IGNORECASE)
_ASSIGNED_NUMBER = re.compile(r"[=:(,]\s*\d+\s*([,;)}]|$)", re.MULTILINE)
_CALL = re.compile(r"\w\(")
_RULING_MARKS = frozenset("-|#")
_LAYOUT_MARKS = frozenset("\"'`,;\\()\ufeff")


def is_machine_path(path: str) -> bool:
    """Say whether a path is a lock file, vendored or generated code, or a list that only ever grows."""
    return is_vendored_or_built(path) or bool(_UNINSTRUCTIVE_PATH.search(path))


def is_in_generated_block(text: str, edit: LineEdit) -> bool:
    """Say whether a comment close by says that a tool writes these lines."""
    nearby = lines_of(text)[max(edit.start - _BLOCK_REACH, 0) : edit.end + _BLOCK_REACH]
    return any(map(_GENERATED_BLOCK.match, [*nearby, edit.new]))


def is_bot(author: str) -> bool:
    return bool(_BOT.search(author))


def is_automatic(subject: str) -> bool:
    """Say whether a script made a commit under a person's name."""
    return bool(_AUTOMATIC.match(subject))


@lru_cache(maxsize=1)  # each file of a commit asks
def noise_announced(subject: str) -> str | None:
    """Name the kind of noise that a commit says it makes, if any."""
    if _REFORMAT.match(subject):
        return FORMATTING
    return VERSION_BUMPS if _RELEASE.match(subject) else None


def noise_in(edit: LineEdit, shape: EditShape, announced: str | None = None) -> str | None:
    """Name the kind of noise that an edit is, if any. Doubtful edits are the kind that their commit `announced`."""
    changed = shape.removed + shape.added
    words = shape.removed_words + shape.added_words
    if not words:
        return FORMATTING if announced == FORMATTING or _is_layout(edit, changed) else None
    if shape.whole_lines or not all(map(_NUMBER.fullmatch, words)):
        return None
    # `retries=3` to `retries=5` is a decision; a release, a year or a count in prose is bookkeeping.
    is_setting = _ASSIGNED_NUMBER.search(edit.new) and not _VERSIONED.search(edit.old + edit.new)
    return None if is_setting and announced != VERSION_BUMPS else VERSION_BUMPS


def _is_layout(edit: LineEdit, marks: tuple[str, ...]) -> bool:
    if _RULING_MARKS.issuperset(marks) or not WORD.search(edit.old + edit.new):
        return True
    # Parentheses only group, unless they make a call: `print "x"` to `print("x")` is a fix.
    makes_a_call = "(" in marks and len(_CALL.findall(edit.old)) != len(_CALL.findall(edit.new))
    return _LAYOUT_MARKS.issuperset(marks) and not makes_a_call
