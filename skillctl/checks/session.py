"""One call of `check`: repairs if it is asked to, then judges."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillctl.base import layout
from skillctl.base.progress import Progress, silent
from skillctl.base.writes import write_file
from skillctl.checks.baseline import BASELINE, dump_baseline
from skillctl.checks.fix import Repairs, fix_scope
from skillctl.checks.run import Report, check_scope
from skillctl.checks.scope import Scope, path_scopes, tree_scope
from skillctl.outside.project import Project


@dataclass(frozen=True)
class Outcome:
    scope: Scope
    report: Report
    repairs: Repairs = field(default_factory=Repairs)


def check_paths(paths: Sequence[Path], *, fix: bool = False, progress: Progress = silent) -> list[Outcome]:
    """The files as they are on disk; with no path, this repository's skills and candidates."""
    outcomes = []
    for root, scope in path_scopes(paths):
        repairs = _repair(root, scope) if fix else Repairs()
        outcomes.append(Outcome(scope, check_scope(scope, progress), repairs))
    return outcomes


def check_change(project: Project, scope: Scope, *, fix: bool = False, progress: Progress = silent) -> Outcome:
    """Repairs go to the work tree, never to the index, so a staged problem stands until they are staged too."""
    on_disk = replace(scope, context=replace(scope.context, tree=project.tree, absent={}))
    repairs = _repair(project.root, on_disk) if fix else Repairs()
    return Outcome(scope, check_scope(scope, progress), repairs)


def update_baseline(project: Project, progress: Progress = silent) -> Report:
    """Excuse everything that the repository's skills have now, and nothing that they no longer have."""
    report = check_scope(tree_scope(project.tree, project.settings), progress)
    excusable = [finding for finding in report.findings if finding.fingerprint]
    with project.locked():
        write_file(layout.inside(project.root, BASELINE), dump_baseline(excusable))
    rest = [finding for finding in report.findings if not finding.fingerprint]
    return replace(report, findings=rest, baselined=len(excusable))


def _repair(root: Path, scope: Scope) -> Repairs:
    with nullcontext() if scope.context.is_whole_disk else Project(root).locked():
        return fix_scope(root, scope)
