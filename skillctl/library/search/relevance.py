"""Which of the ranked skills a context should draw on, and how sure that is of each."""

from collections.abc import Sequence

from skillctl.library.search.query import WeightedQuery
from skillctl.library.search.ranking import SearchHit, score
from skillctl.library.search.terms import terms

# The more of a task's terms a skill's name and description have (0, 1, 2, more), the smaller the share of the task's
# weight that its text must cover.
_COVERAGE_NEEDED = (0.6, 0.5, 0.1, 0.0)
_NO_COINCIDENCE = 4  # terms in the text, which count like one in the description
# Among few skills even "new" and "write" are rare, so more is asked of a match: any one of these.
_FEW_SKILLS = 100
_SUMMARY_SHARE, _SUMMARY_TERMS, _COVERED_SHARE = 0.1, 4, 0.4

_MOST_SKILLS = 5
_BACKGROUND_RANK = 10
_SMALL_LIBRARY_BACKGROUND = 0.35
_STANDS_OUT = 0.2
_MAIN_GOAL = 0.3  # of the task's weight


def is_relevant(hit: SearchHit, query: WeightedQuery, library_size: int) -> bool:
    """Whether a hit fits the task. Some skill always ranks first, but a word or two in common is not enough."""
    name = set(terms(hit.skill.name))
    in_summary = query.weights.keys() & {*name, *terms(hit.skill.description)}
    covered = _share(hit.terms | in_summary, query)
    is_named = bool(name) and name <= query.weights.keys()
    if library_size <= _FEW_SKILLS:
        if name & query.acronyms:
            return True
        is_in_summary = len(in_summary) >= _SUMMARY_TERMS or _share(in_summary, query) >= _SUMMARY_SHARE
        if not (is_named or is_in_summary or covered >= _COVERED_SHARE):
            return False
    signs = len(in_summary) + is_named + (len(hit.terms) >= _NO_COINCIDENCE)
    return covered >= _COVERAGE_NEEDED[min(signs, len(_COVERAGE_NEEDED) - 1)]


def _share(matched: set[str], query: WeightedQuery) -> float:
    """Return the matched share of the task's weight."""
    return sum(query.weights[term] for term in sorted(matched)) / (sum(query.weights.values()) + query.unknown)


def contributors(hits: Sequence[SearchHit], query: WeightedQuery) -> list[tuple[SearchHit, float]]:
    """Choose the best skill, the best for each main sub-goal, and those that stand out, with their confidence."""
    confidence = dict.fromkeys(_leaders(hits, query), 1.0)
    # What a skill scores by chance differs from task to task; the tenth best shows it.
    background = hits[_BACKGROUND_RANK - 1].score if len(hits) >= _BACKGROUND_RANK else _SMALL_LIBRARY_BACKGROUND
    for rank, hit in enumerate(hits[:_MOST_SKILLS]):
        if hit.score - background > _STANDS_OUT * (1 - background):
            confidence.setdefault(rank, (hit.score - background) / (1 - background))
    distinct: dict[str, tuple[SearchHit, float]] = {}
    for rank, sure in confidence.items():
        distinct.setdefault(hits[rank].skill.text, (hits[rank], sure))
    return list(distinct.values())


def _leaders(hits: Sequence[SearchHit], query: WeightedQuery) -> list[int]:
    """Choose a skill for each sub-goal that it serves twice as well as those chosen so far."""
    leaders = [0]
    for terms_of_goal in query.goals:
        goal = {term: weight * (term in terms_of_goal) for term, weight in query.weights.items()}
        if sum(goal.values()) < _MAIN_GOAL * sum(query.weights.values()):
            continue
        if len(terms_of_goal) == len(goal):  # it is the whole task
            break
        strengths = [max((score(matches, goal) for matches in hit.sections), default=0) for hit in hits]
        # The first that is about as good as any, since the ranking knows more than one section does.
        best = next(rank for rank, strength in enumerate(strengths) if strength >= 0.75 * max(strengths))
        if strengths[best] > 2 * max(strengths[rank] for rank in leaders):
            leaders.append(best)
    return leaders
