"""Every clause that a change adds, removes, edits or moves, with the serious ones first."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from skillctl._core.diffs import unified_hunks
from skillctl.proposals.review.clauses import KINDS, Clause, Kind, Match
from skillctl.proposals.review.labels import has_other_facts, label_edit
from skillctl.proposals.review.matching import match_clauses
from skillctl.proposals.review.procedures import reordered_steps
from skillctl.skills.similarity import dice_coefficient

Verb = Literal["reversed", "weakened", "removed", "reordered", "changed", "added", "moved", "reworded"]
VERBS: tuple[Verb, ...] = get_args(Verb)
"""Gravest first."""

_SAME_STEP = 0.6


@dataclass(frozen=True)
class InstructionChange:
    kind: Kind
    verb: Verb
    before: Clause | None
    after: Clause | None
    now_after: Clause | None = None
    """Of a reordered step, the one that used to follow it."""
    followers: int = 0
    """Of a moved clause, how many moved along behind it."""

    @property
    def clause(self) -> Clause:
        """The later version, if there are two."""
        return next(clause for clause in (self.after, self.before) if clause)

    @property
    def sources(self) -> tuple[str, str]:
        """Both versions as they are written; empty for one that doesn't exist."""
        return self.before.source if self.before else "", self.after.source if self.after else ""

    @property
    def is_behaviour(self) -> bool:
        return self.kind != "text" and self.verb not in ("moved", "reworded")


def compare_clauses(before: Sequence[Clause], after: Sequence[Clause]) -> list[InstructionChange]:
    """List every difference, gravest first and then in the order of the text."""
    pairs = match_clauses(before, after)
    kept = set(pairs.values())
    matches = [(before[i], after[j]) for i, j in pairs.items()]
    steps = [
        (old, new)
        for old, new in matches
        if old.text == new.text or dice_coefficient(old.terms, new.terms) >= _SAME_STEP
    ]
    displaced = [
        *_under_another_case(matches),
        *(InstructionChange("step", "reordered", *match, now_after=other) for match, other in reordered_steps(steps)),
    ]
    reported = {id(clause) for change in displaced for clause in (change.after, change.now_after)}
    changes = [
        *(_edit(old, new) for old, new in matches if (old.source, old.forbidden) != (new.source, new.forbidden)),
        *(InstructionChange(old.kind, "removed", old, None) for i, old in enumerate(before) if i not in pairs),
        *(InstructionChange(new.kind, "added", None, new) for j, new in enumerate(after) if j not in kept),
        *displaced,
        *_moves(before, after, pairs, reported),
    ]
    return sorted(changes, key=lambda c: (VERBS.index(c.verb), KINDS.index(c.kind), c.clause.path, c.clause.line))


def _edit(before: Clause, after: Clause) -> InstructionChange:
    kind, verb = min(before.kind, after.kind, key=KINDS.index), label_edit(before, after)
    is_fact = kind == "text" and not before.is_frontmatter and (verb == "reversed" or has_other_facts(before, after))
    return InstructionChange("fact" if is_fact else kind, verb, before, after)


def _under_another_case(matches: Sequence[Match]) -> Iterator[InstructionChange]:
    """Find what was said under "On staging" and now stands under "On production"."""
    same = [(before, after) for before, after in matches if before.identity == after.identity]
    cases = {before.text for before, _ in same if before.is_heading and before.kind == "precondition"}
    for before, after in same:
        if before.title != after.title and {before.title, after.title} <= cases and not before.is_heading:
            yield InstructionChange(min(before.kind, after.kind, "step", key=KINDS.index), "changed", before, after)


def _moves(
    before: Sequence[Clause], after: Sequence[Clause], pairs: Mapping[int, int], reported: Collection[int]
) -> Iterator[InstructionChange]:
    """Find the clauses that left their file, section, order or level. A run that moved together is one change."""
    staying = [i for i, j in pairs.items() if before[i].path == after[j].path]
    hunks = unified_hunks([str(i) for i in staying], [str(i) for i in sorted(staying, key=pairs.__getitem__)], 0)
    in_place = set(staying) - {int(line[1:]) for line in hunks if line.startswith("-")}
    titles = {c.text for c in before if c.is_heading} & {c.text for c in after if c.is_heading}
    runs: list[list[int]] = []
    for i, j in pairs.items():
        old, new = before[i], after[j]
        has_left_section = old.title != new.title and {old.title, new.title} <= titles and not new.is_heading
        if (i in in_place and old.depth == new.depth and not has_left_section) or id(new) in reported:
            continue
        if runs and (runs[-1][-1], pairs[runs[-1][-1]]) == (i - 1, j - 1) and after[j - 1].path == after[j].path:
            runs[-1].append(i)
        else:
            runs.append([i])
    for first, *rest in runs:
        yield InstructionChange("text", "moved", before[first], after[pairs[first]], followers=len(rest))
