import click

from skillctl.cli import options, output
from skillctl.outside.project import open_project


@click.command("log")
@options.skill_name
@options.output_format()
def command(name: str) -> None:
    """List a skill's versions, newest first.

    \b
    Example:
      skillctl log http-timeouts
    """
    from skillctl.lifecycle.candidates import unknown_skill
    from skillctl.lifecycle.versions import all_versions

    project = open_project()
    versions = all_versions(project, name)[::-1]
    if not versions:
        raise unknown_skill(project, name)
    rows = [
        {"name": name, "state": v.state, "version": v.number, "note": v.note, "commit": v.commit, "date": v.date}
        for v in versions
    ]
    lines = (f"{v.number:>3}  {v.state:10}  {v.date:10}  {v.commit[:8]:8}  {v.note}" for v in versions)
    output.result({"skills": rows}, "\n".join(lines))
