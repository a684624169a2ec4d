"""Documents become a candidate: screen, play, assemble, and only then write and run the holdouts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from skillctl._core import escape, layout
from skillctl._core.documents.passages import whole
from skillctl._core.documents.read import Document
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import File
from skillctl._core.findings import Finding, Severity
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.evals.comparison import compare_skill
from skillctl.evals.draft import holdout_records, write_holdouts
from skillctl.evals.harness import Harness
from skillctl.evals.judge import check_judge
from skillctl.evals.outbound import screen_skill, screen_suite
from skillctl.evals.results import Evaluation, Verdict
from skillctl.evals.run import CaseFilter, adopted_base, run_suite, skill_descriptions
from skillctl.evals.suite import load_suite
from skillctl.evals.tasks import with_document
from skillctl.learn.study import holdouts, report
from skillctl.learn.study.assemble import SelfPlayResult, assemble, has_studied
from skillctl.learn.study.plan import StudyPlan, estimate, parts_for
from skillctl.learn.study.selfplay import Game, play
from skillctl.learn.study.sources import digest_of_sources, read_sources
from skillctl.model.client import Model, Request, prompt
from skillctl.model.config import Role
from skillctl.model.failures import ContextWindowTooSmall
from skillctl.model.replies import TEXT, UnusableReply, object_of
from skillctl.proposals import adoption
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import current_skill, save_candidate
from skillctl.proposals.versions import adopted_versions
from skillctl.skills.evidence.ignored import EvidenceTree
from skillctl.skills.evidence.prompts import prompt_digest
from skillctl.skills.skill import SKILL_MD, Skill, read_skill

_SMALLEST_WINDOW = 2_000
_DESCRIPTION_LENGTH = 900


@dataclass(frozen=True)
class StudyResult:
    candidate: Candidate
    games: Sequence[Game]
    evaluation: Evaluation
    new_holdouts: Sequence[str]
    findings: Sequence[str]
    """What else was and wasn't shown, a sentence each."""
    warnings: Sequence[Finding]


def study(project: Project, name: str, documents: Sequence[Document], plan: StudyPlan, harness: Harness) -> StudyResult:
    """Study screened documents. Nothing but the cache is written until self-play is over."""
    model = harness.require_model()
    for note in adoption.reconcile(project, name):
        harness.announce(note)
    _screen_what_is_there(project, name, harness)
    existing = holdouts.existing_holdouts(project, name)
    games = play_all(harness, documents, plan, {prompt_digest(case.prompt) for case in existing.values()})
    description = _describe(model, games)
    result = SelfPlayResult(
        games, description, digest_of_sources(documents), model.config.names[Role.REASONER], plan.closed_book
    )

    start = current_skill(project, name)
    fresh = holdouts.fresh_holdouts(
        project, model, assemble(name, start, result), games, [*existing.values()], plan.holdouts
    )
    warnings = list(holdouts.outdated(existing, whole(documents)))
    if (count := len(existing) + len(fresh)) < plan.holdouts:
        message = f"the model set only {count} of the {plan.holdouts} holdouts; the rest were repeats, or were refused"
        warnings.append(Finding("few-holdouts", Severity.WARNING, f"{layout.HOLDOUTS}/{name}", 1, message))
    findings = [f"{warning.path}: {warning.message}." for warning in warnings]
    records = holdout_records(name, fresh)
    with project.locked():
        candidate = _save(project, name, result, findings)
        write_holdouts(project, records)

    assert candidate.skill is not None
    evaluation = _evaluate(project, candidate.skill, harness)
    if evaluation.comparison and evaluation.verdict is not Verdict.BLOCKED and not plan.closed_book:
        findings.insert(0, _what_the_rules_add(project, candidate.skill, result, harness))
        candidate = _save(project, name, result, findings)
    return StudyResult(candidate, games, evaluation, list(records), findings, warnings)


