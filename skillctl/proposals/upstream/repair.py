"""Holding a skill from upstream to `check`. What `check --fix` can mend becomes our own edit."""

from pathlib import Path
from tempfile import TemporaryDirectory

from skillctl._core.atomic import fill_dir
from skillctl._core.filetree import DiskTree, placed, read_dir
from skillctl._core.findings import Finding, exit_code
from skillctl._core.repository import Project
from skillctl.checks.lint.run import check_candidate, check_paths
from skillctl.skills.skill import Skill


def checked(project: Project, skill: Skill) -> tuple[Skill, list[Finding]]:
    """Return the skill, repaired if it has errors, and the findings that remain."""
    findings = check_candidate(skill, project.tree, project.settings)
    if not exit_code(findings):
        return skill, findings
    with TemporaryDirectory(prefix="skillctl-") as scratch:
        root = Path(scratch).resolve()
        fill_dir(root, placed(skill.files, skill.name))
        check_paths([root / skill.name], fix=True)
        files = read_dir(DiskTree(root), skill.name)
    skill = skill.with_files({path: file.data for path, file in files.items() if path in skill.files})
    return skill, check_candidate(skill, project.tree, project.settings)
