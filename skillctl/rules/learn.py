"""Learns edit rules from examples: take the best hypothesis, apply it, and learn from what is left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from skillctl.rules.examples import Example
from skillctl.rules.runtime.clock import OutOfTime
from skillctl.rules.runtime.document import Document
from skillctl.rules.runtime.rewrite import apply_rules, clean, settle
from skillctl.rules.runtime.syntax import Rule, Unsure
from skillctl.rules.search.budget import Budget
from skillctl.rules.search.cases import Case
from skillctl.rules.search.groups import trials
from skillctl.rules.search.hypotheses import Hypothesis, add_guards
from skillctl.rules.search.trials import Trial
from skillctl.rules.search.trust import is_trustworthy, misses_part_of_the_fix, name_rule

MOST_RULES = 24
MOST_RIVALS = 6
MOST_STEPS = 800_000
STEPS_TO_DRAFT = 250_000
STEPS_TO_GUARD = 150_000
STEPS_PER_HYPOTHESIS = 50_000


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
    budget = Budget(seconds)
    cases = [
        Case(example.id, Document(example.path, clean(example.before), budget), clean(example.after), example.hint)
        for example in ordered
        if "\0" not in example.before + example.after
    ]
    choices = _cover(cases, budget)
    rules = _finish([tied[0] for tied in choices], ordered)
    results = _results(rules, ordered)
    unexplained = [
        example.id
        for example, result in zip(ordered, results, strict=True)
        # Rules keep line endings, so they never explain a change of those alone.
        if result != clean(example.after) or (example.before != example.after and result == clean(example.before))
    ]
    return Learned(rules, tuple(sorted(unexplained)), tuple(_rivals(rules, choices, ordered, results)))


def _cover(originals: Sequence[Case], budget: Budget) -> list[list[Rule]]:
    """For each rule in turn: the likeliest, followed by those that explain the same edits."""
    cases, choices = list(originals), list[list[Rule]]()
    with suppress(OutOfTime):
        with budget.allowing(MOST_STEPS):
            while len(choices) < MOST_RULES:
                if not _choose_more(choices, cases, originals, budget):
                    break
        if misses_part_of_the_fix(cases, originals):
            return []
    return choices


def _choose_more(choices: list[list[Rule]], cases: list[Case], originals: Sequence[Case], budget: Budget) -> bool:
    """Add the best rule to `choices` and apply it to `cases`. Rules for different single files share one search."""

    def merit(trial: Trial) -> tuple[int, int]:
        return trial.files, trial.progress

    searched, count = list(cases), len(choices)
    rules = [tied[0] for tied in choices]
    trusted = [trial for trial in trials(searched, budget, STEPS_TO_DRAFT) if is_trustworthy(trial, originals, rules)]
    limit = budget.steps + STEPS_TO_GUARD
    for (files, _), equals in groupby(sorted(trusted, key=merit, reverse=True), key=merit):
        current = [trial for trial in equals if all(site.case in cases for site in trial.wanted)]
        tied = _likeliest(current, searched, budget, limit)
        while tied and not (texts := _apply_safely([*(earlier[0] for earlier in choices), tied[0]], originals)):
            tied = tied[1:]
        if tied and texts and texts != [case.document.text for case in cases]:
            choices.append(tied)
            cases[:] = [case.advanced_to(text) for case, text in zip(cases, texts, strict=True)]
            if files > 1:
                break
    return len(choices) > count


def _likeliest(equals: Sequence[Trial], cases: Sequence[Case], budget: Budget, limit: int) -> list[Rule]:
    """Guarded rules for trials that explain as much as each other, likeliest first."""
    found: list[Hypothesis] = []
    for trial in equals:
        # Guards only add to a draft's cost, and the drafts come cheapest first.
        has_enough = len(found) > MOST_RIVALS and trial.draft.cost > found[0].cost
        if has_enough or (budget.steps > limit and found):
            break
        # Drafts that no guard can save must not use up the turn of one that needs none.
        if budget.steps > limit and len(trial.wanted) < len(trial.sites):
            continue
        with budget.allowing(STEPS_PER_HYPOTHESIS):
            found += filter(None, [add_guards(trial, cases)])
        found.sort(key=lambda hypothesis: hypothesis.cost)
    return [hypothesis.rule for hypothesis in found[: MOST_RIVALS + 1]]


def _apply_safely(rules: Sequence[Rule], cases: Sequence[Case]) -> list[str] | None:
    """Each case's text after the rules. None if together they touch a file that is right, or can't settle."""
    try:
        if any(settle(rules, case.fixed_document)[1] for case in cases):
            return None
        return [case.goal if case.solved else settle(rules, case.document)[0] for case in cases]
    except OutOfTime:
        raise
    except Unsure:
        return None


def _finish(rules: Sequence[Rule], examples: Sequence[Example]) -> tuple[Rule, ...]:
    """Give each rule its id, and the receipts that it edits."""
    named: list[Rule] = []
    for rule in rules:
        named.append(replace(rule, id=name_rule(rule, taken=[other.id for other in named])))
    fired = [(example.id, apply_rules(named, example.path, example.before).fired) for example in examples]
    receipts = {rule.id: sorted(receipt for receipt, rule_ids in fired if rule.id in rule_ids) for rule in named}
    return tuple(replace(rule, receipts=tuple(receipts[rule.id])) for rule in named)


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
