"""What repeats in every history and is no fix: machines' files and commits, version bumps, formatting."""

import re

from skillctl.history.edits import Edit, Shape, words_in

_MACHINE_PATH = re.compile(
    r"""
    (^|/)(node_modules|vendor|vendored|third[_-]party|dist|__snapshots__|snapshots|__generated__|generated)/
    | (^|/)(go\.sum|npm-shrinkwrap\.json|(change(log|s)|history|news|authors|contributors)(\.(md|rst|txt))?)$
    | [.-]lock(\.json|\.ya?ml|\.hcl|b|file)?$
    | \.(min\.(js|css)|map|snap|svg|pot?|ipynb|pb\.go|generated\.\w+)$
    | _pb2(_grpc)?\.pyi?$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GENERATED = re.compile(
    r"^\W*(@generated|(this (file|code) (is|was|has been) |code )?(auto-?|automatically )generated\b"
    r"|(this (file|code) (is|was|has been)|code) generated\b|.*\bgenerated\b.*\bdo not (edit|modify))",
    re.IGNORECASE | re.MULTILINE,
)
_GENERATED_WITHIN = 600
_BOT = re.compile(
    r"\[bot\]|\b(bot|dependabot|renovate|greenkeeper|github[- ]actions?|crowdin|weblate|transifex)\b", re.IGNORECASE
)
_NUMBER = re.compile(r"v?\d\w*|(?=[a-f]*\d)[0-9a-f]{7,}|(alpha|beta|rc|dev|post)\d*", re.IGNORECASE)
_VERSIONED = re.compile(r"\d\.[\dx]|\bv\d|[@^~]\d|version|\b(19|20)\d\d\b|[0-9a-f]{7}", re.IGNORECASE)
_LAYOUT_MARKS = frozenset("\"'`,;\\()\ufeff")


def is_machine_path(path: str) -> bool:
    """Lock files, vendored and generated code, and lists that only ever grow."""
    return bool(_MACHINE_PATH.search(path))


def is_generated(text: str) -> bool:
    return bool(_GENERATED.search(text[:_GENERATED_WITHIN]))


def is_bot(author: str) -> bool:
    return bool(_BOT.search(author))


def noise_in(edit: Edit, shape: Shape) -> str | None:
    """The kind of noise that an edit is, if any."""
    changed = shape.removed + shape.added
    words = words_in(changed)
    if not words:
        return "formatting" if _LAYOUT_MARKS.issuperset(changed) or shape.whole_lines else None
    if not shape.whole_lines and all(map(_NUMBER.fullmatch, words)) and _VERSIONED.search(edit.old + edit.new):
        return "version bumps"
    return None
