"""What Claude Code does with a skill before the model has read a word of it."""

import json
import re
from collections.abc import Iterator

from skillctl._core.findings import Severity
from skillctl.checks.lint.pages import read_page
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.hosts.registry import CLAUDE_CODE

RUNS_ON_LOAD = LintRule(
    "runs-on-load",
    Severity.WARNING,
    "Something executes as soon as the skill is loaded",
    "Review it as you would a script. If it is meant, put `<!-- skillctl-ignore: runs-on-load -->` above it.",
)
UNRESTRICTED_SHELL = LintRule(
    "unrestricted-shell",
    Severity.WARNING,
    "`allowed-tools` approves every shell command in advance",
    "Name the commands that it needs, as in `Bash(git status:*)`.",
)
SUBSTITUTION = LintRule(
    "argument-substitution",
    Severity.WARNING,
    "Claude Code replaces a `$1` that is meant literally",
    "Write `\\$1`, or move the code to a file in scripts/.",
)
RULES = (RUNS_ON_LOAD, UNRESTRICTED_SHELL, SUBSTITUTION)

_PLUGIN = ".claude-plugin/plugin.json"
_DESCRIPTIVE_KEYS = frozenset(
    {"name", "version", "description", "author", "homepage", "repository", "license", "keywords"}
)
_PLUGIN_PARTS = ("hooks/", "monitors/", "bin/", ".mcp.json", ".lsp.json", "settings.json")
_COMMAND = re.compile(r"!(?<!\S!)`[^`]+`|```!")
_ANY_COMMAND = re.compile(r"(?<![\w(-])Bash(?:\(:?\*\))?(?![\w(])")
_POSITIONAL = re.compile(r"\$(?<!\\\$)\d(?!\w)")
_DECIMALS = re.compile(r"[.,]\d")
_LOW_PRICE = re.compile(r"\$[0-2](?:[.,]\d|/\w)")  # `$7` stays as it is unless there are eight arguments


def check(skill: LintTarget) -> Iterator[Problem]:
    if CLAUDE_CODE not in skill.context.hosts:
        return
    path, frontmatter = skill.path(), skill.frontmatter
    may_run = "!" in skill.text and ("!`" in skill.text or "`!" in skill.text)  # much quicker than the pattern
    for command in _COMMAND.finditer(skill.text, frontmatter.end) if may_run else ():
        kind = "block" if command[0].startswith("`") else "command"
        message = f"Claude Code runs this shell {kind} when it loads the skill, without asking"
        whole = skill.text[command.start() : skill.text.find("```", command.end())] if kind == "block" else command[0]
        yield RUNS_ON_LOAD.at(path, skill.line(command.start()), message, identity=whole)
    if hooks := frontmatter.fields.get("hooks"):
        message = "`hooks` registers commands that Claude Code runs by itself"
        yield RUNS_ON_LOAD.at(path, hooks.line, message, identity=repr(hooks.value))
    if _PLUGIN in skill.files and _starts_programs(skill):
        message = "this file makes the skill a Claude Code plugin, which brings hooks or servers"
        yield RUNS_ON_LOAD.at(skill.path(_PLUGIN), 1, message)
    tools = frontmatter.fields.get("allowed-tools")
    if tools and _ANY_COMMAND.search(str(tools.value)):
        yield UNRESTRICTED_SHELL.at(path, tools.line, "`allowed-tools` lets Claude Code run any command without asking")
    yield from _substitutions(skill)


def _starts_programs(skill: LintTarget) -> bool:
    """Whether the plugin that a skill contains is more than a name and a description."""
    try:
        keys = json.loads(read_page(skill.context.tree, skill.path(_PLUGIN))).keys()
    except (ValueError, AttributeError, RecursionError):
        return True
    return not keys <= _DESCRIPTIVE_KEYS or any(file.startswith(_PLUGIN_PARTS) for file in skill.files)


def _substitutions(skill: LintTarget) -> Iterator[Problem]:
    """Report the first `$1` in a skill that is clearly no placeholder."""
    text = skill.text
    if "$" not in text:
        return
    takes_arguments = "$ARGUMENTS" in text or not {"argument-hint", "arguments"}.isdisjoint(skill.frontmatter.fields)
    for found in _POSITIONAL.finditer(text, skill.frontmatter.end):
        before = text[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
        is_literal = "awk" in before or _LOW_PRICE.match(text, found.start())
        is_price = _DECIMALS.match(text, found.end())
        if is_literal or (not takes_arguments and not is_price and _is_code(skill, found.start())):
            message = f"Claude Code replaces `{found[0]}` with an argument when the skill is called with some"
            yield SUBSTITUTION.at(skill.path(), skill.line(found.start()), message, identity="")
            return


def _is_code(skill: LintTarget, offset: int) -> bool:
    document = skill.document
    return any(code.start <= offset < code.end for code in document.code_blocks) or any(
        span.start <= offset < span.end and len(span.text) > len("$1") for span in document.code_spans
    )
