"""The symlinks that make a repository's skills visible to hosts that search other directories."""

import os
import posixpath
from collections.abc import Iterable

from skillctl._core import layout
from skillctl._core.filetree import File, Kind, Tree
from skillctl._core.settings import Settings
from skillctl.skills.hosts.registry import HOSTS, Host, hosts_in_use, targeted_hosts


def link_folders(hosts: Iterable[Host], skills_dir: str) -> list[str]:
    """The folders that need links before all of these hosts see the skills folder."""
    folders: list[str] = []
    for host in hosts:
        if host.follows_project_links and not {skills_dir, *folders} & set(host.project_folders):
            folders.append(host.project_folders[0])
    return folders


def link_to(folder: str, link: str) -> File:
    """A relative link at the path `link`, so that it works in every clone."""
    return File(os.fsencode(posixpath.relpath(f"/{folder}", posixpath.dirname(f"/{link}"))), Kind.LINK)


def project_links(tree: Tree, settings: Settings, name: str) -> dict[str, File]:
    """The links, by path, that deliver a skill to the team's hosts. A path that holds something else is left out."""
    if not layout.is_under(settings.skill_folder(name), settings.skills_dir):
        return {}  # the team delivers it in its own way
    if settings.hosts:
        folders = link_folders(targeted_hosts(settings), settings.skills_dir)
    else:
        # A team that hasn't named its hosts gets no folder that it shows no sign of wanting.
        wanted = link_folders(hosts_in_use(tree), settings.skills_dir)
        possible = link_folders(HOSTS.values(), settings.skills_dir)
        folders = [folder for folder in possible if folder in wanted or tree.is_folder(folder)]
    links = {}
    for folder in folders:
        path = f"{folder}/{name}"
        link = link_to(settings.skill_folder(name), path)
        if is_free_for(tree, path, link):
            links[path] = link
    return links


def is_free_for(tree: Tree, path: str, link: File) -> bool:
    """Whether `path` is this link already, or is empty and lies below no link or file."""
    parts = path.split("/")
    for parent in ("/".join(parts[:count]) for count in range(1, len(parts))):
        if not tree.is_folder(parent) and tree.list(parent):
            return False
    found = tree.list(path)
    return not found or (found == {path: Kind.LINK} and tree.read(path) == link.data)
