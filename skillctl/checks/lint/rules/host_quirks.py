"""Skills that the specification allows, and that a host refuses or lets do harm."""

import re
from collections.abc import Iterator

from skillctl._core.findings import Severity
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.target import LintTarget
from skillctl.checks.lint.voices import home_of
from skillctl.skills.hosts.registry import CLAUDE_CODE

BUILT_IN_NAME = LintRule(
    "built-in-name",
    Severity.WARNING,
    "The name is that of a host's own command",
    "Only one of the two can be called by that name. Rename the skill, unless it is meant to replace the command.",
)
DESCRIPTION_TAG = LintRule(
    "description-tag",
    Severity.WARNING,
    "The description holds an XML tag",
    "Write it without the angle brackets.",
)
RULES = (BUILT_IN_NAME, DESCRIPTION_TAG)

# As Claude Code 2.1.358 lists them when it starts a session.
_CLAUDE_COMMANDS = """agents auto-mode-setup autocompact batch claude-api clear code-review color compact config context
    dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal heapdump init insights
    list-agents loop mcp model output-style plugin-authoring recap reload-plugins reload-skills rename run
    run-skill-generator security-review simplify team-onboarding update-config usage verify workflow-authoring"""
_BUILT_IN = frozenset(_CLAUDE_COMMANDS.split())
_TAG = re.compile(r"</?[A-Za-z][\w:.-]*+(?: [^<>]{0,80})?/?>")


def check(skill: LintTarget) -> Iterator[Problem]:
    if CLAUDE_CODE not in skill.context.hosts:
        return
    frontmatter = skill.frontmatter
    # A plugin's skills are called by a longer name.
    if skill.dir_name in _BUILT_IN and home_of(skill) is not None:
        message = f"`{skill.dir_name}` is also a built-in command of Claude Code, and one hides the other"
        yield BUILT_IN_NAME.at(skill.path(), frontmatter.line("name"), message)
    if tag := _TAG.search(frontmatter.text("description")):
        message = f"the description holds the tag `{tag[0]}`, so Claude's apps and API refuse to upload the skill"
        yield DESCRIPTION_TAG.at(skill.path(), frontmatter.line("description"), message, identity="")
