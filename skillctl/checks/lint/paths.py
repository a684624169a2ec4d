"""Sorts the files below the searched directories into the skills that `check` judges, and strays."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from skillctl._core import layout
from skillctl._core.discovery import is_fixture
from skillctl._core.errors import BadInput
from skillctl._core.filetree import DiskTree, Kind, Tree
from skillctl._core.layout import ancestors
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.scope import LintScope
from skillctl.checks.lint.target import LintTarget, is_package
from skillctl.skills.skill import SKILL_MD

_LEVELS_TRIED = 4
_TEMPLATES = re.compile(r"[._]?templates?/")
_SKIPPED_DIRS = frozenset({"node_modules", ".venv", ".tox", ".local"})


@dataclass(frozen=True)
class FoundTargets:
    skills: dict[str, LintTarget] = field(default_factory=dict)
    """By directory."""
    strays: dict[str, Kind] = field(default_factory=dict)
    """Files and links that belong to no skill."""
    links: dict[str, str] = field(default_factory=dict)
    """Links that stand for a skill, each with that skill's directory."""
    unlisted: dict[str, str] = field(default_factory=dict)
    """Directories that can't be read, each with the cause."""


def find_skills(context: LintContext, roots: Iterable[str]) -> FoundTargets:
    """Find the skills below these roots.

    A skill is the outermost directory with a SKILL.md. One that a link leads to is found once, where it is.
    """
    found = FoundTargets()
    for root in _outermost(roots):
        _search(context, root, found)
    for link in [path for path, kind in found.strays.items() if kind is Kind.LINK]:
        target = context.follow(link)
        if target and target not in found.skills and context.exists(f"{target}/{SKILL_MD}"):
            _search(context, target, found)
        if target in found.skills:
            found.links[link] = target
            del found.strays[link]
    return found


def chosen_skills(scope: LintScope, found: FoundTargets) -> list[LintTarget]:
    """Select the skills that were asked about, and those that may link to what a change takes away."""
    linked = {target for link, target in found.links.items() if scope.wants(link)}
    lost = {"/".join(path.split("/")[-2:]) for path in scope.context.absent if path in scope.wanted}
    return [
        skill
        for directory, skill in found.skills.items()
        if scope.wants(directory)
        or directory in linked
        or (lost and "](../" in skill.text and any(ending in skill.text for ending in lost))
    ]


def _search(context: LintContext, root: str, found: FoundTargets) -> None:
    files = {
        path: kind
        for path, kind in _list(context.tree, root, found, _LEVELS_TRIED).items()
        if path not in context.absent and _SKIPPED_DIRS.isdisjoint(path[len(root) :].split("/"))
    }
    parents = context.discovered.parents
    directories = {
        directory
        for directory in _skill_dirs(files)
        if directory in parents or not _is_fixture(context, root, directory)
    }
    searched = {*context.discovered.roots, layout.CANDIDATES} if "" in parents and not root else set()
    if searched:  # a SKILL.md at the repository's root doesn't own its other skills
        directories = {
            directory for directory in directories if not searched.isdisjoint((directory, *ancestors(directory)))
        }
    members: dict[str, dict[str, Kind]] = defaultdict(dict)
    for path, kind in files.items():
        holders = [directory for directory in ancestors(path) if directory in directories]
        if holders:
            holder = next((directory for directory in holders if directory in parents), holders[-1])
            members[holder][path.removeprefix(f"{holder}/")] = kind
        elif searched and searched.isdisjoint(ancestors(path)):
            members[""][path] = kind
        else:
            found.strays[path] = kind
    known = [
        posixpath.join(context.home, skills_dir) for skills_dir in (context.settings.skills_dir, layout.CANDIDATES)
    ]
    for directory, inside in members.items():
        found.skills[directory] = LintTarget(
            context, directory, inside, parents.get(directory) or _skills_dir_of(known, root, directory)
        )


def _is_fixture(context: LintContext, root: str, directory: str) -> bool:
    """Whether a directory is a test fixture or a template, to leave out.

    Whoever names a directory of fixtures wants them checked, and a host loads all that is in its own directory.
    """
    is_loaded = any(
        f"/{searched}/" in f"/{root}/" for searched in (context.settings.skills_dir, *layout.USUAL_SKILLS_DIRS)
    )
    start = posixpath.dirname(root) if posixpath.basename(root) == "skills" else root
    below = directory.removeprefix(start).lstrip("/")
    return not is_loaded and (is_fixture(below) or _TEMPLATES.match(below) is not None)


def _list(tree: Tree, directory: str, found: FoundTargets, levels: int) -> dict[str, Kind]:
    """List a directory, or else its parts, so that one broken skill hides no other."""
    try:
        return tree.list(directory)
    except (BadInput, PermissionError) as error:
        if not isinstance(tree, DiskTree):
            raise
        if not levels or not os.access(tree.root / directory, os.R_OK | os.X_OK):
            found.unlisted[directory] = error.finding.message if isinstance(error, BadInput) else "permission is denied"
            return {}
        names = sorted(entry.name for entry in (tree.root / directory).iterdir() if entry.name != ".git")
        parts = (_list(tree, posixpath.join(directory, name), found, levels - 1) for name in names)
        return {path: kind for part in parts for path, kind in part.items()}


def _skill_dirs(files: Mapping[str, Kind]) -> set[str]:
    names: dict[str, dict[str, Kind]] = defaultdict(dict)
    for path, kind in files.items():
        directory, _, name = path.rpartition("/")
        names[directory][name] = kind
    proper = {directory for directory, inside in names.items() if SKILL_MD in inside or is_package(inside)}
    # A `skill.md` above real skills is a page about them, and must not hide them.
    holders = {holder for directory in proper for holder in ancestors(directory)}
    miscased = {directory for directory, inside in names.items() if SKILL_MD.lower() in map(str.lower, inside)}
    return proper | (miscased - holders)


def _skills_dir_of(known: list[str], root: str, directory: str) -> str:
    """Return the directory within which a skill's name must be unique.

    Plugins each have a `skills` directory of their own, and hosts keep their names apart.
    """
    for skills_dir in known:
        if layout.is_under(directory, skills_dir):
            return skills_dir
    for holder in ancestors(directory):
        if holder.rpartition("/")[2] == "skills" and layout.is_under(holder, root):
            return holder
    return posixpath.dirname(directory) if directory == root else root


def _outermost(roots: Iterable[str]) -> list[str]:
    distinct = dict.fromkeys(roots)
    return [root for root in distinct if not any(holder in distinct for holder in ancestors(root))]
