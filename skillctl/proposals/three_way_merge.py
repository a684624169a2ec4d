"""Three-way merges of text, by `git merge-file`: line by line, and word by word where lines clash."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from skillctl._core.git import Git, GitFailed
from skillctl.proposals.conflicts import OURS, THEIRS

_MARKER_SIZE = 47  # no text has a line of so many marker characters by chance
_CONFLICT = re.compile(
    rb"^<{%d}[^\n]*\n(.*?)^\|{%d}[^\n]*\n(.*?)^={%d}\r?\n(.*?)^>{%d}[^\n]*\n" % ((_MARKER_SIZE,) * 4),
    re.MULTILINE | re.DOTALL,
)
_WORD = re.compile(rb"\s+|\S+")


def merge_text(base: bytes, ours: bytes, theirs: bytes, *, prefer_ours: bool = False) -> bytes | None:
    """Return `base` with the changes of both sides, or None if they changed the same words or a binary file.

    Where both only added lines at one place, both stay, ours first. With `prefer_ours`, our words win a clash.
    """
    if base == theirs or ours == theirs:
        return ours
    if base == ours:
        return theirs
    if b"\0" in base + ours + theirs:
        return None
    newline = b"\r\n" if b"\r\n" in ours else b"\n"
    base, ours, theirs = (text.replace(b"\r\n", b"\n") for text in (base, ours, theirs))
    pieces = _CONFLICT.split(_merge_file(base, ours, theirs, "--diff3")[1])
    merged = pieces[0]
    for start in range(1, len(pieces), 4):
        mine, old, other, rest = pieces[start : start + 4]
        resolved = _merge_words(old, mine, other, prefer_ours) if old else _both(mine, other)
        if resolved is None:
            return None
        merged += resolved + rest
    return merged.replace(b"\n", newline)


def _both(ours: bytes, theirs: bytes) -> bytes:
    for whole, part in ((ours, theirs), (theirs, ours)):
        if b"\n" + part.strip(b"\n") + b"\n" in b"\n" + whole:
            return whole
    return ours + theirs


def _merge_words(base: bytes, ours: bytes, theirs: bytes, prefer_ours: bool) -> bytes | None:
    old, mine, other = (
        b"".join(word.hex().encode() + b"\n" for word in _WORD.findall(text)) for text in (base, ours, theirs)
    )
    is_clean, merged = _merge_file(old, mine, other, *(["--ours"] if prefer_ours else []))
    if is_clean:
        return bytes.fromhex(merged.decode())
    # git calls it a clash when one side changed the last line and the other added lines after it.
    if theirs.startswith(base):
        return ours + theirs.removeprefix(base)
    return theirs + ours.removeprefix(base) if ours.startswith(base) else None


def _merge_file(base: bytes, ours: bytes, theirs: bytes, *options: str) -> tuple[bool, bytes]:
    with TemporaryDirectory(prefix="skillctl-") as scratch:
        texts = {"ours": ours, "base": base, "theirs": theirs}
        for name, text in texts.items():
            Path(scratch, name).write_bytes(text)
        command = ("merge-file", "--stdout", f"--marker-size={_MARKER_SIZE}", *options, *texts)
        code, merged, complaint = Git(Path(scratch)).attempt(*command)
    if not 0 <= code <= 127:  # up to there, it counts the conflicts
        raise GitFailed(f"git merge-file failed: {complaint.decode(errors='replace').strip()}")
    return code == 0, merged


def with_conflict_markers(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Merge what can be merged, and put git's markers around the rest."""
    old, mine, other = (text.replace(b"\r\n", b"\n") for text in (base, ours, theirs))
    merged = _merge_file(old, mine, other, "--marker-size=7", "-L", OURS, "-L", "base", "-L", THEIRS)[1]
    return merged.replace(b"\n", b"\r\n") if b"\r\n" in ours else merged
