"""Which of the ranked skills a context draws on, if any, and how sure that is of each."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from skillctl.library.search.fit import Fit
from skillctl.library.search.index import Index
from skillctl.library.search.query import WeightedQuery, main_goals, parse_query
from skillctl.library.search.ranking import RERANKED, SearchHit, candidates, rerank
from skillctl.library.search.reading import Reading, analysed
from skillctl.library.search.terms import terms
from skillctl.library.search.vocabulary import RARE_WORD

_MOST_OF_A_TASK = 0.75
_TELLING = 1.5 * RARE_WORD.information

JUDGED = 3
_MOST_SKILLS = 5
_SMALL_LIBRARY_BACKGROUND = 0.42
_STANDS_OUT = 0.1
_SERVES_TOO = 0.5

Read = Callable[[SearchHit], Reading]


def contributors(
    hits: Sequence[SearchHit], query: WeightedQuery, index: Index, read: Read
) -> list[tuple[Reading, float]]:
    """Choose the best skill, the best for each main sub-goal, and those that stand out, each with its confidence."""
    fits = cache(Fit(query, hits, index.size).holds_for)
    is_served = any(map(fits, hits[:JUDGED]))
    if not is_served and not (hits and _has_a_passage_on(read(hits[0]), query)):
        return []
    chosen: dict[str, tuple[Reading, float]] = {}
    for hit in _leaders(hits[0], query, index):
        chosen.setdefault(_identity(read(hit)), (read(hit), 1.0))
    background = hits[-1].score if len(hits) == RERANKED else _SMALL_LIBRARY_BACKGROUND
    for hit in hits[:_MOST_SKILLS]:
        if hit.score - background > _STANDS_OUT * (1 - background) and fits(hit):
            chosen.setdefault(_identity(read(hit)), (read(hit), (hit.score - background) / (1 - background)))
    return list(chosen.values())


def _identity(reading: Reading) -> str:
    """Return what two copies of one skill have in common."""
    return reading.skill.description or reading.skill.text


def _has_a_passage_on(reading: Reading, query: WeightedQuery) -> bool:
    """Say whether one section of a skill, or of a file that it references, has nearly all that a task says."""
    needed = max(_MOST_OF_A_TASK * sum(query.information.values()), _TELLING)

    def covers(words: Iterable[str]) -> bool:
        found = set(words)
        return sum(value for group, value in query.information.items() if group[0] in found) >= needed

    if not covers(reading.hit.skill.every):  # as for most tasks, and then no file need be read
        return False
    texts = (text for text in (reading.skill.text, *reading.references.values()) if covers(terms(text)))
    return any(covers(section) for text in texts for section in analysed(text)[1])


def _leaders(best: SearchHit, query: WeightedQuery, index: Index) -> list[SearchHit]:
    """Add to the best skill one for each sub-goal that it serves twice as well as those chosen so far."""
    leaders = [best]
    matches = best.matches()
    for goal, weights in main_goals(query).items():
        if sum(weight * matches.get(term, 0) for term, weight in weights.items()) >= sum(weights.values()):
            continue  # as good as having each of its words, which another skill hardly ever doubles
        part = parse_query(goal, index)
        found = candidates(part, index)
        served = {one.family for one in found if one.score >= _SERVES_TOO * found[0].score}
        if found and served.isdisjoint(hit.skill.family for hit in leaders):
            hits = rerank(found, part, index)
            leaders += filter(Fit(part, hits, index.size).holds_for, hits[:1])
    return leaders
