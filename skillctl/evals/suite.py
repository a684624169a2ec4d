"""A skill's holdouts, run and judged together."""

from skillctl.base.trees import Tree
from skillctl.evals.files import evaluate_files
from skillctl.evals.results import Evaluation, Verdict
from skillctl.evidence.cases import is_file_case, parse_file_case
from skillctl.evidence.receipts import parse_receipt
from skillctl.evidence.store import holdout_files, parse_records, receipt_files
from skillctl.skills.skill import Skill


def evaluate(skill: Skill, tree: Tree) -> Evaluation:
    """Judge `skill` by the evidence that `tree` holds for its name."""
    holdouts = parse_records(holdout_files(tree, skill.name))
    cases = [parse_file_case(record) for record in holdouts if is_file_case(record)]
    if not cases:
        return Evaluation(skill.name, Verdict.UNEVALUATED, "no holdouts")
    training = [parse_receipt(record).before for record in parse_records(receipt_files(tree, skill.name))]
    return evaluate_files(skill, cases, training)
