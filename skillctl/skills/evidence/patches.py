"""Unified diffs of one file, as git writes them and as people type them.

A typed patch may have bare `@@` headers, wrong counts, other line endings than its file, and no trailing spaces.
`git apply` refuses each of those.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core.diffs import unified_diff
from skillctl._core.text import BOM, lines_of

_OLD_RANGE = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))?")
_MOST_LINES_COMPARED = 5_000_000


class PatchError(ValueError):
    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset
        """The patch's line, counted from 0."""


@dataclass
class _Hunk:
    offset: int
    start: int | None
    """The file's 0-based line, where the header gives one."""
    lines: list[tuple[str, str]] = field(default_factory=list)
    final_newline: bool | None = None

    @property
    def old(self) -> list[str]:
        return [text for sign, text in self.lines if sign != "+"]


class _Snapshot:
    """A file's lines, searched without their trailing spaces."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._trimmed = [line.rstrip() for line in lines]
        self._work = 0

    def has(self, wanted: list[str], start: int) -> bool:
        return 0 <= start <= len(self.lines) and self._trimmed[start : start + len(wanted)] == wanted

    def find(self, wanted: list[str], offset: int) -> list[int]:
        """Find every start of `wanted`, looking only where its rarest line is."""
        rarest = min(range(len(wanted)), key=lambda index: len(self._places[wanted[index]]), default=0)
        places = self._places[wanted[rarest]] if wanted else range(len(self.lines) + 1)
        self._work += len(places) * (len(wanted) + 1)
        if self._work > _MOST_LINES_COMPARED:
            raise PatchError("the hunks fit too many places to try; give them their line numbers", offset)
        return [place - rarest for place in places if self.has(wanted, place - rarest)]

    @cached_property
    def _places(self) -> defaultdict[str, list[int]]:
        places = defaultdict(list)
        for number, line in enumerate(self._trimmed):
            places[line].append(number)
        return places


def make_patch(path: str, before: str, after: str, context: int = 3) -> str:
    return unified_diff(before, after, f"a/{path}", f"b/{path}", context)


def apply_patch(content: str, patch: str) -> str:
    """Return the patched text, with the BOM and line endings of `content`."""
    hunks = _parse(patch.removeprefix(BOM))
    body = content.removeprefix(BOM)
    newline = "\r\n" if body.count("\r\n") * 2 > body.count("\n") else "\n"
    final_newline = body.endswith("\n") or not body
    saved = lines_of(body)
    lines = saved if final_newline else [*saved[:-1], saved[-1] + newline]

    result: list[str] = []
    done = 0
    is_one_line = "\n" not in body
    for hunk, start in zip(hunks, _place(hunks, lines), strict=True):
        result += lines[done:start]
        done = start + len(hunk.old)
        is_exact = is_one_line or _knows_line_endings(hunk, saved[start:done])
        result += _rewritten(hunk, lines[start:done], newline, is_exact=is_exact)
        final_newline = final_newline if hunk.final_newline is None else hunk.final_newline
    text = "".join(result + lines[done:])
    if not final_newline:
        text = text.removesuffix(newline if text.endswith(newline) else "\n")
    return BOM + text if content.startswith(BOM) else text


def _parse(patch: str) -> list[_Hunk]:
    if re.search(r"^@@.*\r$", patch, re.MULTILINE):  # git ends no header so: an editor changed every line
        patch = patch.replace("\r\n", "\n")
    lines = lines_of(patch)
    if lines and not lines[-1].endswith("\n"):
        lines[-1] = lines[-1].removesuffix("\r") + ("\r\n" if "".join(lines[-2:-1]).endswith("\r\n") else "\n")
    while lines and not lines[-1].strip("\r\n"):
        lines.pop()
    hunks: list[_Hunk] = []
    for offset, line in enumerate(lines):
        if line.startswith("@@"):
            hunks.append(_Hunk(offset, _start_of(line)))
        elif hunks and _starts_another_file(lines[offset : offset + 3]):
            raise PatchError("the patch changes more than one file", offset)
        elif hunks:
            _add_line(hunks[-1], line, offset)
    if not hunks:
        raise PatchError("the patch has no hunk: no line starts with @@")
    return hunks


def _start_of(header: str) -> int | None:
    match = _OLD_RANGE.match(header)
    if match is None:
        return None
    # An empty range names the line before it.
    return int(match[1]) if match[2] == "0" else max(int(match[1]) - 1, 0)


def _starts_another_file(lines: list[str]) -> bool:
    return lines[0].startswith("diff ") or [line[:3] for line in lines] in (
        ["---", "+++", "@@ "],
        ["---", "+++", "@@\n"],
    )


def _add_line(hunk: _Hunk, line: str, offset: int) -> None:
    if line in ("\n", "\r\n"):  # a blank context line that lost its space
        hunk.lines.append((" ", line))
    elif line[0] in " +-":
        sign, text = line[0], line[1:]
        if text.startswith(BOM) and not any(earlier in (" ", sign) for earlier, _ in hunk.lines):
            text = text.removeprefix(BOM)  # the file's own, which is put back at the end
        hunk.lines.append((sign, text))
    elif line[0] == "\\" and hunk.lines:
        hunk.final_newline = hunk.lines[-1][0] == "-"
    else:
        raise PatchError("a line of the patch starts with none of space, + and -", offset)


def _place(hunks: list[_Hunk], lines: list[str]) -> list[int]:
    """Find where each hunk starts. That is certain when packing them to the top and to the bottom agree."""
    snapshot = _Snapshot(lines)
    options = [_matches(hunk, snapshot) for hunk in hunks]
    earliest, floor = [], 0
    for hunk, starts in zip(hunks, options, strict=True):
        if not starts or starts[-1] < floor:
            raise PatchError("the patch doesn't apply: this hunk's lines are not in the snapshot", hunk.offset)
        earliest.append(starts[bisect_left(starts, floor)])
        floor = earliest[-1] + len(hunk.old)
    ceiling = len(lines)
    for hunk, starts, first in reversed(list(zip(hunks, options, earliest, strict=True))):
        ceiling = starts[bisect_right(starts, ceiling - len(hunk.old)) - 1]
        if ceiling != first:
            places = f"line {first + 1} and line {ceiling + 1}"
            raise PatchError(f"this hunk fits both {places} of the snapshot; give it more context", hunk.offset)
    return earliest


def _matches(hunk: _Hunk, snapshot: _Snapshot) -> list[int]:
    old = hunk.old
    wanted = [line.rstrip() for line in old]
    if hunk.start is not None and snapshot.has(wanted, hunk.start):
        return [hunk.start]
    loose = snapshot.find(wanted, hunk.offset)
    if loose and (claimed := hunk.start) is not None:
        return [min(loose, key=lambda start: abs(start - claimed))]
    return [start for start in loose if snapshot.lines[start : start + len(old)] == old] or loose


def _rewritten(hunk: _Hunk, old: list[str], newline: str, *, is_exact: bool) -> Iterator[str]:
    originals = iter(old)
    for index, (sign, text) in enumerate(hunk.lines, 1):
        if sign == " ":
            yield next(originals)
        elif sign == "-":
            next(originals)
        elif index == len(hunk.lines) and hunk.final_newline is False:
            yield text.removesuffix("\n") + newline
        else:
            yield text if is_exact else text.removesuffix("\n").removesuffix("\r") + newline


def _knows_line_endings(hunk: _Hunk, old: list[str]) -> bool:
    """Whether a hunk's line endings are to be trusted.

    A patch whose endings match the file's is taken at its word. Any other was retyped, and gets the file's.
    """
    pairs = [(ours, theirs) for ours, theirs in zip(old, hunk.old, strict=False) if ours.endswith("\n")]
    return bool(pairs) and all(ours.endswith("\r\n") == theirs.endswith("\r\n") for ours, theirs in pairs)
