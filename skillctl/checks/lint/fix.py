"""`check --fix`: applies the edits that rules offer, until none is left."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file
from skillctl._core.filetree import Kind
from skillctl._core.findings import Finding, Severity
from skillctl.checks.lint.direct_edits import DirectEdit, direct_edits
from skillctl.checks.lint.paths import FoundTargets, chosen_skills, find_skills
from skillctl.checks.lint.rule import LintEdit, MakeExecutable, Problem, Regenerate, Rename
from skillctl.checks.lint.rules import package, stale_reference
from skillctl.checks.lint.rules.registry import problems_of
from skillctl.checks.lint.scope import LintScope
from skillctl.checks.lint.suppressions import Suppressions
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.package import backup_dir, derive, stale_files
from skillctl.skills.skill import Skill

_MOST_PASSES = 6  # one repair can uncover another, as quotes let the rest of the frontmatter be read


@dataclass(frozen=True)
class AppliedFixes:
    fixed: list[Finding] = field(default_factory=list)
    undone: dict[Finding, DirectEdit] = field(default_factory=dict)
    """Direct edits that regenerating took out of derived files."""
    kept: list[str] = field(default_factory=list)
    """Directories that hold the derived files as they were."""
    pinned: list[str] = field(default_factory=list)
    """Skills that had something to fix, and were left alone."""


def fix_scope(root: Path, scope: LintScope) -> AppliedFixes:
    """Apply the automatic fixes to a scope whose tree is the directory `root`."""
    repairs = AppliedFixes()
    context = scope.context
    found = find_skills(context, scope.roots)
    if edited := _follow_renames(root, scope, found, repairs):  # a package among them is then regenerated
        scope, found = replace(scope, wanted={*scope.wanted, *edited}), find_skills(context, scope.roots)
    for first in chosen_skills(scope, found):
        skill = first
        for _ in range(_MOST_PASSES):
            fixable = dict(_fixable(skill))
            if fixable and skill.dir_name in context.settings.pinned:
                repairs.pinned.append(skill.dir_name)
            if not fixable or skill.dir_name in context.settings.pinned:
                break
            applied = _apply(root, skill, list(fixable), repairs)
            repairs.fixed.extend(fixable[problem] for problem in applied)
            skill = replace(
                find_skills(context, [skill.directory]).skills[skill.directory], skills_dir=skill.skills_dir
            )
    return repairs


def _follow_renames(root: Path, scope: LintScope, found: FoundTargets, repairs: AppliedFixes) -> list[str]:
    """Write the new names of what pages refer to, and return those pages."""
    context, suppressions = scope.context, Suppressions(scope.context)
    edits: dict[str, dict[LintEdit, Finding]] = defaultdict(dict)
    for problem in stale_reference.check(scope, found.skills):
        if isinstance(problem.fix, LintEdit) and (finding := suppressions.apply(problem)):
            name = posixpath.basename(context.discovered.skill_of(problem.path) or "")
            if name in context.settings.pinned:
                repairs.pinned.append(name)
            else:
                edits[problem.path][problem.fix] = finding
    for path, offered in edits.items():
        with suppress(UnicodeDecodeError):  # its offsets are not to be trusted, and the finding stands
            repairs.fixed.extend(offered[edit] for edit in _edit(layout.inside(root, path), list(offered)))
    return list(edits)


def _fixable(skill: LintTarget) -> Iterator[tuple[Problem, Finding]]:
    suppressions = Suppressions(skill.context)
    links = {skill.path(file) for file, kind in skill.files.items() if kind is Kind.LINK}
    for problem in problems_of(skill):
        if problem.fix and problem.path not in links and (finding := suppressions.apply(problem)):
            yield problem, finding


def _apply(root: Path, skill: LintTarget, problems: list[Problem], repairs: AppliedFixes) -> list[Problem]:
    """Apply one kind of fix in each pass, so that none works from what another has just changed."""
    edits: dict[str, dict[LintEdit, Problem]] = defaultdict(dict)
    for problem in problems:
        if isinstance(problem.fix, LintEdit):
            edits[problem.path][problem.fix] = problem
    if edits:
        return [offered[edit] for path, offered in edits.items() for edit in _edit(root / path, list(offered))]
    for problem in problems:
        if isinstance(problem.fix, Rename):
            (root / problem.path).rename(root / problem.fix.to)
            return [problem]
    if scripts := {problem: root / problem.fix.path for problem in problems if isinstance(problem.fix, MakeExecutable)}:
        for script in scripts.values():
            mode = script.stat().st_mode
            script.chmod(mode | (mode & 0o444) >> 2)  # for whoever may read it
        return list(scripts)
    _regenerate(root, skill, repairs)
    return [problem for problem in problems if isinstance(problem.fix, Regenerate)]


def _edit(path: Path, edits: list[LintEdit]) -> list[LintEdit]:
    """Apply edits to one file.

    From the end, so that offsets stay true. An edit that overlaps another waits for the next pass.
    """
    text = path.read_bytes().decode()
    applied: list[LintEdit] = []
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        if not applied or edit.end <= applied[-1].start:
            text = text[: edit.start] + edit.replacement + text[edit.end :]
            applied.append(edit)
    write_file(path, text.encode())
    return applied[::-1]


def _regenerate(root: Path, target: LintTarget, repairs: AppliedFixes) -> None:
    skill = target.records
    edits, fresh = direct_edits(skill), derive(skill)
    stale = stale_files(skill)
    # Kept even where no edit is seen: the same edit in SKILL.md and its track looks like an earlier source.
    kept = _backup_directory(root, target, skill)
    shown = target.context.shown
    overwritten = [file for file in stale if file in skill.files]
    for file in overwritten:
        write_file(kept / file, skill.files[file].data)
    if overwritten:
        repairs.kept.append(shown(kept.relative_to(root).as_posix()))
    # A run that dies between two files leaves what looks like an edit of the second.
    unfinished = kept.with_name("unfinished")
    if unfinished.exists():
        edits = {file: replace(edit, is_certain=False) for file, edit in edits.items()}
    if overwritten:
        write_file(unfinished, b"")
    for file in stale:
        write_file(root / target.path(file), fresh[file].data)
        if edit := edits.get(file):
            copy = f"{repairs.kept[-1]}/{file}"
            severity = Severity.ERROR if edit.is_certain else Severity.WARNING
            what = "undid a direct edit" if edit.is_certain else "replaced lines, in case you typed them here"
            message = f"regenerating this file {what}; the old file is {copy}"
            finding = Finding(package.EDITED.id, severity, shown(target.path(file)), 1, message, package.EDITED.remedy)
            repairs.undone[finding] = edit
    unfinished.unlink(missing_ok=True)


def _backup_directory(root: Path, target: LintTarget, skill: Skill) -> Path:
    if target.context.is_whole_disk:
        from platformdirs import user_state_path

        return user_state_path("skillctl") / "overwritten" / backup_dir(skill)
    return private_path(root, f"{layout.OVERWRITTEN}/{backup_dir(skill)}")
