"""Whether any skill fits a task, which of the ranked ones a context draws on, and how sure that is of each."""

import math
from collections.abc import Callable, Sequence

from skillctl.library.search.description import purpose
from skillctl.library.search.index import Index
from skillctl.library.search.query import WeightedQuery, main_goals, parse_query
from skillctl.library.search.ranking import SearchHit, matches_in, rank
from skillctl.library.search.reading import Reading
from skillctl.library.search.terms import terms
from skillctl.skills.sections.graph import build_graph

# A logistic regression on five signs; docs/benchmarks.md says what it was fitted to.
_BIAS, _WEIGHTS = -6.3, (1.3, 3.2, 3.05, 2.05, -0.46)
_FEWEST_FITTED, _MOST_FITTED = 20, 2000  # skills
_TYPICAL_SKILL_TERMS = 1000
_SATURATED = 2.2
_MUCH_OF_A_NAME = 0.3
_MOST_OF_A_TASK = 0.75
_TELLING = 7.5
"""The information of two rare words."""

_JUDGED = 3
_MOST_SKILLS = 4
_BACKGROUND_RANK = 10
_SMALL_LIBRARY_BACKGROUND = 0.35
_STANDS_OUT = 0.3
_SERVES_TOO = 0.5

Read = Callable[[SearchHit], Reading]


def fits(reading: Reading, query: WeightedQuery, library_size: int) -> bool:
    """Say whether a skill fits. Some skill always ranks first, but a word or two in common is not enough."""
    name = terms(reading.skill.name)
    total = sum(query.information.values()) or 1
    described, dwelt = _shared_information(reading, query)
    is_named = any(term in name for group in query.information for term in group)
    # A longer task shares more with any skill, and so does the best of a larger library.
    chance = math.log(min(max(library_size, _FEWEST_FITTED), _MOST_FITTED))
    signs = (math.log1p(described), described / total, dwelt / math.sqrt(total), is_named, chance)
    odds = _BIAS + sum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True))
    return odds > 0 or (reading.hit.named >= _MUCH_OF_A_NAME and not query.acronyms.isdisjoint(name))


def contributors(
    hits: Sequence[SearchHit], query: WeightedQuery, index: Index, read: Read
) -> list[tuple[Reading, float]]:
    """Choose the best skill that fits, the best for each main sub-goal, and those that stand out, with confidence."""
    best = next((hit for hit in hits[:_JUDGED] if fits(read(hit), query, index.size)), None)
    if best is None or best is not hits[0]:
        best = hits[0] if hits and _has_a_passage_on(read(hits[0]), query) else best
    if best is None:
        return []
    chosen: dict[str, tuple[Reading, float]] = {}
    for hit in (best, *_other_leaders(best, query, index, read)):
        chosen.setdefault(_identity(read(hit)), (read(hit), 1.0))
    # What a skill scores by chance differs from task to task; the tenth best shows it.
    background = hits[_BACKGROUND_RANK - 1].score if len(hits) >= _BACKGROUND_RANK else _SMALL_LIBRARY_BACKGROUND
    for hit in hits[:_MOST_SKILLS]:
        is_new = hit.score - background > _STANDS_OUT * (1 - background) and _identity(read(hit)) not in chosen
        if is_new and fits(read(hit), query, index.size):
            chosen[_identity(read(hit))] = read(hit), (hit.score - background) / (1 - background)
    return list(chosen.values())


def _identity(reading: Reading) -> str:
    """Return what two copies of one skill have in common."""
    return reading.skill.description or reading.skill.text


def _shared_information(reading: Reading, query: WeightedQuery) -> tuple[float, float]:
    """Measure how much of the task a skill's name and description have, and how much its text dwells on.

    Words count by how rare they are in skills at large, so that the size of this library doesn't matter.
    """
    summary = set(terms(f"{reading.skill.name} {purpose(reading.skill.description)}"))
    text = matches_in(
        reading.words, {term: None for group in query.information for term in group}, _TYPICAL_SKILL_TERMS
    )
    described = dwelt = 0.0
    for group, information in query.information.items():
        is_described = not summary.isdisjoint(group)
        described += information * is_described
        if is_described or not text.keys().isdisjoint(group):
            dwelt += information * max(is_described, *(text.get(term, 0) for term in group)) / _SATURATED
    return described, dwelt


def _has_a_passage_on(reading: Reading, query: WeightedQuery) -> bool:
    """Say whether one section of a skill, or of a file that it references, has nearly all that a task says."""
    needed = max(_MOST_OF_A_TASK * sum(query.information.values()), _TELLING)

    def covers(text: str) -> bool:
        words = set(terms(text))
        return sum(value for group, value in query.information.items() if group[0] in words) >= needed

    texts = filter(covers, (reading.skill.text, *reading.references.values()))
    return any(covers(section.text) for text in texts for section in build_graph(text).sections)


def _other_leaders(best: SearchHit, query: WeightedQuery, index: Index, read: Read) -> list[SearchHit]:
    """Choose a skill for each sub-goal that it serves twice as well as those chosen so far."""
    leaders = [best]
    for goal in main_goals(query):
        part = parse_query(goal, index)
        found = rank(part, index)
        served = {hit.directory for hit in found if hit.score >= _SERVES_TOO}
        if found and served.isdisjoint(hit.directory for hit in leaders) and fits(read(found[0]), part, index.size):
            leaders.append(found[0])
    return leaders[1:]
