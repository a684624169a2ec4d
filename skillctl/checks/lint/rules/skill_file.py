"""SKILL.md can be found and read."""

from collections.abc import Iterator

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Kind
from skillctl._core.findings import Severity
from skillctl._core.text import BOM
from skillctl.checks.lint.rule import LintEdit, LintRule, Problem, Rename
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.hosts.registry import Host
from skillctl.skills.skill import SKILL_MD

UNREADABLE = LintRule("unreadable", Severity.ERROR, "A file is not UTF-8 text, or is too large", "Save it as UTF-8.")
FILE_CASE = LintRule(
    "skill-file-case",
    Severity.ERROR,
    "SKILL.md is named in another letter case",
    "Hosts on Linux won't find it. Run `skillctl check --fix`, or rename it with `git mv`.",
)
BYTE_ORDER_MARK = LintRule(
    "byte-order-mark",
    Severity.ERROR,
    "SKILL.md starts with a byte order mark",
    "Run `skillctl check --fix`, or save the file as UTF-8 without BOM.",
)
LINKED_FILE = LintRule(
    "linked-skill-file",
    Severity.WARNING,
    "SKILL.md is a symbolic link",
    "Link the whole directory instead; Codex follows links to directories.",
)
RULES = (UNREADABLE, FILE_CASE, BYTE_ORDER_MARK, LINKED_FILE)


def check(skill: LintTarget) -> Iterator[Problem]:
    path, context = skill.path(), skill.context
    if skill.entry != SKILL_MD:
        message = f"{skill.entry} has the wrong letter case; hosts look for {SKILL_MD}"
        yield FILE_CASE.at(path, 1, message, fix=Rename(skill.path(SKILL_MD)))
    if isinstance(skill.source, BadInput) and skill.entry in skill.files:
        yield unreadable(skill.source)
    if skill.text.startswith(BOM):
        message = "the file starts with a byte order mark (BOM); some hosts, such as Codex, drop the skill"
        is_harmed = bool(context.settings.hosts) and not all(host.reads_bom for host in context.hosts)
        yield BYTE_ORDER_MARK.at(path, 1, message, fix=LintEdit(0, 1, ""), doubtful=not is_harmed)
    is_linked = skill.text and skill.files.get(skill.entry) is Kind.LINK
    if is_linked and any(not host.follows_file_links and _may_load(host, skill) for host in context.hosts):
        yield LINKED_FILE.at(path, 1, "the file is a symbolic link, which Codex skips")


def _may_load(host: Host, skill: LintTarget) -> bool:
    """Whether a skill is anywhere but in a directory of other hosts alone."""
    return skill.skills_dir not in layout.USUAL_SKILLS_DIRS or skill.skills_dir in host.project_dirs


def unreadable(error: BadInput, *, doubtful: bool = False) -> Problem:
    finding = error.finding
    return UNREADABLE.at(finding.path, finding.line, finding.message, remedy=finding.remedy, doubtful=doubtful)
