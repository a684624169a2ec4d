"""A skill's versions. Git archives the adopted ones; `.local/versions/` keeps those that never got there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from skillctl.base import layout
from skillctl.base.errors import BadInput
from skillctl.base.writes import recover_folder, recover_folders
from skillctl.lifecycle.candidate import Candidate, read_candidate
from skillctl.outside.git import Git, GitFailed, GitTree
from skillctl.outside.project import Project
from skillctl.skills.meta import load_meta
from skillctl.skills.skill import META, Skill, digest_of, read_skill


@dataclass(frozen=True)
class Version:
    number: int
    state: str
    """`adopted`, `retired`, `unproposed` or `candidate`."""
    note: str
    commit: str = ""
    date: str = ""


def all_versions(project: Project, name: str) -> list[Version]:
    """Oldest first. Numbers are provisional until merged, so two versions may share one."""
    adopted = adopted_versions(project, name)
    adopted_digest = cache(lambda version: digest_of(read_version(project, name, version)))
    versions = list(adopted)
    for version, candidate in local_versions(project, name).items():
        # One that was merged is listed once, under the number that it got then.
        retired = (other.number for other in adopted if other.state == "retired" and other.number < version.number)
        start = candidate.base.version if candidate.base else max(retired, default=0)
        if digest_of(candidate.skill) not in (adopted_digest(later) for later in adopted if later.number > start):
            versions.append(version)
    return sorted(versions, key=lambda version: version.number)


def local_versions(project: Project, name: str) -> dict[Version, Candidate]:
    """The candidates that were replaced or merged, and the present one."""
    recover_folder(project.root / layout.CANDIDATES / name)
    folders = {archive_folder(name, number): "unproposed" for number in archived_numbers(project, name)}
    return {
        Version(candidate.version, state, candidate.note): candidate
        for folder, state in (folders | {f"{layout.CANDIDATES}/{name}": "candidate"}).items()
        if (candidate := read_candidate(project.tree, folder, name))
    }


def adopted_versions(project: Project, name: str, commit: str | None = None) -> list[Version]:
    """Oldest first: one for each change of the skill on the default branch."""
    folder = project.settings.skill_folder(name)
    return [
        version if GitTree(project.git, version.commit).is_folder(folder) else replace(version, state="retired")
        for _, version in _changes(project, commit or project.default_commit(), folder)
    ]


def adopted_numbers(project: Project) -> dict[str, int]:
    """The current version of every skill that the default branch has had, in one pass over history."""
    changes = _changes(project, project.default_commit(), project.settings.skills_dir)
    return {name: version.number for name, version in changes}


def read_version(project: Project, name: str, version: Version) -> Skill | None:
    """None for a version that retired the skill."""
    if version.commit:
        return read_skill(project.git.at(version.commit), project.settings.skill_folder(name))
    folder = f"{layout.CANDIDATES}/{name}" if version.state == "candidate" else archive_folder(name, version.number)
    candidate = read_candidate(project.tree, folder, name)
    return candidate.skill if candidate else None


def archived_numbers(project: Project, name: str) -> list[int]:
    folder = project.root / layout.VERSIONS / name
    recover_folders(folder)
    return sorted(int(entry.name) for entry in folder.glob("[0-9]*") if entry.name.isdecimal())


def archive_folder(name: str, number: int) -> str:
    return f"{layout.VERSIONS}/{name}/{number}"


def _changes(project: Project, tip: str | None, under: str) -> Iterator[tuple[str, Version]]:
    """Each change takes the next number, or meta.json's if that is higher. Edits by hand leave meta.json behind."""
    numbers: Counter[str] = Counter()
    reader = Git(project.root)
    for (commit, date, subject), blobs in _log(project, tip, under).items() if tip else ():
        for name in dict.fromkeys(path.partition("/")[0] for path in blobs if "/" in path):
            try:
                stated = _stated_version(reader, blobs.get(f"{name}/{META}"))
            except GitFailed:  # a partial clone that is offline lacks old files, and git's reader ends at the first
                stated, reader = 0, Git(project.root)
            numbers[name] = max(numbers[name] + 1, stated)
            yield name, Version(numbers[name], "adopted", subject, commit, date)


def _log(project: Project, tip: str, under: str) -> dict[tuple[str, ...], dict[str, str]]:
    """By commit, date and subject: the new blob of each changed path, which is counted from the skills folder."""
    options = ("--first-parent", "--reverse", "--no-renames", "--raw", "--no-abbrev", "-z", "--format=%H %cs %s")
    fields = iter(project.git.fields("log", *options, tip, "--", under))
    log: dict[tuple[str, ...], dict[str, str]] = {}
    blobs: dict[str, str] = {}
    for field in (field.lstrip("\n") for field in fields):
        if field.startswith(":"):  # two modes, two blobs and a status; the path is the next field
            blobs[next(fields).removeprefix(f"{project.settings.skills_dir}/")] = field.split()[3]
        elif field:
            blobs = log[tuple(field.split(" ", 2))] = {}
    return log


def _stated_version(git: Git, blob: str | None) -> int:
    if not blob or not blob.strip("0"):  # git's name for a file that is gone
        return 0
    try:
        return load_meta(git.blob(blob, META), META).version
    except BadInput:
        return 0  # a plain skill's own resource, or a broken record in history, which can't be mended
