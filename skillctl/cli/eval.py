"""The `skillctl eval` command."""

import re
from collections.abc import Sequence

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.layout import checked_name
from skillctl._core.repository import Project, open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output
from skillctl.cli._shared.evaluations import describe_evaluation
from skillctl.evals.results import Verdict


def _shard(_context: click.Context, _parameter: click.Parameter, value: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", value)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write it as I/N, with I from 1 to N, such as 2/4")
    return int(match[1]), int(match[2])


@click.command("eval")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--staged", is_flag=True, help="Judge what is being committed. Never calls a model.")
@click.option("--base", metavar="REV", help="Judge what changed since REV, against its version there.")
@click.option(
    "--only",
    type=click.Choice(["files", "prompts"]),
    help="files: what scripts run, with no model. prompts: what a model runs, with no script.",
)
@click.option("--shard", metavar="I/N", default="1/1", callback=_shard, help="Take the Ith of N shares of the skills.")
@click.option("--model", metavar="MODEL", default="", help="The model that carries out the cases; the judge stays.")
@click.option("--agent", metavar="COMMAND", default="", help="Carry them out with an agent, such as 'claude -p'.")
@click.option("--runs", type=click.IntRange(1, 25), help="Runs of each prompt case on each side.  [default: 1]")
@click.option("--even-if-small", is_flag=True, help="Run prompt cases that are too few to prove anything.")
@click.option("--draft", is_flag=True, help="Have the model propose cases for a skill that has none.")
@options.output_format()
def command(
    names: tuple[str, ...],
    staged: bool,
    base: str | None,
    only: str | None,
    shard: tuple[int, int],
    model: str,
    agent: str,
    runs: int | None,
    even_if_small: bool,
    draft: bool,
) -> Exit:
    """Run holdouts, on the candidate where there is one.

    Exits 54 if a skill is not proven, and 3 if its cases could not run. A skill without holdouts is no error.

    \b
    Examples:
      skillctl eval http-timeouts
      skillctl eval --base origin/main --only prompts --shard 1/4
      skillctl eval deploy --agent 'claude -p' --runs 3
      skillctl eval deploy --draft
    """
    from skillctl.evals.run import CaseFilter
    from skillctl.proposals import eval_plan, run_evals

    if (staged and base) or (agent and model):
        raise WrongUsage("--staged and --base exclude each other, as do --agent and --model", "Give one of them.")
    if draft and (len(names) != 1 or staged or base):
        raise WrongUsage("--draft takes one NAME, and neither --staged nor --base", "Run `skillctl eval NAME --draft`.")
    wanted, project = [checked_name(name) for name in names], open_project()
    if draft:
        return _draft(project, wanted[0])
    if staged or base is not None:
        docket = eval_plan.plan_changed(project, wanted, eval_plan.Shard(*shard), staged=staged, base=base)
    else:
        from skillctl.proposals.adoption import reconcile_all

        for note in reconcile_all(project, fetched=False):  # or a holdout that reviewers removed would still be run
            output.note(note)
        docket = eval_plan.plan_current(project, wanted, eval_plan.Shard(*shard))
    if agent and (staged or only == CaseFilter.FILES):
        output.note("warning: with --staged or --only files, only scripts run, and the agent is not started.")
    half = CaseFilter(only) if only else None
    if staged:
        judged = run_evals.run_plan_in_hook(docket, half)
    else:
        from skillctl.evals.harness import EvalOptions

        choices = EvalOptions(agent, model, runs, even_if_small)
        judged = run_evals.run_plan(project, docket, half, choices, output.progress, output.note)

    evaluations = judged.evaluations
    output.result(
        {"skills": [each.as_json() for each in evaluations], "usage": judged.budget and judged.budget.as_json()},
        "\n".join(map(describe_evaluation, evaluations)) or ("" if staged else "Nothing to evaluate."),
    )
    if judged.budget:
        output.note(judged.budget.summary())
    if staged:
        _warn_of_blocked([each.name for each in evaluations if each.verdict is Verdict.BLOCKED])
    return run_evals.exit_code(evaluations, in_hook=staged)


def _warn_of_blocked(names: Sequence[str]) -> None:
    if names:
        output.note(f"warning: some holdouts of {', '.join(names)} can't run in this hook; the gate will run them.")


def _draft(project: Project, name: str) -> Exit:
    from skillctl.evals.draft import draft_cases
    from skillctl.model.connect import open_model
    from skillctl.proposals.candidates import require_skill

    skill = require_skill(project, name)
    model = open_model(project, f"eval {name} --draft")
    paths = draft_cases(project, model, skill, output.note)
    output.result(
        {"name": name, "drafted": paths, "usage": model.budget.as_json()},
        "\n".join([f"Drafted {counted(len(paths), 'case')}:", *(f"  {path}" for path in paths)]),
    )
    output.note(model.budget.summary())
    output.next_step(f"review them, since a model wrote them from the skill itself; then `skillctl eval {name}`")
    return Exit.OK
