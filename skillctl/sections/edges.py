"""How the sections of a skill bear on each other."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from skillctl.sections.section import Section

EdgeKind = Literal["order", "dependency", "verifier", "repair"]
Scope = tuple[str, tuple[int, ...]]

_MOST_GUARDS = 16


class Edge(NamedTuple):
    """`source` and `target` index `Graph.sections`."""

    kind: EdgeKind
    source: int
    target: int


def link(sections: Sequence[Section]) -> Iterator[Edge]:
    for before, after in pairwise(sections):
        if before.path == after.path:
            yield Edge("order", before.index, after.index)
    found: dict[tuple[str, Scope], list[int]] = defaultdict(list)
    for section in sections:
        found[section.role, (section.path, section.scope[:-1])].append(section.index)
    for section in sections:
        if section.role != "operation":
            continue
        for depth in range(len(section.scope) + 1):
            scope = (section.path, section.scope[:depth])
            for guard in found["precondition", scope][:_MOST_GUARDS]:
                yield Edge("dependency", guard, section.index)
            for kind, role in (("verifier", "verifier"), ("repair", "failure")):
                later = found[role, scope]
                position = bisect_left(later, section.index)
                if position < len(later):
                    yield Edge(kind, section.index, later[position])  # type: ignore[arg-type]
