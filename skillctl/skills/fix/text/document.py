"""A file's text as rules see it: lines, indentation, and the regions of Markdown."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from skillctl.skills.fix.text.clock import Meter

REGIONS = ("frontmatter", "body", "code", "prose")
INDENTATION = re.compile(r"[ \t]*")
FRONTMATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?:.*\n)*?\1[ \t]*$", re.MULTILINE)
FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})([^`\n]*)$", re.MULTILINE)
PARAGRAPH = re.compile(r"(?:\A|\n\n|^#.*\n)\n*(?!import |export )((?:[^\W\d_]|\*\*|`\w).*(?:\n\w.*)*)", re.MULTILINE)
_BLANK = -1
"""The indentation of a line with nothing on it."""


@dataclass(frozen=True)
class TextDocument:
    """Text with LF line endings and no BOM. Every position is an offset into `text`."""

    path: str
    text: str
    meter: Meter

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def line_end(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def line(self, position: int) -> str:
        return self.text[self.line_start(position) : self.line_end(position)]

    def indent(self, position: int) -> str:
        found = INDENTATION.match(self.text, self.line_start(position))
        return found[0] if found else ""

    def line_above(self, position: int) -> int | None:
        """Find where the nearest line above this one starts that isn't blank."""
        start = self.line_start(position)
        while start:
            self.meter.tick()
            start, end = self.line_start(start - 1), start
            if self.text[start:end].strip():
                return start
        return None

    def parents(self, position: int) -> Iterator[int]:
        """Find where each line starts that this one is indented under, nearest first."""
        starts, depths = self._outline
        depth, counted = len(self.indent(position)), bisect_right(starts, position) - 1
        for line in range(counted - 1, -1, -1):
            if depths[line] != _BLANK and (depths[line] < depth or depth == 0):
                self.meter.tick(counted - line)
                if depth == 0:
                    return
                depth, counted = depths[line], line
                yield starts[line]
        self.meter.tick(counted)

    def nested_end(self, position: int) -> int:
        """Return the end of the last line that is indented under this one, or else of this line."""
        starts, depths = self._outline
        depth, own = len(self.indent(position)), self.line(position)
        is_key = own.endswith(":") and not own.lstrip().startswith("- ")
        first = last = line = bisect_right(starts, position) - 1
        for line in range(first + 1, len(depths)):
            if depths[line] == _BLANK:
                continue
            # YAML lets a list stand at the same depth as its key.
            if depths[line] <= depth and not (is_key and self.line(starts[line]).startswith("- ", depth)):
                break
            last = line
        self.meter.tick(line - first)
        return self.line_end(starts[last])

    def block(self, position: int) -> tuple[int, int]:
        """Return the span of the lines that share this line's parent."""
        parent = next(self.parents(position), None)
        if parent is not None:
            return parent, self.nested_end(parent)
        return (0, self.body_start) if position < self.body_start else (self.body_start, len(self.text))

    @cached_property
    def _outline(self) -> tuple[list[int], list[int]]:
        """Where each line starts, and how far it is indented."""
        lines = self.text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines[:-1])]
        return starts, [len(line) - len(line.lstrip(" \t")) if line.strip() else _BLANK for line in lines]

    @cached_property
    def body_start(self) -> int:
        found = FRONTMATTER.match(self.text)
        return found.end() if found else 0

    @cached_property
    def fenced_spans(self) -> list[tuple[int, int]]:
        spans, opening = [], None
        for fence in FENCE.finditer(self.text, self.body_start):
            if opening is None:
                opening = fence
            elif fence[1].startswith(opening[1]) and not fence[2].strip():
                spans.append((opening.end(), fence.start()))
                opening = None
        return [*spans, (opening.end(), len(self.text))] if opening else spans

    def regions(self, position: int) -> tuple[str, ...]:
        if position < self.body_start:
            return ("frontmatter",)
        fenced = any(start < position <= end for start, end in self.fenced_spans)
        return ("body", "code" if fenced else "prose")

    @cached_property
    def paragraph(self) -> str:
        """The first paragraph of prose, on one line."""
        for found in PARAGRAPH.finditer(self.text[self.body_start :]):
            if "prose" in self.regions(self.body_start + found.start(1)):
                return " ".join(found[1].split())
        return ""

    @cached_property
    def spellings(self) -> Counter[str]:
        """How often the file has each word."""
        return Counter(re.findall(r"\w+", self.text))

    @cached_property
    def step(self) -> str:
        """One level of this file's indentation."""
        found = re.search(r"^(\t| {2,8})(?=[^\s*])", self.text, re.MULTILINE)
        return found[1] if found else "  "
