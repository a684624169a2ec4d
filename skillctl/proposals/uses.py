"""How often each skill was put to use on this machine, by the hooks' log and the hosts' own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from skillctl._core.cache import read_cache, write_cache
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.skills.hosts.logs.sessions import find_sessions, skill_loads
from skillctl.skills.usage import UseKind, read_uses

_CACHE = "loads"


@dataclass(frozen=True)
class UseCounts:
    loads: int = 0
    fixes: int = 0
    suggestions: int = 0

    @property
    def total(self) -> int:
        return self.loads + self.fixes + self.suggestions


def count_uses(project: Project, names: Iterable[str], progress: Progress) -> dict[str, UseCounts] | None:
    """Count each skill's uses. None if no hook has run and no host has a log here, which is not the same as unused."""
    hooked, logged = read_uses(project.root), _logged_loads(project, progress)
    if hooked is None and logged is None:
        return None
    by_kind = Counter((use.skill, use.kind) for use in hooked or ())
    by_hook = Counter((use.host, _key(use.skill)) for use in hooked or () if use.kind is UseKind.LOAD)
    loads: Counter[str] = Counter()
    # A hook and its host's log both see a load, and either may have missed some.
    for (_, skill), count in (by_hook | (logged or Counter())).items():
        loads[skill] += count
    return {
        name: UseCounts(loads[_key(name)], by_kind[name, UseKind.FIX], by_kind[name, UseKind.SUGGESTION])
        for name in names
    }


def _logged_loads(project: Project, progress: Progress) -> Counter[tuple[str, str]] | None:
    """Count loads by host and skill. A session is read again only when it has grown, and only digests are kept."""
    sessions = find_sessions(project)
    if not sessions.ours:
        return None
    known, current = read_cache(project.root, _CACHE), {}
    by_host: dict[tuple[str, str], str] = {}
    for logs in progress(sessions.ours, "Reading sessions", len(sessions.ours)):
        key = _key(" ".join(f"{log.host} {log.id} {log.size}" for log in logs))
        loads = known.get(key)
        if not isinstance(loads, dict):
            loads = {_key(load.id): _key(load.name) for load in skill_loads(replace(sessions, ours=[logs]))}
        current[key] = loads
        by_host |= {(logs[0].host, load): str(skill) for load, skill in loads.items()}
    if current != known:
        write_cache(project.root, _CACHE, current)
    return Counter((host, skill) for (host, _), skill in by_host.items())


def _key(text: str) -> str:
    return digest(text.encode(errors="replace"))[:16]
