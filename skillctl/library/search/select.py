"""PathHydrate: the smallest subgraph that serves a task, within a budget.

Sections enter only together with their closure, so that no operation is ever without its guards and verifiers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice, pairwise

from skillctl.library.compress.levels import Level, contract
from skillctl.library.search.excerpts import SectionExcerpt, empty_excerpt, render
from skillctl.library.search.query import WeightedQuery
from skillctl.library.search.ranking import Matches, SearchHit, score
from skillctl.skills.sections.classify import is_step
from skillctl.skills.sections.graph import closure
from skillctl.skills.sections.section import Section
from skillctl.skills.tokens import count_tokens

_NEARLY_AS_GOOD = 0.5  # of the skill's best operation
_CONTENDER = 0.9  # of the best skill's score
_ALLOWANCE = 0.28  # of the budget, times the confidence, for a skill that is not among the surest
_SHARPNESS = 8  # beyond its first operation, a skill must be nearly as sure as the best to get more
_WORTH_ADDING = 0.04  # of the first anchor's score
_LEAST_TRIED = 64
_SMALL_SECTION = 30  # tokens
_COVERED_DISCOUNT = 0.8  # what is left of a term's weight once a chosen section has it


@dataclass(frozen=True)
class Method:
    """The parts of the method, which the benchmark turns off one at a time."""

    sections: bool = True
    macros: bool = True
    closure: bool = True
    adaptive_levels: bool = True


class _Plan:
    """Excerpts that only grow, and never past the budget."""

    def __init__(self, hits: Sequence[SearchHit], budget: int, method: Method) -> None:
        self.hits = hits
        self.excerpts = [empty_excerpt(hit.skill) for hit in hits]
        self.budget = budget
        self.method = method
        self.tokens = 0
        self.most_tried = max(_LEAST_TRIED, budget // _SMALL_SECTION)
        """In each phase. A skill may have thousands of sections, and few of them fit."""
        self._sizes = [[count_tokens(section.text) for section in e.graph.sections] for e in self.excerpts]

    def unit(self, skill: int, sections: Iterable[Section]) -> set[int]:
        """Return what these sections would add, with their closures."""
        excerpt = self.excerpts[skill]
        if self.method.closure:
            sections = (needed for section in sections for needed in closure(excerpt.graph, section))
        return {section.index for section in sections} - excerpt.chosen

    def size(self, skill: int, indexes: Iterable[int]) -> int:
        return sum(self._sizes[skill][index] for index in indexes)

    def add(self, skill: int, sections: Iterable[Section]) -> bool:
        unit = self.unit(skill, sections)
        is_shared = len(self.excerpts) > 1 and self.excerpts[skill].skill.uses  # then it may cost less than its size
        if not is_shared and self.tokens + self.size(skill, unit) > self.budget:
            return False
        return self.take(skill, self.excerpts[skill].adding(unit))

    def take(self, skill: int, excerpt: SectionExcerpt) -> bool:
        trial = [*self.excerpts[:skill], excerpt, *self.excerpts[skill + 1 :]]
        tokens = count_tokens("".join(render(trial, macros=self.method.macros)))
        if tokens <= self.budget:
            self.excerpts, self.tokens = trial, tokens
        return tokens <= self.budget


def select_sections(
    skills: Sequence[tuple[SearchHit, float]],
    query: WeightedQuery,
    budget: int,
    floor: Callable[[str], Level],
    method: Method,
) -> list[SectionExcerpt]:
    """Select the sections for a task.

    `skills` come with their confidence, surest first. Only the fallback to a whole skill exceeds `budget`.
    """
    plan = _Plan([hit for hit, _ in skills], budget, method)
    if not method.sections:
        return [_whole(excerpt) for excerpt in plan.excerpts]
    contenders = [skill for skill, hit in enumerate(plan.hits) if hit.score >= _CONTENDER]
    if not any(_seed(plan, skill, query) for skill in contenders):
        return [_whole(min((plan.excerpts[skill] for skill in contenders), key=lambda e: len(e.skill.text)))]
    _raise_levels(plan, floor)
    confidence = [sure for _, sure in skills]
    for skill in range(1, len(skills)):
        if not plan.excerpts[skill].chosen and not (confidence[skill] == 1 and _seed(plan, skill, query)):
            _sample(plan, skill, query, budget * _ALLOWANCE * confidence[skill])
    _raise_levels(plan, floor)
    _add_supporting(plan, 0, _steps_before)
    _cover(plan, query, [sure**_SHARPNESS for sure in confidence])
    for skill, sure in enumerate(confidence):
        if sure == 1:
            _add_supporting(plan, skill, _steps_before)
            _add_supporting(plan, skill, _supporting_sections)
    _raise_levels(plan, floor)
    return [excerpt for excerpt in plan.excerpts if excerpt.chosen]


def _whole(excerpt: SectionExcerpt) -> SectionExcerpt:
    return excerpt.adding(range(len(excerpt.graph.sections)))


def _operations(plan: _Plan, skill: int, query: WeightedQuery) -> dict[int, float]:
    """Score a skill's operations, best first. In a skill of pure guidance, its other sections stand in."""
    sections = plan.excerpts[skill].graph.sections
    operations = [section for section in sections if section.role == "operation"]
    candidates = operations or [section for section in sections if not section.is_frontmatter] or sections
    scores = {section.index: score(plan.hits[skill].sections[section.index], query.weights) for section in candidates}
    return {index: scores[index] for index in nlargest(plan.most_tried, scores, key=scores.__getitem__)}


