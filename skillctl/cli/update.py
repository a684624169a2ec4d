"""The `skillctl update` command."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import SkillctlError, WrongUsage
from skillctl._core.findings import Exit, exit_code
from skillctl._core.layout import checked_name
from skillctl._core.repository import Project, open_project
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.proposals.upstream.remote import Remote
    from skillctl.proposals.upstream.update import Updated, Upstream


@dataclass(frozen=True)
class _Outcome:
    name: str
    state: str
    text: str
    code: Exit = Exit.OK
    details: dict[str, object] = field(default_factory=dict)


@click.command("update")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--check", is_flag=True, help="Only say which skills are outdated, and exit 1 if any is.")
@click.option("--to", "target", metavar="REF", help="With one NAME: follow this branch, tag or commit, or URL@REF.")
@options.output_format()
def command(names: tuple[str, ...], check: bool, target: str | None) -> Exit:
    """Merge upstream's changes into imported skills, as candidates.

    Your own edits are kept. A branch is followed to its tip, a tag to the newest release, and a commit stays. Exits 1
    on a conflict, and 54 if your holdouts fail.

    \b
    Examples:
      skillctl update --check
      skillctl update
      skillctl update pdf --to v2.0.0
    """
    from skillctl.proposals.upstream.remote import open_remote
    from skillctl.proposals.upstream.update import imported_names

    if target is not None and len(names) != 1:
        raise WrongUsage("--to is for one skill", "Give one NAME.")
    project = open_project()
    chosen = [checked_name(name) for name in dict.fromkeys(names)]
    outcomes: list[_Outcome] = []
    with ExitStack() as stack:
        remote = cache(lambda url: stack.enter_context(open_remote(project, url)))
        for name in chosen or [name for name in imported_names(project) if name not in project.settings.pinned]:
            try:
                outcomes.append(_update(project, name, remote, target, check=check))
            except SkillctlError as error:
                if len(chosen) == 1:
                    raise
                # One skill's trouble holds up no other.
                output.note(f"{name} was not updated:")
                output.failure(error, as_json=False)
                details = {"message": error.message, "findings": [finding.as_json() for finding in error.findings]}
                outcomes.append(_Outcome(name, "failed", f"{name}: failed", error.code, dict(details)))
    skills = [{"name": outcome.name, "state": outcome.state, **outcome.details} for outcome in outcomes]
    text = (
        "\n".join(outcome.text for outcome in outcomes) or "No skill was imported with `skillctl new --from URL@REF`."
    )
    output.result({"skills": skills}, text)
    if ready := next((one.name for one in outcomes if one.state == "updated" and not one.code), None):
        output.next_step(f"skillctl propose {ready}")
    return max((outcome.code for outcome in outcomes), default=Exit.OK)


def _update(
    project: Project, name: str, remote_at: Callable[[str], "Remote"], target: str | None, *, check: bool
) -> _Outcome:
    from skillctl.proposals import adoption
    from skillctl.proposals.upstream.last_check import save_last_check
    from skillctl.proposals.upstream.remote import is_remote, split_source
    from skillctl.proposals.upstream.update import look_upstream, merge_upstream, pinned_skill
    from skillctl.skills.installers import Installers

    if command := Installers(project.tree).update_command(project.settings.skill_dir(name)):
        return _Outcome(name, "other-tool", f"{name}: another tool installed it; run `{command}`")
    for note in [] if check else adoption.reconcile(project, name):
        output.note(note)
    skill, pin = pinned_skill(project, name)
    url, ref = split_source(target) if target and is_remote(target) else (pin.url, target)
    remote = remote_at(url)
    upstream = look_upstream(project, skill, pin, remote, pin.ref if target and ref is None else ref)
    details: dict[str, object] = {"pinned": asdict(pin), "upstream": asdict(upstream.new_pin)}
    if not (upstream.is_outdated or (target and upstream.new_pin != pin)):
        outcome = _Outcome(name, "current", f"{name}: up to date with {pin}", details=details)
    elif check:
        outcome = _Outcome(name, "outdated", f"{name}: outdated; there is {upstream.new_pin}", Exit.FAILED, details)
    else:
        outcome = _reviewed(project, upstream, merge_upstream(project, upstream, remote), details)
    save_last_check(project, name, pin, upstream.new_pin)
    return outcome


def _reviewed(project: Project, upstream: "Upstream", updated: "Updated", details: dict[str, object]) -> _Outcome:
    """Show the conflicts, or else what changes for an agent and how our holdouts fare."""
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.cli._shared.evaluations import describe_evaluation, proof_code
    from skillctl.evals.run import evaluate_candidate
    from skillctl.proposals.conflicts import conflict_excerpts
    from skillctl.proposals.review.compare import compare_skill
    from skillctl.proposals.review.skill_markdown import render_skill

    candidate, name = updated.candidate, updated.candidate.name
    assert candidate.skill is not None
    details = {**details, **candidate_json(candidate), "conflicts": updated.conflicts}
    if updated.conflicts:
        shown = [
            f"Conflict in {candidate.skill.path_of(path)}:\n"
            + conflict_excerpts(candidate.skill, path, updated.deleted_by.get(path))
            for path in updated.conflicts
        ]
        lines = [candidate_line(candidate), *shown, f"Resolve these there, then run `skillctl propose {name}`."]
        return _Outcome(name, "conflict", "\n".join(lines), Exit.FAILED, details)
    output.warn(updated.findings)
    details["findings"] = [finding.as_json() for finding in updated.findings]
    if exit_code(updated.findings):
        return _Outcome(name, "failed", f"{candidate_line(candidate)} It fails `check`.", Exit.FAILED, details)
    review = render_skill(compare_skill(upstream.ours, candidate.skill)).strip()
    evaluation = evaluate_candidate(project, candidate.skill, f"update {name}", output.progress, output.note)
    code = Exit.OK if evaluation.verdict == "unevaluated" else proof_code(evaluation)
    text = "\n\n".join(filter(None, [candidate_line(candidate), review, describe_evaluation(evaluation)]))
    return _Outcome(name, "updated", text, code, {**details, "review": review, "evaluation": evaluation.as_json()})
