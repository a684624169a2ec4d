"""Trigger cases: shown the library's descriptions, as a host would list them, does a model pick this skill?"""

from collections.abc import Mapping, Sequence

from skillctl.evals.harness import Harness
from skillctl.evals.judge import ControlFailed
from skillctl.evals.results import CaseResult, Outcome
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.model.replies import TEXT, list_of, object_of
from skillctl.skills.evidence.prompts import TriggerCase
from skillctl.skills.skill import Skill

_MAX_COMPETING_SKILLS = 50
_DESCRIPTION_CHARACTERS = 1_024
_SCHEMA = object_of(skills=list_of(TEXT))
_CONTROL_LISTING = {"bake-bread": "Use when baking bread.", "fix-bicycles": "Use when a bicycle needs repair."}
_CONTROL_REQUEST = "My bicycle has a flat tyre. Help me repair it."


def run_triggers(
    harness: Harness, cases: Sequence[TriggerCase], skill: Skill, library: Mapping[str, str]
) -> list[CaseResult]:
    """Run trigger cases. One passes if most of its runs choose rightly."""
    model = harness.require_model()
    _check_selection(model)
    listing = _listing(skill, library)

    def run(case: TriggerCase) -> CaseResult:
        choices = [_choose(model, _request(listing, case.prompt, run)) for run in range(harness.runs)]
        wrong = [chosen for chosen in choices if (skill.name in chosen) != case.should_trigger]
        if 2 * len(wrong) < len(choices):
            return CaseResult(case.id, Outcome.PASS)
        instead = ", ".join(name for name in wrong[0] if name in listing) or "no skill"
        detail = f"the request selected {instead}" if case.should_trigger else "the request selected it, and shouldn't"
        return CaseResult(case.id, Outcome.FAIL, detail)

    return model.map(run, cases, f"Triggering {skill.name}", harness.progress)


def _listing(skill: Skill, library: Mapping[str, str]) -> dict[str, str]:
    """List the skill with those whose descriptions share the most words with its own."""
    words = set(skill.description.casefold().split())
    competing = sorted(library, key=lambda name: -len(words.intersection(library[name].casefold().split())))
    return {name: library[name] for name in competing[:_MAX_COMPETING_SKILLS]} | {skill.name: skill.description}


def _request(listing: Mapping[str, str], text: str, run: int) -> Request:
    lines = (f"- {name}: {' '.join(listing[name].split())[:_DESCRIPTION_CHARACTERS]}" for name in sorted(listing))
    instructions = prompt(__package__, "trigger", skills=quoted("\n".join(lines)))
    return Request(Role.EXECUTOR, instructions, f"Request:\n{quoted(text)}", sample=str(run))


def _choose(model: Model, request: Request) -> list[str]:
    return model.json(request, _SCHEMA, lambda reply: [name.strip() for name in reply["skills"]])


def _check_selection(model: Model) -> None:
    request = _request(_CONTROL_LISTING, _CONTROL_REQUEST, 0)
    if _choose(model, request) != ["fix-bicycles"]:
        model.forget(request, _SCHEMA)
        name = model.config.names[Role.EXECUTOR]
        raise model.recorded(
            ControlFailed(f"{name} missed an obvious choice of skill, so nothing was scored", "Use a stronger model.")
        )
