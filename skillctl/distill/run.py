"""Receipts become a candidate: screen, learn, assemble, and only then look at the holdouts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from skillctl.base import layout
from skillctl.base.errors import BadInput, Blocked, refuse_errors
from skillctl.base.findings import Exit, Finding, Severity
from skillctl.base.text import counted
from skillctl.distill.assemble import assemble, has_manual_script
from skillctl.distill.model import TRIES, Evidence, Fix, ask_for_fix, earlier_fix, falls_short
from skillctl.evals.results import Evaluation
from skillctl.evals.suite import evaluate, evaluate_candidate
from skillctl.evals.sweep import files_in_scope
from skillctl.evidence.receipts import CounterExample, Receipt, evidence_digests, parse_receipt
from skillctl.evidence.store import parse_records, receipt_files, skills_touched
from skillctl.lifecycle import adoption
from skillctl.lifecycle.candidate import Candidate
from skillctl.lifecycle.candidates import current_skill, live_candidate, save_candidate
from skillctl.lifecycle.versions import adopted_versions
from skillctl.llm.config import Role
from skillctl.llm.connect import optional_model
from skillctl.outside.project import Project
from skillctl.rules.doubts import Doubt, settling_file
from skillctl.rules.examples import Example
from skillctl.rules.learn import Learned, learn
from skillctl.screen.boundary import screen_files
from skillctl.skills.skill import Skill, digest_of, read_skill

_LEAST_RECEIPTS = 2
_DOUBT_SEARCH_BYTES = 1_000_000


@dataclass(frozen=True)
class Distilled:
    candidate: Candidate | None
    """None when the adopted skill already says all that the receipts do."""
    learned: Learned
    evaluation: Evaluation
    warnings: Sequence[Finding]
    doubt: Doubt | None
    model_fix: Fix | None = None


def distill(project: Project, name: str, announce: Callable[[str], None] = lambda _: None) -> Distilled:
    for note in adoption.settle(project, name):
        announce(note)
    evidence, warnings = read_evidence(project, name)
    learned = learn([_example(item) for item in evidence])
    fix, blocked = None, None
    try:
        fix = _model_fix(project, name, evidence, learned, announce) if falls_short(learned) else None
    except Blocked as error:
        blocked = error  # what the learner found is still saved
    learned = Learned(fix.rules, ()) if fix else learned
    receipts = [item for item in evidence if isinstance(item, Receipt)]
    unexplained = [receipt for receipt in receipts if receipt.id in learned.unexplained]
    with project.locked():
        skill = assemble(
            name, current_skill(project, name), learned.rules, evidence, unexplained, fix.script if fix else ""
        )
        candidate = None
        if live_candidate(project, name) or not _is_adopted(project, skill):
            note = f"Distilled from {counted(len(receipts), 'receipt')}"
            candidate = save_candidate(project, name, skill, made_by="distill", note=note, redo=True)
            skill = candidate.skill or skill
    if blocked:
        raise Blocked(f"{blocked}; {name} has only what could be learned without a model", blocked.remedy)
    if has_manual_script(skill):
        message = "the skill's own script was kept, so the learned rules may not be what runs"
        warnings.append(Finding("manual-script", Severity.WARNING, skill.path_of("manifest.json"), 1, message))
    doubt = settling_file(learned, _files_like(project, name, receipts))
    if skill.fix_command:
        evaluation = evaluate_candidate(project, skill, f"distill {name}", announce=announce)
    else:
        evaluation = evaluate(skill, project.tree)  # prose alone is never what distilling set out to prove
    return Distilled(candidate, learned, evaluation, warnings, doubt, fix)


def skills_with_new_evidence(project: Project) -> list[str]:
    """The unpinned skills whose receipts are not the ones that the adopted version was distilled from."""
    paths = project.tree.list(layout.RECEIPTS)
    names = [name for name in skills_touched(paths, project.settings.skills_dir) if name not in project.settings.pinned]
    return [name for name in names if not _has_learned_its_evidence(project, name)]


def read_evidence(project: Project, name: str) -> tuple[list[Receipt | CounterExample], list[Finding]]:
    """The receipts and counter-examples once they have passed the boundary, and its warnings."""
    files = receipt_files(project.tree, name)
    findings = list(screen_files(files, project.settings))
    refuse_errors(findings)
    evidence = sorted(map(parse_receipt, parse_records(files)), key=lambda item: item.id)
    fixes = {(item.path, item.before, item.after) for item in evidence if isinstance(item, Receipt)}
    if len(fixes) < _LEAST_RECEIPTS:
        message = f"found {counted(len(fixes), 'distinct receipt')}, and a skill needs at least {_LEAST_RECEIPTS}"
        remedy = f"Record another with `skillctl receipt add {name}`."
        folder = f"{layout.RECEIPTS}/{name}"
        refuse_errors([Finding("too-few-receipts", Severity.ERROR, folder, 1, message, remedy, Exit.EVIDENCE_POOR)])
    return evidence, findings


def _model_fix(
    project: Project, name: str, evidence: Evidence, learned: Learned, announce: Callable[[str], None]
) -> Fix | None:
    start = current_skill(project, name)
    if start and has_manual_script(start):
        return None
    if fix := earlier_fix(start, evidence):
        return fix
    model = optional_model(project, f"distill {name}")
    if model is None:
        return None
    announce(
        f"No general rule explains the receipts. Asking {model.config.names[Role.WRITER]}, in up to {2 * TRIES} tries."
    )
    try:
        return ask_for_fix(model, evidence, learned)
    finally:
        announce(model.budget.summary())


def _example(item: Receipt | CounterExample) -> Example:
    if isinstance(item, Receipt):
        return Example(item.id, item.path, item.before, item.after, item.correction)
    return Example(item.id, item.path, item.before, item.before)


def _is_adopted(project: Project, skill: Skill) -> bool:
    return skill.digest == digest_of(read_skill(project.default_tree(), project.settings.skill_folder(skill.name)))


def _has_learned_its_evidence(project: Project, name: str) -> bool:
    adopted = read_skill(project.default_tree(), project.settings.skill_folder(name))
    if adopted is None:
        # Receipts that outlive a retired skill are no reason to bring it back.
        return bool(adopted_versions(project, name))
    try:
        evidence = list(map(parse_receipt, parse_records(receipt_files(project.tree, name))))
        return adopted.is_package and adopted.meta.evidence == evidence_digests(evidence)
    except BadInput:
        return False  # distilling says what is wrong


def _files_like(project: Project, name: str, receipts: Sequence[Receipt]) -> Iterator[tuple[str, str]]:
    """Files of the receipts' types, those in their folders first, for as long as that stays quick."""
    suffixes = {PurePosixPath(receipt.path).suffix for receipt in receipts}
    folders = {PurePosixPath(receipt.path).parent for receipt in receipts}
    paths = [path for path in map(PurePosixPath, files_in_scope(project, name)) if path.suffix in suffixes]
    budget = _DOUBT_SEARCH_BYTES
    for path in sorted(paths, key=lambda path: path.parent not in folders):
        data = project.tree.read(str(path))
        if (budget := budget - len(data)) < 0:
            return
        with suppress(UnicodeDecodeError):
            yield str(path), data.decode()
