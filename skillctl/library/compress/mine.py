"""MotifZip: choosing which recurring subgraphs become macros."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import networkx as nx

from skillctl._core.progress import Progress, silent
from skillctl.library import slots
from skillctl.library.analysis import SkillAnalysis
from skillctl.library.compress.repeats import Place, Repeat, Row, maximal_repeats, prototype_rows, support
from skillctl.library.macro import MIN_SUPPORT, Macro, MacroTemplate, Use, Values, generalise, macro_id
from skillctl.library.workers import Map
from skillctl.skills.markdown import parse
from skillctl.skills.sections.edges import Edge, EdgeKind
from skillctl.skills.tokens import count_tokens

# The terms of the gain, all in tokens.
_RULE = 16  # a macro's name and contract
_REFERENCE = 10
_REUSE = 2  # reward for each further skill
_CUT = 1  # for each edge that becomes a port
_RISK = 4  # for each verifier that lies outside the macro
_MOST_IN_SLOTS = 0.5  # of the text; beyond that, copies share a layout and not a macro
_ROUNDS = 8

Copy = tuple[tuple[str, str, int], ...]
"""The sections of one place, each as the arguments of `slots.masked`."""


@dataclass(frozen=True)
class Demoted:
    """Macros that execution feedback speaks against."""

    split: frozenset[str] = frozenset()
    retired: frozenset[str] = frozenset()

    @property
    def key(self) -> list[list[str]]:
        return [sorted(self.split), sorted(self.retired)]


@dataclass(frozen=True)
class MinedMacros:
    macros: dict[str, Macro] = field(default_factory=dict)
    uses: dict[str, list[Use]] = field(default_factory=lambda: defaultdict(list))
    """By the skill's directory."""


class _Choice(NamedTuple):
    loss: float  # the gain, negated for the heap
    id: str
    repeat: Repeat


class _Subgraph(NamedTuple):
    """A run of sections within its skill's graph."""

    edges: tuple[Edge, ...]
    """Those among its own sections, numbered from its first."""
    ports: tuple[EdgeKind, ...]
    """The kinds of the edges by which it needs sections outside."""


def mine(
    skills: Sequence[SkillAnalysis],
    demoted: Demoted,
    *,
    taken: Mapping[str, Sequence[Use]] | None = None,
    known: Collection[str] = (),
    map_all: Map = map,
    progress: Progress = silent,
) -> MinedMacros:
    """Find new macros, which overlap neither each other nor the uses in `taken`, and have no id in `known`."""
    rows = prototype_rows(skills)
    for skill, row in zip(skills, rows, strict=True):
        for use in (taken or {}).get(skill.directory, ()):
            row[use.first : use.first + use.length] = [None] * use.length
    # All rounds choose before any text is compared, so that the comparing can run on all cores.
    chosen = _choose(skills, rows, demoted, known)
    copies = ([copy_at(skills[skill], first, r.shapes) for skill, first in r.places] for r in chosen.values())
    mined = MinedMacros()
    fitted = zip(chosen.items(), map_all(_fit, copies), strict=True)
    for (identity, repeat), fit in progress(fitted, "Compressing", len(chosen)):
        if fit is not None:
            _accept(mined, skills, identity, repeat, *fit)
    return mined


def interface(skill: SkillAnalysis, first: int, length: int) -> tuple[tuple[str, ...], tuple[Edge, ...]]:
    """Return the roles and inner edges of a run. They must be the same wherever a macro is used."""
    roles = tuple(node.role for node in skill.nodes[first : first + length])
    return roles, _subgraph(skill.edges, first, length).edges


def copy_at(skill: SkillAnalysis, first: int, shapes: Sequence[int]) -> Copy:
    text = skill.text
    nodes = zip(skill.nodes[first:], shapes, strict=False)
    subjects = ((node, node.shapes.index(shape)) for node, shape in nodes)
    # Without the name where it plays no part, equal copies are equal, and are masked once.
    return tuple((text[node.start : node.end], skill.name if subject else "", subject) for node, subject in subjects)


def mask_copy(copy: Copy) -> slots.Masked:
    """Mask the sections as one text, without the white space after the last, which stays with the skill."""
    parts = [part for section in copy for part in slots.masked(*section)[:-1]]
    return parts[:-1]


def use_at(skill: SkillAnalysis, first: int, macro: Macro, values: Values) -> Use:
    start = skill.nodes[first].start
    return Use(macro.id, first, len(macro.shapes), start, start + len(macro.template.fill(values)), values)


def _choose(
    skills: Sequence[SkillAnalysis], rows: list[Row], demoted: Demoted, known: Collection[str]
) -> dict[str, Repeat]:
    """Choose macros greedily, by gain. What a longer one leaves of a shorter is found in the next round."""
    chosen: dict[str, Repeat] = {}
    cuts: set[Place] = set()
    for _ in range(_ROUNDS):
        before = len(chosen), len(cuts)
        for _, identity, repeat in _best_first(skills, rows, cuts):
            if identity in chosen or identity in known:
                continue
            if identity in demoted.split and len(repeat.shapes) > 1:
                joint = _cheapest_cut(skills, repeat)
                cuts.update((skill, first + joint) for skill, first in repeat.places)
                break  # its halves compete with the rest in the next round
            for skill, first in repeat.places:
                rows[skill][first : first + len(repeat.shapes)] = [None] * len(repeat.shapes)
            chosen[identity] = repeat
        if before == (len(chosen), len(cuts)):
            break
    dropped = demoted.split | demoted.retired
    return {identity: repeat for identity, repeat in chosen.items() if identity not in dropped}


