"""The edges between a skill's sections.

Headings give each guard, verifier and remedy a reach: "Prerequisites" under the title covers the whole skill, and
"Pitfalls" under one workflow covers that workflow.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from skillctl.skills.sections import classify
from skillctl.skills.sections.section import Section

EdgeKind = Literal["order", "dependency", "verifier", "repair"]
Reach = tuple[str | int, ...]  # a referenced file's path, then the offsets of headings; () is the whole skill

# Within one reach. These limits keep the number of edges linear in the number of sections.
_MOST_GUARDS = 48
_LONGEST_RUN = 6

_CHECKED_WITHIN = 4  # sections
_FEW_OPERATIONS = 4


class Edge(NamedTuple):
    """`source` and `target` index `Graph.sections`. A dependency runs from what is needed to what needs it."""

    kind: EdgeKind
    source: int
    target: int

    @property
    def need(self) -> tuple[int, int]:
        """The section that calls for the other, and that other: a guard, a verifier or a repair."""
        return (self.target, self.source) if self.kind == "dependency" else (self.source, self.target)


class _Outline:
    """Where each section stands among the headings, and how far it reaches."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self.work = [section for section in sections if classify.is_acted_on(section)]
        self.verifiers = {section.index for section in sections if classify.verifies(section)}
        self.operations = {section.index for section in sections if section.role == "operation"} - self.verifiers
        self._operations_in = Counter(reach for index in self.operations for reach in self.around(sections[index]))

    def file(self, section: Section) -> Reach:
        # What the skill's own file says at its top level also holds in the files that it references.
        return () if section.path == self.sections[0].path else (section.path,)

    def place(self, section: Section) -> Reach:
        return (*self.file(section), *section.scope)

    def around(self, section: Section) -> list[Reach]:
        """Return every reach that includes the section, innermost first."""
        place = self.place(section)
        return [place[:depth] for depth in range(len(place), -1, -1)]

    def reach(self, section: Section, *, widen: bool = True) -> Reach:
        """Return the scope of a section: its own heading if operations stand there, else the one above."""
        levels = len(section.scope) + 1
        reaches = self.around(section)[: levels if widen else min(levels, 2)]
        itself = int(section.index in self.operations)
        return next((reach for reach in reaches if self._operations_in[reach] > itself), reaches[-1])


def find_edges(sections: Sequence[Section]) -> tuple[Edge, ...]:
    """Return the edges of all four kinds, each once."""
    return tuple(dict.fromkeys(_all_edges(sections)))


def unverified(sections: Sequence[Section]) -> tuple[Section, ...]:
    """Find operations that change state, with no verifier and no check in their own text or just after it."""
    changing = [section for section in sections if section.changes_state]
    # In a manual of many commands, most are shown and not ordered.
    if sum(section.role == "operation" for section in sections) > _FEW_OPERATIONS:
        changing = [section for section in changing if _is_ordered(section)]
    if not changing:
        return ()
    verified = {edge.source for edge in _follow_ups(_Outline(sections), "verifier")}
    return tuple(
        section
        for section in changing
        if section.index not in verified
        and not any(near.checks for near in sections[section.index : section.index + _CHECKED_WITHIN])
    )


def _all_edges(sections: Sequence[Section]) -> Iterator[Edge]:
    for before, after in pairwise(sections):
        if before.path == after.path:
            yield Edge("order", before.index, after.index)
    outline = _Outline(sections)
    yield from _guards(outline)
    yield from _file_dependencies(sections)
    yield from _follow_ups(outline, "verifier")
    yield from _follow_ups(outline, "repair")


def _guards(outline: _Outline) -> Iterator[Edge]:
    constraints: dict[Reach, list[int]] = defaultdict(list)
    rules: dict[Reach, list[int]] = defaultdict(list)
    gates: dict[Reach, list[int]] = defaultdict(list)
    first_operation = min(outline.operations, default=0)
    for section in outline.sections:
        # What is laid down before any work begins holds for all of it.
        comes_first = section.index <= first_operation
        if classify.sets_constraints(section):
            constraints[outline.file(section) if comes_first else outline.reach(section)].append(section.index)
        elif section.role == "input":
            constraints[outline.reach(section, widen=False)].append(section.index)
        elif classify.has_hard_rule(section):
            is_general = comes_first or classify.is_general(section)
            rules[outline.reach(section, widen=False) if is_general else outline.place(section)].append(section.index)
        if classify.is_gate(section):
            gates[outline.place(section)[:-1]].append(section.index)

    for section in outline.work:
        for reach in outline.around(section):
            passed = bisect_left(gates[reach], section.index)
            last_gate = gates[reach][max(passed - 1, 0) : passed]
            for guard in constraints[reach][:_MOST_GUARDS] + rules[reach][:_LONGEST_RUN] + last_gate:
                if guard != section.index:
                    yield Edge("dependency", guard, section.index)


def _file_dependencies(sections: Sequence[Section]) -> Iterator[Edge]:
    """Link each operation that uses a file to the last one that wrote it."""
    writers: dict[str, int] = {}
    for section in sections:
        if section.role == "operation":
            used = set(section.resources).difference(section.outputs) if writers else set()
            yield from (Edge("dependency", writers[name], section.index) for name in sorted(used) if name in writers)
            writers.update(dict.fromkeys(section.outputs, section.index))


def _follow_ups(outline: _Outline, kind: Literal["verifier", "repair"]) -> Iterator[Edge]:
    """Link an operation to the next run of verifiers or remedies, at each level above it."""
    runs: dict[Reach, list[list[int]]] = defaultdict(list)
    for section in outline.sections:
        if section.index in outline.verifiers if kind == "verifier" else section.role == "failure":
            found = runs[outline.reach(section)]
            if not found or found[-1][-1] != section.index - 1:
                found.append([])
            found[-1].append(section.index)

    for section in outline.work if runs else ():
        for reach in outline.around(section):
            found = runs.get(reach, [])
            position = bisect_left(found, [section.index + 1])
            if position == len(found) > 0 and _may_stand_anywhere(outline.sections[found[-1][0]]):
                position -= 1
            for run in found[position : position + 1]:
                targets = run[:_LONGEST_RUN]
                yield from (Edge(kind, section.index, target) for target in targets if section.index not in targets)


def _may_stand_anywhere(section: Section) -> bool:
    """Whether a verifier also covers operations that come after it.

    Among steps, an earlier check says nothing of a later step. A main section covers what follows too.
    """
    return len(section.scope) == 1 and not classify.is_step(section.title) and not section.title[:1].isdigit()


def _is_ordered(section: Section) -> bool:
    is_titled_so = any(map(classify.is_step, section.trail)) or classify.title_role(section.title) == "operation"
    return is_titled_so or classify.is_command(section.title) or "\n1. " in section.text
