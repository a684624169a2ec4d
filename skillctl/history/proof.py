"""Whether a mined fix would end as a proven skill."""

from collections.abc import Sequence

from skillctl.base.errors import Refused
from skillctl.evidence.cases import FileCase
from skillctl.evidence.receipts import CounterExample, Receipt
from skillctl.history.clusters import Cluster
from skillctl.history.record import Item, Request
from skillctl.history.take import take
from skillctl.history.wording import name_for
from skillctl.outside.project import Project
from skillctl.rules.apply import apply_rules
from skillctl.rules.examples import Example
from skillctl.rules.learn import learn


def proves(project: Project, cluster: Cluster) -> bool:
    """Whether taking a fix under a new name and distilling it ends proven. Nothing is written."""
    try:
        return _is_proven(take(project, cluster, Request(name_for(cluster), dry_run=True)).items)
    except Refused:
        return False


def _is_proven(items: Sequence[Item]) -> bool:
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
