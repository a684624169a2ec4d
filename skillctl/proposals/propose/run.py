"""Screen, check and evaluate a skill, and only then send it."""

import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from skillctl._core import layout
from skillctl._core.errors import Blocked, NotProven, refuse_errors
from skillctl._core.filetree import Tree
from skillctl._core.findings import Finding
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl._core.settings import load_settings
from skillctl._core.text import counted
from skillctl.checks.lint.run import check_candidate
from skillctl.checks.screen.run import screen_files
from skillctl.evals.harness import open_harness
from skillctl.evals.results import Evaluation, Verdict
from skillctl.evals.run import run_suite, skill_descriptions
from skillctl.evals.suite import load_suite
from skillctl.proposals import adoption, versions
from skillctl.proposals.branches import WouldOverwrite
from skillctl.proposals.candidates import candidate_dir, load_candidate
from skillctl.proposals.conflicts import refuse_conflicts
from skillctl.proposals.propose.artifact import save_proposal
from skillctl.proposals.propose.body import describe, title_of
from skillctl.proposals.propose.gather import ProposalContents, gather
from skillctl.proposals.pull_requests import Proposal, ProposalOutcome, PublishFailed, SendResult, build_tree, send
from skillctl.proposals.skill_template import refuse_placeholders
from skillctl.skills.evidence.store import convention_files


@dataclass(frozen=True)
class ProposeOptions:
    unproven: bool = False
    dry_run: bool = False
    out: Path | None = None
    """Save the proposal in this directory instead of sending it."""
    automatic: bool = False
    gate: str | None = None
    wait: Callable[[float], None] = time.sleep
    """Sits out a rate limit."""


@dataclass(frozen=True)
class ProposalVerdict:
    contents: ProposalContents
    evaluation: Evaluation | None
    """None where there is nothing to prove: evidence alone, or a retirement."""
    warnings: Sequence[Finding]

    @property
    def lacks_proof(self) -> bool:
        return self.evaluation is not None and self.evaluation.verdict is not Verdict.PROVEN


def evaluate_proposal(
    project: Project, name: str, base: str, progress: Progress, announce: Callable[[str], None]
) -> ProposalVerdict:
    """Screen, check and evaluate a proposal. `announce` hears what any prompt cases will cost."""
    contents = gather(project, name, base)
    files = {path: file.data for path, file in contents.changes.items() if file}
    screened = screen_files(files, project.settings, published=project.git.at(base))
    findings = [_at_source(project, contents, finding) for finding in screened]
    refuse_errors(findings)
    if contents.after is None or not contents.changes_skill:
        return ProposalVerdict(contents, None, findings)
    skill, default = contents.after, project.git.at(base)
    refuse_conflicts(skill)
    refuse_placeholders(skill, contents.before)
    checked = check_candidate(skill, default, project.settings)
    findings += [_at_source(project, contents, finding) for finding in checked]
    refuse_errors(findings)
    harness = cache(partial(open_harness, project, f"propose {name}", progress=progress, announce=announce))
    library = partial(skill_descriptions, default, project.settings.skills_dir)
    suite = load_suite(skill, contents.evidence)
    evaluation = run_suite(suite, skill, contents.before, harness, library)
    if not (suite.files or suite.prompts) and (gap := _why_holdouts_are_due(project, contents, default)):
        evaluation = replace(evaluation, verdict=Verdict.NOT_PROVEN, gaps=(*evaluation.gaps, gap))
    return ProposalVerdict(contents, evaluation, findings)


def _why_holdouts_are_due(project: Project, contents: ProposalContents, default: Tree) -> str | None:
    """Say why a skill must have holdouts, if it must.

    What people wrote may be left to its reviewers. The gate goes by the default branch's settings too.
    """
    if any(settings.section("eval").get("require_holdouts") for settings in (project.settings, load_settings(default))):
        return "eval.require_holdouts is set"
    if contents.candidate and contents.candidate.made_by == "distill" and not _is_prose_only(contents):
        return "what is learned from receipts needs holdouts"
    return None


def _is_prose_only(contents: ProposalContents) -> bool:
    """Whether a skill states conventions and edits nothing, so that a reviewer can judge it by reading."""
    return bool(
        contents.after and not contents.after.fix_command and convention_files(contents.evidence, contents.name)
    )


def _is_left_to_review(contents: ProposalContents) -> bool:
    """Whether an automatic run may propose a skill that nothing has tested."""
    return _is_prose_only(contents) or bool(contents.candidate and contents.candidate.made_by == "update")


