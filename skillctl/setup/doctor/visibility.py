"""Which skills a host finds on this machine, and why it misses others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillctl._core import limits
from skillctl._core.discovery import SkillDirs, discover_plugins
from skillctl._core.plugins import Plugin
from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl._core.text import BOM
from skillctl.checks.lint.frontmatter import read_frontmatter
from skillctl.checks.lint.listing import ListingCost, ListingEntry, entry_of, listing_costs
from skillctl.setup.install.user_dirs import user_dirs
from skillctl.skills.hosts.registry import Host
from skillctl.skills.skill import SKILL_MD


@dataclass(frozen=True)
class LoadedSkill:
    """A skill that a host loads."""

    name: str
    scope: str
    """`project`, `user`, `plugin` or `subproject`."""
    path: Path


@dataclass(frozen=True)
class HostVisibility:
    """The skills that one host loads and misses."""

    host: Host
    loaded: list[LoadedSkill]
    missed: dict[str, str]
    """The repository's skills that it doesn't load, each with the reason."""
    name_conflicts: dict[str, list[Path]]
    """Names that it finds on different skills."""
    cost: ListingCost | None


@dataclass(frozen=True)
class _SkillFile:
    text: str
    entry: ListingEntry
    is_valid_yaml: bool


def host_visibilities(project: Project | None, hosts: list[Host]) -> list[HostVisibility]:
    """Work out, for each host, which skills it would load here."""
    settings = project.settings if project else Settings()
    skills = project.skills() if project else SkillDirs()
    plugins = discover_plugins(project.tree) if project else []
    own = {name: (project.root / directory).resolve() for name, directory in skills.by_name.items() if project}
    read = cache(_read_skill_file)
    found = []
    for host in hosts:
        loaded, dropped = [], {}
        entries: dict[str, ListingEntry] = {}
        variants: dict[str, dict[str, Path]] = defaultdict(dict)
        for scope, directory in _skill_dirs(host, project):
            skill_file = read(directory.resolve())
            if reason := _why_dropped(host, directory, skill_file):
                dropped[directory.resolve()] = reason
                continue
            name = skill_file.entry.name or directory.name
            loaded.append(LoadedSkill(name, scope, directory))
            entries.setdefault(name, skill_file.entry)
            variants[name].setdefault(skill_file.text, directory)
        reached = {skill.path.resolve() for skill in loaded}
        # Another copy under its name may be the one that this host loads.
        copies = {skill.name for skill in loaded if skill.scope == "project"}
        missed = {}
        for name, path in own.items():
            if path in reached or (name in copies and path not in dropped and skills.namesakes[name][1:]):
                continue
            scope = _scope_elsewhere(host, skills.by_name[name], skills, plugins)
            reason = _why_dropped(host, path, read(path)) if scope else dropped.get(path)
            if scope and not reason:
                loaded.append(LoadedSkill(name, scope, path))
            else:
                missed[name] = reason or _why_not_found(host, skills.by_name[name])
        name_conflicts = {name: list(texts.values()) for name, texts in variants.items() if len(texts) > 1}
        costs = listing_costs(entries.values(), Settings(hosts=(host.id,), values=settings.values))
        found.append(HostVisibility(host, loaded, missed, name_conflicts, next(iter(costs), None)))
    return found


def _scope_elsewhere(host: Host, directory: str, skills: SkillDirs, plugins: list[Plugin]) -> str:
    """Return how a host gets a skill outside its project directories: from a plugin, in a subproject, or not at all."""
    if any(host.id in plugin.hosts and plugin.offers(directory) for plugin in plugins):
        return "plugin"
    parent = skills.parents[directory]
    is_searched = any(parent.endswith(f"/{own}") for own in host.project_dirs if own.startswith("."))
    return "subproject" if is_searched and host.reaches(directory.removeprefix(f"{parent}/").split("/")) else ""


def _skill_dirs(host: Host, project: Project | None) -> Iterator[tuple[str, Path]]:
    roots = [("project", project.root / directory) for directory in host.project_dirs if project]
    roots += [("user", directory) for directory in user_dirs(host)]
    visited: set[Path] = set()
    for scope, root in roots:
        if not _names(root):
            continue
        confined_to = root.resolve() if scope == "project" and not host.follows_project_links else None
        yield from ((scope, directory) for directory in _search(host, root, host.depth, confined_to, visited))


def _search(
    host: Host, directory: Path, depth: int, confined_to: Path | None, visited: set[Path], *, in_skill: bool = False
) -> Iterator[Path]:
    for name in _names(directory) if depth else ():
        child = directory / name
        if not host.enters(name, in_skill=in_skill) or not _names(child):
            continue
        real = child.resolve()
        if real in visited or (confined_to and not real.is_relative_to(confined_to)):
            continue
        visited.add(real)
        is_skill = SKILL_MD in _names(child)
        if is_skill:
            yield child
        yield from _search(host, child, depth - 1, confined_to, visited, in_skill=is_skill)


def _names(directory: Path) -> list[str]:
    """List a directory. Empty for a file, a dangling symlink, or a directory that can't be read."""
    try:
        return sorted(entry.name for entry in directory.iterdir())
    except OSError:
        return []


def _read_skill_file(directory: Path) -> _SkillFile:
    try:
        with (directory / SKILL_MD).open("rb") as stream:
            text = stream.read(limits.MARKDOWN_BYTES).decode(errors="replace")
    except OSError:
        text = ""
    header = read_frontmatter(text)
    return _SkillFile(text, entry_of(header), header.error is None and not header.unquoted)


def _why_not_found(host: Host, directory: str) -> str:
    for searched in host.project_dirs:
        if directory.startswith(f"{searched}/"):
            is_too_deep = directory.count("/") - searched.count("/") > host.depth
            return "it lies deeper than this host looks" if is_too_deep else "this host skips its directory"
    return "it is in no directory that this host searches" + (
        "" if host.follows_project_links else ", and symlinks don't count"
    )


def _why_dropped(host: Host, directory: Path, skill_file: _SkillFile) -> str | None:
    if not skill_file.text:
        return "its SKILL.md is empty or unreadable"
    if skill_file.text.startswith(BOM) and not host.reads_bom:
        return "its SKILL.md starts with a byte order mark"
    if (directory / SKILL_MD).is_symlink() and not host.follows_file_links:
        return "its SKILL.md is a symlink"
    if (host.needs_description and not skill_file.entry.description) or not (
        skill_file.is_valid_yaml or host.forgives_yaml
    ):
        return "its description can't be read"
    if host.needs_matching_name and skill_file.entry.name != directory.name:
        return "its name is not its directory's"
    return None
