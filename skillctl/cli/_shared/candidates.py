"""The output of the commands that write a new version as a candidate."""

from skillctl._core.findings import Exit
from skillctl._core.repository import Project
from skillctl.cli._shared import output
from skillctl.cli._shared.evaluations import describe_evaluation, proof_code
from skillctl.evals.results import Verdict
from skillctl.evals.run import evaluate_candidate
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import candidate_dir


def candidate_json(candidate: Candidate) -> dict[str, object]:
    return {"name": candidate.name, "version": candidate.version, "path": candidate_dir(candidate.name)}


def candidate_line(candidate: Candidate) -> str:
    return f"{candidate.note}. Wrote version {candidate.version} to {candidate_dir(candidate.name)}."


def rerun_holdouts(project: Project, candidate: Candidate) -> Exit:
    """Run a new candidate's holdouts, print the result, and return the exit code."""
    assert candidate.skill is not None
    evaluation = evaluate_candidate(
        project, candidate.skill, f"{candidate.made_by} {candidate.name}", output.progress, output.note
    )
    output.result(
        {**candidate_json(candidate), "skills": [evaluation.as_json()]},
        f"{candidate_line(candidate)}\n{describe_evaluation(evaluation)}",
    )
    if evaluation.verdict in (Verdict.PROVEN, Verdict.UNEVALUATED):
        output.next_step(f"skillctl propose {candidate.name}")
        return Exit.OK
    output.next_step(f"skillctl eval {candidate.name}")
    return proof_code(evaluation)
