"""Holdout results as text and as exit codes."""

from textwrap import indent

from skillctl._core.findings import Exit
from skillctl.evals.results import Evaluation, Outcome, Verdict

_DETAIL_LINES = 40


def describe_evaluation(evaluation: Evaluation) -> str:
    lines = [f"{evaluation.name}: {evaluation.verdict.replace('-', ' ')}: {evaluation.summary}"]
    for case in evaluation.cases:
        if case.outcome is Outcome.FAIL or case.detail:
            detail = case.detail.splitlines()
            more = [f"... and {len(detail) - _DETAIL_LINES} more lines"] if len(detail) > _DETAIL_LINES else []
            lines.append(f"  {case.outcome} {case.id}")
            lines += [indent(line, "    ") for line in detail[:_DETAIL_LINES] + more]
    return "\n".join([*lines, *(f"  - {gap}" for gap in (*evaluation.gaps, *evaluation.notes))])


def proof_code(evaluation: Evaluation) -> Exit:
    """Return the exit code of a command whose job is to end with a proven candidate."""
    return {Verdict.PROVEN: Exit.OK, Verdict.BLOCKED: Exit.BLOCKED}.get(evaluation.verdict, Exit.NOT_PROVEN)
