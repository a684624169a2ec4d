"""Answer one call of a host's hook."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from skillctl._core.errors import SkillctlError
from skillctl._core.layout import SKILL_MD
from skillctl._core.repository import Project, find_project
from skillctl.setup.hooks.adopted import AdoptedSkill, adopted_skills
from skillctl.setup.hooks.events import FileEdit, Prompt, SkillLoad, read_events
from skillctl.setup.hooks.messages import describe_corrections, describe_skills
from skillctl.skills.usage import Use, UseKind, record_uses


def respond(host: str, payload: Mapping[str, Any]) -> dict[str, object] | None:
    """Act on a host's event, and return the JSON to answer with, or None for silence."""
    events, cwd = read_events(payload), Path(payload.get("cwd") or Path.cwd())
    project = find_project(cwd) if events else None
    if project is None or not (skills := adopted_skills(project)):
        return None
    match events[0]:
        case Prompt(text):
            message, uses = _on_prompt(project, skills, text), list[Use]()
        case SkillLoad(name):
            message, uses = "", [Use(name, UseKind.LOAD, host) for skill in skills if skill.name == name]
        case _:
            edits = [event for event in events if isinstance(event, FileEdit)]
            message, uses = _after_edits(project, skills, edits, cwd, host)
    with suppress(OSError, SkillctlError):  # the agent must hear of a fix even if it can't be counted
        record_uses(project.root, uses)
    answer = {"hookEventName": payload["hook_event_name"], "additionalContext": message}
    return {"hookSpecificOutput": answer} if message else None


def _on_prompt(project: Project, skills: Sequence[AdoptedSkill], text: str) -> str:
    from skillctl.setup.hooks.fit import fitting_skills

    fitting = fitting_skills(text, skills)
    # An older branch may lack a skill, and then the agent couldn't read it.
    return describe_skills([skill for skill in fitting if project.tree.is_file(f"{skill.directory}/{SKILL_MD}")])


def _after_edits(
    project: Project, skills: Sequence[AdoptedSkill], edits: Sequence[FileEdit], cwd: Path, host: str
) -> tuple[str, list[Use]]:
    if not any(skill.needs for skill in skills):
        return "", []
    from skillctl.setup.hooks.after_edit import correct_edit

    corrections = []
    for edit in edits:
        with suppress(OSError, SkillctlError):  # such as a file that is gone, too large, or outside the repository
            path = project.relative(cwd / edit.path)
            # A repository within this one has conventions of its own.
            if project.tree.is_file(path) and find_project((project.root / path).parent) == project:
                corrections += correct_edit(project, skills, path, edit)
    uses = [
        Use(correction.skill.name, UseKind.FIX if correction.is_made else UseKind.SUGGESTION, host)
        for correction in corrections
        for _ in correction.result.edits
    ]
    return describe_corrections(corrections), uses
