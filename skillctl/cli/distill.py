from typing import TYPE_CHECKING

import click

from skillctl.base.errors import SkillctlError, WrongUsage
from skillctl.base.findings import Exit
from skillctl.base.layout import checked_name
from skillctl.base.text import counted
from skillctl.cli import options, output
from skillctl.cli.evaluations import describe_evaluation, proof_code
from skillctl.outside.project import Project, open_project

if TYPE_CHECKING:
    from skillctl.distill.run import Distilled
    from skillctl.rules.doubts import Doubt


@click.command("distill")
@click.argument("name", required=False)
@click.option(
    "--all", "every", is_flag=True, help="Every unpinned skill with new evidence; unproven ones are no error."
)
@options.output_format()
def command(name: str | None, every: bool) -> Exit:
    """Learn a skill from its receipts, then run its holdouts.

    The result is a candidate, which no agent loads until it is proposed and merged. Exits 54 if it is not proven.

    \b
    Example:
      skillctl distill http-timeouts
    """
    from skillctl.distill.run import distill

    if every == bool(name):
        raise WrongUsage("say what to distill", "Give a NAME, or --all.")
    project = open_project()
    if not name:
        return _distill_all(project)
    distilled = distill(project, checked_name(name), output.note)
    output.warn(distilled.warnings)
    output.result(_as_json(name, distilled), _as_text(name, distilled))
    if distilled.doubt:
        output.note(_question(project, distilled.doubt))
    code = proof_code(distilled.evaluation)
    if code is Exit.NOT_PROVEN:
        output.next_step(f"add evidence with `skillctl receipt add {name}`, or `skillctl propose {name} --unproven`")
    elif code is Exit.OK and distilled.candidate:
        output.next_step(f"skillctl propose {name}")
    return code


def _distill_all(project: Project) -> Exit:
    """One skill's bad evidence holds up no other. Too little evidence is no failure: more may come."""
    from skillctl.distill.run import distill, skills_with_new_evidence

    done, code = {}, Exit.OK
    for name in skills_with_new_evidence(project):
        try:
            done[name] = distill(project, checked_name(name), output.note)
        except SkillctlError as error:
            output.note(f"{name} was not distilled:")
            output.failure(error, as_json=False)
            code = code if error.code is Exit.EVIDENCE_POOR else max(code, error.code)
    candidates = [name for name, distilled in done.items() if distilled.candidate]
    output.result(
        {"candidates": candidates, "skills": [distilled.evaluation.as_json() for distilled in done.values()]},
        "\n\n".join(_as_text(name, distilled) for name, distilled in done.items()) or "Nothing new to distill.",
    )
    return code


def _as_json(name: str, distilled: "Distilled") -> dict[str, object]:
    candidate = distilled.candidate
    return {
        "name": name,
        "changed": candidate is not None,
        "version": candidate.version if candidate else None,
        "rules": [{"id": rule.id, "receipts": list(rule.receipts)} for rule in distilled.learned.rules],
        "unexplained": list(distilled.learned.unexplained),
        "by_model": distilled.model_fix and ("script" if distilled.model_fix.script else "rules"),
        "unsettled_file": distilled.doubt.path if distilled.doubt else None,
        "skills": [distilled.evaluation.as_json()],
        "findings": [finding.as_json() for finding in distilled.warnings],
    }


def _as_text(name: str, distilled: "Distilled") -> str:
    from skillctl.lifecycle.candidates import candidate_folder
    from skillctl.rules.describe import describe

    learned, candidate = distilled.learned, distilled.candidate
    lines = [f"Learned {counted(len(learned.rules), 'rule')}."]
    lines += [f"  {rule.id} ({counted(len(rule.receipts), 'receipt')}): {describe(rule)}" for rule in learned.rules]
    if distilled.model_fix and distilled.model_fix.script:
        lines = ["A model wrote scripts/fix.py, which reproduces every receipt. It runs only in the sandbox."]
    if learned.unexplained:
        lines.append(f"No rule explains all of: {', '.join(learned.unexplained)}. Their guidance is unproven.")
    if candidate:
        lines.append(f"Wrote version {candidate.version} to {candidate_folder(name)}.")
    else:
        lines.append("The adopted skill already says all this, so there is no candidate.")
    return "\n".join([*lines, describe_evaluation(distilled.evaluation)])


def _question(project: Project, doubt: "Doubt") -> str:
    from skillctl.evidence.patches import make_patch

    before = project.tree.read(doubt.path).decode()
    ours, rival = (
        "\n".join(make_patch(doubt.path, before, answer, context=0).splitlines()[2:10]) or "(no change)"
        for answer in doubt.answers[:2]
    )
    return (
        f"Other rules fit the receipts too. A receipt or counter-example for {doubt.path} would settle it.\n"
        f"The learned rules give:\n{ours}\nAnother reading gives:\n{rival}"
    )
