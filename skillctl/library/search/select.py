"""PathHydrate: the smallest subgraph that serves a task, within a budget.

Sections enter only together with their closure, so that no operation is ever without its guards and verifiers.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice

from skillctl.library.compress.levels import Level, contract
from skillctl.library.search.excerpts import SectionExcerpt, empty_excerpt, render
from skillctl.library.search.omissions import beside_the_point, is_content, is_numbered
from skillctl.library.search.passages import best_references
from skillctl.library.search.query import WeightedQuery
from skillctl.library.search.ranking import Matches, score
from skillctl.library.search.reading import Reading
from skillctl.skills.sections.graph import closure
from skillctl.skills.sections.section import Section
from skillctl.skills.tokens import count_tokens

_NEARLY_AS_GOOD = 0.5  # of the skill's best operation
_CONTENDER = 0.9  # of the best skill's score
_ALLOWANCE = 0.45  # of the budget, times the confidence, for a skill that is not among the surest
_SHARPNESS = 8  # beyond its first operation, a skill must be nearly as sure as the best to get more
_WORTH_ADDING = 0.04  # of the first anchor's score
_OPTIONAL = 0.85  # of the budget, beyond which only what the surest skills need is added
_SHORT_INTRODUCTION, _LONGEST_INTRODUCTION = 200, 400  # tokens
_LONGEST_FALLBACK = 10_000  # tokens; the specification advises 5,000 for a whole skill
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

    def __init__(self, budget: int, method: Method) -> None:
        self.hits: list[Reading] = []
        self.excerpts: list[SectionExcerpt] = []
        self.budget = budget
        self.method = method
        self.tokens = 0
        self.most_tried = max(_LEAST_TRIED, budget // _SMALL_SECTION)
        """In each phase. A skill may have thousands of sections, and few of them fit."""
        self._sizes: list[list[int]] = []

    def admit(self, reading: Reading) -> int:
        """Analyse a skill, which is most of a context's cost, and return its number."""
        self.hits.append(reading)
        self.excerpts.append(empty_excerpt(reading))
        self._sizes.append([count_tokens(section.text) for section in reading.graph.sections])
        return len(self.hits) - 1

    def unit(self, skill: int, sections: Iterable[Section]) -> set[int]:
        """Return what these sections would add, with their closures."""
        excerpt = self.excerpts[skill]
        if self.method.closure:
            sections = closure(excerpt.graph, *sections)
        return {section.index for section in sections} - excerpt.chosen

    def size(self, skill: int, indexes: Iterable[int]) -> int:
        return sum(self._sizes[skill][index] for index in indexes)

    def add(self, skill: int, sections: Iterable[Section]) -> bool:
        unit = self.unit(skill, sections)
        if not unit:
            return True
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
    skills: Sequence[tuple[Reading, float]],
    query: WeightedQuery,
    budget: int,
    floor: Callable[[str], Level],
    method: Method,
) -> list[SectionExcerpt]:
    """Select the sections for a task.

    `skills` come with their confidence, surest first. Only a fallback, where no operation fits, exceeds `budget`.
    """
    plan = _Plan(budget, method)
    if not method.sections:
        return [_whole(empty_excerpt(reading)) for reading, _ in skills]
    contenders = (one for one, _ in skills if one.hit.score >= _CONTENDER * skills[0][0].hit.score)
    if not any(_add_all(plan, skill) or _seed(plan, skill, query) for skill in map(plan.admit, contenders)):
        smallest = min(plan.excerpts, key=lambda excerpt: len(excerpt.skill.text))
        if count_tokens(smallest.skill.text) <= _LONGEST_FALLBACK:
            return [_whole(smallest)]
        plan.excerpts[0] = replace(plan.excerpts[0], must_be_read=True)
    confidence = {reading.skill.directory: sure for reading, sure in skills}
    waiting = [reading for reading, _ in skills if all(reading is not other for other in plan.hits)]
    for reading in waiting:
        if confidence[reading.skill.directory] == 1:
            plan.admit(reading)
    surest = [skill for skill, reading in enumerate(plan.hits) if confidence[reading.skill.directory] == 1]
    for skill in surest:
        if plan.excerpts[skill].chosen or _add_all(plan, skill) or _seed(plan, skill, query):
            _add_supporting(plan, skill, _conditions)
    # The ranking's second choice is often the right one, so the agent gets to know of it before the budget is spent.
    others = [plan.admit(one) for one in waiting if confidence[one.skill.directory] < 1]
    for skill in (skill for skill, excerpt in enumerate(plan.excerpts) if not excerpt.chosen):
        _introduce(plan, skill)
    for skill in surest:
        _add_procedures(plan, skill)
        _add_references(plan, skill)
    _raise_levels(plan, floor)
    plan.budget = int(budget * _OPTIONAL)
    for skill in others:
        _sample(plan, skill, query, budget * _ALLOWANCE * confidence[plan.hits[skill].skill.directory])
    _cover(plan, query, [confidence[reading.skill.directory] ** _SHARPNESS for reading in plan.hits])
    for skill in surest:
        _add_supporting(plan, skill, _supporting_sections)
    plan.budget = budget
    _raise_levels(plan, floor)
    return [excerpt for excerpt in plan.excerpts if excerpt.is_shown]


