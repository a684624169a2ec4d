"""The text that copies of a routine share, with a slot wherever they differ."""

import os
import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skillctl.library.compress.slots import Masked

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
        """The values with which this template gives that text, if there are any."""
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


def generalise(copies: Sequence[Masked]) -> tuple[MacroTemplate, list[Values]]:
    """The most specific template for texts of one shape, and each text's values. Fields that agree share a slot."""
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
    """In whole words, so that a slot holds `orders` and `owners`, not `rder` and `wner`."""
    start = os.path.commonprefix(list(values))  # noqa: RUF071 - these are not paths
    return start.rstrip(string.ascii_letters + string.digits)
