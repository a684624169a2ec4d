"""A macro, which is a routine that several skills share, and one skill's use of it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skillctl.library.analysis import Link
from skillctl.library.compress.templates import MacroTemplate, Values

MIN_SUPPORT = 2
"""A routine becomes a macro once this many skills have it."""


@dataclass(frozen=True)
class Macro:
    id: str
    title: str
    shapes: tuple[int, ...]
    """The prototypes of its sections, in order."""
    roles: tuple[str, ...]
    links: tuple[Link, ...]
    """The edges among its own sections. Edges that cross its border are its ports, and stay with each skill."""
    template: MacroTemplate


class Use(NamedTuple):
    macro: str
    first: int
    """The index of the skill's first section that it covers."""
    length: int
    start: int
    end: int
    values: Values

    @property
    def sections(self) -> range:
        return range(self.first, self.first + self.length)

    @property
    def reference(self) -> str:
        return "{{" + "|".join((self.macro, *self.values)) + "}}"


def macro_id(shapes: Iterable[int]) -> str:
    """From the fixed text alone, so that it is the same whichever skills use the routine, and with whatever values."""
    return hashlib.sha256(repr(tuple(shapes)).encode()).hexdigest()[:10]


def residue(text: str, uses: Sequence[Use]) -> list[str]:
    """A skill's own text: what lies before, between and after its uses."""
    starts, ends = [0, *(use.end for use in uses)], [*(use.start for use in uses), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def compressed(own: Sequence[str], uses: Sequence[Use]) -> str:
    """The readable form whose tokens are counted: own text, references and slot values."""
    return _interleave(own, [use.reference for use in uses])


def expanded(own: Sequence[str], uses: Sequence[Use], macros: Mapping[str, Macro]) -> str:
    return _interleave(own, [macros[use.macro].template.fill(use.values) for use in uses])


def _interleave(own: Sequence[str], shared: Sequence[str]) -> str:
    return "".join(before + between for before, between in zip(own, [*shared, ""], strict=True))
