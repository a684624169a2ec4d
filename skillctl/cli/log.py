"""The `skillctl log` command."""

from typing import TYPE_CHECKING

import click

from skillctl._core.repository import open_project
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.proposals.versions import Version


@click.command("log")
@options.skill_name
@options.output_format()
def command(name: str) -> None:
    """List a skill's versions, newest first.

    Lines without a number are earlier states of the version above them, from before an edit by hand or a revert.
    `rollback --commit` restores those.

    \b
    Example:
      skillctl log http-timeouts
    """
    from skillctl.proposals.candidates import unknown_skill
    from skillctl.proposals.versions import all_versions

    project = open_project()
    versions = all_versions(project, name)[::-1]
    if not versions:
        raise unknown_skill(project, name)
    if (project.root / (directory := project.settings.skill_dir(name))).is_symlink():
        output.note(f"{directory} is a link, which counts as retired here: the skill behind it has no versions.")
    rows = [{"name": name, **_as_json(v), "earlier": list(map(_as_json, v.earlier))} for v in versions]
    adopted = {v.number for v in versions if v.commit}
    starred = [v for v in versions if not v.commit and v.number in adopted]
    lines = (
        f"{v.number if v is version else '':>3}{'*' if v in starred else ' '} "
        f"{v.state:10}  {v.date:10}  {v.commit[:8]:8}  {v.note}"
        for version in versions
        for v in (version, *version.earlier)
    )
    output.result({"skills": rows}, "\n".join(lines))
    if starred:
        output.note(
            "* A local number, which an adopted version has taken. `rollback --unproposed` means the local one."
        )


def _as_json(v: "Version") -> dict[str, object]:
    return {"state": v.state, "version": v.number, "note": v.note, "commit": v.commit, "date": v.date}
