"""Holdouts that start from a request: what a good answer must do, or whether the request should select the skill."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from skillctl._core import records
from skillctl._core.layout import stays_inside
from skillctl._core.records import Record
from skillctl._core.text import digest

ASSERTION_KINDS = ("contains", "not_contains", "equals", "regex", "not_regex")


@dataclass(frozen=True)
class Rubric:
    criterion: str
    quote: str = ""
    """The passage of a document that the criterion rests on."""


@dataclass(frozen=True)
class Assertion:
    kind: str
    value: str


@dataclass(frozen=True)
class PromptCase:
    id: str
    prompt: str
    rubrics: tuple[Rubric, ...] = ()
    assertions: tuple[Assertion, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    """What the request comes with, by path."""
    source: str = ""
    advisory: bool = False
    """Whether the skill may be adopted as untested where the case can't be run."""


@dataclass(frozen=True)
class TriggerCase:
    id: str
    prompt: str
    should_trigger: bool
    source: str = ""


def prompt_digest(prompt: str) -> str:
    """Hash a request, ignoring case, spacing and closing punctuation."""
    return digest(" ".join(prompt.casefold().split()).rstrip(".?!。？！ "))


def parse_prompt_case(record: Record) -> PromptCase | TriggerCase:
    record = records.validate(record, "prompt-case")
    data = record.data
    if "should_trigger" in data:
        return TriggerCase(data["id"], data["prompt"], data["should_trigger"], data.get("source", ""))
    for path in data.get("files", ()):
        if not stays_inside(str(path)):
            raise record.error("a file's path leads outside the workspace", "Use a relative path.", "files", path)
    rubrics = (Rubric(item) if isinstance(item, str) else Rubric(**item) for item in data.get("rubrics", ()))
    items = enumerate(data.get("assertions", ()))
    return PromptCase(
        id=data["id"],
        prompt=data["prompt"],
        rubrics=tuple(rubrics),
        assertions=tuple(parse_assertion(item, record, "assertions", index) for index, item in items),
        files={str(path): text for path, text in data.get("files", {}).items()},
        source=data.get("source", ""),
        advisory=data.get("advisory", False),
    )


def parse_assertion(item: Any, record: Record, *keys: str | int) -> Assertion:
    """Parse a validated `TEXT`, `{KIND: TEXT}` or `{type: KIND, value: TEXT}`, which `keys` locate."""
    if isinstance(item, str):
        return Assertion("contains", item)
    kind, value = (item["type"].replace("-", "_"), item["value"]) if "type" in item else next(iter(item.items()))
    if kind.endswith("regex"):
        try:
            re.compile(value)
        except (re.error, OverflowError, RecursionError) as error:
            raise record.error(f"the regex is invalid: {error}", "Use Python's syntax.", *keys) from None
    return Assertion(kind, value)


def dump_prompt_case(case: PromptCase | TriggerCase) -> bytes:
    fields: dict[str, object] = {"format": 1, "id": case.id}
    if case.source:
        fields["source"] = case.source
    fields["prompt"] = case.prompt
    if isinstance(case, TriggerCase):
        return records.dump_yaml(fields | {"should_trigger": case.should_trigger})
    optional = {
        "assertions": [{assertion.kind: assertion.value} for assertion in case.assertions],
        "rubrics": [
            {"criterion": rubric.criterion, "quote": rubric.quote} if rubric.quote else rubric.criterion
            for rubric in case.rubrics
        ],
        "files": dict(case.files),
        "advisory": case.advisory,
    }
    return records.dump_yaml(fields | {key: value for key, value in optional.items() if value})
