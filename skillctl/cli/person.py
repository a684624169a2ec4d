"""The `skillctl person` command."""

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Exit
from skillctl._core.repository import open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.learn.person.build import BuildResult

_allow_remote_model = click.option(
    "--allow-remote-model",
    is_flag=True,
    envvar="SKILLCTL_ALLOW_REMOTE_MODEL",
    help="Let screenshots, or a relationship's traces, leave this machine.",
)


@click.group("person")
def command() -> None:
    """Write down a person's judgement, with their consent.

    \b
    Examples:
      skillctl person collect api-review . slack.zip --author reviewer@example.com --consent "Agreed on 3 May"
      skillctl person build api-review
      skillctl person forget api-review
    """


@command.command()
@options.skill_name
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH...")
@click.option(
    "--author", "authors", multiple=True, required=True, metavar="WHO", help="Repeat for each of their names."
)
@click.option("--consent", default="", metavar="TEXT", help="What they agreed to, when and how. It enters the package.")
@click.option("--profile", type=click.Path(path_type=Path), metavar="FILE", help="Their role and background.")
@click.option("--preset", type=click.Choice(["colleague", "public-figure", "relationship"]), help="Default: colleague.")
@click.option("--retain-until", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Default: a year from now.")
@click.option("--url", "urls", multiple=True, metavar="ADDRESS", help="Where each PATH is published, in order.")
@click.option("--no-reviews", is_flag=True, help="From a repository, read commits only, and don't ask GitHub.")
@_allow_remote_model
@options.output_format()
def collect(
    name: str,
    paths: tuple[Path, ...],
    authors: tuple[str, ...],
    consent: str,
    profile: Path | None,
    preset: str | None,
    retain_until: datetime | None,
    urls: tuple[str, ...],
    no_reviews: bool,
    allow_remote_model: bool,
) -> None:
    """Gather one person's own words, redacted, under .agents/.local/.

    A PATH is a git repository, a Slack, Feishu or WhatsApp export, mail, subtitles, a document, a screenshot, or a
    directory of those. For a role that several people share, run it once for each of them.

    \b
    Example:
      skillctl person collect api-review inbox.mbox --author reviewer@example.com --consent "Agreed on 3 May"
    """
    from skillctl.learn.person import collect as story
    from skillctl.learn.person.consent import ConsentTerms
    from skillctl.learn.person.sources import Services
    from skillctl.skills.person_policy import Preset

    project = open_project()
    until = retain_until.date() if retain_until else None
    terms = ConsentTerms(authors, consent, Preset(preset) if preset else None, until, profile)
    services = Services(project, not no_reviews, allow_remote_model, output.note)
    collected = story.collect(project, name, paths, terms, services, urls, output.progress)
    output.warn(collected.left_out)
    for note in collected.notes:
        output.note(note)
    tallies = {"kept": collected.kept, "skipped": collected.skipped, "redacted": collected.redacted}
    output.result(
        {"name": name, **tallies, "findings": [finding.as_json() for finding in collected.left_out]},
        "\n".join(f"{title.capitalize()} {_tally(counts)}" for title, counts in tallies.items()),
    )
    output.next_step(f"skillctl person build {name}")


@command.command()
@options.skill_name
@_allow_remote_model
@options.output_format()
def build(name: str, allow_remote_model: bool) -> Exit:
    """Make a candidate from what was collected, and test it.

    With a model, it analyses the traces and tests the skill on reviews that it kept back. Without one, it extracts
    and groups the person's advice. Building again keeps corrections and manual edits.

    \b
    Example:
      skillctl person build api-review
    """
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.learn.person import build as story

    built = story.build(
        open_project(), name, allow_remote_model=allow_remote_model, progress=output.progress, announce=output.note
    )
    single = sum(len(rule.sources) == 1 for rule in built.rules)
    contradicted = sum(bool(rule.against) for rule in built.rules)
    rules = {"rules": len(built.rules), "single_source": single, "contradicted": contradicted, "dropped": built.dropped}
    lines = [
        candidate_line(built.candidate),
        built.method,
        f"{counted(len(built.rules), 'rule')}: {single} from a single source, {contradicted} contradicted.",
        f"Dropped {_tally(built.dropped)}" if built.dropped else "",
        built.proof.summary if built.proof else f"Unproven: {_why_untested(built)}.",
    ]
    data = {
        **candidate_json(built.candidate),
        **rules,
        "method": "model" if built.model else "extraction",
        "traces": built.traces,
        "holdouts": built.cases,
        "proof": built.proof.as_json() if built.proof else None,
        "usage": built.model.budget.as_json() if built.model else None,
    }
    output.result(data, "\n".join(filter(None, lines)))
    if built.model:
        output.note(built.model.budget.summary())
    return _conclude(built)


@command.command()
@options.skill_name
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@options.output_format()
def show(name: str, ids: tuple[str, ...]) -> None:
    """Print the traces that a rule cites.

    \b
    Example:
      skillctl person show api-review s-3f9c01d27ab4
    """
    from skillctl.learn.person import store

    project = open_project()
    store.require_dossier(project, name)
    wanted = {trace_id.strip(",;()") for trace_id in ids}
    traces = [trace for trace in store.read_traces(project, name) if trace.id in wanted]
    if unknown := wanted - {trace.id for trace in traces}:
        raise SkillctlError(f"{name} has no trace {min(unknown)}", "Traces stay on the machine that collected them.")
    texts = (f"{trace.id} ({trace.kind}, {trace.day or 'undated'})\n{trace.text}" for trace in traces)
    output.result({"traces": [vars(trace) for trace in traces]}, "\n\n".join(texts))


@command.command()
@options.skill_name
@options.yes
@options.output_format()
def forget(name: str, yes: bool) -> None:
    """Delete a person's traces, candidate and copies, and prepare to remove their skill.

    \b
    Example:
      skillctl person forget api-review --yes
    """
    from skillctl.learn.person import forget as story
    from skillctl.setup.install.run import user_copies

    project = open_project()
    story.require_known(project, name)
    output.confirm(f"Delete the traces, cases, candidate, backups and installed copies of {name} for good?", yes=yes)
    forgotten = story.forget(project, name, user_copies(project, name))
    lines = [f"Removed {directory}" for directory in forgotten.removed]
    if forgotten.retires:
        lines.append(f"The candidate {name} now removes the adopted package.")
    if forgotten.commits:
        lines.append(
            f"The package stays in git history ({counted(len(forgotten.commits), 'commit')}), in other clones and in "
            "pull requests: its rules, source ids and consent, but no trace. Only rewriting history removes it."
        )
    else:
        lines.append("This clone's git history holds nothing of it.")
    lines += [f"The branch {branch} stays until you delete it." for branch in forgotten.branches]
    if elsewhere := os.environ.get("SKILLCTL_MODEL_CACHE"):
        lines.append(f"Model replies stay in {elsewhere} until you delete it.")
    lines.append("Untouched: your exports, other clones, `install --to` copies, and whatever a model's provider keeps.")
    output.result({"name": name, **vars(forgotten)}, "\n".join(lines))
    if forgotten.retires:
        output.next_step(f"skillctl propose {name}")


def _tally(counts: Mapping[str, int]) -> str:
    details = ", ".join(f"{what} {count:,}" for what, count in sorted(counts.items()))
    return f"{sum(counts.values()):,}" + (f": {details}." if details else ".")


def _why_untested(built: "BuildResult") -> str:
    if built.cases:
        return f"it takes a model to run the {counted(built.cases, 'kept-back review')}"
    return "no review of a change was kept back to test it with"


def _conclude(built: "BuildResult") -> Exit:
    name, comparison = built.candidate.name, built.proof.both if built.proof else None
    if built.preset == "relationship":
        output.next_step(f"skillctl install {name} --user --candidate")
    else:
        output.next_step(f"skillctl propose {name}" + ("" if comparison and comparison.proven else " --unproven"))
    if comparison is None or comparison.proven:
        return Exit.OK
    return Exit.NOT_PROVEN if comparison.is_complete else Exit.BLOCKED
