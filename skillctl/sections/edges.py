"""How the sections of a skill bear on each other.

Headings give each guard, verifier and remedy a reach: "Prerequisites" under the title covers the whole skill, and
"Pitfalls" under one workflow covers that workflow.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from skillctl.sections.section import Section
from skillctl.sections.titles import is_step, title_role

EdgeKind = Literal["order", "dependency", "verifier", "repair"]
Reach = tuple[str | int, ...]  # a path, then the offsets of headings; () is the whole skill

# These limits keep the number of edges linear in the number of sections.
_MOST_GUARDS = 48
_LONGEST_RUN = 6

_HARD_RULE = re.compile(
    r"(?:Never|NEVER|Do not|Do NOT|DO NOT|[Mm]ust (?:not|never)|MUST NOT|\[!CAUTION|\[!WARNING)\b"
    r"|Don['’]t |MUST\b|Always (?:confirm|ask|get|check|verify)|禁止|严禁|不得|切勿|绝不|不要"
)
_GATE = re.compile(
    r"(?:not|never|n't) (?:proceed|continue)|wait for [^.\n]{0,30}(?:approv|confirm)|before (?:proceeding|continuing)"
    r"|(?:确认|批准|同意)后再"
)
_GATE_TITLE = re.compile(r"\b(?:confirm(?:ation)?|approval|sign-off|gate)\b|确认|审批", re.I)


class Edge(NamedTuple):
    """`source` and `target` index `Graph.sections`. A dependency runs from what is needed to what needs it."""

    kind: EdgeKind
    source: int
    target: int


def link(sections: Sequence[Section]) -> Iterator[Edge]:
    for before, after in pairwise(sections):
        if before.path == after.path:
            yield Edge("order", before.index, after.index)
    outline = Outline(sections)
    yield from _guards(outline)
    yield from _hand_overs(outline)
    yield from follow_ups(outline, "verifier")
    yield from follow_ups(outline, "repair")


class Outline:
    """Where each section stands among the headings, and which operations it reaches."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self.operations = [section for section in sections if section.role == "operation"]
        self.places = [self._place(section) for section in sections]
        self._with_operations = {reach for section in self.operations for reach in self.around(section)}

    def _place(self, section: Section) -> Reach:
        # What the skill's own file says at its top level also holds in the files that it references.
        file = () if section.path == self.sections[0].path else (section.path,)
        return (*file, *section.scope)

    def around(self, section: Section) -> list[Reach]:
        """Every reach that includes the section, innermost first."""
        place = self.places[section.index]
        return [place[:depth] for depth in range(len(place), -1, -1)]

    def reach(self, section: Section, *, widen: bool = True) -> Reach:
        """Its own heading if operations stand there, else the one above, or with `widen` the nearest that has any."""
        reaches = self.around(section)[: None if widen else 2]
        if section.path != self.sections[0].path:
            reaches = [reach for reach in reaches if reach]
        return next((reach for reach in reaches if reach in self._with_operations), reaches[-1])


def _guards(outline: Outline) -> Iterator[Edge]:
    guards: dict[Reach, list[int]] = defaultdict(list)
    rules: dict[Reach, list[int]] = defaultdict(list)
    gates: dict[Reach, list[int]] = defaultdict(list)
    for section in outline.sections:
        if section.role == "precondition":
            guards[outline.reach(section)].append(section.index)
        elif section.role == "input":
            guards[outline.reach(section, widen=False)].append(section.index)
        elif _has_hard_rule(section):
            # "Never" under "Notes" speaks of the work around it. Under "Caching" it speaks of caching.
            is_general = title_role(section.title) or section.role == "failure"
            reach = outline.reach(section, widen=False) if is_general else outline.places[section.index]
            rules[reach].append(section.index)
        if section.role == "operation" and (_GATE.search(section.text) or _GATE_TITLE.search(section.title)):
            gates[outline.places[section.index][:-1]].append(section.index)
    for operation in outline.operations:
        for reach in outline.around(operation):
            passed = bisect_left(gates[reach], operation.index)
            last_gate = gates[reach][max(passed - 1, 0) : passed]
            for guard in guards[reach][:_MOST_GUARDS] + rules[reach][:_LONGEST_RUN] + last_gate:
                if guard != operation.index:
                    yield Edge("dependency", guard, operation.index)


def _has_hard_rule(section: Section) -> bool:
    if section.is_frontmatter or section.role in ("trigger", "output", "verifier"):
        return False
    text = section.document.text
    return any(_HARD_RULE.search(text, block.start, block.end) for block in section.blocks if block.kind != "code")


def _hand_overs(outline: Outline) -> Iterator[Edge]:
    """An operation that uses a file depends on the last one that wrote it."""
    writers: dict[str, int] = {}
    for operation in outline.operations:
        for name in operation.resources if writers else ():
            if name in writers and name not in operation.outputs:
                yield Edge("dependency", writers[name], operation.index)
        writers.update(dict.fromkeys(operation.outputs, operation.index))


def follow_ups(outline: Outline, kind: Literal["verifier", "repair"]) -> Iterator[Edge]:
    """At each level above an operation, the next run of verifiers or remedies, or failing that the last one."""
    role = "verifier" if kind == "verifier" else "failure"
    runs: dict[Reach, list[list[int]]] = defaultdict(list)
    for section in outline.sections:
        if section.role == role:
            found = runs[outline.reach(section)]
            if found and found[-1][-1] == section.index - 1:
                found[-1].append(section.index)
            else:
                found.append([section.index])
    for operation in outline.operations if runs else ():
        for reach in outline.around(operation):
            found = runs.get(reach, [])
            position = bisect_left(found, [operation.index])
            # Among steps, an earlier check says nothing of a later step. A section of its own may stand anywhere.
            if position == len(found) > 0 and _stands_alone(outline, found[-1][0], reach):
                position -= 1
            for run in found[position : position + 1]:
                yield from (Edge(kind, operation.index, target) for target in run[:_LONGEST_RUN])


def _stands_alone(outline: Outline, index: int, reach: Reach) -> bool:
    title = outline.sections[index].title
    return not reach and len(outline.places[index]) == 1 and not is_step(title) and not title[:1].isdigit()
