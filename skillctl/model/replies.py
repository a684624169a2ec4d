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
    # Unclosed and before a space, as in "<thinking> tags are", it is the subject of a sentence.
    rf"<({_TAGS})(?:\s[^<>]*)?>(?:.*?</\1\s*>|(?! ).*)",
    r"\[THINK\](?:.*?\[/THINK\]|(?! ).*)",  # Mistral
    r"(?:<\|start\|>assistant)?<\|channel\|>analysis.*?(?:<\|channel\|>final<\|message\|>|\Z)",  # gpt-oss
)
_REASONING = re.compile(rf"\s*(?:{'|'.join(_BLOCKS)})", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block themselves, so that only its end is in the reply.
_END_OF_REASONING = re.compile(r"""(?<![ `'"(])</((?:\w+:)?think)>(?![`'".,)])""")
_MAX_STARTS_TRIED = 20


class UnusableReply(Exception):
    """A reply that needs repair. The message goes to the model, and says what to change."""


def object_of(**properties: Schema) -> Schema:
    """Return an object's schema as OpenAI's strict mode wants it: every key required, and no others."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(item: Schema, least: int = 0, most: int | None = None) -> Schema:
    return {"type": "array", "items": item, "minItems": least} | ({} if most is None else {"maxItems": most})


def one_of(*words: str) -> Schema:
    return {"type": "string", "enum": list(words)}


def without_bounds(schema: Schema) -> Schema:
    """Drop the limits on lengths and numbers, which Claude refuses in a schema. The prompt still states them."""
    relaxed = {key: value for key, value in schema.items() if not key.startswith(("min", "max"))}
    if "items" in schema:
        relaxed["items"] = without_bounds(schema["items"])
    if "properties" in schema:
        relaxed["properties"] = {name: without_bounds(part) for name, part in schema["properties"].items()}
    return relaxed


def without_reasoning(text: str) -> str:
    """Drop the reasoning that opens a reply. Once the answer has begun, such a tag is part of it."""
    start = 0
    while block := _REASONING.match(text, start):
        start = block.end()
    if not start and (end := _END_OF_REASONING.search(text)):
        before = text[: end.start()]
        is_quoted = f"<{end[1]}>" in before or before.count("```") % 2
        start = 0 if is_quoted else end.end()
    return text[start:].lstrip("\r\n")


def parse_json(text: str, schema: Schema) -> Any:
    return find_json(text, schema)[1]


def find_json(text: str, schema: Schema) -> tuple[str, Any]:
    """Find a JSON object's text and value. Servers that ignore `response_format` put prose or a fence around it."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    validator = Draft202012Validator(schema)
    problem = "it is not a JSON object"
    start = text.find("{")
    for _ in range(_MAX_STARTS_TRIED):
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
    raise UnusableReply(problem)
