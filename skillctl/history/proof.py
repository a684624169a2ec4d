"""Whether a mined fix would end as a proven skill."""

from dataclasses import dataclass

from skillctl.base.errors import Refused
from skillctl.base.records import dump_json
from skillctl.evals.files import evaluate_files
from skillctl.evals.proof import as_examples, prove
from skillctl.evals.results import Verdict
from skillctl.evidence.cases import FileCase
from skillctl.evidence.receipts import Receipt
from skillctl.history.clusters import Cluster
from skillctl.history.record import Request
from skillctl.history.take import take
from skillctl.history.wording import name_for
from skillctl.outside.project import Project
from skillctl.rules.learn import learn
from skillctl.skills.fix.files import LAUNCHER_COMMAND
from skillctl.skills.fix.storage import rule_files
from skillctl.skills.skill import MANIFEST, Skill


@dataclass(frozen=True)
class Trial:
    """What `distill` will find for a fix."""

    is_proven: bool = False
    is_safe: bool = False
    """Whether all its rules edit by default."""
    remaining: tuple[str, ...] = ()
    """The tracked files in which its rules still match."""


def try_fix(project: Project, cluster: Cluster) -> Trial:
    """Take a fix under a new name and distill it, without writing anything."""
    name = name_for(cluster)
    try:
        items = take(project, cluster, Request(name, dry_run=True)).items
    except Refused:
        return Trial()
    cases = [item for item in items if isinstance(item, FileCase)]
    evidence = [item for item in items if not isinstance(item, FileCase)]
    if sum(isinstance(item, Receipt) for item in evidence) < 2 or not (rules := learn(as_examples(evidence))):
        return Trial()
    proof = prove(project, name, rules, evidence)
    skill = Skill(name, {}).with_files({**rule_files(proof.rules), MANIFEST: dump_json({"fix": LAUNCHER_COMMAND})})
    if not proof.rules or evaluate_files(skill, cases, evidence).verdict is not Verdict.PROVEN:
        return Trial()
    return Trial(True, all(rule.safe for rule in proof.rules), tuple(change.path for change in proof.remaining))
