"""Leaving out the files of a skill that git ignores."""

import re
from pathlib import PurePosixPath

from skillctl._core.filetree import Files
from skillctl._core.gitignore import GITIGNORE, ignored_below
from skillctl._core.repository import Project
from skillctl.skills.package import DERIVED, SOURCES
from skillctl.skills.skill import Skill

STUDIED_FILE = re.compile(r"references/studied/(?:guide\.md|rules-\d+\.md|[a-z0-9-]+\.txt)")
"""The paths that `study` writes."""
_GENERATED = (
    *SOURCES,
    *DERIVED,
    *(f"scripts/{file}" for file in ("fix.py", "rules.json", "rules.yml")),
    *(f"references/imported/{file}" for file in ("combined.md", *DERIVED)),
)


def without_ignored(project: Project, skill: Skill) -> Skill:
    """Return the skill without the files that git ignores, or would ignore once it is in the skills directory."""
    return skill.with_files(dict.fromkeys(ignored_in_skill(project, skill.name, skill.files)))


def ignored_in_skill(project: Project, name: str, files: Files) -> set[str]:
    """Return the paths among a skill's files that git would ignore in the skills directory."""
    directory = project.settings.skill_dir(name)
    # What skillctl generates is the skill itself, whatever a broad rule such as `*.json` or `scripts/` says.
    paths = [path for path in files if path not in _GENERATED and not STUDIED_FILE.fullmatch(path)]
    own_rules = {path: file for path, file in files.items() if PurePosixPath(path).name == GITIGNORE}
    return ignored_below(project, directory, paths, own_rules)
