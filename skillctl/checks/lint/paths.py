"""Sorts the files below the searched folders into the skills that `check` judges, and strays."""

import os
import posixpath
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
_SKIPPED_FOLDERS = frozenset({"node_modules", ".venv", ".tox", ".local"})


@dataclass(frozen=True)
class FoundTargets:
    skills: dict[str, LintTarget] = field(default_factory=dict)
    """By folder."""
    strays: dict[str, Kind] = field(default_factory=dict)
    """Files and links that belong to no skill."""
    links: dict[str, str] = field(default_factory=dict)
    """Links that stand for a skill, each with that skill's folder."""
    unlisted: dict[str, str] = field(default_factory=dict)
    """Folders that can't be read, each with the cause."""


def find_skills(context: LintContext, roots: Iterable[str]) -> FoundTargets:
    """A skill is the outermost folder with a SKILL.md. One that a link leads to is found once, where it is."""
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


def _search(context: LintContext, root: str, found: FoundTargets) -> None:
    files = {
        path: kind
        for path, kind in _list(context.tree, root, found, _LEVELS_TRIED).items()
        if path not in context.absent and _SKIPPED_FOLDERS.isdisjoint(path[len(root) :].split("/"))
    }
    parents = context.discovered.parents
    folders = {
        folder for folder in _skill_folders(files) if folder in parents or not _is_fixture(context, root, folder)
    }
    searched = {*context.discovered.roots, layout.CANDIDATES} if "" in parents and not root else set()
    if searched:  # a SKILL.md at the repository's root doesn't own its other skills
        folders = {folder for folder in folders if not searched.isdisjoint((folder, *ancestors(folder)))}
    members: dict[str, dict[str, Kind]] = defaultdict(dict)
    for path, kind in files.items():
        holders = [folder for folder in ancestors(path) if folder in folders]
        if holders:
            holder = next((folder for folder in holders if folder in parents), holders[-1])
            members[holder][path.removeprefix(f"{holder}/")] = kind
        elif searched and searched.isdisjoint(ancestors(path)):
            members[""][path] = kind
        else:
            found.strays[path] = kind
    known = [
        posixpath.join(context.home, skills_dir) for skills_dir in (context.settings.skills_dir, layout.CANDIDATES)
    ]
    for folder, inside in members.items():
        found.skills[folder] = LintTarget(
            context, folder, inside, parents.get(folder) or _skills_dir_of(known, root, folder)
        )


def _is_fixture(context: LintContext, root: str, folder: str) -> bool:
    """Whoever names a folder of fixtures wants them checked, and a host loads all that is in its own folder."""
    is_loaded = any(
        f"/{searched}/" in f"/{root}/" for searched in (context.settings.skills_dir, *layout.USUAL_SKILLS_DIRS)
    )
    start = posixpath.dirname(root) if posixpath.basename(root) == "skills" else root
    return not is_loaded and is_fixture(folder.removeprefix(start).lstrip("/"))


def _list(tree: Tree, folder: str, found: FoundTargets, levels: int) -> dict[str, Kind]:
    """If a folder on disk can't be listed whole, its parts are tried, so that one broken skill hides no other."""
    try:
        return tree.list(folder)
    except (BadInput, PermissionError) as error:
        if not isinstance(tree, DiskTree):
            raise
        if not levels or not os.access(tree.root / folder, os.R_OK | os.X_OK):
            found.unlisted[folder] = error.finding.message if isinstance(error, BadInput) else "permission is denied"
            return {}
        names = sorted(entry.name for entry in (tree.root / folder).iterdir() if entry.name != ".git")
        parts = (_list(tree, posixpath.join(folder, name), found, levels - 1) for name in names)
        return {path: kind for part in parts for path, kind in part.items()}


def _skill_folders(files: Mapping[str, Kind]) -> set[str]:
    names: dict[str, dict[str, Kind]] = defaultdict(dict)
    for path, kind in files.items():
        folder, _, name = path.rpartition("/")
        names[folder][name] = kind
    proper = {folder for folder, inside in names.items() if SKILL_MD in inside or is_package(inside)}
    # A `skill.md` above real skills is a page about them, and must not hide them.
    holders = {holder for folder in proper for holder in ancestors(folder)}
    miscased = {folder for folder, inside in names.items() if SKILL_MD.lower() in map(str.lower, inside)}
    return proper | (miscased - holders)


def _skills_dir_of(known: list[str], root: str, folder: str) -> str:
    """Plugins each have a `skills` folder of their own, and hosts keep their names apart."""
    for skills_dir in known:
        if layout.is_under(folder, skills_dir):
            return skills_dir
    for holder in ancestors(folder):
        if holder.rpartition("/")[2] == "skills" and layout.is_under(holder, root):
            return holder
    return posixpath.dirname(folder) if folder == root else root


def _outermost(roots: Iterable[str]) -> list[str]:
    distinct = dict.fromkeys(roots)
    return [root for root in distinct if not any(holder in distinct for holder in ancestors(root))]