def refuse_unproven(judged: ProposalVerdict, options: ProposeOptions) -> SendResult | None:
    """Stop a proposal that isn't proven.

    None if the proposal may go. Otherwise a person gets an error, and an automatic run moves on.
    """
    contents, evaluation = judged.contents, judged.evaluation
    if evaluation is None or not judged.lacks_proof or options.unproven:
        return None
    if evaluation.verdict is Verdict.UNEVALUATED and (not options.automatic or _is_left_to_review(contents)):
        return None
    name = contents.name
    draft = f"`skillctl propose {name} --unproven` opens a draft that says so"
    if evaluation.verdict is Verdict.BLOCKED:
        raise Blocked(f"the holdouts of {name} can't run here: {evaluation.summary}", f"Nothing was sent. {draft}.")
    message = f"{name} is not proven: {evaluation.summary}"
    if not options.automatic:
        raise NotProven(message, f"Nothing was sent. Improve it or its holdouts; or {draft}.")
    # The team listed the documents or follows the upstream, so it gets the result even if that is "not shown".
    is_wanted = contents.candidate and contents.candidate.made_by in ("study", "update")
    return None if is_wanted else SendResult(name, ProposalOutcome.SKIPPED, notes=(message,))


def skip_if_protected(project: Project, name: str, base: str, options: ProposeOptions) -> SendResult | None:
    """Skip what an automatic run must not touch."""
    if not options.automatic:
        return None
    if name in project.settings.pinned:
        return SendResult(name, ProposalOutcome.SKIPPED, notes=(f"{name} is pinned in the settings.",))
    is_gone = not project.git.at(base).is_dir(project.settings.skill_dir(name))
    if is_gone and versions.adopted_versions(project, name, base):
        return SendResult(
            name, ProposalOutcome.SKIPPED, notes=(f"{name} was retired, and only a person brings it back.",)
        )
    return None


def build_proposal(project: Project, judged: ProposalVerdict, options: ProposeOptions, progress: Progress) -> Proposal:
    contents = judged.contents
    # A team without a model could never take such a draft further.
    is_untested = (
        judged.evaluation and judged.evaluation.verdict is Verdict.UNEVALUATED and _is_left_to_review(contents)
    )
    draft = judged.lacks_proof and (options.unproven or (options.automatic and not is_untested))
    body = describe(project, contents, judged.evaluation, judged.warnings, draft=draft)
    return Proposal(contents.name, title_of(contents, draft=draft), body, contents.changes, draft)


def deliver(project: Project, proposal: Proposal, base: str, options: ProposeOptions) -> SendResult:
    """Send a skill's proposal, and clear the way for the `git pull` that follows its merge."""
    if options.dry_run or options.out:
        paths = build_tree(project, proposal, base)[1]
        if options.out and paths:
            save_proposal(project, options.out, proposal, base)
        return SendResult(
            proposal.name,
            ProposalOutcome.READY if paths else ProposalOutcome.UNCHANGED,
            draft=proposal.draft,
            paths=paths,
        )
    with project.locked():
        try:
            sent = send(project, proposal, base, automatic=options.automatic, gate=options.gate, wait=options.wait)
        except PublishFailed as error:
            error.remedy = "\n  ".join([error.remedy, *_after_push(project, proposal, error.sent)])
            raise
        except WouldOverwrite as error:
            if not options.automatic:
                raise
            return SendResult(proposal.name, ProposalOutcome.SKIPPED, notes=(error.message,))
        return replace(sent, notes=(*sent.notes, *_after_push(project, proposal, sent)))


def _after_push(project: Project, proposal: Proposal, sent: SendResult) -> list[str]:
    if sent.commit is None:
        return []
    candidate = load_candidate(project, proposal.name)
    notes = adoption.store_as_proposed(project, candidate) if candidate else []
    if moved := adoption.park_evidence(project, proposal.name, proposal.changes):
        notes.append(
            f"Moved {counted(len(moved), 'untracked evidence file')} to {layout.PROPOSED}, where distill and eval "
            "still find them; they would have stopped `git pull` after the merge."
        )
    if in_the_way := _uncommitted(project, proposal.name, sent.paths):
        command = shlex.join(["git", "stash", "-u", "--", *in_the_way])
        notes.append(f"Your uncommitted copies stay. Run `{command}` before you pull or merge the adopted ones.")
    return notes


def _uncommitted(project: Project, name: str, paths: Sequence[str]) -> list[str]:
    directories = (project.settings.skill_dir(name), *adoption.evidence_dirs(name))
    places = {
        next((directory for directory in directories if layout.is_under(path, directory)), path) for path in paths
    }
    status = ("status", "--porcelain", "--untracked-files=all", "--")
    return [place for place in sorted(places) if project.git.run(*status, place, env={"GIT_OPTIONAL_LOCKS": "0"})]


def _at_source(project: Project, contents: ProposalContents, finding: Finding) -> Finding:
    """Move a finding to the file that the user has to edit."""
    directories = (project.settings.skill_dir(contents.name), candidate_dir(contents.name))
    for directory in directories:
        if contents.after and layout.is_under(finding.path, directory):
            return replace(finding, path=contents.after.directory + finding.path.removeprefix(directory))
    if project.tree.list(finding.path):
        return finding
    return replace(finding, path=adoption.parked_evidence(project.tree, contents.name).get(finding.path, finding.path))
