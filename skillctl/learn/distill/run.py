"""Receipts become a candidate: screen, learn, assemble, and only then look at the holdouts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skillctl._core import layout
from skillctl._core.errors import BadInput, Blocked, SkillctlError, refuse_errors
from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.checks.screen.run import screen_files
from skillctl.evals.agent import agent_executor
from skillctl.evals.proof import Proof, as_examples, prove, prove_on_evidence
from skillctl.evals.results import Evaluation
from skillctl.evals.run import evaluate, evaluate_candidate
from skillctl.evals.scope import check_scopes
from skillctl.learn.distill.assemble import (
    assemble,
    assemble_conventions,
    authored_rules,
    has_manual_script,
    with_manual_rules,
)
from skillctl.learn.distill.authors import TRIES, agent_writer, ask_for_rules, model_writer, parse_rules, shortfall
from skillctl.learn.distill.learner import learn
from skillctl.model.config import Role
from skillctl.model.connect import optional_model
from skillctl.proposals import adoption
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import current_skill, live_candidate, save_candidate
from skillctl.proposals.versions import adopted_versions
from skillctl.skills.evidence.conventions import Convention, parse_convention
from skillctl.skills.evidence.ignored import EvidenceTree
from skillctl.skills.evidence.receipts import Evidence, Receipt, evidence_digests, parse_receipt
from skillctl.skills.evidence.store import (
    convention_files,
    load_conventions,
    load_evidence,
    parse_records,
    receipt_files,
    skills_touched,
)
from skillctl.skills.fix.rule import Author, FixRule
from skillctl.skills.skill import Skill, digest_of, read_skill

_LEAST_RECEIPTS = 2

Announce = Callable[[str], None]


@dataclass(frozen=True)
class DistillOptions:
    """Who writes the rules, if not the built-in learner, and what may confirm their remaining matches."""

    rules_file: Path | None = None
    agent: str = ""
    validator: str | None = None


@dataclass(frozen=True)
class Distilled:
    candidate: Candidate | None
    """None when the adopted skill already says all that the receipts do."""
    proof: Proof
    evaluation: Evaluation
    warnings: Sequence[Finding]
    conventions: Sequence[Convention] = ()


def distill(
    project: Project, name: str, announce: Announce = lambda _: None, choices: DistillOptions | None = None
) -> Distilled:
    """Get rules for a skill's receipts, prove them, save the candidate, and run its holdouts."""
    choices = choices or DistillOptions()
    for note in adoption.reconcile(project, name):
        announce(note)
    evidence, conventions, warnings = read_evidence(project, name)
    if conventions and _distinct_fixes(evidence) < _LEAST_RECEIPTS and not choices.rules_file:
        return _distill_conventions(project, name, evidence, conventions, warnings, announce)
    _require_receipts(name, evidence)
    check_scopes(project, name, is_applying=False)
    start = current_skill(project, name)
    is_scripted = start is not None and has_manual_script(start)
    if is_scripted and choices.rules_file:
        raise SkillctlError(f"{name} has a script of its own, which rules would replace", "Remove the script first.")
    written, blocked = _chosen_rules(project, evidence, choices, announce), None
    is_chosen = written is not None
    if written is None:
        best = _best_at_hand(start, evidence)
        try:
            best = best if is_scripted else _with_model(project, name, evidence, best, announce)
        except Blocked as error:
            blocked = error  # what the learner found is still saved
        written = list(best.rules)
    rules, manual = with_manual_rules(start, written, restore=is_chosen)
    proof = prove(project, name, rules, evidence, keep=manual, validator=choices.validator)
    with project.locked():
        skill = assemble(name, current_skill(project, name), written, proof, evidence, conventions)
        receipts = counted(sum(isinstance(item, Receipt) for item in evidence), "receipt")
        candidate, skill = _saved(project, skill, f"Distilled from {receipts}")
    if blocked:
        raise Blocked(f"{blocked}; {name} has only what could be learned without a model", blocked.remedy)
    if is_scripted:
        message = "the skill's own script was kept, so the learned rules are not what runs"
        warnings.append(Finding("manual-script", Severity.WARNING, skill.path_of("manifest.json"), 1, message))
    if skill.fix_command:
        evaluation = evaluate_candidate(project, skill, f"distill {name}", announce=announce)
    else:
        evaluation = evaluate(skill, project.tree)  # prose alone is never what distilling set out to prove
    return Distilled(candidate, proof, evaluation, warnings, conventions)


def skills_with_new_evidence(project: Project) -> list[str]:
    """Return the unpinned skills whose receipts are not the ones that the adopted version was distilled from."""
    paths = project.tree.list(layout.RECEIPTS)
    names = [name for name in skills_touched(paths, project.settings.skills_dir) if name not in project.settings.pinned]
    return [name for name in names if not _has_learned_its_evidence(project, name)]


