"""Adopted skills, with and without rules, for tests of what happens inside an agent."""

from dataclasses import replace

from skillctl._core.filetree import placed
from skillctl.skills.fix.files import LAUNCHER_COMMAND
from skillctl.skills.fix.storage import rule_files
from skillctl.skills.skill import Skill
from tests.fixes import syntax_rule

TIMEOUTS = syntax_rule("python", "requests.get($URL)", "requests.get($URL, timeout=10)")


def skill_files(name, description="Use when asked.", rules=(), safe=True, more=""):
    skill = Skill(name, {}).with_files(
        {"SKILL.md": f"---\nname: {name}\ndescription: {description}\n{more}---\n\nDo it.\n"}
    )
    if rules:
        manifest = f'{{"format": 1, "fix": "{LAUNCHER_COMMAND}"}}'
        judged = [replace(rule, safe=safe, reason="it was tried") for rule in rules]
        skill = skill.with_files(rule_files(judged) | {"manifest.json": manifest})
    return {path: file.data for path, file in placed(skill.files, f".agents/skills/{name}").items()}
