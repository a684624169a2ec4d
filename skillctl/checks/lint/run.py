"""Checks a tree, a candidate, or any other scope."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Kind, MemoryTree, Tree, placed
from skillctl._core.findings import Finding
from skillctl._core.progress import Progress, silent
from skillctl._core.settings import Settings
from skillctl.checks.lint.baseline import Baseline, load_baseline, without_baseline
from skillctl.checks.lint.listing import Entry, entry_of
from skillctl.checks.lint.paths import FoundTargets, find_skills
from skillctl.checks.lint.registry import SKILL_CHECKS
from skillctl.checks.lint.rule import Problem, Regenerate
from skillctl.checks.lint.rules import duplicates, listing_budget, package, placement, skill_file
from skillctl.checks.lint.scope import LintScope, tree_scope
from skillctl.checks.lint.suppressions import Policy
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.skill import Skill


@dataclass(frozen=True)
class Report:
    checked: int = 0
    findings: list[Finding] = field(default_factory=list)
    baselined: int = 0
    """How many more the baseline excused."""
    entries: list[Entry] = field(default_factory=list)
    """What the checked skills put in a host's listing."""


def check_tree(
    tree: Tree,
    settings: Settings,
    *,
    changed: Collection[str] | None = None,
    before: Tree | None = None,
    baseline: Baseline | None = None,
) -> Report:
    """A repository's skills, or those that the `changed` paths touch. `before` is where that change started."""
    return check_scope(replace(tree_scope(tree, settings, changed, before), baseline=baseline or {}))


def check_candidate(skill: Skill, tree: Tree, settings: Settings) -> list[Finding]:
    """What `check` would say if the skill were adopted into `tree`."""
    folder = settings.skill_folder(skill.name)

    def shown(path: str) -> str:
        return f"{layout.CANDIDATES}/{skill.name}{path.removeprefix(folder)}" if layout.is_under(path, folder) else path

    adopted = _Replaced(tree, folder, MemoryTree(placed(skill.files, folder)))
    scope = tree_scope(adopted, settings, [folder], before=tree)
    scope = replace(scope, context=replace(scope.context, shown=shown), baseline=load_baseline(tree))
    return check_scope(scope).findings


def check_scope(scope: LintScope, progress: Progress = silent) -> Report:
    found = find_skills(scope.context, scope.roots)
    chosen = chosen_skills(scope, found)
    problems = [problem for skill in progress(chosen, "Checking") for problem in problems_of(skill)]
    problems += _problems_between(scope, found, chosen)
    policy = Policy(scope.context, {skill.path(): skill.text for skill in chosen})
    findings = [finding for finding in map(policy.judge, problems) if finding]
    kept = without_baseline(findings, scope.baseline)
    baselined = len(findings) - len(kept)
    kept += [finding for skill in chosen for finding in package.person_findings(skill)]
    kept.sort(key=lambda finding: (finding.path, finding.line, finding.rule))
    return Report(len(chosen), kept, baselined, [entry_of(skill.header) for skill in chosen])


def chosen_skills(scope: LintScope, found: FoundTargets) -> list[LintTarget]:
    """Those that were asked about, and those that may link to what a change takes away."""
    linked = {target for link, target in found.links.items() if scope.wants(link)}
    lost = {"/".join(path.split("/")[-2:]) for path in scope.context.absent if path in scope.wanted}
    return [
        skill
        for folder, skill in found.skills.items()
        if scope.wants(folder)
        or folder in linked
        or (lost and "](../" in skill.text and any(ending in skill.text for ending in lost))
    ]


def problems_of(skill: LintTarget) -> list[Problem]:
    """What the rules find in one skill alone."""
    problems: list[Problem] = []
    for check in SKILL_CHECKS:
        try:
            problems += check(skill)
        except BadInput as error:
            problems.append(skill_file.unreadable(error))
        except OSError as error:
            problems.append(skill_file.UNREADABLE.at(skill.path(), 1, f"a file can't be read: {error.strerror}"))
    skill.forget_document()
    return [_at_the_source(skill, problem) for problem in problems] if skill.is_package else problems


def _at_the_source(package: LintTarget, problem: Problem) -> Problem:
    if problem.path != package.path() or isinstance(problem.fix, Regenerate):
        return problem
    remedy = f"{problem.remedy} This file is generated: edit work.md, persona.md or meta.json."
    return problem._replace(remedy=remedy, fix=None)


def _problems_between(scope: LintScope, found: FoundTargets, chosen: list[LintTarget]) -> Iterator[Problem]:
    yield from placement.check_skills_folder(scope.context, scope.wants)
    for folder in filter(scope.wants, found.unlisted):
        message = f"the folder can't be read: {found.unlisted[folder]}"
        yield skill_file.UNREADABLE.at(folder, 1, message, remedy="Make it readable, or move it away.")
    yield from placement.check_strays(scope.context, found, scope.wants)
    if not chosen:
        return
    among = set(chosen)
    others = [skill for skill in found.skills.values() if skill not in among]
    yield from placement.check_depth(chosen)
    yield from duplicates.check_names(chosen, others)
    yield from duplicates.check_copies(chosen, others)
    shelves = defaultdict(list)
    for skill in chosen:
        shelves[skill.shelf].append(skill)
    for shelf, skills in shelves.items():
        if not shelf.endswith(layout.CANDIDATES) and (scope.context.before or scope.covers(shelf)):
            yield from listing_budget.check(skills, [other for other in others if other.shelf == shelf])


@dataclass(frozen=True)
class _Replaced:
    """A tree with one folder taken from another."""

    rest: Tree
    folder: str
    part: Tree

    def list(self, under: str = "") -> dict[str, Kind]:
        kept = {path: kind for path, kind in self.rest.list(under).items() if not layout.is_under(path, self.folder)}
        return dict(sorted((kept | self.part.list(under)).items()))

    def read(self, path: str) -> bytes:
        return (self.part if layout.is_under(path, self.folder) else self.rest).read(path)

    def is_folder(self, path: str) -> bool:
        return self.part.is_folder(path) or (not layout.is_under(path, self.folder) and self.rest.is_folder(path))

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        kept = (path for path in self.rest.find(names) if not layout.is_under(path, self.folder))
        return [*kept, *self.part.find(names)]
