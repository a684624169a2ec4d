"""The symlinks that make a repository's skills visible to hosts that search other directories."""

import os
import posixpath
from collections.abc import Iterable

from skillctl._core import layout
from skillctl._core.filetree import File, Kind, Tree
from skillctl._core.settings import Settings
from skillctl.skills.hosts.registry import HOSTS, Host, hosts_in_use, targeted_hosts


def link_dirs(hosts: Iterable[Host], skills_dir: str) -> list[str]:
    """Return the directories that need links before all of these hosts see the skills directory."""
    directories: list[str] = []
    for host in hosts:
        if host.follows_project_links and not {skills_dir, *directories} & set(host.project_dirs):
            directories.append(host.project_dirs[0])
    return directories


def link_to(directory: str, link: str) -> File:
    """Make a relative link at the path `link`, so that it works in every clone."""
    return File(os.fsencode(posixpath.relpath(f"/{directory}", posixpath.dirname(f"/{link}"))), Kind.LINK)


def project_links(tree: Tree, settings: Settings, name: str) -> dict[str, File]:
    """Return the symlinks that deliver a skill to the team's hosts, but for paths that hold something else."""
    if not layout.is_under(settings.skill_dir(name), settings.skills_dir):
        return {}  # the team delivers it in its own way
    if settings.hosts:
        directories = link_dirs(targeted_hosts(settings), settings.skills_dir)
    else:
        # A team that hasn't named its hosts gets no directory that it shows no sign of wanting.
        wanted = link_dirs(hosts_in_use(tree), settings.skills_dir)
        possible = link_dirs(HOSTS.values(), settings.skills_dir)
        directories = [directory for directory in possible if directory in wanted or tree.is_dir(directory)]
    links = {}
    for directory in directories:
        path = f"{directory}/{name}"
        link = link_to(settings.skill_dir(name), path)
        if is_free_for(tree, path, link):
            links[path] = link
    return links


def is_free_for(tree: Tree, path: str, link: File) -> bool:
    """Whether `path` is this link already, or is empty and lies below no link or file."""
    parts = path.split("/")
    for parent in ("/".join(parts[:count]) for count in range(1, len(parts))):
        if not tree.is_dir(parent) and tree.list(parent):
            return False
    found = tree.list(path)
    return not found or (found == {path: Kind.LINK} and tree.read(path) == link.data)
