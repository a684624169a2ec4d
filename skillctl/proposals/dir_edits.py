"""Edits made in the skills directory, and merging them into a candidate of the same skill."""

from collections import Counter
from dataclasses import replace

from skillctl._core import layout
from skillctl._core.atomic import private_path, recover_dir, remove_dir, replace_dir
from skillctl._core.discovery import SkillDirs
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.filetree import File, Files, read_dir
from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.checks.lint.direct_edits import direct_edits
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.ignored import without_ignored
from skillctl.proposals.three_way_merge import merge_text
from skillctl.skills.package import DERIVED, stale_files
from skillctl.skills.skill import Skill, digest_of, read_skill


def work_tree_skill(project: Project, name: str) -> Skill | None:
    """Read the skill in the skills directory, without git-ignored files."""
    skill = read_skill(project.tree, project.settings.skill_dir(name))
    return skill and without_ignored(project, skill)


def edited_skill(project: Project, name: str) -> Skill | None:
    """Return the skill in the skills directory if it has changed since the work tree left the default branch."""
    skill = work_tree_skill(project, name)
    return skill if skill and skill.digest != digest_of(_unedited_skill(project, name)) else None


def edited_dirs(project: Project, skills: SkillDirs) -> list[str]:
    """List the directories of the work tree's skills that have changed since it left the default branch."""
    git, base = project.git, project.default_commit()
    if base is None:
        return list(skills.parents)
    paths = git.fields("ls-files", "-z", "--others", "--exclude-standard", "--", *skills.roots)
    paths += git.fields("diff", "--name-only", "--no-renames", "-z", git.fork_point(base), "--", *skills.roots)
    return skills.touched(paths)


def with_dir_edits(project: Project, candidate: Candidate) -> Candidate:
    """Merge into a candidate the edits in the skills directory that it doesn't hold yet. Raises if the two clash."""
    name, skill = candidate.name, candidate.skill
    edited = edited_skill(project, name) if skill else None
    if skill is None or edited is None:
        return candidate
    recover_dir(project.root / _snapshot_dir(name))
    snapshot, unedited = read_dir(project.tree, _snapshot_dir(name)), _unedited_skill(project, name)
    if edited.digest in (skill.digest, Skill(name, snapshot).digest):
        return candidate
    refuse_direct_edits(edited)
    starts = [unedited.files if unedited else {}, *([snapshot] if snapshot else [])]
    derived = DERIVED if edited.is_package and skill.is_package else ()
    paths = {path for files in (*starts, edited.files) for path in files if path not in derived}
    merged = {path: _merged_file(path, starts, edited, skill) for path in sorted(paths)}
    return replace(candidate, skill=skill.with_files(merged))


def record_dir_edits(project: Project, name: str) -> None:
    """Note the edits in the skills directory as dealt with, so that only later ones are merged into the candidate."""
    if edited := edited_skill(project, name):
        replace_dir(private_path(project.root, _snapshot_dir(name)), edited.files)
    else:
        forget_dir_edits(project, name)


def forget_dir_edits(project: Project, name: str) -> None:
    remove_dir(layout.inside(project.root, _snapshot_dir(name)))


def refuse_direct_edits(skill: Skill) -> None:
    """Raise if a derived file was edited, since the next version regenerates it."""
    if not stale_files(skill):
        return
    for file, edit in sorted(direct_edits(skill).items(), key=lambda entry: not entry[1].is_certain):
        problem = "was edited directly" if edit.is_certain else "has lines that its sources don't give"
        remedy = "Make the edit in work.md, persona.md or meta.json, and run `skillctl check --fix`."
        raise BadInput(skill.path_of(file), edit.line, f"this derived file {problem}", remedy)


def _merged_file(path: str, starts: list[Files], edited: Skill, candidate: Skill) -> File | None:
    here, there = edited.files.get(path), candidate.files.get(path)
    # The user may have gone on from the edits that the candidate holds, or stashed those and started again.
    start = min((files.get(path) for files in starts), key=lambda file: _distance(file, here))
    if _same(here, start) or _same(here, there):
        return there
    if _same(there, start):
        return here
    if start and here and there and (data := merge_text(start.data, here.data, there.data)) is not None:
        return File(data, there.kind if here.kind is start.kind else here.kind)
    raise SkillctlError(
        f"{edited.path_of(path)} and the candidate's {candidate.path_of(path)} have edits that clash",
        "Make the two agree, or undo the edit in one of them.",
    )


def _same(one: File | None, other: File | None) -> bool:
    return (one and digest(one.data)) == (other and digest(other.data))


def _distance(one: File | None, other: File | None) -> tuple[int, bool]:
    words, other_words = (Counter(file.data.split() if file else ()) for file in (one, other))
    return ((words - other_words) + (other_words - words)).total(), not _same(one, other)


def _unedited_skill(project: Project, name: str) -> Skill | None:
    tip = project.default_commit()
    return read_skill(project.git.at(project.git.fork_point(tip)), project.settings.skill_dir(name)) if tip else None


def _snapshot_dir(name: str) -> str:
    return f"{layout.VERSIONS}/{name}/edits"
