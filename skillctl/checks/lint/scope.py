"""What one run looks at: the directories to search, and the paths in them that were asked about."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from skillctl._core import layout
from skillctl._core.discovery import MARKERS, SkillDirs, discover, is_fixture, may_hold_skills
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import DiskTree, MemoryTree, Tree, is_real_dir, named
from skillctl._core.layout import ancestors
from skillctl._core.repository import Project, find_project
from skillctl._core.settings import Settings, load_settings
from skillctl.checks.lint.baseline import BASELINE, Baseline, load_baseline
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.pages import instruction_pages, is_instruction_file, skill_pages
from skillctl.checks.lint.stale.checkout import Checkout
from skillctl.skills.skill import META, SKILL_MD, WORK

if TYPE_CHECKING:
    from skillctl.checks.lint.stale.search import StaleReference

_DELETED = "is deleted by this change"
_UNTRACKED = "is not in git; `git add` it"


@dataclass(frozen=True)
class LintScope:
    context: LintContext
    roots: Sequence[str]
    wanted: Collection[str] = ("",)
    """Files, skills or directories of skills. The other skills under `roots` are only compared with these."""
    baseline: Baseline = field(default_factory=dict)
    looks_back: bool = False
    """Whether the pages that a change touches are also held to earlier history, for which a hook has no time."""

    def wants(self, directory: str) -> bool:
        return directory in self._holders or self.covers(directory)

    def covers(self, directory: str) -> bool:
        return directory in self.wanted or any(holder in self.wanted for holder in ancestors(directory))

    def stale_references(self) -> "Iterator[StaleReference]":
        """Yield what the wanted pages name and the repository has lost. What a change removes concerns every page."""
        context, checkout = self.context, self.context.checkout
        if checkout is None or (checkout.start and not checkout.removals and not self.looks_back):
            return
        from skillctl.checks.lint.stale.search import find_stale  # most commits need none of its patterns

        pages = [page(checkout.files, context.discovered) for page in (instruction_pages, skill_pages)]
        every = [page for found in pages for page in found]
        wanted = [page for page in every if self.covers(page.path) or (page.skill and self.wants(page.skill))]
        if not checkout.start:
            yield from find_stale(checkout, context.tree, wanted)
            return
        caused = {(each.page, each.mention): each for each in find_stale(checkout, context.tree, every)}
        yield from caused.values()
        if self.looks_back:
            for older in find_stale(Checkout(checkout.git), context.tree, wanted):
                if (older.page, older.mention) not in caused:
                    yield older._replace(is_certain=False)

    @cached_property
    def _holders(self) -> set[str]:
        return {holder for path in self.wanted for holder in ancestors(path)}


def tree_scope(
    tree: Tree,
    settings: Settings,
    changed: Collection[str] | None = None,
    before: Tree | None = None,
    untracked: Iterable[str] = (),
    checkout: Checkout | None = None,
) -> LintScope:
    """Select a repository's skills, or those that a change touches. A change to the settings touches all."""
    discovered = discover(tree, settings.skills_dir)
    is_everything = changed is None or layout.SETTINGS in changed or BASELINE in changed
    roots = list(discovered.roots)
    if "" in discovered.parents and (is_everything or "" in map(discovered.skill_of, changed or ())):
        roots.append("")
    absent = dict.fromkeys(untracked, _UNTRACKED)
    if before:
        searched = dict.fromkeys((*roots, *discover(before, settings.skills_dir).roots))
        gone = (before.list(root).keys() - tree.list(root).keys() - {root} for root in searched)
        absent = {path: _DELETED for paths in gone for path in paths} | absent
    context = LintContext(tree, settings, before, absent, discovered=discovered, checkout=checkout)
    return LintScope(context, roots, {""} if is_everything else set(changed or ()))


def change_scope(project: Project, *, staged: bool, base: str | None) -> LintScope | None:
    """Compare the index or the tracked files with HEAD or `base`. Returns None if the change concerns no page."""
    git = project.git
    start = git.fork_point(base) if base else git.resolve("HEAD")
    compared = [*(["--cached"] if staged else []), *([start] if start else [])]
    changed = git.fields("diff", "--name-only", "--no-renames", "-z", *compared, "--")
    if not changed:
        return None
    tree = git.index() if staged else project.tree
    checkout = Checkout(git, staged, start, changed)
    gives_orders = any(map(is_instruction_file, changed))
    if not (gives_orders or may_hold_skills(tree, changed) or checkout.removals):
        return None
    settings = load_settings(tree)
    discovered = discover(tree, settings.skills_dir)
    # A file that is gone, or a manifest, may have been what made a skill.
    is_watched = any(path in (layout.SETTINGS, BASELINE) or discovered.covers(path) for path in changed)
    if not (is_watched or gives_orders or named(changed, MARKERS)):
        untouched = LintScope(LintContext(tree, settings, discovered=discovered, checkout=checkout), (), ())
        if not checkout.removals or next(untouched.stale_references(), None) is None:
            return None
    untracked = git.fields("ls-files", "-z", "--others", "--exclude-standard", "--", *discovered.roots)
    scope = tree_scope(tree, settings, changed, git.at(start) if start else MemoryTree({}), untracked, checkout)
    return replace(scope, baseline=load_baseline(tree), looks_back=not staged)


