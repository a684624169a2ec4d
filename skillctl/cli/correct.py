"""The `skillctl correct` command."""

from typing import TYPE_CHECKING

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.repository import open_project
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.proposals.edit.correct import CorrectionRecord, SectionPatch


@click.command("correct")
@options.skill_name
@click.argument("feedback", required=False)
@click.option("--section", metavar="TITLE", help="The second-level section of work.md to replace.")
@click.option("--text", metavar="TEXT", help="That section's new Markdown.")
@click.option("--scene", metavar="TEXT", help="The situation in which the agent went wrong.")
@click.option("--wrong", metavar="TEXT", help="What it did.")
@click.option("--right", metavar="TEXT", help="What it should do.")
@options.output_format()
def command(
    name: str,
    feedback: str | None,
    section: str | None,
    text: str | None,
    scene: str | None,
    wrong: str | None,
    right: str | None,
) -> Exit:
    """Correct a skill, as its next version, and rerun its holdouts.

    A model files FEEDBACK, in plain words, as a section patch or a correction record. With no model it is recorded
    as it is.

    \b
    Examples:
      skillctl correct deploy "Run the smoke test before the switch, not after"
      skillctl correct deploy --section Verify --text "Run the smoke test."
      skillctl correct deploy --scene "On Fridays" --wrong "Deploys" --right "Asks first"
    """
    from skillctl.cli._shared.candidates import rerun_holdouts
    from skillctl.proposals.edit.correct import CorrectionRecord, SectionPatch, correct

    correction: SectionPatch | CorrectionRecord
    if feedback and feedback.strip() and not (section or text or scene or wrong or right):
        correction = _routed(name, feedback)
    elif section and text and not (feedback or scene or wrong or right):
        correction = SectionPatch(section, text)
    elif scene and wrong and right and not (feedback or section or text):
        correction = CorrectionRecord(scene, wrong, right)
    else:
        raise WrongUsage(
            "say what to correct", "Give plain words, --section with --text, or --scene with --wrong and --right."
        )
    project = open_project()
    return rerun_holdouts(project, correct(project, name, correction))


def _routed(name: str, feedback: str) -> "SectionPatch | CorrectionRecord":
    from skillctl.model.connect import optional_model
    from skillctl.proposals.candidates import require_skill
    from skillctl.proposals.edit.routing import route

    project = open_project()
    model = optional_model(project, f"correct {name}")
    correction = route(model, require_skill(project, name), feedback, project.settings)
    output.note(model.budget.summary() if model else "No model is set, so the words are recorded as they are.")
    return correction
