import click

from skillctl.base.errors import WrongUsage
from skillctl.base.findings import Exit
from skillctl.cli import options
from skillctl.outside.project import open_project


@click.command("correct")
@options.skill_name
@click.option("--section", metavar="TITLE", help="The second-level section of work.md to replace.")
@click.option("--text", metavar="TEXT", help="That section's new Markdown.")
@click.option("--scene", metavar="TEXT", help="The situation in which the agent went wrong.")
@click.option("--wrong", metavar="TEXT", help="What it did.")
@click.option("--right", metavar="TEXT", help="What it should do.")
@options.output_format()
def command(
    name: str, section: str | None, text: str | None, scene: str | None, wrong: str | None, right: str | None
) -> Exit:
    """Correct a skill, as its next version, and rerun its holdouts.

    \b
    Examples:
      skillctl correct deploy --section Verify --text "Run the smoke test."
      skillctl correct deploy --scene "On Fridays" --wrong "Deploys" --right "Asks first"
    """
    from skillctl.cli.versions import rerun_holdouts
    from skillctl.upkeep.correct import CorrectionRecord, SectionPatch, correct

    correction: SectionPatch | CorrectionRecord
    if section and text and not (scene or wrong or right):
        correction = SectionPatch(section, text)
    elif scene and wrong and right and not (section or text):
        correction = CorrectionRecord(scene, wrong, right)
    else:
        raise WrongUsage("say what to correct", "Give --section with --text, or --scene with --wrong and --right.")
    project = open_project()
    return rerun_holdouts(project, correct(project, name, correction))
