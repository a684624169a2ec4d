"""What a proposal for one skill holds: the user's own changes, and none that would undo somebody else's."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import File, Kind, MemoryTree, Tree, placed, read_dir
from skillctl._core.records import SUFFIXES
from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.proposals.adoption import as_proposed, evidence_dirs, parked_evidence
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import candidate_dir, is_outdated, load_candidate
from skillctl.proposals.dir_edits import edited_dirs, work_tree_skill
from skillctl.proposals.ignored import ignored_in_skill
from skillctl.proposals.pull_requests import dir_changes
from skillctl.skills.evidence.ignored import EvidenceTree, ignored_evidence
from skillctl.skills.hosts.registry import HOSTS
from skillctl.skills.hosts.symlinks import is_free_for, link_to, project_links
from skillctl.skills.skill import SKILL_MD, WORK, Skill, digest_of, read_skill

_Changes = dict[str, File | None]


@dataclass(frozen=True)
class ProposalContents:
    name: str
    before: Skill | None
    after: Skill | None
    candidate: Candidate | None
    """None for a skill that was written or edited where it lives, and for evidence alone."""
    changes: Mapping[str, File | None]
    evidence: Tree
    """As it will be after the merge, and the user's private holdouts."""
    links: Mapping[str, str | None]
    """The symlinks that change, each with its new target; None if it is removed."""
    left_out: tuple[str, ...] = ()
    """Files in the candidate's and the evidence's directories that git ignores, or that are no evidence."""
    edited_namesakes: tuple[str, ...] = ()
    """Edited directories of other skills with this name."""

    @property
    def changes_skill(self) -> bool:
        return digest_of(self.before) != digest_of(self.after)


def gather(project: Project, name: str, commit: str) -> ProposalContents:
    """Gather what to propose against `commit`, the tip of the default branch."""
    base, fork = project.git.at(commit), project.git.at(project.git.fork_point(commit))
    directory = project.settings.skill_dir(name)
    before, candidate = read_skill(base, directory), load_candidate(project, name)
    if candidate:
        _require_same_start(project, candidate, before)
        candidate = as_proposed(project, candidate)
    after = candidate.skill if candidate else _edited_skill(project, name, before, read_skill(fork, directory))

    withheld = _withheld_evidence(project, name)
    changes = _evidence_changes(project, name, base, fork, withheld)
    if not (changes or before or after or any(map(base.list, evidence_dirs(name)))):
        remedy = f"`skillctl status` lists them. A hand-written skill belongs in {directory}."
        raise SkillctlError(f"there is no candidate, skill or evidence named {name}", remedy)
    evidence = _merged_evidence(project, name, base, changes, withheld)
    if digest_of(after) != digest_of(before):
        changes |= dir_changes(base, directory, after.files if after else {})
    namesakes = _edited_namesakes(project, name, directory)
    if namesakes and not changes:
        remedy = "Commit that edit and open an ordinary pull request, or give the skill a name of its own."
        raise SkillctlError(f"{name} means {directory}, but the edits are in {namesakes[0]}", remedy)
    if after or before:
        changes |= _link_changes(project, name, base, retiring=after is None)
    ignored = ignored_in_skill(project, name, read_dir(project.tree, candidate_dir(name)))
    left_out = sorted([*withheld, *(f"{candidate_dir(name)}/{path}" for path in ignored)])
    return ProposalContents(
        name, before, after, candidate, changes, evidence, _changed_links(base, changes), tuple(left_out), namesakes
    )


def _edited_namesakes(project: Project, name: str, directory: str) -> tuple[str, ...]:
    skills = project.skills()
    others = set(skills.namesakes.get(name, ())) - {directory}
    return tuple(sorted(others.intersection(edited_dirs(project, skills)))) if others else ()


def _require_same_start(project: Project, candidate: Candidate, adopted: Skill | None) -> None:
    start = candidate.base.digest if candidate.base else None
    if digest_of(adopted) in (start, digest_of(candidate.skill)):
        return
    name, branch = candidate.name, project.default_branch
    if not is_outdated(project, candidate):  # the local default branch is ahead
        raise SkillctlError(
            f"the candidate builds on a version of {name} that {project.remote} doesn't have",
            f"Push your commits on {branch}, or bring them in by a pull request, then propose again.",
        )
    since = f"from version {candidate.base.version}" if candidate.base else "as a new skill"
    raise SkillctlError(
        f"{name} has changed on {branch} since the candidate started {since}",
        f"Run `git pull`, then make the change again, as with `skillctl distill {name}` or `skillctl correct`. "
        f"The candidate in {candidate_dir(name)} is then archived; to give it up, delete that directory.",
    )


