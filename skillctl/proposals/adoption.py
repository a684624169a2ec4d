"""The wait between a push and a merge, and the tidying up after it. Merges are recognised by content."""

from dataclasses import replace

from skillctl._core import layout
from skillctl._core.atomic import private_path
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.repository import Project
from skillctl.checks.lint.direct_edits import direct_edits
from skillctl.proposals import branches, versions
from skillctl.proposals.backups import back_up_file
from skillctl.proposals.branches import Pushed, forget_pushed, read_pushed
from skillctl.proposals.candidate_format import Base, Candidate
from skillctl.proposals.candidates import (
    candidate_names,
    discard_candidate,
    is_outdated,
    load_candidate,
    store_candidate,
)
from skillctl.proposals.dir_edits import record_dir_edits, with_dir_edits
from skillctl.proposals.skill_template import without_placeholders
from skillctl.proposals.worktree_lock import update_worktree_lock
from skillctl.skills.evidence.store import skills_touched
from skillctl.skills.meta import dump_meta
from skillctl.skills.package import regenerate, stale_files
from skillctl.skills.skill import META, Skill, digest_of, read_skill

DECLINED = f"{layout.LOCAL}/declined"
"""Evidence that reviewers took out of a proposal. It is kept, and no longer learned from."""


def evidence_dirs(name: str) -> tuple[str, str]:
    return f"{layout.RECEIPTS}/{name}", f"{layout.HOLDOUTS}/{name}"


def parked_evidence(tree: Tree, name: str) -> dict[str, str]:
    """Return where each pushed file waits, by its path in the repository."""
    waiting = (path for directory in evidence_dirs(name) for path in tree.list(_moved(directory, layout.PROPOSED)))
    return {layout.AGENTS + path.removeprefix(layout.PROPOSED): path for path in waiting}


def park_evidence(project: Project, name: str, pushed: branches.Changes) -> list[str]:
    """Move pushed evidence that git doesn't track, since it would abort the `git pull` after the merge."""
    directories = evidence_dirs(name)
    untracked = project.git.fields("ls-files", "-z", "--others", "--", *directories)
    # A file that was edited after it was read is newer than what was pushed.
    paths = [path for path in untracked if (file := pushed.get(path)) and file.data == project.tree.read(path)]
    for path in paths:
        _move(project, name, path, _moved(path, layout.PROPOSED))
    return paths


def as_proposed(project: Project, candidate: Candidate) -> Candidate:
    """Return a candidate with the edits in the skills directory, without placeholders, and with fresh derived files.

    An edit of a derived file is left for `check` to report.
    """
    candidate = with_dir_edits(project, candidate)
    skill = candidate.skill
    if skill is None or (stale_files(skill) and direct_edits(skill)):
        return candidate
    skill = without_placeholders(skill)
    return replace(candidate, skill=regenerate(skill) if stale_files(skill) else skill)


def store_as_proposed(project: Project, candidate: Candidate) -> list[str]:
    """Make the candidate's directory hold what was pushed. Returns what to tell."""
    pushed = as_proposed(project, candidate)
    kept = store_candidate(project, pushed) if pushed != candidate else None
    record_dir_edits(project, candidate.name)
    return [f"The candidate now holds what was pushed. The files that this replaced are in {kept}"] if kept else []


def reconcile_all(project: Project, *, fetched: bool) -> list[str]:
    parked = (layout.AGENTS + path.removeprefix(layout.PROPOSED) for path in project.tree.list(layout.PROPOSED))
    waiting = skills_touched(parked, project.settings.skills_dir)
    notes = []
    for name in sorted({*candidate_names(project), *waiting}):
        try:
            notes += reconcile(project, name, fetched=fetched)
        except BadInput as error:
            notes.append(str(error.finding))  # one broken candidate must not hide the others
    update_worktree_lock(project)
    return notes


def reconcile(project: Project, name: str, *, fetched: bool = False) -> list[str]:
    """Retire a candidate that was adopted, and drop the waiting copies of merged evidence. Returns what to tell."""
    with project.locked():
        candidate, proposed = load_candidate(project, name), read_pushed(project, name)
        notes = []
        if candidate and is_outdated(project, candidate) and (note := _follow_merge(project, candidate, proposed)):
            notes = [note, *_set_aside_declined(project, name)]
        is_merged = bool(notes)
        notes += _drop_merged_evidence(project, name, proposed)
        if proposed and is_merged:
            _forget(project, name, proposed, fetched=fetched)
        return notes


def _drop_merged_evidence(project: Project, name: str, proposed: Pushed | None) -> list[str]:
    default, notes = project.default_tree(), []
    for path, copy in parked_evidence(project.tree, name).items():
        if default.list(path) and project.tree.list(path):
            if kept := back_up_file(project, name, copy, _as_pushed(project, proposed, path)):
                notes.append(f"{path} was merged, but not as it was in {copy}. That copy is now {kept}")
            (project.root / copy).unlink()
    return notes


