"""Relative links in a repository, for hosts that don't read its skills folder.

A link into the skills folder is known as skillctl's by that alone, so a clone needs no record of them.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from skillctl.base import layout
from skillctl.base.trees import File
from skillctl.hosts.steps import Action, Step
from skillctl.outside.project import Project
from skillctl.skills.hosts import Host, link_folders, link_to


def plan_links(
    project: Project,
    hosts: Sequence[Host],
    wanted: Mapping[str, str],
    removable: Collection[str] | None,
    *,
    remove: bool,
) -> Iterator[Step]:
    """`wanted` maps names to folders. Dead links go, or with `remove` live ones too; `removable` limits which."""
    skills_dir = layout.inside(project.root, project.settings.skills_dir)
    for folder in link_folders(hosts, project.settings.skills_dir):
        place = layout.inside(project.root, folder)
        if place.resolve() == skills_dir.resolve():  # the whole folder is linked already
            continue
        real_folder = project.relative(place.resolve())
        for name, source in wanted.items():
            yield _link_step(name, place / name, link_to(source, f"{real_folder}/{name}"), skills_dir)
        for path in sorted(place.glob("*")):
            is_due = path.name not in wanted and (remove or not path.exists())
            if is_due and _is_ours(path, skills_dir) and (removable is None or path.name in removable):
                yield Step(Action.REMOVE, path.name, path)


def _link_step(name: str, path: Path, link: File, skills_dir: Path) -> Step:
    target = os.fsdecode(link.data)
    if not path.is_symlink():
        return Step(Action.FOREIGN if path.exists() else Action.ADD, name, path, link)
    if path.readlink() == Path(target):
        return Step(Action.CURRENT, name, path, link)
    return Step(Action.UPDATE if _is_ours(path, skills_dir) else Action.FOREIGN, name, path, link)


def _is_ours(path: Path, skills_dir: Path) -> bool:
    if not path.is_symlink():
        return False
    target = Path(os.path.normpath(path.parent.resolve() / path.readlink()))
    return target.name == path.name and target.is_relative_to(skills_dir)
