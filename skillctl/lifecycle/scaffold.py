"""The template that `new` starts from, whose placeholders are never proposed."""

from functools import cache

from skillctl.base.errors import SkillctlError
from skillctl.base.templates import fill
from skillctl.base.text import lines_of
from skillctl.skills import frontmatter
from skillctl.skills.skill import PERSONA, SKILL_MD, WORK, Skill


def template(track: str, title: str) -> str:
    return fill(__package__, f"templates/{track}", title=title)


def refuse_template(skill: Skill) -> None:
    """Raise if the skill's instructions are nothing but the template's."""
    file = WORK if skill.is_package else SKILL_MD
    text = skill.text(file) if skill.is_package else frontmatter.split(skill.text(file))[1]
    if (said := _prose(text)) and said <= _placeholders():
        raise SkillctlError(
            f"{skill.path_of(file)} is still the template of `skillctl new`",
            "Write the skill's instructions in it, then propose again.",
        )


def without_placeholders(skill: Skill) -> Skill:
    """Drop the placeholders that are left in a package's sources. An untouched work track stays, to be refused."""
    if not skill.is_package or _prose(skill.text(WORK)) <= _placeholders():
        return skill
    texts = {track: skill.text(track) for track in (WORK, PERSONA)}
    return skill.with_files({track: _stripped(text) for track, text in texts.items() if _prose(text) & _placeholders()})


def _stripped(text: str) -> str:
    kept: list[str] = []
    follows_placeholder = False
    for line in lines_of(text):
        is_placeholder = line.strip() in _placeholders()
        is_spare_gap = follows_placeholder and not line.strip() and not (kept and kept[-1].strip())
        if not is_placeholder and not is_spare_gap:
            kept.append(line)
        follows_placeholder = is_placeholder
    return "".join(kept)


@cache
def _placeholders() -> frozenset[str]:
    return frozenset(line for track in (WORK, PERSONA) for line in _prose(template(track, "")))


def _prose(text: str) -> set[str]:
    return {line for line in map(str.strip, text.splitlines()) if line and not line.startswith(("#", "<!--"))}
