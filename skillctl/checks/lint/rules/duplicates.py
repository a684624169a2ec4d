"""No two skills share a name, or nearly all of their text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.findings import Severity
from skillctl._core.text import counted
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.rules.fields import declared_name
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.similarity import THRESHOLD, NearCopy, near_copies, similarity

NAME_COLLISION = LintRule(
    "name-collision",
    Severity.ERROR,
    "Two directories declare one name",
    "A host loads only one of them. Rename or remove the other.",
)
NEAR_COPY = LintRule(
    "near-copy",
    Severity.WARNING,
    "A skill is nearly the same as another",
    "Edit the existing skill instead: copies drift apart, and an agent can't tell which to use.",
)
RULES = (NAME_COLLISION, NEAR_COPY)

_FEW = 8
_SMALLEST_FAMILY = 4


def check_names(chosen: Sequence[LintTarget], others: Sequence[LintTarget]) -> Iterator[Problem]:
    if len(chosen) <= _FEW:  # spares a small commit the parsing of a whole library
        names = [skill.frontmatter.text("name") for skill in chosen]
        others = [other for other in others if any(name in other.text or not name.isascii() for name in names)]
    holders = defaultdict(list)
    for skill in (*chosen, *others):
        holders[skill.skills_dir, declared_name(skill)].append(skill)
    for skill in chosen:
        name = declared_name(skill)
        namesakes = holders[skill.skills_dir, name]
        if name and len(namesakes) > 1:
            conflicting = next(other for other in namesakes if other is not skill)
            directories = " and ".join(skill.context.shown(holder.directory) for holder in (skill, conflicting))
            more = f", as do {len(namesakes) - 2:,} more" if namesakes[2:] else ""
            message = f"{directories} both have the name `{name[:80]}`{more}"
            yield NAME_COLLISION.at(skill.path(), skill.frontmatter.line("name"), message, identity=name)


def check_copies(chosen: Sequence[LintTarget], others: Sequence[LintTarget]) -> Iterator[Problem]:
    if len(chosen) + len(others) < 2:
        return
    skills = {skill.directory: skill for skill in (*others, *sorted(chosen, key=_originality))}
    texts = {directory: skill.text for directory, skill in skills.items()}
    families: dict[str, list[NearCopy]] = defaultdict(list)
    for copy in near_copies(texts, of={skill.directory for skill in chosen}):
        first, second = skills[copy.original], skills[copy.copy]
        # One name on two skills_dirs is one skill: a revision among the candidates, or a copy for another host.
        if (first.dir_name != second.dir_name or first.skills_dir == second.skills_dir) and not _were_alike(
            first, second
        ):
            families[copy.original].append(copy)
    for original, copies in families.items():
        is_family = len(copies) >= _SMALLEST_FAMILY
        for copy in copies[:1] if is_family else copies:
            skill = skills[copy.copy]
            message = f"this skill is a near copy ({copy.similarity:.0%}) of {skill.context.shown(original)}"
            if is_family:
                message += f", as are {counted(len(copies) - 1, 'other')}"
            yield NEAR_COPY.at(skill.path(), 1, message, identity="")


def _were_alike(first: LintTarget, second: LintTarget) -> bool:
    """Whether two skills were near copies before the change.

    A change hears only of a likeness that it brings. A baseline knows an old one by one of its skills alone.
    """
    before = first.context.before
    if before is None:
        return False
    try:
        texts = [before.read(skill.path()).decode(errors="replace") for skill in (first, second)]
    except (FileNotFoundError, BadInput):
        return False
    return similarity(*texts) >= THRESHOLD


def _originality(skill: LintTarget) -> tuple[bool, bool, int, str]:
    """Return the sort key that puts an original before its copies.

    The earlier of two counts as the original: what was there before a change, and `deploy` before `deploy-v2`.
    """
    before = skill.context.before
    is_new = before is not None and not before.is_dir(skill.directory)
    return skill.skills_dir.endswith(layout.CANDIDATES), is_new, len(skill.dir_name), skill.directory
