"""Checks a tree, a candidate, or any other scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillctl._core import layout
from skillctl._core.atomic import write_file
from skillctl._core.filetree import Kind, MemoryTree, Tree, placed
from skillctl._core.findings import Finding, Severity
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl._core.text import counted
from skillctl.checks.lint.baseline import BASELINE, Baseline, dump_baseline, load_baseline, without_baseline
from skillctl.checks.lint.fix import AppliedFixes, fix_scope
from skillctl.checks.lint.listing import ListingEntry, entry_of
from skillctl.checks.lint.pages import INSTRUCTION_NAMES, instruction_pages
from skillctl.checks.lint.paths import FoundTargets, chosen_skills, find_skills
from skillctl.checks.lint.rule import Problem
from skillctl.checks.lint.rules import (
    contradiction,
    duplicates,
    fields,
    host_quirks,
    invisible_character,
    listing_budget,
    overlap,
    package,
    placement,
    skill_file,
    stale_reference,
)
from skillctl.checks.lint.rules.registry import problems_of
from skillctl.checks.lint.scope import LintScope, path_scopes, tree_scope
from skillctl.checks.lint.stale.checkout import Checkout
from skillctl.checks.lint.suppressions import Suppressions
from skillctl.checks.lint.target import LintTarget
from skillctl.checks.lint.voices import instruction_voice, skill_voices
from skillctl.skills.skill import Skill


@dataclass(frozen=True)
class LintReport:
    checked: int = 0
    findings: list[Finding] = field(default_factory=list)
    baselined: int = 0
    """How many more the baseline excused."""
    entries: list[ListingEntry] = field(default_factory=list)
    """What the checked skills put in a host's listing."""


@dataclass(frozen=True)
class CheckOutcome:
    scope: LintScope
    report: LintReport
    repairs: AppliedFixes = field(default_factory=AppliedFixes)


def check_paths(paths: Sequence[Path], *, fix: bool = False, progress: Progress = silent) -> list[CheckOutcome]:
    """Check the files as they are on disk; with no path, this repository's skills and candidates."""
    outcomes = []
    for root, scope in path_scopes(paths):
        repairs = _fix_locked(root, scope) if fix else AppliedFixes()
        outcomes.append(CheckOutcome(scope, check_scope(scope, progress), repairs))
    return outcomes


def check_change(project: Project, scope: LintScope, *, fix: bool = False, progress: Progress = silent) -> CheckOutcome:
    """Check what a change touches.

    Repairs go to the work tree, never to the index, so a staged problem stands until they are staged too.
    """
    on_disk = replace(scope, context=replace(scope.context, tree=project.tree, absent={}))
    repairs = _fix_locked(project.root, on_disk) if fix else AppliedFixes()
    return CheckOutcome(scope, check_scope(scope, progress), repairs)


def update_baseline(project: Project, progress: Progress = silent) -> LintReport:
    """Excuse everything that the repository's skills have now, and nothing that they no longer have."""
    report = _every_finding(tree_scope(project.tree, project.settings, checkout=Checkout(project.git)), progress)
    excusable = [finding for finding in report.findings if finding.fingerprint]
    with project.locked():
        write_file(layout.inside(project.root, BASELINE), dump_baseline(excusable))
    rest = [finding for finding in report.findings if not finding.fingerprint]
    return replace(report, findings=rest, baselined=len(excusable))


def check_tree(
    tree: Tree,
    settings: Settings,
    *,
    changed: Collection[str] | None = None,
    before: Tree | None = None,
    baseline: Baseline | None = None,
    checkout: Checkout | None = None,
) -> LintReport:
    """Check a repository's skills, or those that the `changed` paths touch. `before` is where that change started."""
    scope = tree_scope(tree, settings, changed, before, checkout=checkout)
    return check_scope(replace(scope, baseline=baseline or {}))


def check_candidate(skill: Skill, tree: Tree, settings: Settings) -> list[Finding]:
    """Return what `check` would say if the skill were adopted into `tree`."""
    directory = settings.skill_dir(skill.name)

    def shown(path: str) -> str:
        return (
            f"{layout.CANDIDATES}/{skill.name}{path.removeprefix(directory)}"
            if layout.is_under(path, directory)
            else path
        )

    adopted = _Replaced(tree, directory, MemoryTree(placed(skill.files, directory)))
    scope = tree_scope(adopted, settings, [directory], before=tree)
    scope = replace(scope, context=replace(scope.context, shown=shown), baseline=load_baseline(tree))
    return check_scope(scope).findings


def check_scope(scope: LintScope, progress: Progress = silent) -> LintReport:
    report = _every_finding(scope, progress)
    return replace(report, findings=_folded(report.findings))


