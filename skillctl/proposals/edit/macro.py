"""Changing a macro in every skill that uses it, as one proposal."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skillctl._core import escape as markdown
from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file
from skillctl._core.diffs import unified_hunks
from skillctl._core.discovery import discover
from skillctl._core.errors import Blocked, NotProven, SkillctlError, refuse_errors
from skillctl._core.filetree import Tree, placed
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.settings import Settings, load_settings
from skillctl._core.templates import fill
from skillctl._core.text import counted, plain
from skillctl.checks.lint.run import check_candidate
from skillctl.checks.screen.run import screen_files
from skillctl.evals.results import Evaluation, Verdict
from skillctl.evals.run import evaluate_candidate
from skillctl.library import sources
from skillctl.library.catalog import is_pinned
from skillctl.library.compress.expand import find_macro
from skillctl.library.database import Database, StoredSkill
from skillctl.library.macro import Macro, own_text
from skillctl.proposals import branches
from skillctl.proposals.backups import back_up_file
from skillctl.proposals.library_catalog import adopted_library
from skillctl.proposals.pull_requests import Proposal
from skillctl.proposals.three_way_merge import merge_text
from skillctl.skills.package import with_meta
from skillctl.skills.skill import PERSONA, SKILL_MD, WORK, Skill, read_skill

_MARKER = re.compile(r"\{\{slot_*\d+\}\}")
_SPACED_MARKER = re.compile(r"\{\{ *(slot_*\d+) *\}\}")


@dataclass(frozen=True)
class AdoptedMacro:
    """A macro as the commit `base` has it."""

    base: str
    macro: Macro
    users: tuple[StoredSkill, ...]


@dataclass(frozen=True)
class MacroEdit:
    adopted: AdoptedMacro
    diff: str
    skills: tuple[Skill, ...]
    """As changed."""
    pinned: tuple[str, ...]
    """Users that stay as they are."""


def adopted_macro(project: Project, base: str, identity: str, progress: Progress = silent) -> AdoptedMacro:
    def read(database: Database) -> AdoptedMacro:
        try:
            macro = find_macro(database, identity)
        except SkillctlError as error:
            remedy = f"Only macros of adopted skills can be changed. {error.remedy}"
            raise SkillctlError(f"on {project.default_branch}, {error.message}", remedy) from None
        return AdoptedMacro(base, macro, tuple(database.skill(directory) for directory in database.users(macro.id)))

    with adopted_library(project, base, progress) as library:
        return library.read(read)


def edit_macro(project: Project, adopted: AdoptedMacro, text: str) -> MacroEdit:
    """Put `text` in the macro's place, with each skill's values in its slots; then screen and check the skills."""
    template = adopted.macro.template
    text = _normalize_slots(plain(text).rstrip(), template.text)
    if not text.strip() or text == template.text:
        problem = "the macro is unchanged" if text.strip() else "the new text is empty"
        raise SkillctlError(problem, f"`skillctl macro show {adopted.macro.id}` prints the text to start from.")
    if unknown := sorted(set(_MARKER.findall(text)) - {*template.markers, *_MARKER.findall(template.text)}):
        raise SkillctlError(f"the macro has no {unknown[0]}", f"Its slots: {', '.join(template.markers) or 'none'}.")
    tree = project.git.at(adopted.base)
    settings = load_settings(tree)
    pins = (*settings.pinned, *project.settings.pinned)
    pinned = tuple(user.directory for user in adopted.users if is_pinned(user.directory, pins))
    if len(pinned) == len(adopted.users):
        raise SkillctlError("every skill that uses this macro is pinned", "Unpin one, or change them by hand.")
    root = sources.library_root(discover(tree, settings.skills_dir))
    skills = [
        _changed(tree, settings, root, u, adopted.macro, text) for u in adopted.users if u.directory not in pinned
    ]
    diff = unified_hunks(f"{template.text}\n".splitlines(keepends=True), f"{text}\n".splitlines(keepends=True))
    return MacroEdit(adopted, "".join(diff), tuple(skills), pinned)


def evaluate_edit(
    project: Project, edit: MacroEdit, progress: Progress, announce: Callable[[str], None]
) -> list[Evaluation]:
    return [evaluate_candidate(project, skill, "macro", progress, announce) for skill in edit.skills]


def build_proposal(edit: MacroEdit, evaluations: Sequence[Evaluation], *, unproven: bool = False) -> Proposal:
    """Build the proposal for an edited macro.

    Raises unless every changed skill that has holdouts passed them. With `unproven`, it is a draft instead.
    """
    failed = [evaluation.name for evaluation in evaluations if evaluation.verdict is Verdict.NOT_PROVEN]
    blocked = [evaluation.name for evaluation in evaluations if evaluation.verdict is Verdict.BLOCKED]
    remedy = "Nothing was sent. --unproven opens a draft that says so."
    if failed and not unproven:
        raise NotProven(f"with this change, the holdouts don't prove {', '.join(failed)}", remedy)
    if blocked and not unproven:
        raise Blocked(f"the holdouts of {', '.join(blocked)} can't run here", remedy)
    macro, is_draft = edit.adopted.macro, bool(failed or blocked)
    rows = [(markdown.code(e.name), e.verdict.replace("-", " "), markdown.escape(e.summary)) for e in evaluations]
    rows += [(markdown.code(directory), "not changed", "pinned in the settings") for directory in edit.pinned]
    body = fill(
        "skillctl.proposals.edit",
        "templates/macro-proposal.md",
        macro=macro.id,
        title=markdown.escape(macro.title),
        skills=counted(len(edit.skills), "skill"),
        proof="**It is not proven.**" if is_draft else "No holdout fails.",
        diff=markdown.fence(edit.diff, "diff"),
        results=markdown.table(("Skill", "Result", "What was shown"), rows),
    )
    title = f"{'Unproven: change' if is_draft else 'Change'} macro {macro.id} in {counted(len(edit.skills), 'skill')}"
    changes = {path: file for skill in edit.skills for path, file in placed(skill.files, skill.directory).items()}
    return Proposal(proposal_name(macro), title, body, changes, is_draft)


def proposal_name(macro: Macro) -> str:
    return f"_macro-{macro.id}"


def open_draft(project: Project, macro: Macro) -> Path:
    """Return the file to edit. It holds the last text that was typed or proposed, or else the adopted macro."""
    draft = private_path(project.root, _draft_path(macro))
    if not draft.is_file() or not draft.read_bytes().strip():
        write_file(draft, _pending(project, macro) or _as_file(macro.template.text))
    return draft


def with_pending_edit(project: Project, macro: Macro, text: str) -> str:
    """Merge into `text` the edit that this work tree has proposed already. Where they clash, `text` wins."""
    pending = _pending(project, macro)
    if pending is None or not text.strip():
        return text
    merged = merge_text(_as_file(macro.template.text), _as_file(text), pending, prefer_ours=True)
    return text if merged is None else merged.decode(errors="replace")


def record_proposed(project: Project, macro: Macro, text: str) -> None:
    """Make the proposed text the start of the next edit."""
    data = _as_file(text)
    with project.locked():
        for path in (_draft_path(macro), _proposed_path(macro)):
            back_up_file(project, proposal_name(macro), path, data)
            write_file(private_path(project.root, path), data)


def _changed(tree: Tree, settings: Settings, root: str, user: StoredSkill, macro: Macro, text: str) -> Skill:
    before = read_skill(tree, posixpath.join(root, user.directory))
    if before is None:
        raise SkillctlError(f"{user.directory} is not a skill's own directory", "Move its SKILL.md into one.")
    uses = [use for use in user.uses if use.macro == macro.id]
    own = own_text(user.text, uses)
    expansions = [_filled(text, dict(zip(macro.template.markers, use.values, strict=True))) for use in uses]
    wanted = "".join(part + expansion for part, expansion in zip(own, [*expansions, ""], strict=True))
    if before.is_package:
        after = _edit_package_source(before, user.text, wanted)
    else:
        after = before.with_files({SKILL_MD: sources.decode(user.data)[1].restore(wanted)})
    files = {path: file.data for path, file in placed(after.files, after.directory).items()}
    refuse_errors(screen_files(files, settings))
    settings = replace(settings, locate={before.name: before.directory}.get)  # its name may mean another skill
    # A fault that the skill had already is not this change's to fix.
    known = {(finding.rule, finding.message) for finding in check_candidate(before, tree, settings)}
    refuse_errors([f for f in check_candidate(after, tree, settings) if (f.rule, f.message) not in known])
    return after


def _normalize_slots(text: str, original: str) -> str:
    """Read `{{ slot1 }}` as `{{slot1}}`.

    People who know other template languages write `{{ slot1 }}`. It is a slot, unless the macro had it as text.
    """
    return _SPACED_MARKER.sub(lambda marker: marker[0] if marker[0] in original else "{{" + marker[1] + "}}", text)


def _filled(text: str, values: dict[str, str]) -> str:
    return _MARKER.sub(lambda marker: values.get(marker[0], marker[0]), text)


def _edit_package_source(package: Skill, before: str, after: str) -> Skill:
    """Make the change in the source that it falls in, since a package's SKILL.md is derived."""
    for name in (WORK, PERSONA):
        source, encoding = sources.decode(package.files[name].data) if name in package.files else ("", None)
        head, found, tail = before.rpartition(source.strip("\n") or "\0")
        if encoding and found and after.startswith(head) and after[len(head) :].endswith(tail):
            text = after[len(head) :].removesuffix(tail)
            changed = package.with_files({name: encoding.restore(f"{text}\n")})
            return with_meta(changed, version=package.meta.version + 1)
    raise SkillctlError(
        f"in the package {package.name}, the change doesn't fall within just one of {WORK} and {PERSONA}",
        "Change one at a time, and leave the frontmatter alone. If SKILL.md is stale, run `skillctl check --fix`.",
    )


def _pending(project: Project, macro: Macro) -> bytes | None:
    path = _proposed_path(macro)
    is_open = project.tree.is_file(path) and proposal_name(macro) in branches.unmerged_branches(project)
    return project.tree.read(path) if is_open else None


def _as_file(text: str) -> bytes:
    return f"{plain(text).rstrip()}\n".encode()


def _draft_path(macro: Macro) -> str:
    return f"{layout.LOCAL}/macros/{macro.id}.md"


def _proposed_path(macro: Macro) -> str:
    return f"{layout.LOCAL}/macros/{macro.id}.proposed.md"
