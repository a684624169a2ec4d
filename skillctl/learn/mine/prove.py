"""Whether a mined fix would end as a proven skill."""

from dataclasses import dataclass

from skillctl._core.errors import Refused
from skillctl._core.records import dump_json
from skillctl._core.repository import Project
from skillctl.evals.file_cases import evaluate_files
from skillctl.evals.proof import as_examples, prove
from skillctl.evals.results import Verdict
from skillctl.learn.distill.learner import learn
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.record import RecordOptions
from skillctl.learn.mine.summary import name_for
from skillctl.learn.mine.take import take
from skillctl.skills.evidence.cases import FileCase
from skillctl.skills.evidence.receipts import Receipt
from skillctl.skills.fix.files import LAUNCHER_COMMAND
from skillctl.skills.fix.storage import rule_files
from skillctl.skills.skill import MANIFEST, Skill


@dataclass(frozen=True)
class FixTrial:
    """What `distill` will find for a fix."""

    is_proven: bool = False
    is_safe: bool = False
    """Whether all its rules edit by default."""
    remaining: tuple[str, ...] = ()
    """The tracked files in which its rules still match."""


def try_fix(project: Project, cluster: Cluster) -> FixTrial:
    """Take a fix under a new name and distill it, without writing anything."""
    name = name_for(cluster)
    try:
        items = take(project, cluster, RecordOptions(name, dry_run=True)).items
    except Refused:
        return FixTrial()
    cases = [item for item in items if isinstance(item, FileCase)]
    evidence = [item for item in items if not isinstance(item, FileCase)]
    if sum(isinstance(item, Receipt) for item in evidence) < 2 or not (rules := learn(as_examples(evidence))):
        return FixTrial()
    proof = prove(project, name, rules, evidence)
    skill = Skill(name, {}).with_files({**rule_files(proof.rules), MANIFEST: dump_json({"fix": LAUNCHER_COMMAND})})
    if not proof.rules or evaluate_files(skill, cases, evidence).verdict is not Verdict.PROVEN:
        return FixTrial()
    return FixTrial(True, all(rule.safe for rule in proof.rules), tuple(change.path for change in proof.remaining))
