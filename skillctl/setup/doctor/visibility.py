"""Which skills a host finds on this machine, and why it misses others."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillctl._core import limits, yamlio
from skillctl._core.discovery import SkillDirs, discover_plugins
from skillctl._core.errors import BadInput
from skillctl._core.plugins import Plugin
from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl.checks.lint.frontmatter import Frontmatter, read_frontmatter
from skillctl.checks.lint.listing import ListingCost, ListingEntry, entry_of, listing_costs
from skillctl.setup.doctor.parsing import loose_value, why_refused
from skillctl.setup.install.user_dirs import user_dirs
from skillctl.skills.hosts.registry import Host
from skillctl.skills.skill import SKILL_MD

_CODEX_POLICY = "agents/openai.yaml"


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
    hidden: dict[str, str]
    """Those that it reads but keeps from its model, because they ask for that, each with the reason."""
    missed: dict[str, str]
    """The repository's skills that it doesn't load, each with the reason."""
    name_conflicts: dict[str, list[Path]]
    """Names that it finds on different skills."""
    cost: ListingCost | None


@dataclass(frozen=True)
class _SkillFile:
    text: str
    header: Frontmatter
    entry: ListingEntry


def host_visibilities(project: Project | None, hosts: list[Host], start: Path) -> list[HostVisibility]:
    """Work out, for each host, which skills it would load if it were started in the directory `start`."""
    skills = project.skills() if project else SkillDirs()
    plugins = discover_plugins(project.tree) if project else []
    start = start.resolve()
    if project and not start.is_relative_to(project.root):  # as with GIT_WORK_TREE
        start = project.root
    survey = _Survey(project, start, skills, plugins, cache(_read_skill_file))
    return list(map(survey.visibility, hosts))


@dataclass(frozen=True)
class _Survey:
    project: Project | None
    start: Path
    skills: SkillDirs
    plugins: list[Plugin]
    read: Callable[[Path], _SkillFile]

    def visibility(self, host: Host) -> HostVisibility:
        found, dropped = [], {}
        variants: dict[str, dict[str, Path]] = defaultdict(dict)
        for scope, directory in _skill_dirs(host, self.project, self.start):
            skill_file = self.read(directory.resolve())
            if reason := _why_dropped(host, directory, skill_file):
                dropped[directory.resolve()] = reason
                continue
            name = directory.name if host.names_by_directory else skill_file.entry.name or directory.name
            found.append(LoadedSkill(name, scope, directory))
            variants[name].setdefault(skill_file.text, directory)
        elsewhere, missed = self._the_rest(host, found, dropped)
        loaded, hidden = [], {}
        for skill in (*found, *elsewhere):
            if reason := _why_hidden(host, skill.path, self.read(skill.path.resolve())):
                hidden[skill.name] = reason
            else:
                loaded.append(skill)
        name_conflicts = {name: list(texts.values()) for name, texts in variants.items() if len(texts) > 1}
        firsts = {name: next(iter(texts.values())) for name, texts in variants.items() if name not in hidden}
        entries = [self.read(path.resolve()).entry._replace(name=name) for name, path in firsts.items()]
        values = self.project.settings.values if self.project else {}
        costs = listing_costs(entries, Settings(hosts=(host.id,), values=values))
        return HostVisibility(host, loaded, hidden, missed, name_conflicts, next(iter(costs), None))

    def _the_rest(
        self, host: Host, found: list[LoadedSkill], dropped: dict[Path, str]
    ) -> tuple[list[LoadedSkill], dict[str, str]]:
        """Sort the repository's other skills into those that the host gets in another way, and those that it misses."""
        if self.project is None:
            return [], {}
        reached = {skill.path.resolve() for skill in found}
        # Another copy under its name may be the one that this host loads.
        copies = {skill.name for skill in found if skill.scope == "project"}
        elsewhere, missed = [], {}
        for name, directory in self.skills.by_name.items():
            path = (self.project.root / directory).resolve()
            if path in reached or (name in copies and path not in dropped and self.skills.namesakes[name][1:]):
                continue
            scope = _scope_elsewhere(host, directory, self.skills, self.plugins)
            reason = _why_dropped(host, path, self.read(path)) if scope else dropped.get(path)
            if scope and not reason:
                elsewhere.append(LoadedSkill(name, scope, path))
            else:
                missed[name] = reason or _why_not_found(host, directory, is_at_the_root=self.start == self.project.root)
        return elsewhere, missed


def _scope_elsewhere(host: Host, directory: str, skills: SkillDirs, plugins: list[Plugin]) -> str:
    """Return how a host gets a skill outside its project directories: from a plugin, in a subproject, or not at all."""
    if any(host.id in plugin.hosts and plugin.offers(directory) for plugin in plugins):
        return "plugin"
    parent = skills.parents[directory]
    is_searched = any(parent.endswith(f"/{own}") for own in host.project_dirs if own.startswith("."))
    return "subproject" if is_searched and host.reaches(directory.removeprefix(f"{parent}/").split("/")) else ""


def _skill_dirs(host: Host, project: Project | None, start: Path) -> Iterator[tuple[str, Path]]:
    roots = [
        ("project" if above == project.root else "subproject", above / directory)
        for above in ((*reversed(start.parents), start) if host.searches_parents else (start,))
        if project and above.is_relative_to(project.root)
        for directory in host.project_dirs
    ]
    roots += [("user", directory) for directory in user_dirs(host)]
    visited: set[Path] = set()
    for scope, root in roots:
        if not _names(root):
            continue
        confined_to = root.resolve() if scope != "user" and not host.follows_project_links else None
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
    entry = entry_of(header)
    if header.error:
        name, description = (loose_value(text, header, key) or "" for key in ("name", "description"))
        entry = ListingEntry(name, description)
    return _SkillFile(text, header, entry)


def _why_not_found(host: Host, directory: str, *, is_at_the_root: bool) -> str:
    for searched in host.project_dirs:
        if directory.startswith(f"{searched}/"):
            if not is_at_the_root and not host.searches_parents:
                return "this host searches only the directory where it starts; start it in the repository's root"
            is_too_deep = directory.count("/") - searched.count("/") > host.depth
            return "it lies deeper than this host looks" if is_too_deep else "this host skips its directory"
    return "it is in no directory that this host searches" + (
        "" if host.follows_project_links else ", and symlinks don't count"
    )


def _why_dropped(host: Host, directory: Path, skill_file: _SkillFile) -> str | None:
    if (directory / SKILL_MD).is_symlink() and not host.follows_file_links:
        return "its SKILL.md is a symlink"
    if reason := why_refused(host, skill_file.text, skill_file.header):
        return reason
    if host.needs_matching_name and skill_file.entry.name != directory.name:
        return "its name is not its directory's"
    return None


def _why_hidden(host: Host, directory: Path, skill_file: _SkillFile) -> str | None:
    if host.id == "codex":
        with suppress(OSError, BadInput), (directory / _CODEX_POLICY).open("rb") as stream:
            match yamlio.parse(stream.read(limits.MARKDOWN_BYTES).decode(errors="replace"), _CODEX_POLICY)[0]:
                case {"policy": {"allow_implicit_invocation": False}}:
                    return f"{_CODEX_POLICY} leaves it to a person"
    return skill_file.entry.why_hidden_from(host)
