"""skillctl from Python. The names in `__all__` are public and stay stable; every other module may change.

Nothing here prints. A failure raises `SkillctlError`, whose `code` is what the command would exit with.
"""

from dataclasses import dataclass
from pathlib import Path

from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Exit, Finding, Severity, exit_code
from skillctl._core.layout import checked_name
from skillctl._core.progress import silent
from skillctl._core.repository import find_project, open_project
from skillctl.checks.lint.run import check_paths
from skillctl.checks.screen.targets import screen_paths
from skillctl.evals.harness import EvalOptions
from skillctl.evals.results import CaseResult, Evaluation, Outcome, Verdict
from skillctl.learn.distill import run
from skillctl.library.library import open_library, project_library
from skillctl.library.search.context import Context
from skillctl.proposals.candidates import candidate_dir
from skillctl.proposals.eval_plan import Shard, plan_current
from skillctl.proposals.run_evals import run_plan

__all__ = [
    "CaseResult",
    "Context",
    "Distillation",
    "Evaluation",
    "Exit",
    "Finding",
    "Findings",
    "Outcome",
    "Severity",
    "SkillctlError",
    "Verdict",
    "check",
    "context",
    "distill",
    "evaluate",
    "screen",
]


@dataclass(frozen=True)
class Findings:
    """The result of `check` or `screen`."""

    checked: int
    findings: tuple[Finding, ...]

    @property
    def code(self) -> Exit:
        return exit_code(self.findings)


@dataclass(frozen=True)
class Distillation:
    """The result of `distill`."""

    candidate: Path | None
    """None when the adopted skill already says all that the receipts do."""
    rules: tuple[str, ...]
    unexplained: tuple[str, ...]
    evaluation: Evaluation


def screen(path: str | Path, *more: str | Path) -> Findings:
    """Screen files and directories for secrets, transcripts and poor evidence.

    The settings are those of the repository that holds the first path.
    """
    screening = screen_paths([Path(each) for each in (path, *more)], find_project(Path(path)))
    return Findings(screening.checked, tuple(screening.findings))


def check(path: str | Path, *more: str | Path, fix: bool = False) -> Findings:
    """Validate skills, or directories of skills, in a repository or not."""
    outcomes = check_paths([Path(each) for each in (path, *more)], fix=fix)
    findings = (finding for outcome in outcomes for finding in (*outcome.repairs.undone, *outcome.report.findings))
    return Findings(sum(outcome.report.checked for outcome in outcomes), tuple(findings))


def distill(name: str, *, repository: str | Path = ".") -> Distillation:
    """Learn a candidate from the skill's receipts, and run its holdouts. Refused evidence raises."""
    project = open_project(Path(repository))
    distilled = run.distill(project, checked_name(name))
    return Distillation(
        candidate=project.root / candidate_dir(name) if distilled.candidate else None,
        rules=tuple(rule.id for rule in distilled.proof.rules),
        unexplained=distilled.proof.unexplained,
        evaluation=distilled.evaluation,
    )


def evaluate(*names: str, repository: str | Path = ".") -> list[Evaluation]:
    """Run the holdouts of these skills, or of all, on the candidate where there is one."""
    project = open_project(Path(repository))
    docket = plan_current(project, [checked_name(name) for name in names], Shard())
    return run_plan(project, docket, None, EvalOptions(), silent, lambda _note: None).evaluations


def context(
    task: str, *, budget: int | None = None, repository: str | Path = ".", skills: str | Path | None = None
) -> Context:
    """Build the smallest sufficient context for a task, from a repository's skills or a directory of `skills`."""
    library = open_library(skills=Path(skills)) if skills else project_library(open_project(Path(repository)))
    library.refresh()
    return library.context(task, budget)
