"""PathHydrate: the smallest subgraph that serves a task, within a budget.

Sections enter only together with their closure, so that no operation is ever without its guards and verifiers.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from skillctl.library.anchors import Anchors
from skillctl.library.excerpts import Excerpt, render
from skillctl.library.levels import Level, contract
from skillctl.library.ranking import Hit, Matches, score
from skillctl.sections.graph import build_graph, closure
from skillctl.sections.section import Section
from skillctl.sections.titles import is_step
from skillctl.skills.tokens import count_tokens

_NEARLY_AS_GOOD = 0.5  # of the skill's best operation
_CONTENDER = 0.9  # of the best skill's score
_ALLOWANCE = 0.28  # of the budget, times the confidence, for a skill that is not among the surest
_SHARPNESS = 8  # beyond its first operation, a skill must be nearly as sure as the best to get more
_WORTH_ADDING = 0.04  # of the first anchor's score
_ALREADY_SAID = 0.8  # what is left of a term's weight once a chosen section has it


@dataclass(frozen=True)
class Method:
    """The parts of the method, which the benchmark turns off one at a time."""

    sections: bool = True
    macros: bool = True
    closure: bool = True
    adaptive_levels: bool = True


class _Plan:
    """Excerpts that only grow, and never past the budget."""

    def __init__(self, hits: Sequence[Hit], budget: int, method: Method) -> None:
        self.hits = hits
        self.excerpts = [Excerpt(hit.skill, build_graph(hit.skill.text)) for hit in hits]
        self.budget = budget
        self.method = method
        self.tokens = 0
        self._sizes = [[count_tokens(section.text) for section in e.graph.sections] for e in self.excerpts]

    def unit(self, skill: int, sections: Iterable[Section]) -> set[int]:
        """What these sections would add, with their closures."""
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

    def take(self, skill: int, excerpt: Excerpt) -> bool:
        trial = [*self.excerpts[:skill], excerpt, *self.excerpts[skill + 1 :]]
        tokens = count_tokens("".join(render(trial, macros=self.method.macros)))
        if tokens <= self.budget:
            self.excerpts, self.tokens = trial, tokens
        return tokens <= self.budget


def hydrate(
    skills: Sequence[tuple[Hit, float]], anchors: Anchors, budget: int, floor: Callable[[str], Level], method: Method
) -> list[Excerpt]:
    """`skills` come with their confidence, surest first. Only the fallback to a whole skill exceeds `budget`."""
    plan = _Plan([hit for hit, _ in skills], budget, method)
    if not method.sections:
        return [_whole(excerpt) for excerpt in plan.excerpts]
    contenders = [skill for skill, hit in enumerate(plan.hits) if hit.score >= _CONTENDER]
    if not any(_seed(plan, skill, anchors) for skill in contenders):
        return [_whole(min((plan.excerpts[skill] for skill in contenders), key=lambda e: len(e.skill.text)))]
    _raise_levels(plan, floor)
    confidence = [sure for _, sure in skills]
    for skill in range(1, len(skills)):
        if not plan.excerpts[skill].chosen and not (confidence[skill] == 1 and _seed(plan, skill, anchors)):
            _sample(plan, skill, anchors, budget * _ALLOWANCE * confidence[skill])
    _raise_levels(plan, floor)
    _repair(plan, 0, _steps_before)
    _cover(plan, anchors, [sure**_SHARPNESS for sure in confidence])
    for skill, sure in enumerate(confidence):
        if sure == 1:
            _repair(plan, skill, _steps_before)
            _repair(plan, skill, _scaffold)
    _raise_levels(plan, floor)
    return [excerpt for excerpt in plan.excerpts if excerpt.chosen]


def _whole(excerpt: Excerpt) -> Excerpt:
    return excerpt.adding(range(len(excerpt.graph.sections)))


def _operations(plan: _Plan, skill: int, anchors: Anchors) -> dict[int, float]:
    """Scores by section index. In a skill of pure guidance, its other sections stand in."""
    sections = plan.excerpts[skill].graph.sections
    operations = [section for section in sections if section.role == "operation"]
    candidates = operations or [section for section in sections if not section.is_frontmatter] or sections
    return {section.index: score(plan.hits[skill].sections[section.index], anchors.weights) for section in candidates}


def _seed(plan: _Plan, skill: int, anchors: Anchors) -> bool:
    """Add the skill's best operation that fits, but not a poor one just because it fits."""
    scores = _operations(plan, skill, anchors)
    good = [index for index in scores if scores[index] >= _NEARLY_AS_GOOD * max(scores.values())]
    sections = plan.excerpts[skill].graph.sections
    return any(plan.add(skill, [sections[index]]) for index in sorted(good, key=scores.__getitem__, reverse=True))


