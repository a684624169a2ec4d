"""The wait between a push and a merge, and the tidying up after it. Merges are recognised by content."""

from dataclasses import asdict, dataclass, replace

from skillctl.base import layout, records
from skillctl.base.errors import BadInput
from skillctl.base.trees import Tree
from skillctl.base.writes import private_path, replace_folder, write_file
from skillctl.checks.direct_edits import direct_edits
from skillctl.evidence.store import skills_touched
from skillctl.lifecycle import branches, versions
from skillctl.lifecycle.candidate import Base, Candidate, candidate_files
from skillctl.lifecycle.candidates import (
    candidate_folder,
    candidate_names,
    discard_candidate,
    is_outdated,
    load_candidate,
)
from skillctl.lifecycle.overwritten import keep_stale_files
from skillctl.outside.project import Project
from skillctl.skills.meta import dump_meta
from skillctl.skills.package import regenerate, stale_files
from skillctl.skills.skill import META, Skill, digest_of, read_skill

DECLINED = f"{layout.LOCAL}/declined"
"""Evidence that reviewers took out of a proposal. It is kept, and no longer learned from."""


@dataclass(frozen=True)
class Proposed:
    commit: str
    digest: str | None


def evidence_folders(name: str) -> tuple[str, str]:
    return f"{layout.RECEIPTS}/{name}", f"{layout.HOLDOUTS}/{name}"


def parked_evidence(tree: Tree, name: str) -> dict[str, str]:
    """Where each pushed file waits, by its path in the repository."""
    waiting = (path for folder in evidence_folders(name) for path in tree.list(_moved(folder, layout.PROPOSED)))
    return {layout.AGENTS + path.removeprefix(layout.PROPOSED): path for path in waiting}


def park_evidence(project: Project, name: str, pushed: branches.Changes) -> list[str]:
    """Move pushed evidence that git doesn't track, since it would abort the `git pull` after the merge."""
    folders = evidence_folders(name)
    untracked = project.git.fields("ls-files", "-z", "--others", "--", *folders)
    # A file that was edited after it was read is newer than what was pushed.
    paths = [path for path in untracked if (file := pushed.get(path)) and file.data == project.tree.read(path)]
    for path in paths:
        _move(project, path, _moved(path, layout.PROPOSED))
    return paths


def as_proposed(candidate: Candidate) -> Candidate:
    """With edits of its sources carried into the derived files. An edit of a derived file is left for `check`."""
    skill = candidate.skill
    if skill and stale_files(skill) and not direct_edits(skill):
        return replace(candidate, skill=regenerate(skill))
    return candidate


def remember(project: Project, candidate: Candidate, commit: str) -> list[str]:
    """Keep what was pushed, since its merge is recognised by content. Returns what to tell."""
    pushed, notes = as_proposed(candidate), []
    if candidate.skill and pushed != candidate:
        if kept := keep_stale_files(project, candidate.skill):
            notes.append(f"Derived files were regenerated from the sources. They are kept as they were in {kept}")
        _rewrite(project, pushed)
    record = {"format": 1, **asdict(Proposed(commit, digest_of(pushed.skill)))}
    write_file(private_path(project.root, _record_path(candidate.name)), records.dump_json(record))
    return notes


def settle_all(project: Project, *, fetched: bool) -> list[str]:
    parked = (layout.AGENTS + path.removeprefix(layout.PROPOSED) for path in project.tree.list(layout.PROPOSED))
    waiting = skills_touched(parked, project.settings.skills_dir)
    notes = []
    for name in sorted({*candidate_names(project), *waiting}):
        try:
            notes += settle(project, name, fetched=fetched)
        except BadInput as error:
            notes.append(str(error.finding))  # one broken candidate must not hide the others
    return notes


def settle(project: Project, name: str, *, fetched: bool = False) -> list[str]:
    """Retire a candidate that was adopted, and drop the waiting copies of merged evidence. Returns what to tell."""
    with project.locked():
        candidate, proposed = load_candidate(project, name), _read_record(project, name)
        notes = []
        if candidate and is_outdated(project, candidate) and (note := _follow_merge(project, candidate, proposed)):
            notes = [note, *_set_aside_declined(project, name)]
            if proposed:
                _forget(project, name, proposed, fetched=fetched)
        default = project.default_tree()
        for path, copy in parked_evidence(project.tree, name).items():
            if default.list(path) and project.tree.list(path):
                _remove(project, copy)
        return notes