def _whole(excerpt: SectionExcerpt) -> SectionExcerpt:
    return excerpt.adding(section.index for section in excerpt.graph.sections)


def _add_all(plan: _Plan, skill: int) -> bool:
    """Add a skill that fits, but for what is clearly beside the point."""
    sections = plan.excerpts[skill].graph.sections
    content = [section for section in sections if is_content(section)]
    if not content or plan.size(skill, (section.index for section in content)) > plan.budget:
        return False
    needless = beside_the_point(sections, plan.excerpts[skill].procedures, plan.hits[skill].sections)
    # In a skill that just fits, a notice may cost more than what it stands for.
    is_cut = bool(needless) and plan.add(skill, [one for one in content if one.index not in needless])
    return is_cut or plan.take(skill, plan.excerpts[skill].adding(section.index for section in content))


def _introduce(plan: _Plan, skill: int) -> None:
    """Add a section that says what a skill is for: the first short one, or else the shortest, or its frontmatter."""
    sections = plan.excerpts[skill].graph.sections
    about = [one for one in sections if one.is_frontmatter or (one.role in ("intent", "trigger") and is_content(one))]
    sizes = {one.index: plan.size(skill, plan.unit(skill, [one])) for one in about[: plan.most_tried]}
    short = [index for index, size in sizes.items() if size <= _SHORT_INTRODUCTION and is_content(sections[index])]
    for index in (*short[:1], *sorted(sizes, key=sizes.__getitem__)[:1]):
        if sizes[index] <= _LONGEST_INTRODUCTION and plan.add(skill, [sections[index]]):
            return


def _add_procedures(plan: _Plan, skill: int) -> None:
    """Complete each procedure that was begun; where it is too long, add the steps that fit, from the first."""
    for run in plan.excerpts[skill].procedures:
        sections = [section for step in run for section in step.sections]
        if any(section.index in plan.excerpts[skill].chosen for section in sections) and not plan.add(skill, sections):
            for step in run[: plan.most_tried]:
                plan.add(skill, step.sections)


def _add_references(plan: _Plan, skill: int) -> None:
    """Quote the section of a referenced file that says what the skill itself doesn't, or else point to it."""
    for section in best_references(plan.hits[skill]) if plan.excerpts[skill].chosen else ():
        excerpt = plan.excerpts[skill]
        # Part of a procedure would mislead, and there is no room to explain another file's gaps.
        is_step = any(map(is_numbered, section.trail))
        if is_step or not plan.take(skill, replace(excerpt, referenced=(*excerpt.referenced, section))):
            plan.take(skill, replace(excerpt, pointers=(*excerpt.pointers, section)))


def _conditions(excerpt: SectionExcerpt) -> list[Section]:
    return [section for section in excerpt.graph.sections if section.role == "trigger" and is_content(section)]


def _operations(plan: _Plan, skill: int, query: WeightedQuery) -> dict[int, float]:
    """Score a skill's operations, best first. In a skill of pure guidance, its other sections stand in."""
    sections = plan.excerpts[skill].graph.sections
    operations = [section for section in sections if section.role == "operation"]
    candidates = operations or list(filter(is_content, sections)) or sections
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
        if excerpt.chosen and is_content(section)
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


def _supporting_sections(excerpt: SectionExcerpt) -> list[Section]:
    """List the rest of each heading that was begun, failures, outputs, the skill's purpose and the resources named."""
    sections = excerpt.graph.sections
    begun = {section.scope for section in excerpt.sections}
    rest = [section for section in sections if section.index not in excerpt.chosen]
    roles = {section.role for section in rest}
    # Edges and resources take long to find, so they are asked for only if a section could come of it.
    repairs = [one for at in sorted(excerpt.chosen) for one in excerpt.graph.repairs[at]] if "failure" in roles else []
    named = [section for section in rest if section.role == "resource" and section.resources]
    used = {name for section in excerpt.sections for name in section.resources} if named else set()
    return [
        *(section for section in sections if section.scope in begun and section.scope),
        *(sections[index] for index in repairs),
        *(section for section in sections if section.role == "output"),
        *[section for section in sections if section.role == "intent" and is_content(section)][:1],
        *(section for section in named if used.intersection(section.resources)),
    ]
