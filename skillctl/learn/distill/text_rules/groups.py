"""Gathers windows that are one edit: a group grows from a seed for as long as its drafts stay precise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from skillctl.learn.distill.text_rules.budget import SearchBudget
from skillctl.learn.distill.text_rules.cases import Case
from skillctl.learn.distill.text_rules.drafts import drafts
from skillctl.learn.distill.text_rules.trials import DraftTrial, try_draft
from skillctl.learn.distill.text_rules.windows import Frame, Window, windows
from skillctl.skills.fix.text.syntax import TextRule

MOST_SOURCE_FILES = 10
MOST_SEEDS = 6
MOST_PARTNERS = 8
MOST_FAILED_PARTNERS = 3
STEPS_PER_GROUP = 15_000
STEPS_PER_TRIAL = 15_000

TryGroup = Callable[[Frame, Sequence[Window]], list[DraftTrial]]


def trials(cases: Sequence[Case], budget: SearchBudget, steps: int) -> list[DraftTrial]:
    """List every draft that helps, cheapest first, from as many groups as `steps` allow."""
    tried: dict[TextRule, DraftTrial | None] = {}
    # Large files take more steps to search, whatever the draft.
    steps_per_trial = STEPS_PER_TRIAL + sum(len(case.document.text) for case in cases) // 5

    def try_group(frame: Frame, group: Sequence[Window]) -> list[DraftTrial]:
        drafted = []
        with budget.allowing(STEPS_PER_GROUP):
            drafted = drafts(frame, group)
        for draft in drafted:
            earlier = tried.get(draft.rule)
            if draft.rule not in tried:
                tried[draft.rule] = None
                with budget.allowing(steps_per_trial):
                    tried[draft.rule] = try_draft(draft, cases)
            elif earlier and draft.cost < earlier.draft.cost:
                tried[draft.rule] = DraftTrial(draft, earlier.sites, earlier.progress)
        return [trial for draft in drafted if (trial := tried[draft.rule])]

    with budget.allowing(steps):
        # Frames take turns, so that the allowance cuts off the rarest edits and not the last frames.
        turns = [_grow_groups(frame, found, try_group) for frame, found in _windows_by_frame(cases).items()]
        for _ in range(MOST_SEEDS):
            for turn in turns:
                next(turn, None)
    return sorted(filter(None, tried.values()), key=lambda trial: trial.draft.cost)


def _grow_groups(frame: Frame, found: Sequence[Window], try_group: TryGroup) -> Iterator[None]:
    """Grow one group at each turn, from the commonest window that no group has taken."""
    waiting = _commonest_first(found)
    while waiting:
        group, failures = [waiting.pop(0)], 0
        # The same text in a second file is evidence for that very text, which a seed alone would lack.
        twins = [window for window in waiting if (window.old, window.new) == (group[0].old, group[0].new)]
        if not (twins and try_group(frame, [*group, twins[0]])):
            try_group(frame, group)
        for partner in _partners(group[0], waiting):
            if any(trial.is_precise for trial in try_group(frame, [*group, partner])):
                group.append(partner)
            elif (failures := failures + 1) == MOST_FAILED_PARTNERS:
                break
        members = {(window.old, window.new) for window in group}
        waiting = [window for window in waiting if (window.old, window.new) not in members]
        yield


def _windows_by_frame(cases: Sequence[Case]) -> dict[Frame, list[Window]]:
    by_frame: dict[Frame, list[Window]] = defaultdict(list)
    unsolved = sorted((case for case in cases if not case.solved), key=lambda case: len(case.hunks))
    for case in unsolved[:MOST_SOURCE_FILES]:
        for frame, window in windows(case):
            by_frame[frame].append(window)
    return by_frame


def _commonest_first(found: Sequence[Window]) -> list[Window]:
    """List distinct windows, led by those whose changed tokens change in the most files."""
    files: dict[str, set[str]] = defaultdict(set)
    for window in found:
        for token in window.signature:
            files[token].add(window.case.id)

    def rank(window: Window) -> tuple[float, int]:
        spread = [len(files[token]) for token in window.signature]
        return -max(spread) - sum(spread) / len(spread), -sum(count > 1 for count in spread)

    distinct = {(window.case.id, window.old, window.new): window for window in found}
    return sorted(distinct.values(), key=rank)


def _partners(seed: Window, others: Sequence[Window]) -> list[Window]:
    """Return the windows most like the seed, taking from each file in turn."""

    def likeness(window: Window) -> float:
        return len(seed.signature & window.signature) / len(seed.signature | window.signature)

    taken: dict[str, int] = defaultdict(int, {seed.case.id: 1})
    ranked: list[tuple[bool, float, int, Window]] = []
    for window in sorted(others, key=likeness, reverse=True)[: 4 * MOST_PARTNERS]:
        overlaps = window.case is seed.case and window.start <= seed.end and seed.start <= window.end
        if not overlaps and (likeness(window) > 0 or not taken[window.case.id]):
            ranked.append((taken[window.case.id] > 0, -likeness(window), len(ranked), window))
            taken[window.case.id] += 1
    return [window for *_, window in sorted(ranked)[:MOST_PARTNERS]]