def play_all(
    harness: Harness, documents: Sequence[Document], plan: StudyPlan, reserved: Collection[str] = ()
) -> list[Game]:
    """Play a game for each part. If the server's window proves smaller than configured, cut the parts smaller."""
    model = harness.require_model()
    while True:
        parts = parts_for(model.config.limits, documents)
        harness.announce(f"Studying {counted(len(parts), 'part')}. {model.budget.forecast(*estimate(plan, parts))}")
        try:
            check_judge(model)
            harness.check_executor()
            return model.map(lambda part: play(model, part, plan, reserved, harness.announce), parts)
        except ContextWindowTooSmall:
            window = model.config.limits.context_tokens // 2
            if window < _SMALLEST_WINDOW:
                raise
            harness.announce(f"That was too long for the model. Trying as if model.context_tokens were {window}.")
            model.shrink_context(window)


def skills_to_study(project: Project) -> list[str]:
    """Return the listed, unpinned skills whose adopted version was not studied from today's documents."""
    names = map(layout.checked_name, map(str, project.settings.section("study").get("documents", {})))
    return [name for name in sorted(names) if name not in project.settings.pinned and _is_behind(project, name)]


def plan_for(project: Project, **chosen: Any) -> StudyPlan:
    """Make the plan. The command line wins over the settings."""
    values = {**project.settings.section("study"), **{key: value for key, value in chosen.items() if value is not None}}
    values.pop("documents", None)
    return StudyPlan(**values)


def _is_behind(project: Project, name: str) -> bool:
    adopted = read_skill(project.default_tree(), project.settings.skill_dir(name))
    if adopted is None:
        # A listing that outlives a retired skill is no reason to bring it back.
        return not adopted_versions(project, name)
    try:
        return not has_studied(adopted, digest_of_sources(read_sources(project, name, ())))
    except SkillctlError:
        return True  # studying it says what is wrong


def _screen_what_is_there(project: Project, name: str, harness: Harness) -> None:
    """Screen the existing skill and its holdouts.

    The skill so far and its holdouts are sent only at the end, but a refusal must come before any spending.
    """
    skill = current_skill(project, name) or Skill(name, {SKILL_MD: File(b"")})
    screen_skill(harness, skill)
    screen_suite(harness, load_suite(skill, EvidenceTree(project)), skill, adopted_base(project, skill))


def _describe(model: Model, games: Sequence[Game]) -> str:
    def read(reply: dict[str, str]) -> str:
        # Some hosts reject a description that holds angle brackets.
        text = " ".join(re.sub("[<>]", "", reply["description"]).split())
        if not 0 < len(text) <= _DESCRIPTION_LENGTH:
            raise UnusableReply("the description must be one to three sentences")
        return escape.disable_load_commands(text)

    topics = ", ".join(dict.fromkeys(rule.topic for game in games for rule in game.rules))[:2_000]
    instructions = with_document(games[0].part, prompt(__package__, "describe"))
    request = Request(Role.GENERATOR, instructions, f"Topics of its rules: {topics or 'none'}")
    return model.json(request, object_of(description=TEXT), read)


def _save(project: Project, name: str, result: SelfPlayResult, findings: Sequence[str]) -> Candidate:
    with project.locked():
        return save_candidate(
            project,
            name,
            assemble(name, current_skill(project, name), result),
            made_by="study",
            note=f"Studied {counted(len(result.documents), 'document')}",
            report=report.pull_request_report(result.games, result.model, findings),
            redo=True,
        )


def _evaluate(project: Project, skill: Skill, harness: Harness) -> Evaluation:
    library = partial(skill_descriptions, project.head_tree(), project.settings.skills_dir)
    suite = load_suite(skill, EvidenceTree(project))
    return run_suite(suite, skill, adopted_base(project, skill), lambda: harness, library, CaseFilter.PROMPTS)


def _what_the_rules_add(project: Project, skill: Skill, result: SelfPlayResult, harness: Harness) -> str:
    if not any(game.rules for game in result.games):
        return report.what_the_rules_add(None)
    documents_alone = assemble(skill.name, skill, result, with_rules=False)
    cases = load_suite(skill, EvidenceTree(project)).prompts
    return report.what_the_rules_add(compare_skill(harness, cases, skill, documents_alone))