def read_evidence(project: Project, name: str) -> tuple[Evidence, list[Convention], list[Finding]]:
    """Screen and parse the receipts, counter-examples and conventions. Returns them with the warnings."""
    files, stated = (read(EvidenceTree(project), name) for read in (receipt_files, convention_files))
    findings = list(screen_files(files | stated, project.settings))
    refuse_errors(findings)
    evidence = sorted(map(parse_receipt, parse_records(files)), key=lambda item: item.id)
    return evidence, list(map(parse_convention, parse_records(stated))), findings


def _distill_conventions(
    project: Project,
    name: str,
    evidence: Evidence,
    conventions: Sequence[Convention],
    warnings: Sequence[Finding],
    announce: Announce,
) -> Distilled:
    with project.locked():
        skill = assemble_conventions(name, current_skill(project, name), evidence, conventions)
        candidate, skill = _saved(project, skill, f"Distilled from {counted(len(conventions), 'convention')}")
    evaluation = evaluate_candidate(project, skill, f"distill {name}", announce=announce)
    if not evaluation.cases:
        evaluation = replace(evaluation, summary="untested: no later comment could be held back")
    return Distilled(candidate, Proof(()), evaluation, warnings, conventions)


def _saved(project: Project, skill: Skill, note: str) -> tuple[Candidate | None, Skill]:
    """Save a skill as the candidate, unless it is the adopted one. Returns it with its version number."""
    if not live_candidate(project, skill.name) and _is_adopted(project, skill):
        return None, skill
    candidate = save_candidate(project, skill.name, skill, made_by="distill", note=note, redo=True)
    return candidate, candidate.skill or skill


def _distinct_fixes(evidence: Evidence) -> int:
    return len({(item.path, item.before, item.after) for item in evidence if isinstance(item, Receipt)})


def _require_receipts(name: str, evidence: Evidence) -> None:
    if (fixes := _distinct_fixes(evidence)) < _LEAST_RECEIPTS:
        message = f"found {counted(fixes, 'distinct receipt')}, and a skill needs at least {_LEAST_RECEIPTS}"
        remedy = f"Record another with `skillctl receipt add {name}`."
        directory = f"{layout.RECEIPTS}/{name}"
        refuse_errors([Finding("too-few-receipts", Severity.ERROR, directory, 1, message, remedy, Exit.EVIDENCE_POOR)])


def _chosen_rules(
    project: Project, evidence: Evidence, choices: DistillOptions, announce: Announce
) -> list[FixRule] | None:
    """Get the rules of the author that the user named, if there is one and it delivers."""
    if choices.rules_file:
        data, path = choices.rules_file.read_bytes(), str(choices.rules_file)
        rules = parse_rules(data, path, Author.PERSON)
        refuse_errors(screen_files({path: data}, project.settings))
        return rules
    if not choices.agent:
        return None
    agent = agent_executor(choices.agent, project)
    announce(f"Asking {agent.name} for rules, in up to {TRIES} tries.")
    proof = ask_for_rules(agent_writer(agent, evidence), Author.AGENT, evidence)
    if proof is None:
        announce(f"{agent.name} wrote no rule that passes the proof, so the built-in learner takes over.")
    return list(proof.rules) if proof else None


def _best_at_hand(start: Skill | None, evidence: Evidence) -> Proof:
    """Keep the rules that someone wrote last time, unless the learner now explains more."""
    earlier = prove_on_evidence(authored_rules(start), evidence)
    if earlier.rules and not earlier.unexplained:
        return earlier
    learned = prove_on_evidence(learn(as_examples(evidence)), evidence)
    return earlier if earlier.rules and len(earlier.unexplained) <= len(learned.unexplained) else learned


def _with_model(project: Project, name: str, evidence: Evidence, best: Proof, announce: Announce) -> Proof:
    """Ask the configured model, if there is one, where the rules leave receipts unexplained or only memorise them."""
    is_good = not any(shortfall(best)[:2]) or (
        any(rule.author != Author.LEARNER for rule in best.rules) and not best.unexplained
    )
    if is_good or not (model := optional_model(project, f"distill {name}")):
        return best
    announce(
        f"No general rule explains the receipts. Asking {model.config.names[Role.WRITER]}, in up to {TRIES} tries."
    )
    try:
        proof = ask_for_rules(model_writer(model, evidence), Author.MODEL, evidence)
    finally:
        announce(model.budget.summary())
    return min(filter(None, (best, proof)), key=shortfall)


def _is_adopted(project: Project, skill: Skill) -> bool:
    return skill.digest == digest_of(read_skill(project.default_tree(), project.settings.skill_dir(skill.name)))


def _has_learned_its_evidence(project: Project, name: str) -> bool:
    adopted = read_skill(project.default_tree(), project.settings.skill_dir(name))
    if adopted is None:
        # Receipts that outlive a retired skill are no reason to bring it back.
        return bool(adopted_versions(project, name))
    try:
        tree = EvidenceTree(project)
        evidence, conventions = load_evidence(tree, name), load_conventions(tree, name)
        if conventions and not evidence:  # they may have joined a skill that was learned from something else
            return adopted.is_package and evidence_digests(conventions).items() <= adopted.meta.evidence.items()
        return adopted.is_package and adopted.meta.evidence == evidence_digests([*evidence, *conventions])
    except BadInput:
        return False  # distilling says what is wrong
