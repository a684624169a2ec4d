"""Reading what a model said: its answer without its reasoning, and JSON held to a schema."""

import json
import re
from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]

TEXT: Schema = {"type": "string"}
YES_OR_NO: Schema = {"type": "boolean"}

_TAGS = r"(?:\w+:)?think|thinking|thoughts?|reasoning|scratchpad"
_BLOCKS = (
    rf"<({_TAGS})(?:\s[^<>]*)?>.*?(?:</\1\s*>|\Z)",
    r"\[THINK\].*?(?:\[/THINK\]|\Z)",  # Mistral
    r"<\|channel\|>analysis.*?(?:<\|channel\|>final<\|message\|>|\Z)",  # gpt-oss
)
_REASONING = re.compile("|".join(_BLOCKS), re.DOTALL | re.IGNORECASE)
# Some chat templates open the block themselves, so that only its end is in the reply.
_REASONING_WITHOUT_START = re.compile(rf"\A.*</(?:{_TAGS})>", re.DOTALL | re.IGNORECASE)
_MOST_STARTS_TRIED = 20


class Unusable(Exception):
    """A reply that needs repair. The message goes to the model, and says what to change."""


def object_of(**properties: Schema) -> Schema:
    """An object as OpenAI's strict mode wants it: every key required, and no others."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(item: Schema, least: int = 0, most: int | None = None) -> Schema:
    return {"type": "array", "items": item, "minItems": least} | ({} if most is None else {"maxItems": most})


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}


def without_reasoning(text: str) -> str:
    return _REASONING_WITHOUT_START.sub("", _REASONING.sub("", text)).lstrip("\r\n")


def parse_json(text: str, schema: Schema) -> Any:
    return find_json(text, schema)[1]


def find_json(text: str, schema: Schema) -> tuple[str, Any]:
    """The object's own text, and its value. Servers that ignore `response_format` put prose or a fence around it."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    validator = Draft202012Validator(schema)
    problem = "it is not a JSON object"
    start = text.find("{")
    for _ in range(_MOST_STARTS_TRIED):
        if start < 0:
            break
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start)
            json.dumps(value, ensure_ascii=False).encode()  # JSON can spell half a surrogate pair, which is no text
        except (ValueError, RecursionError):
            start = text.find("{", start + 1)
            continue
        error = best_match(validator.iter_errors(value))
        if error is None:
            return text[start:end], value
        problem = f"{error.json_path} breaks the schema's rule {error.validator}: {json.dumps(error.validator_value)}"
        start = text.find("{", end)
    raise Unusable(problem)
