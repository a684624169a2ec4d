"""What a hook tells the agent."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillctl._core.diffs import unified_hunks
from skillctl._core.escape import code, fence
from skillctl._core.layout import SKILL_MD
from skillctl._core.templates import fill
from skillctl._core.text import counted, plain
from skillctl.setup.hooks.adopted import AdoptedSkill
from skillctl.skills.agent_index import shortened

if TYPE_CHECKING:
    from skillctl.setup.hooks.after_edit import Correction

_LONGEST_MESSAGE = 8_000
"""Claude Code moves a hook's text to a file from 10,000 characters."""
_DIFF_LINES = 30
_LINE_WIDTH = 200


def describe_skills(skills: Sequence[AdoptedSkill]) -> str:
    """Name the skills that fit a prompt."""
    lines = (f"- {skill.name} ({_path(skill)}): {shortened(skill.description)}" for skill in skills)
    return _fill("skills", skills="\n".join(lines)) if skills else ""


def describe_corrections(corrections: Sequence["Correction"]) -> str:
    """Say what was changed and what is suggested, and by which skill."""
    parts, rest = list[str](), list["Correction"]()
    for correction in corrections:
        part = _describe(correction)
        if rest or sum(map(len, parts)) + len(part) > _LONGEST_MESSAGE:
            rest.append(correction)
        else:
            parts.append(part)
    if rest:
        places = ", ".join(f"{each.path} ({each.skill.name})" for each in rest)
        parts.append(_fill("more", places=shortened(places, _LONGEST_MESSAGE // 8)))
    return "\n\n".join(parts)


def _describe(correction: "Correction") -> str:
    result, skill = correction.result, correction.skill
    words = {"path": correction.path, "skill": skill.name, "skill_path": _path(skill)}
    if result.problem:
        first = result.edits[0]
        old = code(shortened(first.old))
        return _fill("given-up", line=first.line, old=old, problem=result.problem, **words)
    hunks = unified_hunks(plain(correction.before).split("\n"), plain(result.text).split("\n"), context=0)
    lines = [line.rstrip("\n")[:_LINE_WIDTH] for line in hunks]
    more = [f"… and {counted(len(lines) - _DIFF_LINES, 'more line')}"] if len(lines) > _DIFF_LINES else []
    diff = fence("\n".join([*lines[:_DIFF_LINES], *more]), "diff")
    return _fill("fixed" if correction.is_made else "suggested", diff=diff, **words)


def _path(skill: AdoptedSkill) -> str:
    return f"{skill.directory}/{SKILL_MD}"


def _fill(template: str, **values: object) -> str:
    return fill(__package__, f"templates/{template}.md", **values).strip()
