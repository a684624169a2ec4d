"""Which instructions a change adds, removes or alters. Moving and rewording them alters nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from skillctl.lifecycle.review.clauses import KINDS, Clause, Kind, code_tokens
from skillctl.lifecycle.review.wording import is_weighty, likeness

Verb = Literal["reversed", "weakened", "removed", "changed", "added", "reworded"]
VERBS: tuple[Verb, ...] = ("reversed", "weakened", "removed", "changed", "added", "reworded")
"""Gravest first."""

_RELATED = 0.5
_SAME_RULE = 0.6
_SAME_WHEN_JOINED = 0.85
# A term in more clauses than this tells none apart, and following it up would take quadratic time.
_COMMON = 60
_MOST_COMPARED = 8


@dataclass(frozen=True)
class Change:
    kind: Kind
    verb: Verb
    before: Clause | None
    after: Clause | None

    @property
    def is_behaviour(self) -> bool:
        return self.kind != "text" and self.verb != "reworded"

    @property
    def is_doubtful(self) -> bool:
        """A rule that seems only reworded, but with words that a list of synonyms can't vouch for."""
        if not (self.before and self.after and self.verb == "reworded"):
            return False
        return self.kind in ("prohibition", "precondition") and self.before.terms != self.after.terms


def compare_clauses(before: Sequence[Clause], after: Sequence[Clause]) -> list[Change]:
    """Every difference, gravest first."""
    old, new = _missing_from(after, before), _missing_from(before, after)
    changes: list[Change] = []
    for is_code in (False, True):
        olds, news = ([clause for clause in side if clause.is_code == is_code] for side in (old, new))
        changes += _compare(olds, news)
    changes = list(_without_recut_code(changes, old, new))
    return sorted(changes, key=lambda change: (VERBS.index(change.verb), KINDS.index(change.kind)))


def _without_recut_code(changes: list[Change], old: list[Clause], new: list[Clause]) -> Iterator[Change]:
    """Where code blocks were split or joined, every line is still there."""
    old_lines, new_lines = ({line for clause in side for line in _lines(clause)} for side in (old, new))
    for change in changes:
        before, after = _lines(change.before), _lines(change.after)
        is_code = any(clause and clause.is_code for clause in (change.before, change.after))
        # The same lines in one block, in another order, are another program.
        is_recut = is_code and before != after and before <= new_lines and after <= old_lines
        yield replace(change, kind="text", verb="reworded") if is_recut else change


def _lines(clause: Clause | None) -> set[tuple[str, ...]]:
    return {code_tokens(line) for line in clause.text.split("\n")} - {()} if clause else set()


def _missing_from(other: Sequence[Clause], clauses: Sequence[Clause]) -> list[Clause]:
    """Saying a thing once or twice is the same, so repeats drop out too."""
    seen = {clause.identity for clause in other}
    missing = []
    for clause in clauses:
        if clause.identity not in seen and clause.terms:
            seen.add(clause.identity)
            missing.append(clause)
    return missing


def _compare(old: list[Clause], new: list[Clause]) -> Iterator[Change]:
    taken: set[int] = set()  # by id(), since equal clauses may stand on both sides
    for whole, parts in [*_splits(old, new), *_splits(new, old)]:
        if taken.isdisjoint(ids := {id(clause) for clause in (whole, *parts)}):
            taken |= ids
            yield Change("text", "reworded", whole, parts[0])
    pairs = _related(old, new)
    for before, after in sorted(pairs, key=lambda pair: (-likeness(pair[0].terms, pair[1].terms), _differ(*pair))):
        if taken.isdisjoint(ids := {id(before), id(after)}):
            taken |= ids
            kind = min(before.kind, after.kind, key=KINDS.index)
            yield Change(kind, _verb(before, after, kind), before, after)
    yield from (Change(clause.kind, "removed", clause, None) for clause in old if id(clause) not in taken)
    yield from (Change(clause.kind, "added", None, clause) for clause in new if id(clause) not in taken)


