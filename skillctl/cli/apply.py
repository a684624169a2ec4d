from pathlib import Path

import click

from skillctl.base.errors import WrongUsage
from skillctl.base.findings import Exit
from skillctl.base.text import counted
from skillctl.cli import options, output
from skillctl.outside.project import open_project


@click.command("apply")
@options.skill_name
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--check", is_flag=True, help="Print the diff and change nothing; exit 1 if there is work to do.")
@click.option("--candidate", is_flag=True, help="Use the candidate instead of the adopted skill.")
@click.option("--wrong", is_flag=True, help="The fix is wrong for these files: undo it, and record counter-examples.")
@options.output_format()
def command(name: str, paths: tuple[Path, ...], check: bool, candidate: bool, wrong: bool) -> Exit:
    """Run a skill's fix on files or folders.

    \b
    Examples:
      skillctl apply http-timeouts . --check
      skillctl apply http-timeouts app/fetch.py
      skillctl apply http-timeouts app/stream.py --wrong
    """
    from skillctl.distill.apply import record_wrong_edits, skill_to_apply, write_edits
    from skillctl.evals.sweep import files_in_scope, sweep

    if wrong and (check or any(path.is_dir() for path in paths)):
        raise WrongUsage("--wrong takes files, and doesn't go with --check", "Name each file that was edited wrongly.")
    project = open_project()
    skill = skill_to_apply(project, name, use_candidate=candidate)
    named = [project.relative(path) for path in paths]
    if wrong:
        written = record_wrong_edits(project, skill, named)
        output.result({"name": name, "counter_examples": written}, "\n".join(f"Recorded {path}" for path in written))
        output.next_step(f"skillctl distill {name}")
        return Exit.OK

    files = files_in_scope(project, name, named)
    seen = list(sweep(project, skill, files, output.progress))
    edits = [edit for edit in seen if edit.after != edit.before]
    if not check:
        write_edits(project, name, edits)
    notes = [{"path": edit.path, "note": note} for edit in seen for note in edit.notes]
    changed = [{"path": edit.path, "diff": edit.diff} for edit in edits]
    text = "".join(change["diff"] if check else f"Fixed {change['path']}\n" for change in changed)
    output.result({"name": name, "checked": len(files), "changed": changed, "notes": notes}, text)
    for note in notes:
        output.note(f"{note['path']}: left alone: {note['note']}")
    output.note(f"{len(edits)} of {counted(len(files), 'file')} {'would change' if check else 'changed'}.")
    return Exit.FAILED if check and edits else Exit.OK