def _sample(plan: _Plan, skill: int, anchors: Anchors, allowance: float) -> bool:
    """Of a skill that may be relevant, add one of its better operations: the one that says most for its tokens."""
    scores = _operations(plan, skill, anchors)
    sections = plan.excerpts[skill].graph.sections
    sizes = {index: plan.size(skill, plan.unit(skill, [sections[index]])) for index in scores}
    fitting = [index for index in scores if sizes[index] <= allowance]
    good = [index for index in fitting if scores[index] >= _NEARLY_AS_GOOD * max(map(scores.__getitem__, fitting))]
    good.sort(key=lambda index: (-scores[index] / max(sizes[index], 1), sizes[index]))
    return any(plan.add(skill, [sections[index]]) for index in good)


def _cover(plan: _Plan, anchors: Anchors, confidence: Sequence[float]) -> None:
    """Add the section that says most of what is still unsaid, until none says enough."""
    open_ = [
        (skill, section)
        for skill, excerpt in enumerate(plan.excerpts)
        for section in excerpt.graph.sections
        if excerpt.chosen and not section.is_frontmatter and plan.hits[skill].sections[section.index]
    ]
    least = _WORTH_ADDING * max(score(matches, anchors.weights) for matches in plan.hits[0].sections)
    while open_ := [(skill, section) for skill, section in open_ if section.index not in plan.excerpts[skill].chosen]:
        unsaid = _unsaid(plan, anchors)
        gains = [confidence[skill] * _gain(plan.hits[skill].sections[s.index], unsaid, anchors) for skill, s in open_]
        tried = set()
        for position in sorted(range(len(open_)), key=gains.__getitem__, reverse=True):
            if gains[position] < least:
                return
            tried.add(position)
            if plan.add(open_[position][0], [open_[position][1]]):
                break
        open_ = [entry for position, entry in enumerate(open_) if position not in tried]


def _gain(matches: Matches, unsaid: dict[str, float], anchors: Anchors) -> float:
    """A word or two that were said already, such as the skill's subject, are no reason to add a section."""
    is_new = any(unsaid[term] == anchors.weights[term] for term in matches)
    return score(matches, unsaid) if is_new or len(matches) > 2 else 0


def _unsaid(plan: _Plan, anchors: Anchors) -> dict[str, float]:
    weights = dict(anchors.weights)
    for hit, excerpt in zip(plan.hits, plan.excerpts, strict=True):
        for index in excerpt.chosen:
            for term in hit.sections[index]:
                weights[term] *= _ALREADY_SAID
    return weights


def _steps_before(excerpt: Excerpt) -> list[Section]:
    """What a chosen operation goes on from: the earlier steps of its procedure, nearest first."""
    found = []
    for section in excerpt.sections:
        while section.role == "operation" and section.index:
            before = excerpt.graph.sections[section.index - 1]
            if not (section.continues or _are_steps(before, section)):
                break
            found.append(section := before)
    return found


def _scaffold(excerpt: Excerpt) -> list[Section]:
    """Forward, the remaining steps, failures and outputs; backward, what the skill is for and the resources named."""
    sections = excerpt.graph.sections
    later: list[Section] = []
    for before, section in pairwise(sections):
        is_reached = before.index in excerpt.chosen or later[-1:] == [before]
        if is_reached and before.role == "operation" and (section.continues or _are_steps(before, section)):
            later.append(section)
    repairs = [e.target for e in excerpt.graph.edges if e.kind == "repair" and e.source in excerpt.chosen]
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


def _repair(plan: _Plan, skill: int, wanted: Callable[[Excerpt], list[Section]]) -> None:
    """Inside a macro, a supporting section is taken at the lowest level that says anything of it."""
    if not plan.excerpts[skill].chosen:
        return
    for section in wanted(plan.excerpts[skill]):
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
    """Give each macro the level that the evidence asks for, or the highest below it that fits."""
    for skill in range(len(plan.excerpts) if plan.method.macros else 0):
        for use in plan.excerpts[skill].uses:
            excerpt = plan.excerpts[skill]
            level = floor(use.macro) if plan.method.adaptive_levels else Level.SOURCE
            if level is Level.SOURCE and plan.add(skill, excerpt.rest(use)):
                continue
            for lower in (Level.OUTLINE, Level.CONTRACT):
                if excerpt.level(use) < lower <= level and plan.take(skill, excerpt.raising(use, lower)):
                    break