def _seed(plan: _Plan, skill: int, query: WeightedQuery) -> bool:
    """Add the skill's best operation that fits, but not a poor one just because it fits."""
    scores = _operations(plan, skill, query)
    good = [index for index in scores if scores[index] >= _NEARLY_AS_GOOD * max(scores.values())]
    sections = plan.excerpts[skill].graph.sections
    return any(plan.add(skill, [sections[index]]) for index in good)


def _sample(plan: _Plan, skill: int, query: WeightedQuery, allowance: float) -> bool:
    """Add the operation that says most for its tokens, from a skill that may be relevant."""
    scores = _operations(plan, skill, query)
    sections = plan.excerpts[skill].graph.sections
    sizes = {index: plan.size(skill, plan.unit(skill, [sections[index]])) for index in scores}
    fitting = [index for index in scores if sizes[index] <= allowance]
    good = [index for index in fitting if scores[index] >= _NEARLY_AS_GOOD * max(map(scores.__getitem__, fitting))]
    good.sort(key=lambda index: (-scores[index] / max(sizes[index], 1), sizes[index]))
    return any(plan.add(skill, [sections[index]]) for index in good)


def _cover(plan: _Plan, query: WeightedQuery, priority: Sequence[float]) -> None:
    """Add the section that says most of what is still uncovered, until none says enough."""
    uncovered = _uncovered(plan, query)

    def gain(place: tuple[int, int]) -> float:
        skill, index = place
        return priority[skill] * _gain(plan.hits[skill].sections[index], uncovered, query)

    places = (
        (skill, section.index)
        for skill, excerpt in enumerate(plan.excerpts)
        for section in excerpt.graph.sections
        if excerpt.chosen and not section.is_frontmatter
    )
    least = _WORTH_ADDING * max(score(matches, query.weights) for matches in plan.hits[0].sections)
    untried = [place for place in nlargest(plan.most_tried, places, key=gain) if gain(place) >= least]
    while untried and gain(untried[0]) >= least:
        skill, index = untried.pop(0)
        excerpt = plan.excerpts[skill]
        if index not in excerpt.chosen and plan.add(skill, [excerpt.graph.sections[index]]):
            uncovered = _uncovered(plan, query)
            untried.sort(key=gain, reverse=True)


