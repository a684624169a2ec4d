"""A skill's versions. Git archives the adopted ones; `.local/versions/` keeps those that never got there."""

from collections import Counter
from dataclasses import dataclass, replace

from skillctl._core import layout
from skillctl._core.atomic import recover_dir, recover_dirs
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.git import GitFailed, GitTree
from skillctl._core.repository import Project
from skillctl.proposals.candidate_format import Candidate, read_candidate
from skillctl.skills.evidence.store import skills_touched
from skillctl.skills.meta import load_meta
from skillctl.skills.skill import META, WORK, Skill, digest_of, read_skill


@dataclass(frozen=True)
class Version:
    number: int
    state: str
    """`adopted`, `retired`, `unproposed`, `candidate`, or `merged` for a candidate adopted under another number."""
    note: str
    commit: str = ""
    date: str = ""
    earlier: tuple["Version", ...] = ()
    """What the default branch held under this number before, newest first. An edit by hand or a revert reuses one."""


def all_versions(project: Project, name: str) -> list[Version]:
    """List the versions, oldest first. Numbers are provisional until merged, so two may share one."""
    versions = adopted_versions(project, name)
    adopted = {version.number: version for version in versions}
    recover_dir(project.root / layout.CANDIDATES / name)
    directories = {archive_dir(name, number): "unproposed" for number in archived_numbers(project, name)}
    for directory, state in (directories | {f"{layout.CANDIDATES}/{name}": "candidate"}).items():
        if candidate := read_candidate(project.tree, directory, name):
            if _holds(project, adopted.get(candidate.version), candidate):
                continue
            # A plain skill's adopted versions are counted, so its candidate may have had a higher number.
            following = (candidate.base.version if candidate.base else 0) + 1
            if state == "unproposed" and _holds(project, adopted.get(following), candidate):
                versions.append(Version(candidate.version, "merged", f"Adopted as version {following}"))
            else:
                versions.append(Version(candidate.version, state, candidate.note))
    return sorted(versions, key=lambda version: version.number)


def _holds(project: Project, version: Version | None, candidate: Candidate) -> bool:
    return version is not None and digest_of(read_version(project, candidate.name, version)) == digest_of(
        candidate.skill
    )


def adopted_versions(project: Project, name: str, commit: str | None = None) -> list[Version]:
    """List the adopted versions.

    A package carries its number; for a plain skill, each change on the default branch counts as one.
    """
    directory = project.settings.skill_dir(name)
    tip = commit or project.default_commit()
    if tip is None:
        return []
    log = project.git.fields("log", "--first-parent", "--reverse", "-z", "--format=%H %cs %s", tip, "--", directory)
    versions: dict[int, Version] = {}
    number = 0
    for entry in log:
        change, date, subject = entry.split(" ", 2)
        tree = GitTree(project.git, change)
        try:
            number = _package_version(tree, directory) or number + 1
        except GitFailed:  # a partial clone that is offline lacks old files, but knows when they changed
            if change == project.git.text("rev-list", "--first-parent", "-1", change, "--", f"{directory}/{META}"):
                number += 1
        last = versions.get(number)
        earlier = (replace(last, earlier=()), *last.earlier) if last else ()
        state = "adopted" if tree.is_dir(directory) else "retired"
        versions[number] = Version(number, state, subject, change, date, earlier)
    return sorted(versions.values(), key=lambda version: version.number)


def adopted_numbers(project: Project) -> dict[str, int]:
    """Return the current version of every skill that the default branch has had, in one pass over history."""
    tip, skills_dir = project.default_commit(), project.settings.skills_dir
    if tip is None:
        return {}
    tree = project.git.at(tip)
    skills = project.skills(tree)
    names = {directory: name for name, directory in skills.by_name.items()}
    options = ("--first-parent", "--no-renames", "--name-only", "-z", "--format=%x01")
    changes: Counter[str] = Counter()
    for commit in project.git.text("log", *options, tip, "--", skills_dir, *skills.roots).split("\x01"):
        paths = [path.lstrip("\n") for path in commit.split("\0")]
        retired = {name for name in skills_touched(paths, skills_dir) if name not in skills.by_name}
        changes.update({names[directory] for directory in skills.touched(paths) if directory in names} | retired)
    return {
        name: (name in skills.by_name and _package_version(tree, skills.by_name[name])) or count
        for name, count in changes.items()
    }


def read_version(project: Project, name: str, version: Version) -> Skill | None:
    """Read a version, or return None for one that retired the skill."""
    if version.commit:
        return read_skill(project.git.at(version.commit), project.settings.skill_dir(name))
    directory = f"{layout.CANDIDATES}/{name}" if version.state == "candidate" else archive_dir(name, version.number)
    candidate = read_candidate(project.tree, directory, name)
    return candidate.skill if candidate else None


def archived_numbers(project: Project, name: str) -> list[int]:
    directory = project.root / layout.VERSIONS / name
    recover_dirs(directory)
    return sorted(int(entry.name) for entry in directory.glob("[0-9]*") if entry.name.isdecimal())


def is_archived(project: Project, name: str, digest: str | None) -> bool:
    """Whether a candidate with this digest was replaced or discarded in this work tree."""
    found = (read_candidate(project.tree, archive_dir(name, n), name) for n in archived_numbers(project, name))
    return any(candidate and digest_of(candidate.skill) == digest for candidate in found)


def archive_dir(name: str, number: int) -> str:
    return f"{layout.VERSIONS}/{name}/{number}"


def _package_version(tree: Tree, directory: str) -> int | None:
    if not {f"{directory}/{META}", f"{directory}/{WORK}"} <= tree.list(directory).keys():
        return None
    try:
        return load_meta(tree.read(f"{directory}/{META}"), f"{directory}/{META}").version
    except BadInput:
        return None  # history can't be mended, so a broken meta.json in it counts as one more change