def _best_first(skills: Sequence[SkillAnalysis], rows: list[Row], cuts: set[Place]) -> Iterator[_Choice]:
    """Yield the repeats, highest gain first.

    The caller takes sections out of `rows` as it goes; a gain only falls by that, so it is updated lazily.
    """
    heap = [choice for repeat in maximal_repeats(rows, cuts) if (choice := _with_gain(skills, repeat))]
    heapq.heapify(heap)
    while heap:
        choice = heapq.heappop(heap)
        shapes, places = choice.repeat
        free = [(skill, first) for skill, first in places if None not in rows[skill][first : first + len(shapes)]]
        if len(free) == len(places):
            yield choice
        elif smaller := _with_gain(skills, Repeat(shapes, free)):
            heapq.heappush(heap, smaller)


def _with_gain(skills: Sequence[SkillAnalysis], repeat: Repeat) -> _Choice | None:
    length = len(repeat.shapes)
    places = _with_one_interface(skills, repeat)
    if support(places) < MIN_SUPPORT:
        return None
    sizes = [sum(node.tokens for node in skills[skill].nodes[first : first + length]) for skill, first in places]
    ports = Counter(kind for skill, first in places for kind in _subgraph(skills[skill].edges, first, length).ports)
    saved = (len(places) - 1) * min(sizes) - _RULE - _REFERENCE * len(places)
    gain = saved + _REUSE * (support(places) - 1) - _CUT * ports.total() - _RISK * ports["verifier"]
    return _Choice(-gain, macro_id(repeat.shapes), Repeat(repeat.shapes, places)) if gain > 0 else None


def _with_one_interface(skills: Sequence[SkillAnalysis], repeat: Repeat) -> list[Place]:
    """Return the largest group of places that agree in roles and inner edges, and don't overlap."""
    length = len(repeat.shapes)
    groups: dict[object, list[Place]] = defaultdict(list)
    for skill, first in repeat.places:
        group = groups[interface(skills[skill], first, length)]
        if not group or group[-1] <= (skill, first - length):
            group.append((skill, first))
    return max(groups.values(), key=len, default=[])


@lru_cache(maxsize=65536)  # skills made from one template have the same edges
def _subgraph(edges: tuple[Edge, ...], first: int, length: int) -> _Subgraph:
    """Return the inner edges and the ports of a run of sections."""
    inside = range(first, first + length)
    needs = nx.empty_graph(inside, nx.MultiDiGraph)
    needs.add_edges_from((*edge.need, edge) for edge in edges if edge.need[0] in inside)  # keyed by the edge itself
    inner = (edge for *_, edge in nx.edge_boundary(needs, inside, inside, keys=True))
    ports = (edge.kind for *_, edge in nx.edge_boundary(needs, inside, keys=True))
    return _Subgraph(tuple(sorted(Edge(kind, a - first, b - first) for kind, a, b in inner)), tuple(ports))


def _cheapest_cut(skills: Sequence[SkillAnalysis], repeat: Repeat) -> int:
    """Find where a split cuts the fewest edges; among equals, nearest the middle."""
    skill, first = repeat.places[0]
    length = len(repeat.shapes)
    _, edges = interface(skills[skill], first, length)
    graph = nx.path_graph(length, nx.MultiGraph)  # the order edges
    graph.add_edges_from(edge.need for edge in edges)

    def cost(joint: int) -> tuple[int, int]:
        return nx.cut_size(graph, range(joint)), abs(2 * joint - length)

    return min(range(1, length), key=cost)


def _fit(copies: list[Copy]) -> tuple[str, MacroTemplate, list[Values]] | None:
    """Fit a title, a template and each copy's values, if the macro still pays once its slots are counted."""
    masks = {copy: mask_copy(copy) for copy in set(copies)}
    template, values = generalise([masks[copy] for copy in copies])
    body = count_tokens(template.text)
    in_slots = sum(count_tokens("|".join(("", *row))) for row in values)
    before = sum(count_tokens(template.fill(row)) for row in values)
    if in_slots > _MOST_IN_SLOTS * before or before <= body + in_slots + _REFERENCE * len(copies):
        return None
    return _title(template), template, values


def _title(template: MacroTemplate) -> str:
    """Return the first heading that has words of its own, or else the first words."""
    text = template.fill(["…"] * template.slots)
    headings = (block.label for block in parse(text).blocks if block.kind == "heading")
    title = next((label for label in headings if any(map(str.isalpha, label))), text.strip("-\n "))
    return " ".join(title.split()[:10])[:80]


def _accept(
    mined: MinedMacros,
    skills: Sequence[SkillAnalysis],
    identity: str,
    repeat: Repeat,
    title: str,
    template: MacroTemplate,
    values: list[Values],
) -> None:
    skill, first = repeat.places[0]
    macro = Macro(identity, title, repeat.shapes, *interface(skills[skill], first, len(repeat.shapes)), template)
    mined.macros[identity] = macro
    for (skill, first), row in zip(repeat.places, values, strict=True):
        mined.uses[skills[skill].directory].append(use_at(skills[skill], first, macro, row))
