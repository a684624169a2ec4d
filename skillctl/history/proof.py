"""Whether evidence is enough for a proven skill."""

from collections.abc import Sequence

from skillctl.evidence.cases import FileCase
from skillctl.evidence.receipts import CounterExample, Receipt
from skillctl.history.record import Item
from skillctl.rules.apply import apply_rules
from skillctl.rules.examples import Example
from skillctl.rules.learn import learn


def is_proven(items: Sequence[Item]) -> bool:
    """What `distill` will find for this evidence, short of packaging the script."""
    cases = [item for item in items if isinstance(item, FileCase)]
    examples = [Example(r.id, r.path, r.before, r.after, r.correction) for r in items if isinstance(r, Receipt)]
    if len(examples) < 2 or {case.must_stay_unchanged for case in cases} != {True, False}:
        return False
    examples += [Example(c.id, c.path, c.before, c.before) for c in items if isinstance(c, CounterExample)]
    rules = learn(examples).rules
    outcomes = [apply_rules(rules, case.path, case.before) for case in cases]
    exercised = {rule for outcome in outcomes for rule in outcome.fired}
    all_pass = all(outcome.text == case.expected for outcome, case in zip(outcomes, cases, strict=True))
    return all_pass and exercised == {rule.id for rule in rules}
