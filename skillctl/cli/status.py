"""The `skillctl status` command."""

import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from skillctl._core.layout import OVERWRITTEN
from skillctl._core.repository import open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.proposals.status import SkillStatus, Status


@click.command("status")
@click.option("--fetch", is_flag=True, help="Fetch the default branch and the proposals first.")
@options.output_format()
def command(fetch: bool) -> None:
    """Show which skills are candidates, proposed or adopted, and their use.

    A candidate that has been merged is retired on the way.

    \b
    Example:
      skillctl status --fetch
    """
    from skillctl.proposals.adoption import reconcile_all
    from skillctl.proposals.backups import prune_backups
    from skillctl.proposals.branches import fetch_base
    from skillctl.proposals.status import read_status

    project = open_project()
    if fetch:
        fetch_base(project)
    for note in reconcile_all(project, fetched=fetch):
        output.note(note)
    if pruned := prune_backups(project):
        output.note(f"Removed {counted(pruned, 'old copy', 'old copies')} that git also holds from {OVERWRITTEN}.")
    status = read_status(project, output.progress)
    output.result(asdict(status), _as_text(status))
    if all(skill.uses is None for skill in status.skills) and any(skill.adopted_version for skill in status.skills):
        output.note("No data on use: no hook has run here, and no host has a log. See `skillctl install --hooks`.")
    waiting = [skill.name for skill in status.skills if skill.state == "candidate" and not skill.blocked]
    behind = [skill.name for skill in status.skills if skill.behind_upstream and not skill.blocked]
    if waiting:
        output.next_step(f"skillctl propose {shlex.quote(waiting[0])}")
    elif behind:
        output.next_step(f"skillctl update {shlex.quote(behind[0])}")
    elif not status.skills:
        output.next_step(f"skillctl distill {min(status.evidence)}" if status.evidence else "skillctl mine")


def _as_text(status: "Status") -> str:
    rows = [(skill.name, skill.state.value, _version(skill), _remarks(skill)) for skill in status.skills]
    rows += [(name, "evidence", "", amount) for name, amount in status.evidence.items()]
    rows += [(branch, "proposed", "", "") for branch in status.other_branches]
    if not rows:
        return "No skills yet."
    width = max(len(row[0]) for row in rows)
    rules = {skill.name: skill.rules for skill in status.skills}
    lines = []
    for name, state, version, more in rows:
        lines.append(f"{name:{width}}  {state:9}  {version:4} {more}".rstrip())
        lines += [
            f"  {r['id']} {'edits' if r['safe'] else 'only suggests'}: {r['reason']}" for r in rules.get(name, ())
        ]
    return "\n".join(lines)


def _version(skill: "SkillStatus") -> str:
    return f"v{skill.version}" if skill.version else ""


def _use(skill: "SkillStatus") -> str:
    if skill.use is None:
        return ""
    kinds = (
        (skill.use.loads, "load", ""),
        (skill.use.fixes, "fix", "fixes"),
        (skill.use.suggestions, "suggestion", ""),
    )
    return ", ".join(counted(*kind) for kind in kinds if kind[0]) or "not used on this machine"


def _remarks(skill: "SkillStatus") -> str:
    remarks = [
        f"on {skill.branch}" if skill.state == "proposed" else "",
        skill.note,
        f"v{skill.adopted_version} is adopted" if skill.adopted_version and skill.state != "adopted" else "",
        "behind its upstream" if skill.behind_upstream else "",
        _use(skill),
        f"broken again in {counted(skill.relapses, 'commit')} since adoption" if skill.relapses else "",
    ]
    return "; ".join(filter(None, remarks))