def _gain(matches: Matches, uncovered: dict[str, float], query: WeightedQuery) -> float:
    """Measure what a section adds.

    A word or two that were said already, such as the skill's subject, are no reason to add a section.
    """
    has_reason = len(matches) > 2 or any(uncovered[term] == query.weights[term] for term in matches)
    return score(matches, uncovered) if has_reason else 0


def _uncovered(plan: _Plan, query: WeightedQuery) -> dict[str, float]:
    weights = dict(query.weights)
    for hit, excerpt in zip(plan.hits, plan.excerpts, strict=True):
        for index in excerpt.chosen:
            for term in hit.sections[index]:
                weights[term] *= _COVERED_DISCOUNT
    return weights


def _add_supporting(plan: _Plan, skill: int, wanted: Callable[[SectionExcerpt], Iterable[Section]]) -> None:
    """Add supporting sections to the plan.

    Inside a macro, a supporting section is taken at the lowest level that says anything of it.
    """
    if not plan.excerpts[skill].chosen:
        return
    for section in islice(wanted(plan.excerpts[skill]), plan.most_tried):
        excerpt = plan.excerpts[skill]
        if section.index in excerpt.chosen:
            continue
        use = next((use for use in excerpt.skill.uses if section.index in use.sections), None)
        if use is None or not plan.method.macros or section.role in ("operation", "failure"):
            plan.add(skill, [section])
        else:
            summarised = excerpt.raising(use, Level.CONTRACT if contract([section]) else Level.OUTLINE)
            in_full = excerpt.adding(plan.unit(skill, [section]))
            # A summary covers all the rest of the macro, and may well be the longer of the two.
            plan.take(skill, min(in_full, summarised, key=lambda choice: count_tokens(render([choice])[0])))


def _raise_levels(plan: _Plan, floor: Callable[[str], Level]) -> None:
    """Give each macro the level that the feedback asks for, or the highest below it that fits."""
    for skill in range(len(plan.excerpts) if plan.method.macros else 0):
        for use in plan.excerpts[skill].uses:
            excerpt = plan.excerpts[skill]
            level = floor(use.macro) if plan.method.adaptive_levels else Level.SOURCE
            if level is Level.SOURCE and plan.add(skill, excerpt.rest(use)):
                continue
            for lower in (Level.OUTLINE, Level.CONTRACT):
                if excerpt.level(use) < lower <= level and plan.take(skill, excerpt.raising(use, lower)):
                    break


def _steps_before(excerpt: SectionExcerpt) -> Iterator[Section]:
    """Yield the earlier steps of a chosen operation's procedure, nearest first."""
    for section in excerpt.sections:
        while section.role == "operation" and section.index and section.index - 1 not in excerpt.chosen:
            before = excerpt.graph.sections[section.index - 1]
            if not (section.continues or _are_steps(before, section)):
                break
            yield (section := before)


def _supporting_sections(excerpt: SectionExcerpt) -> list[Section]:
    """List the remaining steps, failures and outputs, then the skill's purpose and the resources named."""
    sections = excerpt.graph.sections
    later: list[Section] = []
    for before, section in pairwise(sections):
        is_reached = before.index in excerpt.chosen or later[-1:] == [before]
        if is_reached and before.role == "operation" and (section.continues or _are_steps(before, section)):
            later.append(section)
    repairs = [repair for _, repair in excerpt.graph.repairs.edges(sorted(excerpt.chosen))]
    used = {name for section in excerpt.sections for name in section.resources}
    return [
        *later,
        *(sections[index] for index in repairs),
        *(section for section in sections if section.role == "output"),
        *[section for section in sections if section.role == "intent" and not section.is_frontmatter][:1],
        *(section for section in sections if section.role == "resource" and used.intersection(section.resources)),
    ]


def _are_steps(before: Section, after: Section) -> bool:
    is_numbered = all(is_step(section.title) or section.title[:1].isdigit() for section in (before, after))
    return is_numbered and before.trail[:-1] == after.trail[:-1]
