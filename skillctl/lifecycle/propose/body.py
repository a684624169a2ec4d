"""A pull request's title and body. Everything quoted in them is untrusted, and stays text."""

from collections.abc import Sequence

from skillctl.base import layout
from skillctl.base.errors import SkillctlError
from skillctl.base.findings import Finding, exit_code
from skillctl.base.markdown import bullets, code, escape, fence, table
from skillctl.base.progress import Progress
from skillctl.base.templates import fill
from skillctl.base.text import counted
from skillctl.evals.results import Evaluation, Outcome, Verdict
from skillctl.evals.scripts import RULES
from skillctl.evals.sweep import files_in_scope, sweep
from skillctl.evidence.receipts import CounterExample, Receipt, parse_receipt
from skillctl.evidence.store import parse_records, receipt_files
from skillctl.lifecycle.propose.gather import Contents
from skillctl.lifecycle.review.compare import compare_skill
from skillctl.lifecycle.review.skill_markdown import render_skill
from skillctl.outside.project import Project
from skillctl.rules.describe import describe as describe_rule
from skillctl.rules.describe import limits
from skillctl.rules.language import Rule, load_rules
from skillctl.screen.boundary import Profile, screen_text
from skillctl.skills.skill import Skill

_ROWS = 30
_DIFFS = 5
_DIFF_LINES = 30
_CELL_CHARACTERS = 300


def title_of(contents: Contents, *, draft: bool) -> str:
    name, skill = contents.name, contents.after
    if not contents.changes_skill:
        has_evidence = any(map(_is_evidence, contents.changes))
        return f"Add evidence for {name}" if has_evidence else f"Link {name} for more agent hosts"
    if skill is None:
        return f"Retire the skill {name}"
    version = f" to version {skill.meta.version}" if skill.is_package else ""
    title = f"Update the skill {name}{version}" if contents.before else f"Add the skill {name}"
    return f"{title} (unproven)" if draft else title


def describe(
    project: Project,
    contents: Contents,
    evaluation: Evaluation | None,
    warnings: Sequence[Finding],
    progress: Progress,
    *,
    draft: bool,
) -> str:
    skill = contents.after if contents.changes_skill else None
    rules, is_revision = _rules_of(skill), skill is not None and contents.before is not None
    evidence = [parse_receipt(record) for record in parse_records(receipt_files(contents.evidence, contents.name))]
    sections = {
        "Rules": "\n".join(f"- {code(rule.id)}: {describe_rule(rule)}" for rule in rules),
        "Holdouts": _holdouts(contents, evaluation) if evaluation else "",
        "Limits": _limits(rules, evidence) if skill else "",
        "What the fix would change today": _impact(project, skill, progress) if skill and skill.fix_command else "",
        "What changes for an agent": render_skill(compare_skill(contents.before, skill)).strip() if is_revision else "",
        "Symlinks": _symlinks(contents),
        "Evidence": _evidence(contents, evidence),
        "How it was made": contents.candidate.report.strip() if contents.candidate else "",
        "Warnings": _bullets([f"{code(item.rule)}: {escape(item.message)}" for item in warnings]),
    }
    shown = [f"## {title}\n\n{_screened(project, text)}" for title, text in sections.items() if text]
    return fill(__package__, "body.md", sections="\n\n".join([_opening(contents, evaluation, draft=draft), *shown]))


def _opening(contents: Contents, evaluation: Evaluation | None, *, draft: bool) -> str:
    name, note = code(contents.name), contents.candidate.note if contents.candidate else ""
    if not contents.changes_skill:
        return f"Nothing that agents read for {name} changes here."
    if contents.after is None or evaluation is None:
        return f"Merging removes the skill {name}; its evidence and history stay.\n\n{escape(note)}".rstrip()
    without_proof = "Not proven, so this is a draft" if draft else "Unevaluated, so only your review judges it"
    verdict = "Proven" if evaluation.verdict is Verdict.PROVEN else without_proof
    paragraphs = [f"**{verdict}:** {escape(evaluation.summary)}", f"> {escape(contents.after.description)}"]
    return "\n\n".join(filter(None, [*paragraphs, escape(note)]))


def _rules_of(skill: Skill | None) -> Sequence[Rule]:
    if skill is None or RULES not in skill.files:
        return ()
    try:
        return load_rules(skill.files[RULES].data, skill.path_of(RULES))
    except SkillctlError:
        return ()  # a hand-written script may keep anything under that name


