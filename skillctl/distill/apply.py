"""Putting a skill's fix to work, and taking a wrong edit back as evidence."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from skillctl.base import layout
from skillctl.base.errors import SkillctlError, refuse_errors
from skillctl.base.text import decode, digest
from skillctl.base.writes import private_path, write_file
from skillctl.evals.sweep import Edit, sweep
from skillctl.evidence.receipts import CounterExample, dump_receipt
from skillctl.lifecycle.candidates import library_skill, load_candidate
from skillctl.outside.project import Project
from skillctl.screen.boundary import screen_files
from skillctl.skills.skill import Skill


def skill_to_apply(project: Project, name: str, *, use_candidate: bool) -> Skill:
    candidate = load_candidate(project, name)
    skill = (candidate.skill if candidate else None) if use_candidate else library_skill(project, name)
    if skill:
        return skill
    if use_candidate:
        raise SkillctlError(f"there is no candidate named {name}", f"Make one with `skillctl distill {name}`.")
    remedy = "Add --candidate to try its candidate." if candidate else "`skillctl status` lists the skills."
    raise SkillctlError(f"there is no adopted skill named {name}", remedy)


def write_edits(project: Project, name: str, edits: Sequence[Edit]) -> None:
    """Each file's earlier content is kept, so that `record_wrong_edits` can bring it back."""
    with project.locked():
        for edit in edits:
            if project.tree.read(edit.path) not in (edit.before, edit.after):
                raise SkillctlError(f"{edit.path} changed while it was being fixed", "Run the command again.")
            undo = private_path(project.root, _undo_path(name, edit.path, edit.after))
            write_file(undo, digest(edit.before).encode() + b"\n" + edit.before)
            write_file(project.root / edit.path, edit.after)


def record_wrong_edits(project: Project, skill: Skill, paths: Sequence[str]) -> list[str]:
    """Write a counter-example for each file as it was before the fix, and restore it. Returns the new records."""
    originals = {path: _before_the_fix(project, skill, path) for path in paths}
    evidence = {}
    for path, data in originals.items():
        label = f"leave-{_slug(path)}-{digest(os.fsencode(path) + data)[:8]}"
        example = CounterExample(label, path, decode(data, path), source="skillctl apply --wrong")
        evidence[f"{layout.RECEIPTS}/{skill.name}/{label}.yaml"] = dump_receipt(example)
    refuse_errors(screen_files(evidence, project.settings))
    with project.locked():
        for path, data in (evidence | originals).items():
            write_file(layout.inside(project.root, path), data)
    return list(evidence)


def _before_the_fix(project: Project, skill: Skill, path: str) -> bytes:
    current = project.tree.read(path)
    undo = layout.inside(project.root, _undo_path(skill.name, path, current))
    checksum, _, kept = (undo.read_bytes() if undo.is_file() else b"").partition(b"\n")
    if checksum == digest(kept).encode():  # a damaged copy must not replace the user's file
        return kept
    if any(edit.after != edit.before for edit in sweep(project, skill, [path])):
        return current
    raise SkillctlError(
        f"{skill.name} neither made the last edit to {path} nor would edit it now",
        "Restore the file as it was before the wrong edit, and run this again.",
    )


def _undo_path(name: str, path: str, after: bytes) -> str:
    return f"{layout.CACHE}/applied/{name}/{digest(os.fsencode(path) + after)}"


def _slug(path: str) -> str:
    return re.sub(r"[\W_]+", "-", PurePosixPath(path).stem.lower())[:40].strip("-") or "file"