def _as_pushed(project: Project, proposed: Pushed | None, path: str) -> bytes | None:
    tree = project.git.at(proposed.commit) if proposed and project.git.resolve(proposed.commit) else None
    return tree.read(path) if tree and tree.list(path) else None


def _follow_merge(project: Project, candidate: Candidate, proposed: Pushed | None) -> str | None:
    """Return what became of the candidate; None if it was somebody else's change that got in."""
    name, ours = candidate.name, digest_of(candidate.skill)
    start, later = _history(project, candidate)
    if not later:
        return None
    digests = [digest_of(skill) for skill in later]
    if ours in digests:
        return _archive(project, name, "the candidate was merged, so it is archived.")
    if proposed and proposed.digest == ours and _was_merged_with_edits(project, candidate, proposed, start, later):
        return _archive(project, name, f"the candidate was merged with changes; `skillctl log {name}` still lists it.")
    if proposed and proposed.digest and proposed.digest == digests[-1]:
        _restart_from(project, candidate, proposed.digest)
        return f"{name}: the last proposal was merged, and the candidate now follows it."
    return None


def _archive(project: Project, name: str, reason: str) -> str:
    kept = discard_candidate(project, name)
    return f"{name}: {reason}" + (f" Its git-ignored files are in {kept}" if kept else "")


def _history(project: Project, candidate: Candidate) -> tuple[Skill | None, list[Skill | None]]:
    """Return the skill that the candidate started from, and each state that the default branch has had since."""
    tip, directory = project.default_commit(), project.settings.skill_dir(candidate.name)
    later: list[Skill | None] = []
    for commit in project.git.text("rev-list", "--first-parent", tip, "--", directory).split() if tip else ():
        skill = read_skill(project.git.at(commit), directory)
        if digest_of(skill) == (candidate.base.digest if candidate.base else None):
            return skill, later
        later.insert(0, skill)
    return None, later


def _was_merged_with_edits(
    project: Project, candidate: Candidate, proposed: Pushed, start: Skill | None, later: list[Skill | None]
) -> bool:
    """Whether a proposal was merged with reviewers' changes."""
    tip, base = project.git.resolve(_branch(project, candidate.name)), project.default_commit()
    is_replaced = tip is not None and not project.git.is_ancestor(proposed.commit, tip)
    if tip and base and not is_replaced and branches.is_merged(project.git, tip, base):
        return True
    # The branch may have been deleted before we saw its end. Most of what the candidate added must then be there,
    # and all of it if something else has taken the proposal's place.
    added = _lines(candidate.skill) - _lines(start)
    needed = max(len(added), 1) if is_replaced else len(added) // 2 + 1
    alike = (skill for skill in later if _stamp(skill) == _stamp(candidate.skill))
    return any(len(added & _lines(skill)) >= needed for skill in alike)


def _lines(skill: Skill | None) -> set[bytes]:
    texts = (file.data for path, file in skill.files.items() if path.endswith(".md")) if skill else ()
    return {line for text in texts for line in text.splitlines()}


def _stamp(skill: Skill | None) -> object:
    """Return what tells two people's proposals apart, and what a reviewer has no reason to edit."""
    return (skill.meta.version, skill.meta.evidence) if skill and skill.is_package else None


def _restart_from(project: Project, candidate: Candidate, adopted: str) -> None:
    base = Base(versions.adopted_versions(project, candidate.name)[-1].number, adopted)
    version, skill = max(candidate.version, base.version + 1), candidate.skill
    if skill and skill.is_package and version != candidate.version:
        # No derived file holds the number, and regenerating them could undo an edit.
        skill = skill.with_files({META: dump_meta(replace(skill.meta, version=version))})
    store_candidate(project, replace(candidate, skill=skill, version=version, base=base))


def _set_aside_declined(project: Project, name: str) -> list[str]:
    default = project.default_tree()
    parked = parked_evidence(project.tree, name)
    declined = [path for path in parked if not default.list(path)]
    for path in declined:
        _move(project, name, parked[path], _moved(path, DECLINED))
    return [f"{path} was not merged; it is kept in {DECLINED}." for path in declined]


def _forget(project: Project, name: str, proposed: Pushed, *, fetched: bool) -> None:
    branch = _branch(project, name)
    # Where people had commits on the branch, the proposal is the second parent of its tip.
    if project.remote and not fetched and proposed.commit in map(project.git.resolve, (branch, f"{branch}^2")):
        # `git pull` doesn't prune, and a fetch brings this back if the branch still exists.
        project.git.run("update-ref", "-d", branch)
    forget_pushed(project, name)


def _branch(project: Project, name: str) -> str:
    return branches.branch_ref(project, f"{branches.PREFIX}{name}")


def _moved(path: str, directory: str) -> str:
    return directory + path.removeprefix(layout.AGENTS)


def _move(project: Project, name: str, path: str, destination: str) -> None:
    target = private_path(project.root, destination)
    back_up_file(project, name, destination, project.tree.read(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).replace(target)
