"""Run a skill's suite and combine the results into one verdict.

The modules that run cases are imported only when a suite needs them, to keep commit hooks fast.
"""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

from skillctl._core.discovery import discover
from skillctl._core.errors import Blocked, Refused
from skillctl._core.filetree import Tree
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl.evals.results import CaseResult, Evaluation, combined
from skillctl.evals.suite import Suite, load_suite
from skillctl.skills import frontmatter
from skillctl.skills.skill import SKILL_MD, Skill, read_skill

if TYPE_CHECKING:
    from skillctl.evals.harness import Harness, OpenHarness


class CaseFilter(StrEnum):
    """The two halves of the gate: one may run a pull request's code, the other may hold a key."""

    FILES = "files"
    PROMPTS = "prompts"


def no_harness() -> "Harness":
    from skillctl.model.failures import NoModel

    raise NoModel("this command calls no model", "`skillctl eval` runs these cases, and so does the gate.")


def evaluate(skill: Skill, tree: Tree) -> Evaluation:
    """Judge `skill` by the evidence that `tree` holds for its name, without calling a model."""
    return run_suite(load_suite(skill, tree), skill, None, no_harness)


def evaluate_candidate(
    project: Project,
    skill: Skill,
    command: str,
    progress: Progress = silent,
    announce: Callable[[str], None] = lambda _: None,
) -> Evaluation:
    """Evaluate a candidate with this machine's model or agent, if any, against the adopted version, if any."""
    from skillctl.skills.evidence.ignored import EvidenceTree  # too slow for a hook

    suite, base = load_suite(skill, EvidenceTree(project)), adopted_base(project, skill)

    @cache
    def harness() -> "Harness":
        from skillctl.evals.harness import open_harness
        from skillctl.evals.outbound import screen_suite

        opened = open_harness(project, command, progress=progress, announce=announce)
        try:
            screen_suite(opened, suite, skill, base)
        except Refused as error:  # whose exit code would say that no candidate was written
            raise Blocked("they can't be sent", "\n".join(map(str, error.findings))) from None
        return opened

    return run_suite(
        suite, skill, base, harness, lambda: skill_descriptions(project.head_tree(), project.settings.skills_dir)
    )


def adopted_base(project: Project, skill: Skill) -> Skill | None:
    """Return the version that `skill` revises. The adopted version itself has none, and is compared with no skill."""
    adopted = read_skill(project.default_tree(), project.settings.skill_dir(skill.name))
    return adopted if adopted and adopted.digest != skill.digest else None


def run_suite(
    suite: Suite,
    skill: Skill,
    base: Skill | None,
    harness: "OpenHarness",
    library: Callable[[], dict[str, str]] = dict,
    only: CaseFilter | None = None,
) -> Evaluation:
    """Run a skill's cases. `library` gives the descriptions that it competes with in trigger cases."""
    parts = []
    if suite.files and skill.fix_command and only is not CaseFilter.PROMPTS:
        from skillctl.evals.file_cases import AGENT_UNTESTED, evaluate_files

        by_script = evaluate_files(skill, suite.files, suite.evidence)
        if suite.tests_agent and only is None:
            by_script = replace(by_script, summary=by_script.summary.removesuffix(AGENT_UNTESTED))
        parts.append(by_script)
    if suite.needs_executor(skill) and only is not CaseFilter.FILES:
        from skillctl.evals import model_cases, outbound

        harness = outbound.screened(harness, suite, skill, base)
        if suite.has_edits_for_executor(skill):
            verify = only is None
            parts.append(model_cases.evaluate_edits(skill, suite.files, suite.evidence, harness, verify=verify))
        if suite.prompts:
            parts.append(model_cases.evaluate_prompts(skill, base, suite.prompts, harness))
        if suite.triggers:
            parts.append(model_cases.evaluate_triggers(skill, suite.triggers, harness, library))
    evaluation = combined(skill.name, parts)
    cases = tuple(map(_without_secrets, evaluation.cases))
    return replace(evaluation, cases=cases, notes=(*evaluation.notes, *suite.left_out))


def skill_descriptions(tree: Tree, skills_dir: str) -> dict[str, str]:
    """Return each skill's description, by its name."""
    texts = {
        name: tree.read(f"{directory}/{SKILL_MD}") for name, directory in discover(tree, skills_dir).by_name.items()
    }
    fields = {name: frontmatter.read(text.decode(errors="replace")) for name, text in texts.items()}
    return {name: str(found["description"]) for name, found in fields.items() if found.get("description")}


def _without_secrets(case: CaseResult) -> CaseResult:
    """Redact a case's diff and output, which end up in logs and pull requests."""
    if not case.detail:
        return case
    from skillctl.checks.screen.run import Profile, screen_text

    findings = screen_text(case.detail, case.id, Profile.OUTBOUND)
    return replace(case, detail=f"details withheld: {findings[0].message}") if findings else case
