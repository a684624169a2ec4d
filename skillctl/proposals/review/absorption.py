"""Which skill takes over from one that a change removes, and so must pass its cases."""

import re
from collections.abc import Sequence

from skillctl.checks.lint.descriptions import terms_of
from skillctl.skills.similarity import containment
from skillctl.skills.skill import Skill

_TEXT_TAKEN = 0.4
_PURPOSE_TAKEN = 0.6

Versions = tuple[Skill | None, Skill]
"""A skill before a change, if it was there, and after it."""


def heirs(removed: Sequence[Skill], kept: Sequence[Versions]) -> dict[str, list[Skill]]:
    """Return the removed skills that each changed one absorbs, by its directory."""
    absorbed: dict[str, list[Skill]] = {}
    for parent in removed:
        claims = [(_claim(parent, before, after), after.directory) for before, after in kept]
        claim, heir = max(claims, default=(0.0, ""))
        if claim >= 1:
            absorbed.setdefault(heir, []).append(parent)
    return absorbed


def _claim(parent: Skill, before: Skill | None, after: Skill) -> float:
    """Measure how much a change moves into a skill: the parent's text, its purpose or its name. 1 is enough."""
    old, new = _prose(before), _prose(after)
    text = containment(_prose(parent), new, but_not=old)
    wanted = terms_of(parent.description) - terms_of(before.description if before else "")
    purpose = len(wanted & terms_of(after.description)) / max(len(wanted), 2)
    # A name of one word may be any word, unless it is that of a file or a heading.
    name = re.escape(parent.name)
    naming = re.compile(rf"(?im)(?<![\w-]){name}(?![\w-])" if "-" in name else rf"(?im)(?:/|^#+ ){name}(?:[./]|\s*$)")
    is_named = naming.search(new) is not None and naming.search(old) is None
    return max(text / _TEXT_TAKEN, purpose / _PURPOSE_TAKEN, float(is_named))


def _prose(skill: Skill | None) -> str:
    """Join a skill's Markdown, each page under its path."""
    pages = sorted(skill.files.items()) if skill else []
    return "\n".join(f"/{path}\n{file.data.decode(errors='replace')}" for path, file in pages if path.endswith(".md"))
