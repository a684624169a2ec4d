"""Relative symlinks in a repository, for hosts that don't read its skills directory.

A symlink to one of its skills is known as skillctl's by that alone, so a clone needs no record of them.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from skillctl._core import layout
from skillctl._core.discovery import SkillDirs
from skillctl._core.errors import Blocked
from skillctl._core.filetree import File
from skillctl._core.repository import Project
from skillctl.setup.install.plan import Action, Step
from skillctl.skills.hosts.registry import Host
from skillctl.skills.hosts.symlinks import link_dirs, link_to

_PRIVILEGE_NOT_HELD = 1314


def project_wide(skills_dir: str) -> tuple[str, ...]:
    """Return the directories whose skills are for every host in the repository."""
    return (skills_dir, *layout.USUAL_SKILLS_DIRS)


def plan_links(
    project: Project,
    hosts: Sequence[Host],
    skills: SkillDirs,
    wanted: Mapping[str, str],
    removable: Collection[str] | None,
    *,
    remove: bool,
) -> Iterator[Step]:
    """Plan the symlinks to the `wanted` skills, which maps names to directories.

    Dangling symlinks are removed, and with `remove` working ones too. `removable` limits which.
    """
    sources = dict.fromkeys((skills.skills_dir, *(skills.parents[directory] for directory in wanted.values())))
    places = {source: link_dirs(hosts, source) for source in sources}
    layout.inside(project.root, skills.skills_dir)
    ours = {project.root / directory for directory in (*project_wide(skills.skills_dir), *skills.roots)}
    delivered_to = [
        directory for host in hosts for directory in host.project_dirs[:1] if (project.root / directory).is_dir()
    ]
    for directory in dict.fromkeys(
        [*(directory for directories in places.values() for directory in directories), *delivered_to]
    ):
        place = layout.inside(project.root, directory)
        real_dir = project.relative(place.resolve())
        for name, source in wanted.items():
            parent = skills.parents[source]
            if directory in places[parent] and real_dir != parent:  # the whole directory may be linked already
                yield _link_step(name, place / name, link_to(source, f"{real_dir}/{name}"), ours)
        for path in sorted(place.glob("*")) if real_dir == directory or real_dir not in skills.roots else ():
            is_due = path.name not in wanted and (remove or not path.exists())
            if is_due and _is_ours(path, ours) and (removable is None or path.name in removable):
                yield Step(Action.REMOVE, path.name, path)


def create_symlink(path: Path, link: File) -> None:
    """Create a symlink to a skill's directory."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.symlink_to(Path(os.fsdecode(link.data)), target_is_directory=True)  # Windows follows only backslashes
    except OSError as error:
        if getattr(error, "winerror", None) != _PRIVILEGE_NOT_HELD:
            raise
        remedy = "Turn on Developer Mode and git's core.symlinks, or copy the skills with --user."
        raise Blocked("Windows doesn't let this account create symlinks", remedy) from None


def _link_step(name: str, path: Path, link: File, roots: set[Path]) -> Step:
    target = os.fsdecode(link.data)
    if not path.is_symlink():
        return Step(Action.FOREIGN if path.exists() else Action.ADD, name, path, link)
    if path.readlink() == Path(target):
        return Step(Action.CURRENT, name, path, link)
    return Step(Action.UPDATE if _is_ours(path, roots) else Action.FOREIGN, name, path, link)


def _is_ours(path: Path, roots: set[Path]) -> bool:
    if not path.is_symlink():
        return False
    target = Path(os.path.normpath(path.parent.resolve() / path.readlink()))
    return target.name == path.name and not (roots - {path.parent.resolve()}).isdisjoint((target, *target.parents))
