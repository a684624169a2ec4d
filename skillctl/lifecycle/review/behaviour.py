"""Which instructions a change adds, removes, alters or reorders. Moving and rewording them alters nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Literal, get_args

from skillctl.lifecycle.review.clauses import KINDS, Clause, Kind, Match
from skillctl.lifecycle.review.meaning import difference, has_other_facts
from skillctl.lifecycle.review.order import overtaken
from skillctl.lifecycle.review.unchanged import unchanged
from skillctl.lifecycle.review.wording import Terms
from skillctl.skills.similarity import likeness

Verb = Literal["reversed", "weakened", "removed", "reordered", "changed", "added", "reworded"]
VERBS: tuple[Verb, ...] = get_args(Verb)
"""Gravest first."""

_RELATED = 0.5
_SAME_FACT = _SAME_STEP = 0.7
_SAME_WHEN_JOINED = 0.85
_ONE_REPLACED = 2
# A term in more clauses than this tells none apart, and following it up would take quadratic time.
_COMMON = 60
_MOST_COMPARED = 8


@dataclass(frozen=True)
class Change:
    kind: Kind
    verb: Verb
    before: Clause | None
    after: Clause | None
    now_after: Clause | None = None
    """Of a reordered step, the one that used to follow it."""
    is_doubtful: bool = False
    """It seems only reworded, but with words that a list of synonyms can't vouch for."""

    @property
    def clause(self) -> Clause:
        """The later version, if there are two."""
        return next(clause for clause in (self.after, self.before) if clause)

    @property
    def is_behaviour(self) -> bool:
        return self.kind != "text" and self.verb != "reworded"


def compare_clauses(before: Sequence[Clause], after: Sequence[Clause]) -> list[Change]:
    """Every difference, gravest first and then in the order of the text."""
    matches = unchanged(before, after)
    matched = {id(clause) for match in matches for clause in match}
    old, new = ([clause for clause in side if id(clause) not in matched and clause.terms] for side in (before, after))
    elsewhere = list(_under_another_case(matches))
    changes: list[Change] = []
    for is_code in (False, True):
        olds, news = ([clause for clause in side if clause.is_code == is_code] for side in (old, new))
        changes += _compare(olds, news)
    pairs = [(change.before, change.after, change.verb) for change in changes if change.before and change.after]
    matches += [(a, b) for a, b, verb in pairs if verb == "reworded" or likeness(a.terms, b.terms) >= _SAME_STEP]
    changes = [*elsewhere, *_without_repeats(changes, matches)]
    changes += [Change("step", "reordered", *match, now_after=other) for match, other in overtaken(matches)]
    return sorted(changes, key=lambda c: (VERBS.index(c.verb), KINDS.index(c.kind), c.clause.path, c.clause.line))


def _under_another_case(matches: Sequence[Match]) -> Iterator[Change]:
    """Text may move, but what was said under "On staging" means something else under "On production"."""
    cases = {before.text for before, _ in matches if before.is_heading and before.kind == "precondition"}
    for before, after in matches:
        if before.title != after.title and {before.title, after.title} <= cases and not before.is_heading:
            yield Change(min(before.kind, after.kind, "step", key=KINDS.index), "changed", before, after)


def _without_repeats(changes: Sequence[Change], matches: Sequence[Match]) -> Iterator[Change]:
    """Saying a thing once or twice is the same, but doing it once or twice in a procedure is not."""
    said = {before.identity for before, after in matches if before.identity == after.identity}
    lasting = {
        "removed": {(before.path, place.procedure) for before, _ in matches for place in before.places},
        "added": {(after.path, place.procedure) for _, after in matches for place in after.places},
    }
    for change in changes:
        if change.verb in lasting:
            clause = change.clause
            is_step = any((clause.path, place.procedure) in lasting[change.verb] for place in clause.places)
            if clause.identity in said and not is_step:
                continue
            said.add(clause.identity)
        yield change


def _compare(old: list[Clause], new: list[Clause]) -> Iterator[Change]:
    taken: set[int] = set()  # by id(), since equal clauses may stand on both sides
    splits = [[(whole, part) for part in parts] for whole, parts in _splits(old, new)]
    joins = [[(part, whole) for part in parts] for whole, parts in _splits(new, old)]
    for pairs in (*splits, *joins):
        if taken.isdisjoint(ids := {id(clause) for pair in pairs for clause in pair}):
            taken |= ids
            yield from (Change("text", "reworded", *pair) for pair in pairs)
    related = [(before, new[index]) for before, index in _related(old, new, [clause.terms for clause in new])]
    for before, after in sorted(related, key=_distance):
        if taken.isdisjoint(ids := {id(before), id(after)}):
            taken |= ids
            yield _change(before, after)
    yield from (Change(clause.kind, "removed", clause, None) for clause in old if id(clause) not in taken)
    yield from (Change(clause.kind, "added", None, clause) for clause in new if id(clause) not in taken)


def _distance(match: Match) -> tuple[float, bool, bool]:
    before, after = match
    return -likeness(before.terms, after.terms), difference(before, after) != "reworded", before.title != after.title


def _change(before: Clause, after: Clause) -> Change:
    kind, verb = min(before.kind, after.kind, key=KINDS.index), difference(before, after)
    is_close = likeness(before.terms, after.terms) >= _SAME_FACT or len(before.terms ^ after.terms) <= _ONE_REPLACED
    if kind == "text" and is_close and (verb == "reversed" or has_other_facts(before, after)):
        kind = "fact"
    is_doubtful = verb == "reworded" and kind != "text" and not before.is_code and before.terms != after.terms
    return Change(kind, verb, before, after, is_doubtful=is_doubtful)


def _related(old: Sequence[Clause], new: Sequence[Clause], terms: Sequence[Terms]) -> Iterator[tuple[Clause, int]]:
    """Each of `old` with the indexes of those in `new` that are like it, by their `terms`."""
    holders = defaultdict(list)
    for index, held in enumerate(terms):
        for term in held:
            holders[term].append(index)
    for before in old:
        rare = (holders[term] for term in sorted(before.terms) if len(holders[term]) <= _COMMON)
        for index, _ in Counter(chain.from_iterable(rare)).most_common(_MOST_COMPARED):
            after = new[index]
            # A topic's title shares words with all that is said under it.
            is_topic = any(clause.is_heading and clause.kind == "text" for clause in (before, after))
            is_comparable = before.is_heading == after.is_heading or not is_topic
            if is_comparable and likeness(before.terms, terms[index]) >= _RELATED:
                yield before, index


def _splits(wholes: Sequence[Clause], others: Sequence[Clause]) -> Iterator[tuple[Clause, Sequence[Clause]]]:
    """A clause that says just what two neighbours on the other side say together."""
    neighbours = [pair for pair in pairwise(others) if wholes and not pair[0].is_code]
    joined = [replace(first, text=f"{first.text}\n{second.text}") for first, second in neighbours]
    terms = [first.terms | second.terms for first, second in neighbours]
    for whole, index in _related(wholes, joined, terms):
        parts, together = neighbours[index], likeness(whole.terms, terms[index])
        if together < _SAME_WHEN_JOINED or any(likeness(whole.terms, part.terms) >= together for part in parts):
            continue
        same_sign = all(part.wording.is_negative == whole.wording.is_negative for part in parts)
        if same_sign and difference(whole, joined[index]) == "reworded":
            yield whole, parts
