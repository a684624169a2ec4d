"""The cases that a skill carries in its own `evals/` directory, in the layout of the Agent Skills evaluation guide."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Any

from skillctl._core import records
from skillctl._core.filetree import Kind
from skillctl._core.records import Record
from skillctl.skills.evidence.prompts import ASSERTION_KINDS, PromptCase, Rubric, TriggerCase, parse_assertion
from skillctl.skills.skill import Skill

DIRECTORY = "evals"
EVALS_JSON = f"{DIRECTORY}/evals.json"
_SENTENCE_KEYS = ("text", "description", "check")


class _Unsupported(Exception):
    """Other tools write this file too. A case that only they can run must not stop every commit to the skill."""


def read_spec_cases(skill: Skill) -> tuple[list[PromptCase | TriggerCase], list[str]]:
    """Read a skill's evals.json. Returns the cases, and a note for each that is left out."""
    if EVALS_JSON not in skill.files:
        return [], []
    record = _load(skill.files[EVALS_JSON].data, skill.path_of(EVALS_JSON))
    cases: list[PromptCase | TriggerCase] = []
    names, left_out = set(), []
    for index, entry in enumerate(record.data["evals"]):
        name = f"evals-{entry.get('id', index + 1)}"
        if name in names:
            raise record.error("two evals have this id", "Give each an id of its own.", "evals", index, "id")
        names.add(name)
        if "should_trigger" in entry:
            cases.append(TriggerCase(f"{name}-trigger", entry["prompt"], entry["should_trigger"]))
        try:
            if entry.get("should_trigger", True) and (case := _prompt_case(name, index, record, skill)):
                cases.append(case)
        except _Unsupported as error:
            left_out.append(f"{name} is left out: {error}")
    return cases, left_out


def _load(source: bytes, path: str) -> Record:
    """Load evals.json, which is also saved as a bare array of cases, and with `task` for `prompt`."""
    source = source.removeprefix(BOM_UTF8)
    if source.lstrip().startswith(b"["):
        source = b'{"evals": %b}' % source  # on the same lines, so that errors point at the right one
    record = records.parse(source, path)
    entries = record.data.get("evals")
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and "task" in entry:
            entry.setdefault("prompt", entry["task"])
    return records.validate(record, "standard-evals")


def _prompt_case(name: str, index: int, record: Record, skill: Skill) -> PromptCase | None:
    """Convert one entry of evals.json.

    In this format an assertion is a sentence for a judge, unless it is an object with a type.
    """
    entry = record.data["evals"][index]
    checks = [*(entry.get("assertions") or ()), *(entry.get("expectations") or ())]
    sentences = [_sentence(check) for check in checks if not _is_mechanical(check)]
    assertions = [parse_assertion(check, record, "evals", index) for check in checks if _is_mechanical(check)]
    if not checks and entry.get("expected_output"):
        sentences = [f"The answer matches this description: {entry['expected_output']}"]
    if not sentences and not assertions:
        if "should_trigger" in entry:
            return None
        raise record.error("this eval has nothing to check", "Add assertions or expected_output.", "evals", index)
    files = dict(_input_file(path, index, record, skill) for path in entry.get("files") or ())
    return PromptCase(name, entry["prompt"], tuple(map(Rubric, sentences)), tuple(assertions), files)


def _is_mechanical(check: str | Mapping[str, Any]) -> bool:
    if isinstance(check, str) or "text" in check:
        return False
    return str(check.get("type")).replace("-", "_") in ASSERTION_KINDS and _is_filled(check.get("value"))


def _sentence(check: str | Mapping[str, Any]) -> str:
    if isinstance(check, str):
        return check
    if key := next((key for key in _SENTENCE_KEYS if _is_filled(check.get(key))), None):
        return str(check[key])
    raise _Unsupported(f"an assertion has no text, nor a value and one of the types {', '.join(ASSERTION_KINDS)}")


def _is_filled(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _input_file(path: str, index: int, record: Record, skill: Skill) -> tuple[str, str]:
    """Read a case's input file.

    Tools differ on whether these paths start at the skill or at `evals/`.
    """
    path = path.replace("\\", "/").removeprefix("./")
    for candidate in (path, f"{DIRECTORY}/{path}"):
        if candidate in skill.files and skill.files[candidate].kind is not Kind.LINK and candidate != EVALS_JSON:
            try:
                return path, skill.files[candidate].data.decode()
            except UnicodeDecodeError:
                raise _Unsupported(f"its input file {path} is not UTF-8 text") from None
    raise record.error(f"the skill has no input file {path}", "Add it, or correct the path.", "evals", index, "files")