def _edited_skill(project: Project, name: str, adopted: Skill | None, start: Skill | None) -> Skill | None:
    """Return the skill as it was edited in place.

    A skill that the work tree merely lacks is not retired: that takes `retire`.
    """
    directory = project.settings.skill_dir(name)
    skill = work_tree_skill(project, name)
    if (
        skill
        and adopted is None
        and not {skill.path_of(SKILL_MD), skill.path_of(WORK)} & set(project.git.project_files(directory))
    ):
        raise SkillctlError(f"git ignores {directory}", f"`git check-ignore -v {directory}/SKILL.md` shows the rule.")
    if skill is None or skill.digest in (digest_of(start), digest_of(adopted)):
        return adopted
    if digest_of(start) != digest_of(adopted):
        raise _changed_on_both_sides(project, directory)
    return skill


def _withheld_evidence(project: Project, name: str) -> set[str]:
    """Return the paths of evidence that git ignores, and of untracked files beside it, such as notes and backups."""
    waiting, withheld = parked_evidence(project.tree, name), set()
    for directory in evidence_dirs(name):
        untracked = project.git.fields("ls-files", "-z", "--others", "--", directory)
        untracked += [path for path in waiting if layout.is_under(path, directory)]
        withheld |= ignored_evidence(project, directory, untracked) | {
            path for path in untracked if not _is_record(path)
        }
    return withheld


def _is_record(path: str) -> bool:
    return path.lower().endswith(SUFFIXES) and not path.rpartition("/")[2].startswith(".")


def _evidence_changes(project: Project, name: str, base: Tree, fork: Tree, withheld: set[str]) -> _Changes:
    directories = evidence_dirs(name)
    present = {path for directory in directories for path in project.tree.list(directory)}
    # Left out of a sparse checkout is not deleted.
    absent = {entry[2:] for entry in project.git.fields("ls-files", "-t", "-z", "--", *directories) if entry[0] == "S"}

    waiting = {path: copy for path, copy in parked_evidence(project.tree, name).items() if path not in withheld}
    changes: _Changes = {path: _file(project.tree, copy) for path, copy in waiting.items() if not base.list(path)}
    started, adopted = (_digests(tree, directories) for tree in (fork, base))
    for path in sorted((present | started.keys()) - absent - withheld):
        file = _file(project.tree, path) if path in present else None
        ours = digest(file.data) if file else None
        if ours in (started.get(path), adopted.get(path)):
            continue
        if started.get(path) != adopted.get(path):
            raise _changed_on_both_sides(project, path)
        changes[path] = file
    return changes


def _merged_evidence(project: Project, name: str, base: Tree, changes: _Changes, withheld: set[str]) -> Tree:
    files: _Changes = {}
    for directory in evidence_dirs(name):
        files |= placed(read_dir(base, directory), directory)
    private = f"{layout.LOCAL}/holdouts/{name}"
    holdouts = f"{layout.HOLDOUTS}/{name}"
    # Ignoring the whole directory is another way to keep holdouts private.
    for path in filter(_is_record, withheld & EvidenceTree(project).list(holdouts).keys()):
        files[private + path.removeprefix(holdouts)] = _file(project.tree, path)
    files |= changes | placed(read_dir(project.tree, private), private)
    return MemoryTree({path: file for path, file in files.items() if file})


def _link_changes(project: Project, name: str, base: Tree, *, retiring: bool) -> _Changes:
    settings = project.settings
    if not retiring:
        links = project_links(project.tree, settings, name)
        return {path: link for path, link in links.items() if is_free_for(base, path, link)}
    places = (f"{directory}/{name}" for directory in host_dirs())
    ours = {path: link_to(settings.skill_dir(name), path) for path in places}
    return {
        path: None
        for path, link in ours.items()
        if base.list(path) == {path: Kind.LINK} and base.read(path) == link.data
    }


def _changed_links(base: Tree, changes: _Changes) -> dict[str, str | None]:
    links: dict[str, str | None] = {}
    for path, file in changes.items():
        old = base.read(path) if base.list(path).get(path) is Kind.LINK else None
        new = file.data if file and file.kind is Kind.LINK else None
        if old != new:
            links[path] = os.fsdecode(new) if new else None
    return links


def host_dirs() -> set[str]:
    """Return the directories in which a symlink to a skill may lie."""
    return {directory for host in HOSTS.values() for directory in host.project_dirs}


def _digests(tree: Tree, directories: tuple[str, ...]) -> dict[str, str]:
    return {path: digest(tree.read(path)) for directory in directories for path in tree.list(directory)}


def _file(tree: Tree, path: str) -> File:
    return File(tree.read(path), tree.list(path)[path])


def _changed_on_both_sides(project: Project, path: str) -> SkillctlError:
    branch = project.default_branch
    return SkillctlError(f"{path} has changed both here and on {branch}", f"Bring in {branch}, then propose again.")
