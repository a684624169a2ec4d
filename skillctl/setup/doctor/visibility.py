"""Which skills a host finds on this machine, and why it misses others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillctl._core import limits
from skillctl._core.discovery import SkillFolders, discover_plugins
from skillctl._core.plugins import Plugin
from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl._core.text import BOM
from skillctl.checks.lint.frontmatter import read_frontmatter
from skillctl.checks.lint.listing import ListingCost, ListingEntry, entry_of, listing_costs
from skillctl.setup.install.user_dirs import user_folders
from skillctl.skills.hosts.registry import Host
from skillctl.skills.skill import SKILL_MD


@dataclass(frozen=True)
class LoadedSkill:
    name: str
    scope: str
    """`project`, `user`, `plugin` or `subproject`."""
    path: Path


@dataclass(frozen=True)
class HostVisibility:
    host: Host
    seen: list[LoadedSkill]
    missed: dict[str, str]
    """The repository's skills that it doesn't load, each with the reason."""
    rivals: dict[str, list[Path]]
    """Names that it finds on different skills."""
    cost: ListingCost | None


@dataclass(frozen=True)
class _Page:
    text: str
    entry: ListingEntry
    is_valid_yaml: bool


def host_visibilities(project: Project | None, hosts: list[Host]) -> list[HostVisibility]:
    settings = project.settings if project else Settings()
    skills = project.skills() if project else SkillFolders()
    plugins = discover_plugins(project.tree) if project else []
    own = {name: (project.root / folder).resolve() for name, folder in skills.by_name.items() if project}
    read = cache(_read_page)
    found = []
    for host in hosts:
        seen, dropped = [], {}
        entries: dict[str, ListingEntry] = {}
        variants: dict[str, dict[str, Path]] = defaultdict(dict)
        for scope, folder in _skill_folders(host, project):
            page = read(folder.resolve())
            if reason := _why_dropped(host, folder, page):
                dropped[folder.resolve()] = reason
                continue
            name = page.entry.name or folder.name
            seen.append(LoadedSkill(name, scope, folder))
            entries.setdefault(name, page.entry)
            variants[name].setdefault(page.text, folder)
        reached = {skill.path.resolve() for skill in seen}
        # Another copy under its name may be the one that this host loads.
        copies = {skill.name for skill in seen if skill.scope == "project"}
        missed = {}
        for name, path in own.items():
            if path in reached or (name in copies and path not in dropped and skills.namesakes[name][1:]):
                continue
            scope = _scope_elsewhere(host, skills.by_name[name], skills, plugins)
            reason = _why_dropped(host, path, read(path)) if scope else dropped.get(path)
            if scope and not reason:
                seen.append(LoadedSkill(name, scope, path))
            else:
                missed[name] = reason or _why_not_found(host, skills.by_name[name])
        rivals = {name: list(texts.values()) for name, texts in variants.items() if len(texts) > 1}
        costs = listing_costs(entries.values(), Settings(hosts=(host.id,), values=settings.values))
        found.append(HostVisibility(host, seen, missed, rivals, next(iter(costs), None)))
    return found


def _scope_elsewhere(host: Host, folder: str, skills: SkillFolders, plugins: list[Plugin]) -> str:
    """Return how a host gets a skill outside its project folders: from a plugin, in a subproject, or not at all."""
    if any(host.id in plugin.hosts and plugin.offers(folder) for plugin in plugins):
        return "plugin"
    parent = skills.parents[folder]
    is_searched = any(parent.endswith(f"/{own}") for own in host.project_folders if own.startswith("."))
    return "subproject" if is_searched and host.reaches(folder.removeprefix(f"{parent}/").split("/")) else ""


def _skill_folders(host: Host, project: Project | None) -> Iterator[tuple[str, Path]]:
    roots = [("project", project.root / folder) for folder in host.project_folders if project]
    roots += [("user", folder) for folder in user_folders(host)]
    visited: set[Path] = set()
    for scope, root in roots:
        if not _names(root):
            continue
        fence = root.resolve() if scope == "project" and not host.follows_project_links else None
        yield from ((scope, folder) for folder in _search(host, root, host.depth, fence, visited))


def _search(
    host: Host, folder: Path, depth: int, fence: Path | None, visited: set[Path], *, in_skill: bool = False
) -> Iterator[Path]:
    for name in _names(folder) if depth else ():
        child = folder / name
        if not host.enters(name, in_skill=in_skill) or not _names(child):
            continue
        real = child.resolve()
        if real in visited or (fence and not real.is_relative_to(fence)):
            continue
        visited.add(real)
        is_skill = SKILL_MD in _names(child)
        if is_skill:
            yield child
        yield from _search(host, child, depth - 1, fence, visited, in_skill=is_skill)


def _names(folder: Path) -> list[str]:
    """Empty for a file, a dead link, or a folder that can't be read."""
    try:
        return sorted(entry.name for entry in folder.iterdir())
    except OSError:
        return []


def _read_page(folder: Path) -> _Page:
    try:
        with (folder / SKILL_MD).open("rb") as stream:
            text = stream.read(limits.MARKDOWN_BYTES).decode(errors="replace")
    except OSError:
        text = ""
    header = read_frontmatter(text)
    return _Page(text, entry_of(header), header.error is None and not header.unquoted)


def _why_not_found(host: Host, folder: str) -> str:
    for searched in host.project_folders:
        if folder.startswith(f"{searched}/"):
            is_too_deep = folder.count("/") - searched.count("/") > host.depth
            return "it lies deeper than this host looks" if is_too_deep else "this host skips its folder"
    return "it is in no folder that this host searches" + (
        "" if host.follows_project_links else ", and links don't count"
    )


def _why_dropped(host: Host, folder: Path, page: _Page) -> str | None:
    if not page.text:
        return "its SKILL.md is empty or unreadable"
    if page.text.startswith(BOM) and not host.reads_bom:
        return "its SKILL.md starts with a byte order mark"
    if (folder / SKILL_MD).is_symlink() and not host.follows_file_links:
        return "its SKILL.md is a link"
    if (host.needs_description and not page.entry.description) or not (page.is_valid_yaml or host.forgives_yaml):
        return "its description can't be read"
    if host.needs_matching_name and page.entry.name != folder.name:
        return "its name is not its folder's"
    return None