def _holdouts(contents: Contents, evaluation: Evaluation) -> str:
    if contents.evidence.is_folder(f"{layout.LOCAL}/holdouts/{contents.name}"):
        return f"{evaluation.passed} of {len(evaluation.cases)} passed. Some are private, so none is listed."
    cases = sorted(evaluation.cases, key=lambda case: case.outcome is Outcome.PASS)
    failures = [case for case in cases if case.outcome is not Outcome.PASS and case.detail][:_DIFFS]
    parts = [
        _table(("Case", "Outcome"), [(code(case.id), case.outcome.value) for case in cases]),
        _bullets([escape(remark) for remark in (*evaluation.gaps, *evaluation.notes)]),
        *(f"{code(case.id)}:\n\n{_excerpt(case.detail)}" for case in failures),
    ]
    return "\n\n".join(filter(None, parts))


def _limits(rules: Sequence[Rule], evidence: Sequence[Receipt | CounterExample]) -> str:
    known = dict.fromkeys(_cell(item.limitation) for item in evidence if isinstance(item, Receipt))
    return _bullets([*known, *(f"{code(rule.id)}: {limit}" for rule in rules for limit in limits(rule))])


def _symlinks(contents: Contents) -> str:
    """Name every link that the proposal adds, changes or removes."""
    links = sorted(contents.links.items())
    return bullets(f"{code(path)} points to {code(to)}." if to else f"Removes {code(path)}." for path, to in links)


def _evidence(contents: Contents, evidence: Sequence[Receipt | CounterExample]) -> str:
    rows = [
        (code(item.id), code(item.path), _cell(item.correction), code(item.validator.command[:_CELL_CHARACTERS]))
        if isinstance(item, Receipt)
        else (code(item.id), code(item.path), "Counter-example: it must stay as it is.", "")
        for item in evidence
    ]
    ours = {path: file for path, file in contents.changes.items() if _is_evidence(path)}
    removed = [f"Removes {code(path)}." for path, file in ours.items() if file is None]
    count = len(ours) - len(removed)
    parts = [
        _table(("Receipt", "File", "Correction", "Checked at the time with"), rows),
        f"This pull request adds or changes {counted(count, 'evidence file')}." if count else "",
        _bullets(removed),
    ]
    return "\n\n".join(filter(None, parts))


def _impact(project: Project, skill: Skill, progress: Progress) -> str:
    # An untracked file is the user's own business, and its lines don't belong in a pull request.
    tracked = set(project.git.fields("ls-files", "-z"))
    paths = [path for path in files_in_scope(project, skill.name) if path in tracked]
    try:
        edits = [edit for edit in sweep(project, skill, paths, progress) if edit.after != edit.before]
    except SkillctlError as error:
        return f"This could not be worked out: {_cell(error.message)}"
    if not edits:
        return f"Nothing, in {counted(len(paths), 'tracked file')}."
    parts = [
        f"{len(edits):,} of {counted(len(paths), 'tracked file')}. This pull request doesn't edit them; "
        f"once it is merged, {code(f'skillctl apply {skill.name} .')} does.",
        *(_screened(project, _excerpt(edit.diff)) for edit in edits[:_DIFFS]),
        _bullets([code(edit.path) for edit in edits[_DIFFS:]]),
    ]
    return "\n\n".join(filter(None, parts))


def _screened(project: Project, text: str) -> str:
    is_refused = exit_code(screen_text(text, "pull request", Profile.SKILL, project.settings))
    return "Left out here, because `skillctl screen` refuses something in it." if is_refused else text


def _is_evidence(path: str) -> bool:
    return layout.is_under(path, layout.RECEIPTS) or layout.is_under(path, layout.HOLDOUTS)


def _cell(text: str) -> str:
    return escape(text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}…")


def _excerpt(diff: str) -> str:
    lines = [line[:_CELL_CHARACTERS] for line in diff.splitlines()]
    more = [f"… and {counted(len(lines) - _DIFF_LINES, 'more line')}"] if len(lines) > _DIFF_LINES else []
    return fence("\n".join(lines[:_DIFF_LINES] + more), "diff")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return table(header, rows, _ROWS) if rows else ""


def _bullets(items: Sequence[str]) -> str:
    return bullets(items, _ROWS)
