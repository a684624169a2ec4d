"""The `skillctl study` command."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import Blocked, SkillctlError, WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.layout import HOLDOUTS, checked_name
from skillctl._core.repository import Project, open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output
from skillctl.cli._shared.evaluations import describe_evaluation, proof_code

if TYPE_CHECKING:
    from skillctl._core.documents.read import Document
    from skillctl.evals.harness import Harness
    from skillctl.learn.study.plan import StudyPlan
    from skillctl.learn.study.run import StudyResult


@click.command("study")
@click.argument("name", required=False)
@click.argument("documents", metavar="[DOCUMENT]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--listed", is_flag=True, help="Every skill whose listed documents changed; unproven ones are no error.")
@click.option("--rounds", type=click.IntRange(1, 50), help="Rounds of self-play.  [default: 5]")
@click.option("--tasks", type=click.IntRange(1, 50), help="Tasks in each round.  [default: 5]")
@click.option("--holdouts", type=click.IntRange(5, 200), help="Fresh tasks to prove the skill on.  [default: 20]")
@click.option("--closed-book", is_flag=True, default=None, help="Don't copy the documents into the skill.")
@click.option("--dry-run", is_flag=True, help="Read and screen the documents and estimate the cost; call nothing.")
@options.output_format()
def command(name: str | None, documents: tuple[Path, ...], listed: bool, dry_run: bool, **sizes: int | None) -> Exit:
    """Learn a skill from documents by self-play, then run its holdouts.

    Reads Markdown, text, HTML, PDF and Word files, or directories of them; by default, those that the settings list for
    NAME. Needs a model. Exits 54 if the skill is not shown to help. An interrupted run resumes from its cache.

    \b
    Examples:
      skillctl study deploy docs/runbook.md
      skillctl study payments specs/ --dry-run
    """
    from skillctl.learn.study.run import plan_for, study

    if listed == bool(name) or (listed and dry_run):
        raise WrongUsage("say what to study", "Give a NAME and its documents, or --listed alone.")
    project = open_project()
    plan = plan_for(project, **sizes)
    if not name:
        return _study_listed(project, plan)
    sources = _sources(project, checked_name(name), documents, plan)
    if dry_run:
        return _estimate(project, sources, plan)
    harness = _harness(project, f"study {name}")
    try:
        studied = study(project, name, sources, plan, harness)
    finally:
        output.note(harness.require_model().budget.summary())
    output.warn(studied.warnings)
    output.result({**_as_json(studied), "usage": harness.require_model().budget.as_json()}, _as_text(studied))
    code = proof_code(studied.evaluation)
    steps = {
        Exit.OK: f"skillctl propose {name}",
        Exit.NOT_PROVEN: f"`skillctl propose {name} --unproven` opens a draft",
    }
    output.next_step(steps.get(code, "run this again; finished calls are cached"))
    return code


def _study_listed(project: Project, plan: "StudyPlan") -> Exit:
    """Study every listed skill. One skill's failure holds up no other."""
    from skillctl.learn.study.run import skills_to_study, study

    names, done, code = skills_to_study(project), [], Exit.OK
    try:
        harness = _harness(project, "study --listed") if names else None
    except Blocked as error:
        raise Blocked(
            f"the documents of {', '.join(names)} changed and were not studied: {error}", error.remedy
        ) from None
    for name in names:
        assert harness is not None
        try:
            done.append(study(project, name, _sources(project, name, (), plan), plan, harness))
        except SkillctlError as error:
            output.note(f"{name} was not studied:")
            output.failure(error, as_json=False)
            code = max(code, error.code)
    if any(proof_code(studied.evaluation) is Exit.BLOCKED for studied in done):
        code = max(code, Exit.BLOCKED)
    output.result(
        {
            "candidates": [studied.candidate.name for studied in done],
            "skills": [studied.evaluation.as_json() for studied in done],
            "usage": harness and harness.require_model().budget.as_json(),
        },
        "\n\n".join(map(_as_text, done)) if names else "No listed document has changed.",
    )
    if harness:
        output.note(harness.require_model().budget.summary())
    return code


def _sources(project: Project, name: str, given: Sequence[Path], plan: "StudyPlan") -> "list[Document]":
    from skillctl.learn.study.sources import read_sources, screen_sources

    documents = read_sources(project, name, given, output.note)
    output.warn(screen_sources(project, documents, closed_book=plan.closed_book))
    return documents


def _harness(project: Project, command: str) -> "Harness":
    from skillctl.evals.harness import Harness
    from skillctl.model.connect import open_model

    model = open_model(project, command)
    runs = project.settings.section("eval").get("runs", 1)
    return Harness.of(model, runs, output.progress, output.note)


def _estimate(project: Project, documents: "Sequence[Document]", plan: "StudyPlan") -> Exit:
    from skillctl.learn.study.plan import estimate, parts_for
    from skillctl.model.budget import Budget
    from skillctl.model.config import read_limits

    limits = read_limits(project.settings)
    parts = parts_for(limits, documents)
    calls, tokens = estimate(plan, parts)
    output.result(
        {"parts": [part.label for part in parts], "calls": calls, "tokens": tokens},
        "\n".join([*(f"Part: {part.label}" for part in parts), Budget(limits).forecast(calls, tokens)]),
    )
    return Exit.OK


def _as_json(studied: "StudyResult") -> Mapping[str, object]:
    from skillctl.cli._shared.candidates import candidate_json
    from skillctl.learn.study.assemble import scores_as_json

    return {
        **candidate_json(studied.candidate),
        "parts": list(map(scores_as_json, studied.games)),
        "holdouts": list(studied.new_holdouts),
        "notes": list(studied.findings),
        "skills": [studied.evaluation.as_json()],
        "findings": [finding.as_json() for finding in studied.warnings],
    }


def _as_text(studied: "StudyResult") -> str:
    from skillctl.cli._shared.candidates import candidate_line
    from skillctl.learn.study.report import why_chosen

    lines = [f"{game.part.label}: {counted(len(game.rules), 'rule')}. {why_chosen(game)}" for game in studied.games]
    lines.append(candidate_line(studied.candidate))
    if studied.new_holdouts:
        lines.append(f"Wrote {counted(len(studied.new_holdouts), 'holdout')} to {HOLDOUTS}/{studied.candidate.name}.")
    return "\n".join([*lines, describe_evaluation(studied.evaluation), *studied.findings])