def _follow_merge(project: Project, candidate: Candidate, proposed: Proposed | None) -> str | None:
    """What became of the candidate; None if it was somebody else's change that got in."""
    name, ours = candidate.name, digest_of(candidate.skill)
    start, later = _history(project, candidate)
    if not later:
        return None
    digests = [digest_of(skill) for skill in later]
    if ours in digests or (proposed and proposed.digest == ours and _came_in_edited(project, candidate, start, later)):
        discard_candidate(project, name)
        return f"{name}: the candidate was merged, so it is retired."
    if proposed and proposed.digest and proposed.digest == digests[-1]:
        _restart_from(project, candidate, proposed.digest)
        return f"{name}: the last proposal was merged, and the candidate now follows it."
    return None


def _history(project: Project, candidate: Candidate) -> tuple[Skill | None, list[Skill | None]]:
    """The skill that the candidate started from, and each state that the default branch has had since."""
    tip, folder = project.default_commit(), project.settings.skill_folder(candidate.name)
    later: list[Skill | None] = []
    for commit in project.git.text("rev-list", "--first-parent", tip, "--", folder).split() if tip else ():
        skill = read_skill(project.git.at(commit), folder)
        if digest_of(skill) == (candidate.base.digest if candidate.base else None):
            return skill, later
        later.insert(0, skill)
    return None, later


def _came_in_edited(project: Project, candidate: Candidate, start: Skill | None, later: list[Skill | None]) -> bool:
    """Whether a proposal was merged with reviewers' changes."""
    tip, base = project.git.resolve(_branch(project, candidate.name)), project.default_commit()
    if tip and base and branches.is_merged(project.git, tip, base):
        return True
    # The branch may have been deleted before we saw its end. Most of what the candidate added must then be there.
    added = _lines(candidate.skill) - _lines(start)
    alike = (skill for skill in later if _stamp(skill) == _stamp(candidate.skill))
    return any(2 * len(added & _lines(skill)) > len(added) for skill in alike)


def _lines(skill: Skill | None) -> set[bytes]:
    texts = (file.data for path, file in skill.files.items() if path.endswith(".md")) if skill else ()
    return {line for text in texts for line in text.splitlines()}


def _stamp(skill: Skill | None) -> object:
    """What tells two people's proposals apart, and what a reviewer has no reason to edit."""
    return (skill.meta.version, skill.meta.evidence) if skill and skill.is_package else None


def _restart_from(project: Project, candidate: Candidate, adopted: str) -> None:
    base = Base(versions.adopted_versions(project, candidate.name)[-1].number, adopted)
    version, skill = max(candidate.version, base.version + 1), candidate.skill
    if skill and skill.is_package and version != candidate.version:
        # No derived file holds the number, and regenerating them could undo an edit.
        skill = skill.with_files({META: dump_meta(replace(skill.meta, version=version))})
    _rewrite(project, replace(candidate, skill=skill, version=version, base=base))


def _rewrite(project: Project, candidate: Candidate) -> None:
    replace_folder(private_path(project.root, candidate_folder(candidate.name)), candidate_files(candidate))


def _set_aside_declined(project: Project, name: str) -> list[str]:
    default = project.default_tree()
    parked = parked_evidence(project.tree, name)
    declined = [path for path in parked if not default.list(path)]
    for path in declined:
        _move(project, parked[path], _moved(path, DECLINED))
    return [f"{path} was not merged; it is kept in {DECLINED}." for path in declined]


def _forget(project: Project, name: str, proposed: Proposed, *, fetched: bool) -> None:
    if project.remote and not fetched and project.git.resolve(_branch(project, name)) == proposed.commit:
        # `git pull` doesn't prune, and a fetch brings this back if the branch still exists.
        project.git.run("update-ref", "-d", _branch(project, name))
    _remove(project, _record_path(name))


def _read_record(project: Project, name: str) -> Proposed | None:
    path = _record_path(name)
    if not project.tree.list(path):
        return None
    data = records.load(project.tree.read(path), path, "proposed").data
    return Proposed(data["commit"], data["digest"])


def _record_path(name: str) -> str:
    return f"{layout.PROPOSED}/{name}.json"


def _branch(project: Project, name: str) -> str:
    return branches.reference(project, f"{branches.PREFIX}{name}")


def _moved(path: str, folder: str) -> str:
    return folder + path.removeprefix(layout.AGENTS)


def _move(project: Project, path: str, destination: str) -> None:
    target = private_path(project.root, destination)
    target.parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).replace(target)


def _remove(project: Project, path: str) -> None:
    (project.root / path).unlink()
