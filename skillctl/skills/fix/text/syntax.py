"""The parts of a rule, and how its patterns and templates are spelled."""

import re
from dataclasses import dataclass
from functools import lru_cache

ANCHORS = ("^", "$", "top", "bottom")
SLOT = re.compile(r"««|«([^«»]*)»|«")
SLOT_BODY = re.compile(r"(?P<name>[\w^$]*(?:\[-?\d{0,3}(?::-?\d{0,3})?\])?)(?::(?P<kind>\w+))?(?P<filters>(?:\|\w+)*)")


class RuleError(ValueError):
    """A rule is not valid in the rule language. `index` is its place in the list of rules."""

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


@dataclass(frozen=True)
class Guard:
    """A condition on a match: `pattern` is found at `place`."""

    place: str
    pattern: str


@dataclass(frozen=True)
class Lookup:
    """A value taken from elsewhere in the file: what the hole `name` holds where `find` matches."""

    name: str
    find: str
    at: str = "first"


@dataclass(frozen=True)
class ListValue:
    """A value made by splitting text into items, rewriting each, and joining them again."""

    name: str
    items: str
    split: str
    join: str
    each: str = "«item»"
    sort: bool = False


@dataclass(frozen=True)
class TextRule:
    """Replace what `match` finds with `replace`, when every `when` guard holds and no `unless` guard does."""

    id: str
    match: str
    replace: str
    when: tuple[Guard, ...] = ()
    unless: tuple[Guard, ...] = ()
    values: tuple[Lookup | ListValue, ...] = ()
    only: str = "all"
    receipts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Slot:
    """What stands between « and »: an anchor, a hole with a kind, or the name of a value with its filters."""

    name: str
    kind: str = ""
    filters: tuple[str, ...] = ()

    def __str__(self) -> str:
        head = f"{self.name}:{self.kind}" if self.kind else self.name
        return "«" + "|".join([head, *self.filters]) + "»"


def escape(text: str) -> str:
    """Spell text so that a pattern or template takes it literally."""
    return text.replace("«", "««")


@lru_cache(maxsize=4096)
def parse(source: str) -> tuple[str | Slot, ...]:
    """Split a pattern or template into literal text and slots."""
    parts: list[str | Slot] = []
    literal, position = "", 0
    for found in SLOT.finditer(source):
        literal += source[position : found.start()]
        position = found.end()
        if found[0] == "««":
            literal += "«"
            continue
        body = SLOT_BODY.fullmatch(found[1]) if found[1] else None
        if body is None:
            raise RuleError(f"can't read {found[0]!r} in {source!r}; write «name:kind», «name|filter», or «« for «")
        parts += [literal, Slot(body["name"], body["kind"] or "", tuple(body["filters"].split("|")[1:]))]
        literal = ""
    return tuple(part for part in [*parts, literal + source[position:]] if part)


def slots(source: str) -> list[Slot]:
    """Return the slots of a pattern or template, in order."""
    return [part for part in parse(source) if isinstance(part, Slot)]
