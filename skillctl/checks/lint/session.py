"""One call of `check`: repairs if it is asked to, then judges."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillctl._core import layout
from skillctl._core.atomic import write_file
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl.checks.lint.baseline import BASELINE, dump_baseline
from skillctl.checks.lint.fix import Repairs, fix_scope
from skillctl.checks.lint.run import Report, check_scope
from skillctl.checks.lint.scope import LintScope, path_scopes, tree_scope


@dataclass(frozen=True)
class CheckOutcome:
    scope: LintScope
    report: Report
    repairs: Repairs = field(default_factory=Repairs)


def check_paths(paths: Sequence[Path], *, fix: bool = False, progress: Progress = silent) -> list[CheckOutcome]:
    """The files as they are on disk; with no path, this repository's skills and candidates."""
    outcomes = []
    for root, scope in path_scopes(paths):
        repairs = _repair(root, scope) if fix else Repairs()
        outcomes.append(CheckOutcome(scope, check_scope(scope, progress), repairs))
    return outcomes


def check_change(project: Project, scope: LintScope, *, fix: bool = False, progress: Progress = silent) -> CheckOutcome:
    """Repairs go to the work tree, never to the index, so a staged problem stands until they are staged too."""
    on_disk = replace(scope, context=replace(scope.context, tree=project.tree, absent={}))
    repairs = _repair(project.root, on_disk) if fix else Repairs()
    return CheckOutcome(scope, check_scope(scope, progress), repairs)


def update_baseline(project: Project, progress: Progress = silent) -> Report:
    """Excuse everything that the repository's skills have now, and nothing that they no longer have."""
    report = check_scope(tree_scope(project.tree, project.settings), progress)
    excusable = [finding for finding in report.findings if finding.fingerprint]
    with project.locked():
        write_file(layout.inside(project.root, BASELINE), dump_baseline(excusable))
    rest = [finding for finding in report.findings if not finding.fingerprint]
    return replace(report, findings=rest, baselined=len(excusable))


def _repair(root: Path, scope: LintScope) -> Repairs:
    with nullcontext() if scope.context.is_whole_disk else Project(root).locked():
        return fix_scope(root, scope)