def path_scopes(paths: Sequence[Path]) -> list[tuple[Path, LintScope]]:
    """Make a scope for each repository that the paths are in and one for the rest, each with its root."""
    if not paths:
        project = find_project()
        return [(project.root, _project_scope(project))] if project else path_scopes([Path.cwd()])
    grouped: dict[Project | None, list[Path]] = defaultdict(list)
    for path in map(_located, paths):
        grouped[find_project(path if path.is_dir() else path.parent)].append(path)
    return [_paths_scope(project, group) for project, group in grouped.items()]


def _project_scope(project: Project) -> LintScope:
    scope = tree_scope(project.tree, project.settings, checkout=Checkout(project.git))
    candidates = [layout.CANDIDATES] if is_real_dir(project.tree, layout.CANDIDATES) else []
    return replace(scope, roots=[*scope.roots, *candidates], baseline=load_baseline(project.tree))


def _paths_scope(project: Project | None, paths: list[Path]) -> tuple[Path, LintScope]:
    here = Path.cwd().resolve()
    home = project.root if project else here
    root = project.root if project else Path(paths[0].anchor)
    is_at_home = all(path.is_relative_to(home) for path in paths)
    settings = load_settings(DiskTree(home)) if is_at_home else Settings()
    baseline = load_baseline(DiskTree(home)) if is_at_home else {}

    def in_tree(path: Path) -> str:
        return "/".join(path.relative_to(root).parts)

    near = in_tree(home) if here.is_relative_to(home) else None

    def shown(path: str) -> str:
        if near is None or not layout.is_under(path, near):
            return (root / path).as_posix()
        return path.removeprefix(near).lstrip("/") or "."

    discovered = discover(project.tree, settings.skills_dir) if project else SkillDirs()
    skills_dirs = [home / name for name in (settings.skills_dir, *layout.USUAL_SKILLS_DIRS, *discovered.roots)]
    roots = []
    for path in paths:
        is_apart = project and is_fixture(f"{in_tree(path)}/") and not discovered.covers(f"{in_tree(path)}/{SKILL_MD}")
        skills_dir = None if is_apart else next(filter(path.is_relative_to, skills_dirs), None)
        if path.is_relative_to(home / layout.CANDIDATES) and is_real_dir(DiskTree(home), settings.skills_dir):
            roots.append(in_tree(home / settings.skills_dir))
        roots.append(in_tree(skills_dir or _own_dir(path, root)))
    context = LintContext(
        DiskTree(root),
        settings,
        home=in_tree(home),
        is_whole_disk=project is None,
        shown=shown,
        discovered=discovered,
        checkout=Checkout(project.git) if project else None,
    )
    return root, LintScope(context, roots, set(map(in_tree, paths)), baseline)


def _located(path: Path) -> Path:
    if not path.exists() and not path.is_symlink():
        path = _named_skill(path)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _named_skill(name: Path) -> Path:
    """Find a skill by its name. As in other commands, its candidate comes first."""
    if len(name.parts) == 1 and (project := find_project()):
        for directory in (f"{layout.CANDIDATES}/{name}", project.settings.skill_dir(str(name))):
            if (project.root / directory).is_dir():
                return project.root / directory
    raise SkillctlError(f"{name}: there is no such file or directory", "Name a skill, or a directory of skills.")


def _own_dir(path: Path, root: Path) -> Path:
    """Return the path itself if it holds skills, or else the skill that it is a part of."""
    if path.is_dir() and any(_is_a_skill(names) for _, _, names in os.walk(path)):
        return path
    holders = (
        directory for directory in path.parents if directory.is_relative_to(root) and os.access(directory, os.R_OK)
    )
    return next(
        (directory for directory in holders if _is_a_skill([entry.name for entry in directory.iterdir()])), path
    )


def _is_a_skill(names: list[str]) -> bool:
    return SKILL_MD.lower() in map(str.lower, names) or (META in names and WORK in names)
