"""The template that `new` starts from, whose placeholders are never proposed."""

import re
from functools import cache

from skillctl._core.errors import BadInput
from skillctl._core.templates import fill
from skillctl._core.text import lines_of
from skillctl.skills.skill import PERSONA, SKILL_MD, WORK, Skill

_LIST_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s")


def template(track: str, title: str) -> str:
    return fill(__package__, f"templates/{track}", title=title)


def is_placeholder(line: str) -> bool:
    """Whether a line is the template's, however a formatter has marked or spaced it."""
    return _words(line) in _placeholders()


def refuse_placeholders(skill: Skill, adopted: Skill | None) -> None:
    """Raise if the skill has a placeholder that its adopted version lacks."""
    known = _prose(adopted.text(SKILL_MD)) if adopted else set()
    for file in (WORK, PERSONA) if skill.is_package else (SKILL_MD,):
        for number, line in enumerate(lines_of(skill.text(file)), 1):
            if is_placeholder(line) and _words(line) not in known:
                remedy = "Put the skill's own instructions in its place, then propose again."
                raise BadInput(skill.path_of(file), number, "this is still the template of `skillctl new`", remedy)


def without_placeholders(skill: Skill) -> Skill:
    """Drop the placeholders that are left in a package's sources. If there is nothing else they stay, to be refused."""
    texts = {track: skill.text(track) for track in (WORK, PERSONA)} if skill.is_package else {}
    if all(_prose(text) <= _placeholders() for text in texts.values()):
        return skill
    return skill.with_files({track: _stripped(text) for track, text in texts.items() if _prose(text) & _placeholders()})


def _stripped(text: str) -> str:
    kept: list[str] = []
    follows_placeholder = False
    for line in lines_of(text):
        is_spare_gap = follows_placeholder and not line.strip() and not (kept and kept[-1].strip())
        follows_placeholder = is_placeholder(line)
        if not follows_placeholder and not is_spare_gap:
            kept.append(line)
    return "".join(kept)


@cache
def _placeholders() -> frozenset[str]:
    return frozenset(line for track in (WORK, PERSONA) for line in _prose(template(track, "")))


def _prose(text: str) -> set[str]:
    return {line for line in map(_words, text.splitlines()) if line and not line.startswith(("#", "<!--"))}


def _words(line: str) -> str:
    return " ".join(_LIST_MARKER.sub("", line).split())
