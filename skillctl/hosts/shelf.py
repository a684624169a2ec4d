"""The skills that a repository offers to hosts."""

from skillctl.base.settings import Settings
from skillctl.base.trees import Tree
from skillctl.checks.context import Context
from skillctl.checks.discovery import find_skills
from skillctl.checks.rules.placement import set_aside_in
from skillctl.checks.subject import Subject
from skillctl.skills.skill import SKILL_MD


def offered_skills(tree: Tree, settings: Settings) -> dict[str, Subject]:
    """By folder name, at any depth but not from an archive. Of two with one name, the shallower counts."""
    found = find_skills(Context(tree, settings), [settings.skills_dir]).skills.values()
    offered: dict[str, Subject] = {}
    for skill in sorted(found, key=lambda skill: skill.folder.count("/")):
        if SKILL_MD in skill.files and not skill.folder_name.startswith(".") and not set_aside_in(skill):
            offered.setdefault(skill.folder_name, skill)
    return dict(sorted(offered.items()))