def _related(old: Sequence[Clause], new: Sequence[Clause]) -> Iterator[tuple[Clause, Clause]]:
    holders = defaultdict(list)
    for index, clause in enumerate(new):
        for term in clause.terms:
            holders[term].append(index)
    for before in old:
        rare = (holders[term] for term in sorted(before.terms) if len(holders[term]) <= _COMMON)
        for index, _ in Counter(index for found in rare for index in found).most_common(_MOST_COMPARED):
            if likeness(before.terms, new[index].terms) >= _RELATED:
                yield before, new[index]


def _splits(wholes: Sequence[Clause], others: Sequence[Clause]) -> Iterator[tuple[Clause, tuple[Clause, Clause]]]:
    """A clause that says just what two neighbours on the other side say together."""
    neighbours = {id(joined := _join(*pair)): (joined, pair) for pair in pairwise(others)}
    for whole, joined in _related(wholes, [joined for joined, _ in neighbours.values()]):
        parts = neighbours[id(joined)][1]
        together = likeness(whole.terms, joined.terms)
        if together < _SAME_WHEN_JOINED or any(likeness(whole.terms, part.terms) >= together for part in parts):
            continue
        same_sign = whole.is_code or all(part.wording.is_negative == whole.wording.is_negative for part in parts)
        if same_sign and _verb(whole, joined, whole.kind) == "reworded":
            yield whole, parts


def _join(first: Clause, second: Clause) -> Clause:
    return Clause(first.kind, f"{first.text}\n{second.text}", first.path, first.line, first.is_code, first.forbidden)


def _differ(before: Clause, after: Clause) -> bool:
    return _verb(before, after, before.kind) != "reworded"


def _verb(before: Clause, after: Clause, kind: Kind) -> Verb:
    if before.is_code:
        return "reworded" if code_tokens(before.text) == code_tokens(after.text) else "changed"
    old, new = before.wording, after.wording
    lost, gained = old.terms - new.terms, new.terms - old.terms
    is_rule = kind in ("prohibition", "precondition", "verifier")
    has_new_exception = bool(gained) and new.conditions > old.conditions and new.negations == old.negations
    if _is_opposite(before, after) and not has_new_exception:
        return "reversed" if likeness(old.terms, new.terms) >= _SAME_RULE or not (lost and gained) else "changed"
    if is_rule and (new.is_hedged > old.is_hedged or has_new_exception):
        return "weakened"
    if not _same_literals(before, after) or any(map(is_weighty, lost | gained)) or has_new_exception:
        return "changed"
    # "Never deploy" is not "never deploy on Fridays". Words that replace others are more often a rewording.
    is_cut_or_extended = bool(lost or gained) and (old.words < new.words or new.words < old.words)
    if kind in ("prohibition", "precondition") and (is_cut_or_extended or old.is_hedged != new.is_hedged):
        return "changed"
    return "changed" if is_rule and likeness(old.terms, new.terms) < _SAME_RULE else "reworded"


def _is_opposite(before: Clause, after: Clause) -> bool:
    old, new = before.wording, after.wording
    if old.is_negative != new.is_negative or (old.words == new.words and old.negations != new.negations):
        return True
    (old_first, old_then), (new_first, new_then) = old.order, new.order
    kept = len(old_first & new_first) + len(old_then & new_then)
    return len(old_first & new_then) + len(old_then & new_first) > kept


def _same_literals(before: Clause, after: Clause) -> bool:
    """Putting a name in backticks, or taking it out of them, changes nothing."""
    sides = ((before, after), (after, before))
    return all(
        not literal[:1].isdigit() and f" {literal} " in f" {other.text.replace('`', '').rstrip('.')} ".replace(",", " ")
        for clause, other in sides
        for literal in clause.wording.literals - other.wording.literals
    )
