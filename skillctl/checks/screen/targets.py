"""Which files `skillctl screen` looks at: named paths, the project's own directories, a commit, or a branch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillctl._core import layout
from skillctl._core.discovery import SkillDirs, discover, may_hold_skills
from skillctl._core.errors import BadInput
from skillctl._core.filetree import DiskTree, Tree
from skillctl._core.findings import Finding, Severity
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.settings import Settings, load_settings
from skillctl.checks.screen.findings import PRIVATE_DIR


@dataclass(frozen=True)
class Screening:
    checked: int
    findings: list[Finding]


@dataclass(frozen=True)
class _Target:
    name: str
    """As findings give it."""
    tree: Tree
    path: str
    in_skill: bool = False


def screen_paths(paths: Sequence[Path], project: Project | None, progress: Progress = silent) -> Screening:
    """Screen files and directories that lie anywhere."""
    has_skill = cache(lambda directory: (directory / "SKILL.md").is_file())
    targets = {}
    for given in paths:
        start = given.resolve(strict=True)
        tree = DiskTree(start if start.is_dir() else start.parent)
        for path in tree.list("" if start.is_dir() else start.name):
            file = tree.root / path
            if project and file.is_relative_to(project.root):
                name = file.relative_to(project.root).as_posix()
            else:
                name = (given / path if start.is_dir() else given).as_posix()
            # Traces and caches are private by design, so they count only when they are asked for by name.
            if f"/{layout.LOCAL}/" not in file.as_posix() or f"/{layout.LOCAL}/" in f"{start.as_posix()}/":
                targets[name] = _Target(name, tree, path, any(map(has_skill, file.parents)))
    return _screen(list(targets.values()), project.settings if project else Settings(), progress)


def screen_project(project: Project, progress: Progress = silent) -> Screening:
    """Screen `.agents/` and every skill in the work tree, with the candidates but without `.local/`."""
    tree, settings = project.tree, project.settings
    skills = project.skills()
    paths = {path for directory in (layout.AGENTS, settings.skills_dir) for path in tree.list(directory)}
    paths |= {path for path in project.git.project_files() if skills.covers(path) and path in tree.list(path)}
    targets = [_target(tree, path, skills) for path in sorted(paths) if not layout.is_under(path, layout.LOCAL)]
    screening = _screen(targets, settings, progress)
    tracked = project.git.fields("ls-files", "-z", "--", *layout.PRIVATE)
    return Screening(screening.checked, [*map(_private_dir, tracked), *screening.findings])


def screen_staged(project: Project, progress: Progress = silent) -> Screening:
    """Screen what is being committed, by the settings that are being committed."""
    screening = _screen_changes(project.git.staged_paths(), project.git.index(), progress)
    if screening.checked:
        from skillctl.checks.screen.scanner import build_prefilter_cache

        build_prefilter_cache()
    return screening


def screen_since(project: Project, revision: str, progress: Progress = silent) -> Screening:
    return _screen_changes(project.git.changed_since(revision), project.tree, progress)


def _screen_changes(changed: Sequence[str], tree: Tree, progress: Progress) -> Screening:
    if not may_hold_skills(tree, changed):
        return Screening(0, [])
    settings = load_settings(tree)
    skills = discover(tree, settings.skills_dir)
    ours = [path for path in changed if layout.is_under(path, layout.AGENTS) or skills.covers(path)]
    paths = [path for path in ours if path in tree.list(path)]
    private = [path for path in paths if any(layout.is_under(path, directory) for directory in layout.PRIVATE)]
    screening = _screen([_target(tree, path, skills) for path in paths], settings, progress)
    return Screening(screening.checked, [*map(_private_dir, private), *screening.findings])


def _target(tree: Tree, path: str, skills: SkillDirs) -> _Target:
    return _Target(path, tree, path, in_skill=skills.covers(path))


def _screen(targets: Sequence[_Target], settings: Settings, progress: Progress) -> Screening:
    if not targets:
        return Screening(0, [])
    from skillctl.checks.screen.run import screen_file  # a commit that touches no skill never loads the rules

    findings = []
    for target in progress(targets, "Screening"):
        try:
            data = target.tree.read(target.path)
        except BadInput as error:
            findings.append(_unreadable(target, error.finding.message, error.remedy))
        except OSError as error:
            findings.append(_unreadable(target, error.strerror or "the file can't be read", "Check its permissions."))
        else:
            findings += screen_file(target.name, data, settings, in_skill=target.in_skill)
    return Screening(len(targets), findings)


def _unreadable(target: _Target, cause: str, remedy: str) -> Finding:
    return BadInput(target.name, 1, cause, remedy).finding


def _private_dir(path: str) -> Finding:
    rule = PRIVATE_DIR
    return Finding(rule.id, Severity.ERROR, path, 1, "this directory never enters git", rule.remedy, rule.code)
