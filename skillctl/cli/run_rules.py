"""`skillctl run-rules`, which a learned skill's `scripts/fix.py` calls.

It is hidden, and skills in users' repositories depend on its name and arguments.
"""

import json
import os
from pathlib import Path

import click

from skillctl._core.atomic import write_file
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import DiskTree, read_dir
from skillctl._core.findings import Exit
from skillctl._core.repository import Project, find_project
from skillctl.cli._shared import output
from skillctl.cli.apply import suggestion_lines
from skillctl.skills.skill import Skill


@click.command("fix.py", hidden=True)
@click.argument("directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--unsafe", is_flag=True, help="Make the edits that unsafe rules only suggest, too.")
@click.option("--report", is_flag=True, help="Print one line of JSON for each file.")
def command(directory: Path, paths: tuple[Path, ...], unsafe: bool, report: bool) -> Exit:
    """Edit files in place by the rules of the skill in DIR."""
    from skillctl.evals.rule_safety import judged_rules
    from skillctl.evals.scope import files_in_scope
    from skillctl.learn.apply import plan_rules
    from skillctl.skills.fix.storage import read_rules

    skill = Skill(directory.resolve().name, read_dir(DiskTree(directory), ""), str(directory))
    repository = find_project()
    project = repository or Project(Path.cwd().resolve())
    rules = (judged_rules(project, skill) if repository else []) or read_rules(skill)
    if not rules:
        raise SkillctlError(f"{directory} has no rules", "Distill the skill again.")
    missing = [path for path in paths if not os.path.lexists(path)]
    names = {project.relative(path): str(path) for path in paths if path not in missing}
    plan = plan_rules(rules, project.tree, files_in_scope(project, skill.name, list(names)), unsafe=unsafe)
    for change in plan.changes:
        write_file(project.root / change.path, change.after)
    fired = {change.path: change.rule_ids for change in plan.changes}
    notes = {change.path: [change.problem] for change in plan.problems}
    if report:
        for path, name in names.items():
            click.echo(json.dumps({"path": name, "fired": fired.get(path, []), "notes": notes.get(path, [])}))
    else:
        output.result({}, "".join(f"Fixed {path}\n" for path in fired) + suggestion_lines(plan.suggestions))
        for path, (note,) in notes.items():
            output.note(f"{path}: left alone: {note}")
    for absent in missing:
        output.note(f"{absent}: No such file or directory")
    return Exit.FAILED if missing else Exit.OK