def _folded(findings: Iterable[Finding]) -> list[Finding]:
    """Fold the warnings about a habit, which tends to be in every skill or on every line, into the first."""
    groups: dict[object, list[Finding]] = defaultdict(list)
    for index, finding in enumerate(findings):
        habits = {
            fields.UNKNOWN_KEY.id: finding.message,
            host_quirks.DESCRIPTION_TAG.id: finding.rule,
            placement.NESTED.id: finding.path.rsplit("/", 2)[0],
            invisible_character.INVISIBLE.id: finding.path,
        }
        groups[habits.get(finding.rule, index) if finding.severity is Severity.WARNING else index].append(finding)
    return [
        replace(first, message=f"{first.message}; likewise in {counted(len(rest), 'other place')}") if rest else first
        for first, *rest in groups.values()
    ]


def _every_finding(scope: LintScope, progress: Progress) -> LintReport:
    found = find_skills(scope.context, scope.roots)
    chosen = chosen_skills(scope, found)
    problems = [problem for skill in progress(chosen, "Checking") for problem in problems_of(skill)]
    problems += _problems_between(scope, found, chosen)
    problems = stale_reference.without_repeats([*problems, *stale_reference.check(scope, found.skills)])
    suppressions = Suppressions(scope.context, {skill.path(): skill.text for skill in chosen})
    findings = [finding for finding in map(suppressions.apply, problems) if finding]
    kept = without_baseline(findings, scope.baseline)
    baselined = len(findings) - len(kept)
    kept += [finding for skill in chosen for finding in package.person_findings(skill)]
    kept.sort(key=lambda finding: (finding.path, finding.line, finding.rule))
    return LintReport(len(chosen), kept, baselined, [entry_of(skill.frontmatter) for skill in chosen])


def _fix_locked(root: Path, scope: LintScope) -> AppliedFixes:
    with nullcontext() if scope.context.is_whole_disk else Project(root).locked():
        return fix_scope(root, scope)


def _problems_between(scope: LintScope, found: FoundTargets, chosen: list[LintTarget]) -> Iterator[Problem]:
    yield from placement.check_skills_dir(scope.context, scope.wants)
    for directory in filter(scope.wants, found.unlisted):
        message = f"the directory can't be read: {found.unlisted[directory]}"
        yield skill_file.UNREADABLE.at(directory, 1, message, remedy="Make it readable, or move it away.")
    yield from placement.check_strays(scope.context, found, scope.wants)
    among = set(chosen)
    others = [skill for skill in found.skills.values() if skill not in among]
    copies = list(duplicates.check_copies(chosen, others)) if chosen else []
    yield from copies
    yield from _problems_of_voices(scope, found, chosen, others, {problem.path for problem in copies})
    if not chosen:
        return
    yield from placement.check_depth(chosen)
    yield from duplicates.check_names(chosen, others)
    skills_dirs = defaultdict(list)
    for skill in chosen:
        skills_dirs[skill.skills_dir].append(skill)
    for skills_dir, skills in skills_dirs.items():
        if not skills_dir.endswith(layout.CANDIDATES) and (scope.context.before or scope.covers(skills_dir)):
            yield from listing_budget.check(skills, [other for other in others if other.skills_dir == skills_dir])


def _problems_of_voices(
    scope: LintScope, found: FoundTargets, skills: list[LintTarget], rest: list[LintTarget], copies: set[str]
) -> Iterator[Problem]:
    context = scope.context
    if context.checkout:
        files: Iterable[str] = context.checkout.files
    else:
        files = found.strays if context.is_whole_disk else context.tree.find(INSTRUCTION_NAMES)
    pages = list(instruction_pages(files, context.discovered))
    if not skills and not any(scope.covers(page.path) for page in pages):
        return
    chosen, others = skill_voices(skills), skill_voices(rest)
    for page in pages:
        (chosen if scope.covers(page.path) else others).append(instruction_voice(context, page))
    yield from contradiction.check(context, chosen, others)
    yield from overlap.check_descriptions(context, chosen, others, copies)
    yield from overlap.check_copies(context, chosen, others)


@dataclass(frozen=True)
class _Replaced:
    """A tree with one directory taken from another."""

    rest: Tree
    directory: str
    part: Tree

    def list(self, under: str = "") -> dict[str, Kind]:
        kept = {path: kind for path, kind in self.rest.list(under).items() if not layout.is_under(path, self.directory)}
        return dict(sorted((kept | self.part.list(under)).items()))

    def read(self, path: str) -> bytes:
        return (self.part if layout.is_under(path, self.directory) else self.rest).read(path)

    def is_dir(self, path: str) -> bool:
        return self.part.is_dir(path) or (not layout.is_under(path, self.directory) and self.rest.is_dir(path))

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        kept = (path for path in self.rest.find(names) if not layout.is_under(path, self.directory))
        return [*kept, *self.part.find(names)]
