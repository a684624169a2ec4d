"""Learns edit rules from examples: take the best hypothesis, apply it, and learn from what is left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from skillctl.rules.examples import Example
from skillctl.rules.runtime.document import Document, Meter, OutOfTime
from skillctl.rules.runtime.rewrite import apply_rules, clean, settle
from skillctl.rules.runtime.syntax import Rule, Unsure
from skillctl.rules.search.cases import Case
from skillctl.rules.search.drafts import drafts
from skillctl.rules.search.hypotheses import Hypothesis, Trial, add_guards, try_draft
from skillctl.rules.search.trust import is_trustworthy, leaves_lines_half_done, name_rule

MOST_RULES = 12
MOST_RIVALS = 6
# Work is counted in the meter's steps, so the result doesn't depend on the machine.
MOST_STEPS = 2_000_000
STEPS_PER_STAGE = 300_000


@dataclass(frozen=True)
class Learned:
    """`unexplained` names the receipts that the rules don't reproduce whole.

    Each of the `rivals` is another list of rules that does just the same to every example.
    """

    rules: tuple[Rule, ...]
    unexplained: tuple[str, ...]
    rivals: tuple[tuple[Rule, ...], ...] = ()


def learn(examples: Sequence[Example], *, seconds: float = 6) -> Learned:
    """Rules that make the examples' edits and no others. `seconds` of CPU time is only a safety net."""
    ordered = sorted(examples, key=lambda example: (example.path, example.before, example.after, example.id))
    meter = Meter(seconds)
    cases = [
        Case(example.id, Document(example.path, clean(example.before), meter), clean(example.after), example.hint)
        for example in ordered
        if "\0" not in example.before + example.after
    ]
    choices: list[list[Rule]] = []
    with suppress(OutOfTime):
        for tied in _cover(cases):
            choices.append(tied)
    choices = _without_half_fixes(choices, cases)
    rules = _finish([tied[0] for tied in choices], ordered)
    results = _results(rules, ordered)
    unexplained = [e.id for e, result in zip(ordered, results, strict=True) if result != clean(e.after)]
    return Learned(rules, tuple(sorted(unexplained)), tuple(_rivals(rules, choices, ordered, results)))


def _cover(originals: Sequence[Case]) -> Iterator[list[Rule]]:
    """For each rule in turn: the likeliest, followed by those that explain the same edits."""
    cases, rules = list(originals), list[Rule]()
    while len(rules) < MOST_RULES and not all(case.solved for case in cases):
        if cases[0].document.meter.steps > MOST_STEPS:
            return
        for tied in _ranked_hypotheses(cases, originals, rules):
            edited = _apply_safely([*rules, tied[0]], originals)
            if edited is not None and edited != [case.document.text for case in cases]:
                break
        else:
            return
        rules.append(tied[0])
        cases = [
            case if text == case.document.text else replace(case, document=replace(case.document, text=text))
            for case, text in zip(cases, edited, strict=True)
        ]
        yield tied


def _ranked_hypotheses(cases: Sequence[Case], originals: Sequence[Case], rules: Sequence[Rule]) -> Iterator[list[Rule]]:
    """Most files helped first, then most explained, then likeliest."""
    meter = cases[0].document.meter
    drafted = drafts(cases, meter.steps + STEPS_PER_STAGE)
    limit = meter.steps + STEPS_PER_STAGE
    trials = [trial for draft in drafted if meter.steps < limit and (trial := try_draft(draft, cases))]
    trials = [trial for trial in trials if is_trustworthy(trial, cases, originals, rules)]
    trials.sort(key=lambda trial: trial.merit, reverse=True)
    limit = meter.steps + STEPS_PER_STAGE
    for _, equals in groupby(trials, key=lambda trial: trial.merit):
        tied = [hypothesis.rule for hypothesis in _guard_cheapest(list(equals), cases, limit)]
        yield from (tied[skipped:] for skipped in range(len(tied)))


def _guard_cheapest(trials: Sequence[Trial], cases: Sequence[Case], limit: int) -> list[Hypothesis]:
    found: list[Hypothesis] = []
    for trial in trials:
        # Guards only add to a draft's cost, and the drafts come cheapest first.
        enough = len(found) > MOST_RIVALS and trial.draft.cost > min(hypothesis.cost for hypothesis in found)
        if enough or cases[0].document.meter.steps > limit:
            break
        if hypothesis := add_guards(trial, cases):
            found.append(hypothesis)
    return sorted(found, key=lambda hypothesis: hypothesis.cost)[: MOST_RIVALS + 1]


def _apply_safely(rules: Sequence[Rule], cases: Sequence[Case]) -> list[str] | None:
    """Each case's text after the rules. None if together they touch a file that is right, or can't settle."""
    try:
        if any(settle(rules, replace(case.document, text=case.goal))[1] for case in cases):
            return None
        return [case.goal if case.solved else settle(rules, case.document)[0] for case in cases]
    except OutOfTime:
        raise
    except Unsure:
        return None


def _without_half_fixes(choices: list[list[Rule]], cases: Sequence[Case]) -> list[list[Rule]]:
    """Drop each rule that begins edits which the other rules don't finish."""
    while True:
        rules = [tied[0] for tied in choices]
        culprit = next((index for index in range(len(rules)) if leaves_lines_half_done(index, rules, cases)), None)
        if culprit is None:
            return choices
        choices = choices[:culprit] + choices[culprit + 1 :]


def _finish(rules: Sequence[Rule], examples: Sequence[Example]) -> tuple[Rule, ...]:
    """Give each rule its id, and the receipts that it edits."""
    named: list[Rule] = []
    for rule in rules:
        named.append(replace(rule, id=name_rule(rule, taken=[other.id for other in named])))
    fired = [(example.id, apply_rules(named, example.path, example.before).fired) for example in examples]
    return tuple(replace(rule, receipts=tuple(sorted(id for id, ids in fired if rule.id in ids))) for rule in named)


def _results(rules: Sequence[Rule], examples: Sequence[Example]) -> list[str]:
    return [apply_rules(rules, example.path, clean(example.before)).text for example in examples]


def _rivals(
    rules: tuple[Rule, ...], choices: Sequence[Sequence[Rule]], examples: Sequence[Example], results: Sequence[str]
) -> Iterator[tuple[Rule, ...]]:
    for index, tied in enumerate(choices):
        for other in tied[1:]:
            stand_in = replace(other, id=rules[index].id, receipts=rules[index].receipts)
            rival = (*rules[:index], stand_in, *rules[index + 1 :])
            if _results(rival, examples) == results:
                yield rival
