"""The cases that a skill carries in its own `evals/` folder, in the layout of the Agent Skills evaluation guide."""

from collections.abc import Mapping
from typing import Any

from skillctl.base import records
from skillctl.base.records import Record
from skillctl.base.text import decode
from skillctl.base.trees import Kind
from skillctl.evidence.prompts import PromptCase, Rubric, TriggerCase, parse_assertion
from skillctl.skills.skill import Skill

FOLDER = "evals"
EVALS_JSON = f"{FOLDER}/evals.json"


def standard_cases(skill: Skill) -> list[PromptCase | TriggerCase]:
    if EVALS_JSON not in skill.files:
        return []
    record = records.load(skill.files[EVALS_JSON].data, skill.path_of(EVALS_JSON), "standard-evals")
    cases: list[PromptCase | TriggerCase] = []
    for index, entry in enumerate(record.data["evals"]):
        name = f"evals-{entry.get('id', index + 1)}"
        if any(case.id == name for case in cases):
            raise record.error("two evals have this id", "Give each an id of its own.", "evals", index, "id")
        if "should_trigger" in entry:
            cases.append(TriggerCase(f"{name}-trigger", entry["prompt"], entry["should_trigger"]))
        if entry.get("should_trigger", True) and (case := _prompt_case(name, index, record, skill)):
            cases.append(case)
    return cases


def _prompt_case(name: str, index: int, record: Record, skill: Skill) -> PromptCase | None:
    """In this format an assertion is a sentence for a judge, unless it is an object with a type."""
    entry = record.data["evals"][index]
    checks = [*entry.get("assertions", ()), *entry.get("expectations", ())]
    sentences = [check if isinstance(check, str) else check["text"] for check in checks if not _is_mechanical(check)]
    assertions = [parse_assertion(check, record, "evals", index) for check in checks if _is_mechanical(check)]
    if not checks and entry.get("expected_output"):
        sentences = [f"The answer matches this description: {entry['expected_output']}"]
    if not sentences and not assertions:
        if "should_trigger" in entry:
            return None
        raise record.error("this eval has nothing to check", "Add assertions or expected_output.", "evals", index)
    files = dict(_input_file(path, index, record, skill) for path in entry.get("files", ()))
    return PromptCase(name, entry["prompt"], tuple(map(Rubric, sentences)), tuple(assertions), files)


def _is_mechanical(check: str | Mapping[str, Any]) -> bool:
    return not isinstance(check, str) and "text" not in check


def _input_file(path: str, index: int, record: Record, skill: Skill) -> tuple[str, str]:
    """Tools differ on whether these paths start at the skill or at `evals/`."""
    path = path.removeprefix("./")
    for candidate in (path, f"{FOLDER}/{path}"):
        if candidate in skill.files and skill.files[candidate].kind is not Kind.LINK and candidate != EVALS_JSON:
            return path, decode(skill.files[candidate].data, skill.path_of(candidate))
    raise record.error(f"the skill has no input file {path}", "Add it, or correct the path.", "evals", index, "files")
