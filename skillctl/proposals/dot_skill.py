"""Recognising a package of dot-skill, a tool that uses the same file names."""

from skillctl._core import records
from skillctl._core.errors import BadInput
from skillctl.skills.skill import META, PERSONA, Skill

PRIVATE_FOLDERS = ("knowledge/", "versions/")
"""It keeps raw chats and old copies in these."""


def is_dot_skill(skill: Skill) -> bool:
    if not skill.is_package or PERSONA not in skill.files:
        return False
    try:
        meta = records.parse(skill.files[META].data, skill.path_of(META)).data
    except BadInput:
        return False
    return not {"format", "origin"} & meta.keys() and not isinstance(meta.get("version"), int)
