"""A macro, which is a macro that several skills share, and one skill's use of it."""

import hashlib
import os
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skillctl.library.slots import Masked
from skillctl.skills.sections.edges import Edge

MIN_SUPPORT = 2
"""A macro becomes a macro once this many skills have it."""


Values = tuple[str, ...]


class TemplateField(NamedTuple):
    """One value of the masked text. Without a slot it is the same in every copy, and `prefix` is all of it."""

    prefix: str
    slot: int | None
    suffix: str


@dataclass(frozen=True)
class MacroTemplate:
    fixed: tuple[str, ...]
    fields: tuple[TemplateField, ...]
    """One between each two pieces of fixed text."""

    @property
    def slots(self) -> int:
        return len({field.slot for field in self.fields} - {None})

    def fill(self, values: Sequence[str]) -> str:
        parts = [self.fixed[0]]
        for (prefix, slot, suffix), following in zip(self.fields, self.fixed[1:], strict=True):
            parts += (prefix, "" if slot is None else values[slot], suffix, following)
        return "".join(parts)

    def bind(self, masked: Masked) -> Values | None:
        """Return the values with which this template gives that text, if there are any."""
        found = {
            field.slot: value.removeprefix(field.prefix).removesuffix(field.suffix)
            for field, value in zip(self.fields, masked[1::2], strict=False)
        }
        values = tuple(found.get(slot, "") for slot in range(self.slots))
        return values if self.fill(values) == "".join(masked) else None

    @property
    def markers(self) -> Values:
        """How people see the slots: `{{slot1}}`, unless the text itself has such words."""
        text = self.fill([""] * self.slots)
        word = "slot"
        while "{{" + word in text:
            word += "_"
        return tuple("{{" + f"{word}{number + 1}" + "}}" for number in range(self.slots))

    @property
    def text(self) -> str:
        return self.fill(self.markers)


@dataclass(frozen=True)
class Macro:
    id: str
    title: str
    shapes: tuple[int, ...]
    """The prototypes of its sections, in order."""
    roles: tuple[str, ...]
    edges: tuple[Edge, ...]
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
    """Hash the fixed text alone, so that the id is the same for all skills and values."""
    return hashlib.sha256(repr(tuple(shapes)).encode()).hexdigest()[:10]


def own_text(text: str, uses: Sequence[Use]) -> list[str]:
    """Return a skill's own text: what lies before, between and after its uses."""
    starts, ends = [0, *(use.end for use in uses)], [*(use.start for use in uses), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def compressed(own: Sequence[str], uses: Sequence[Use]) -> str:
    """Return the readable form whose tokens are counted: own text, references and slot values."""
    return _interleave(own, [use.reference for use in uses])


def expanded(own: Sequence[str], uses: Sequence[Use], macros: Mapping[str, Macro]) -> str:
    return _interleave(own, [macros[use.macro].template.fill(use.values) for use in uses])


def _interleave(own: Sequence[str], shared: Sequence[str]) -> str:
    return "".join(before + between for before, between in zip(own, [*shared, ""], strict=True))


def generalise(copies: Sequence[Masked]) -> tuple[MacroTemplate, list[Values]]:
    """Find the most specific template for texts of one shape, and each text's values. Equal fields share a slot."""
    slots: dict[Values, int] = {}
    fields = []
    for column in zip(*(copy[1::2] for copy in copies), strict=True):
        if len(set(column)) == 1:
            fields.append(TemplateField(column[0], None, ""))
            continue
        prefix = _common_start(column)
        suffix = _common_start([value[len(prefix) :][::-1] for value in column])[::-1]
        varying = tuple(value[len(prefix) : len(value) - len(suffix)] for value in column)
        fields.append(TemplateField(prefix, slots.setdefault(varying, len(slots)), suffix))
    values = [tuple(column[row] for column in slots) for row in range(len(copies))]
    return MacroTemplate(tuple(copies[0][::2]), tuple(fields)), values


def _common_start(values: Sequence[str]) -> str:
    """Return the common prefix in whole words, so that a slot holds `orders` and `owners`, not `rder` and `wner`."""
    start = os.path.commonprefix(list(values))  # noqa: RUF071 - these are not paths
    return start.rstrip(string.ascii_letters + string.digits)
