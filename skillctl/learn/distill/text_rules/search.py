"""Learning text rules: take the best hypothesis, apply it, and learn from what is left."""

from bisect import insort
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice

from skillctl._core.text import plain
from skillctl.learn.distill.text_rules.budget import SearchBudget
from skillctl.learn.distill.text_rules.cases import Case
from skillctl.learn.distill.text_rules.groups import trials
from skillctl.learn.distill.text_rules.hypotheses import Hypothesis, add_guards
from skillctl.learn.distill.text_rules.trials import DraftTrial
from skillctl.learn.distill.text_rules.trust import is_trustworthy, misses_part_of_the_fix
from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.replay import Example
from skillctl.skills.fix.text.clock import OutOfTime
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.rewrite import settle
from skillctl.skills.fix.text.syntax import TextRule

MOST_RULES = 24
MOST_HYPOTHESES = 7
MOST_STEPS = 800_000
STEPS_TO_DRAFT = 250_000
STEPS_TO_GUARD = 150_000
STEPS_PER_HYPOTHESIS = 50_000
SECONDS = 6
"""Only a safety net: the steps are what ends a search, so that every machine learns the same."""


def learn_text_rules(examples: Sequence[Example]) -> list[TextRule]:
    """Find text rules that make the examples' edits and no others. They have no ids yet."""
    budget, rules = SearchBudget(SECONDS), list[TextRule]()
    originals = [
        Case(example.id, TextDocument(example.path, plain(example.before), budget), plain(example.after), example.hint)
        for example in examples
    ]
    cases = list(originals)
    with suppress(OutOfTime):
        with budget.allowing(MOST_STEPS):
            while len(rules) < MOST_RULES and _choose_more(rules, cases, originals, budget):
                pass
        if misses_part_of_the_fix(cases, originals):
            return []
    return rules


def _choose_more(rules: list[TextRule], cases: list[Case], originals: Sequence[Case], budget: SearchBudget) -> bool:
    """Add the best rule to `rules` and apply it to `cases`. Rules for different single files share one search."""

    def merit(trial: DraftTrial) -> tuple[int, int]:
        return trial.files, trial.progress

    searched, count = list(cases), len(rules)
    trusted = [trial for trial in trials(searched, budget, STEPS_TO_DRAFT) if is_trustworthy(trial, originals, rules)]
    limit = budget.steps + STEPS_TO_GUARD
    for (files, _), equals in groupby(sorted(trusted, key=merit, reverse=True), key=merit):
        current = [trial for trial in equals if all(site.case in cases for site in trial.wanted)]
        tied = islice(_likeliest(current, searched, budget, limit), MOST_HYPOTHESES)
        outcomes = ((rule, texts) for rule in tied if (texts := _apply_safely([*rules, rule], originals)))
        rule, texts = next(outcomes, (None, []))
        if rule and texts != [case.document.text for case in cases]:
            rules.append(rule)
            cases[:] = [case.advanced_to(text) for case, text in zip(cases, texts, strict=True)]
            if files > 1:
                break
    return len(rules) > count


def _likeliest(
    equals: Sequence[DraftTrial], cases: Sequence[Case], budget: SearchBudget, limit: int
) -> Iterator[TextRule]:
    """Yield guarded rules for trials that explain as much as each other, likeliest first. Mostly one is enough."""
    waiting: list[Hypothesis] = []
    has_any = False
    for trial in equals:
        # Guards only add to a draft's cost, and the drafts come cheapest first.
        while waiting and waiting[0].cost <= trial.draft.cost:
            yield waiting.pop(0).rule
        if budget.steps > limit and has_any:
            break
        # Drafts that no guard can save must not use up the turn of one that needs none.
        if budget.steps > limit and len(trial.wanted) < len(trial.sites):
            continue
        with budget.allowing(STEPS_PER_HYPOTHESIS):
            if hypothesis := add_guards(trial, cases):
                insort(waiting, hypothesis, key=lambda found: found.cost)
                has_any = True
    yield from (hypothesis.rule for hypothesis in waiting)


def _apply_safely(rules: Sequence[TextRule], cases: Sequence[Case]) -> list[str] | None:
    """Return each case's text after the rules. None if together they touch a file that is right, or can't settle."""
    try:
        if any(settle(rules, case.fixed_document)[1] for case in cases):
            return None
        return [case.goal if case.solved else settle(rules, case.document)[0] for case in cases]
    except OutOfTime:
        raise
    except CannotFix:
        return None
