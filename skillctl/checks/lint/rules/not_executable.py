"""A script that the skill runs by its path can be run that way."""

import re
from collections.abc import Iterator

from skillctl._core.filetree import Kind
from skillctl._core.findings import Severity
from skillctl.checks.lint.links import OWN_DIR, SHELLS
from skillctl.checks.lint.pages import read_page
from skillctl.checks.lint.rule import LintRule, MakeExecutable, Problem
from skillctl.checks.lint.target import LintTarget

NOT_EXECUTABLE = LintRule(
    "not-executable",
    Severity.WARNING,
    "A script is run by its path, and lacks the executable bit",
    "It fails with `Permission denied`. Run `skillctl check --fix`, or on Windows `git add --chmod=+x`.",
)
RULES = (NOT_EXECUTABLE,)

_SCRIPT = re.compile(r"(?:.*/)?[^./]+(?:\.(?:sh|bash|py|js|mjs|rb|pl))?")


def check(skill: LintTarget) -> Iterator[Problem]:
    for file, kind in skill.files.items():
        if kind is Kind.FILE and file in skill.text and _SCRIPT.fullmatch(file) and "chmod" not in skill.text:
            at = next(_invocations(skill, file), None)
            if at is None or not read_page(skill.context.tree, skill.path(file)).startswith(b"#!"):
                continue
            checkout = skill.context.checkout
            trusts_disk = checkout is None or checkout.trusts_file_modes
            if trusts_disk or not (checkout and checkout.is_executable(skill.path(file))):
                fix = MakeExecutable(skill.path(file)) if trusts_disk else None
                message = f"`{file}` is run by its path, but it is not executable"
                yield NOT_EXECUTABLE.at(skill.path(), skill.line(at), message, fix=fix)


def _invocations(skill: LintTarget, file: str) -> Iterator[int]:
    """Yield the offsets at which a file's path is the first word of a command."""
    path = rf"\"?(?:\./|{OWN_DIR}|(?:\./)?{re.escape(skill.directory)}/)?{re.escape(file)}\"?"
    for match in re.finditer(rf"(?:^[ \t]*+(?:\$ )?|(?:&&|\|) |\$\()({path})(?=\s|\))", skill.text, re.MULTILINE):
        is_continued = skill.text[: match.start()].rstrip().endswith("\\")
        blocks = (block for block in skill.document.code_blocks if block.start <= match.start(1) < block.end)
        if not is_continued and any(block.label in SHELLS and (block.label or "./" in match[1]) for block in blocks):
            yield match.start(1)
    # In prose a path is only a name, unless it has arguments or the agent is told to run it.
    for match in re.finditer(rf"(?i:\b(?:run|execute):? )`(?=\./){path}`|`{path} [^`\n]++`", skill.text):
        if "/" in match[0].rpartition(file)[0] + file:
            yield match.start()
