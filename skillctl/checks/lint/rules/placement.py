"""Hosts load the skills that the team means them to, and no others."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from skillctl._core import layout
from skillctl._core.discovery import is_fixture, set_aside_by
from skillctl._core.filetree import Kind
from skillctl._core.findings import Severity
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.paths import FoundTargets
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.rules.skill_file import UNREADABLE
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.skill import SKILL_MD

NESTED = LintRule(
    "nested-skill",
    Severity.ERROR,
    "A SKILL.md inside another skill, or in an archive, would go live",
    "Rename the file, or move it out of the skills directory. Git keeps old versions.",
)
TOO_DEEP = LintRule(
    "too-deep",
    Severity.WARNING,
    "Skills lie deeper than a targeted host looks",
    "Move them directly into the skills directory.",
)
NOT_A_SKILL = LintRule(
    "not-a-skill",
    Severity.WARNING,
    "A directory or link in the skills directory leads to no SKILL.md",
    "Add its SKILL.md, or remove it.",
)
RULES = (NESTED, TOO_DEEP, NOT_A_SKILL)


def check(skill: LintTarget) -> Iterator[Problem]:
    hosts = skill.context.hosts
    way = [*_between(skill), skill.dir_name]
    for file in (file for file in skill.files if file.endswith(f"/{SKILL_MD}")):
        inside = file.split("/")[:-1]
        if skill.context.discovered.stands_alone(skill.directory) and (not skill.directory or is_fixture(file)):
            continue
        loading = [host.title for host in hosts if host.enters(inside[0], in_skill=True) and host.reaches(way + inside)]
        if loading:
            message = f"this file is inside another skill, and goes live as a skill of its own in {', '.join(loading)}"
            # Some skills are hubs, which send the agent to their parts on purpose.
            is_meant = re.search(rf"\]\((?:\./)?{re.escape(inside[0])}/[^)\s]*SKILL\.md", skill.text) is not None
            yield NESTED.at(skill.path(file), 1, message, identity="", doubtful=is_meant)
    # No host searches a repository from its root.
    if (
        skill.skills_dir
        and (aside := _set_aside_in(skill))
        and (reaching := [host.title for host in hosts if host.reaches(way)])
    ):
        message = f"`{aside}/` doesn't hide this skill: it goes live in {', '.join(reaching)}"
        yield NESTED.at(skill.path(), 1, message, identity="")


def check_depth(skills: Iterable[LintTarget]) -> Iterator[Problem]:
    """Report each directory that groups skills inside a directory that hosts search."""
    reported = set()
    for skill in skills:
        between = _between(skill)
        if not between or not _is_searched(skill.context, skill.skills_dir) or _set_aside_in(skill):
            continue
        too_shallow = ", ".join(host.title for host in skill.context.hosts if host.depth <= len(between))
        if too_shallow and (skill.skills_dir, between[0]) not in reported:
            reported.add((skill.skills_dir, between[0]))
            yield TOO_DEEP.at(
                skill.path(), 1, f"skills under `{between[0]}/` are too deep for {too_shallow}", identity=""
            )


def check_skills_dir(context: LintContext, is_wanted: Callable[[str], bool]) -> Iterator[Problem]:
    """Report what lies in the skills directory and is no skill.

    The settings follow a link to a directory in the repository, so one that is left leads elsewhere.
    """
    path = context.settings.skills_dir
    is_there = not context.is_whole_disk and is_wanted(path) and context.exists(path)
    if is_there and not context.tree.is_dir(path):
        message = "the skills directory is not a directory in the repository, so its skills were not checked"
        yield UNREADABLE.at(path, 1, message, remedy="Replace it with the real directory.")


def check_strays(context: LintContext, found: FoundTargets, is_wanted: Callable[[str], bool]) -> Iterator[Problem]:
    skills_dirs = [
        posixpath.join(context.home, name) for name in (context.settings.skills_dir, *layout.USUAL_SKILLS_DIRS)
    ]
    explained = {_top_dir(directory, skills_dirs) for directory in found.skills}
    for path, kind in found.strays.items():
        top = _top_dir(path, skills_dirs)
        if top is None or top in explained or posixpath.basename(top).startswith((".", "_")):
            continue
        explained.add(top)
        if path != top and is_wanted(top):
            yield NOT_A_SKILL.at(path, 1, f"`{posixpath.basename(top)}/` has no {SKILL_MD}, so no host loads it")
        elif path == top and kind is Kind.LINK and (is_wanted(path) or is_wanted(context.follow(path) or path)):
            yield NOT_A_SKILL.at(path, 1, "this link leads to no skill in the repository")


def _set_aside_in(skill: LintTarget) -> str | None:
    """Return the name of the directory by which someone meant to keep this skill out of use."""
    return set_aside_by(_between(skill))


def _between(skill: LintTarget) -> list[str]:
    return skill.directory.removeprefix(skill.skills_dir).strip("/").split("/")[:-1]


def _is_searched(context: LintContext, skills_dir: str) -> bool:
    home = f"{context.home}/" if context.home else ""
    return skills_dir.startswith(home) and skills_dir.removeprefix(home) in layout.USUAL_SKILLS_DIRS


def _top_dir(path: str, skills_dirs: list[str]) -> str | None:
    skills_dir = next((skills_dir for skills_dir in skills_dirs if path.startswith(f"{skills_dir}/")), None)
    return None if skills_dir is None else f"{skills_dir}/{path[len(skills_dir) + 1 :].partition('/')[0]}"
