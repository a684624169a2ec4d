"""Stored records: YAML or JSON, with a format number and a schema."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import yaml

from skillctl._core import yamlio
from skillctl._core.errors import BadInput
from skillctl._core.layout import shipped
from skillctl._core.parse_hints import IN_JSON, NO_LAST_COMMA, parse_hint

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError
    from referencing import Registry

SUFFIXES = (".yaml", ".yml", ".json")
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)


@dataclass(frozen=True)
class Record:
    """A parsed YAML or JSON file that can tell the line of each key."""

    path: str
    source: bytes
    data: dict[str, Any]

    def line(self, *keys: str | int) -> int:
        """Return the line of the deepest of these keys that the file has."""
        found = self._find(*keys)
        return found[-1][0].start_mark.line + 1 if found else 1

    def line_within(self, offset: int, *keys: str | int) -> int:
        """Return the file's line for the 0-based line `offset` of a text value.

        Only block style keeps a value's lines apart.
        """
        found = self._find(*keys)
        is_block = len(found) == len(keys) and getattr(found[-1][1], "style", None) == "|"
        return self.line(*keys) + (offset + 1 if is_block else 0)

    def as_typed(self, *keys: str | int) -> str:
        """Return a scalar as it is spelt in the file, before YAML took `010` for a number or `no` for false."""
        return str(self._find(*keys)[-1][1].value)

    def error(self, message: str, remedy: str, *keys: str | int) -> BadInput:
        """Return an error that points at the line of these keys."""
        return BadInput(self.path, self.line(*keys), message, remedy)

    def _find(self, *keys: str | int) -> list[tuple[yaml.Node, yaml.Node]]:
        node, trail = self._root, []
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                pairs = [pair for pair in node.value if pair[0].value == str(key)]
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                pairs = [(item, item) for item in node.value[key : key + 1]]
            else:
                pairs = []
            if not pairs:
                break
            trail.append(pairs[0])
            node = pairs[0][1]
        return trail

    @cached_property
    def _root(self) -> yaml.Node | None:
        try:
            # JSON is YAML too, but for escaped surrogate pairs, which don't matter for finding a line.
            is_json = self.path.lower().endswith(".json")
            return yamlio.parse(self.source.replace(b"\\ud", b"\\u0") if is_json else self.source, self.path)[1]
        except BadInput:
            return None


def parse(source: bytes, path: str) -> Record:
    """Parse a record without validating it. The path's suffix says whether it is JSON."""
    if conflict := _CONFLICT.search(source):
        line = source.count(b"\n", 0, conflict.start()) + 1
        raise BadInput(path, line, "the file has an unresolved merge conflict", "Keep one side, and drop the markers.")
    value = _parse_json(source, path) if path.lower().endswith(".json") else yamlio.parse(source, path)[0]
    if not isinstance(value, dict | None):
        raise BadInput(path, 1, "expected keys and values at the top level", "Put one record in each file.")
    return Record(path, source, value or {})


def validate(record: Record, kind: str) -> Record:
    """Validate against `schemas/KIND.vFORMAT.json`. Where that wants text, an unquoted `404` or `no` is text."""
    from jsonschema.exceptions import best_match

    validator = _validator(f"{kind}.v{_format_of(record, kind)}.json")
    errors = list(validator.iter_errors(record.data))
    if mistyped := [error for error in errors if _is_unquoted_text(error, record)]:
        data = json.loads(json.dumps(record.data, default=str))
        for error in mistyped:
            *parents, last = error.absolute_path
            holder = data
            for key in parents:
                holder = holder[key]
            holder[last] = record.as_typed(*error.absolute_path)
        record = replace(record, data=data)
        errors = list(validator.iter_errors(data))
    if errors:
        raise _explain(best_match(errors), record, kind)
    return record


def load(source: bytes, path: str, kind: str) -> Record:
    """Parse and validate a record."""
    return validate(parse(source, path), kind)


def dump_json(value: Mapping[str, object]) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def dump_yaml(value: Mapping[str, object]) -> bytes:
    return yamlio.dump(dict(value)).encode()


@cache
def _validator(name: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator

    return Draft202012Validator(_schemas().contents(name), registry=_schemas())


@cache
def _schemas() -> "Registry[Any]":
    """Load the shipped schemas, which refer to each other by file name."""
    from referencing import Registry, Resource

    files = shipped("schemas").glob("*.json")
    return (
        Registry().with_resources((f.name, Resource.from_contents(json.loads(f.read_bytes()))) for f in files).crawl()
    )


def _parse_json(source: bytes, path: str) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        value = dict(pairs)
        if len(value) < len(pairs):
            yamlio.parse(source, path)  # names the key and its line
            raise BadInput(path, 1, "a key is repeated", "Keep one.")
        return value

    try:
        value = json.loads(source, object_pairs_hook=without_repeats)
        json.dumps(value, ensure_ascii=False).encode()  # JSON can spell half a surrogate pair, which is no text
    except json.JSONDecodeError as error:
        # From 3.13, Python points at a trailing comma and not at the bracket after it.
        remedy = NO_LAST_COMMA if "trailing comma" in error.msg else parse_hint(source, error.lineno, IN_JSON)
        raise BadInput(path, error.lineno, f"invalid JSON: {error.msg}", remedy) from None
    except UnicodeError:
        raise BadInput(path, 1, "the file is not Unicode text", "Save it as UTF-8.") from None
    except (RecursionError, ValueError):
        raise BadInput(path, 1, "the JSON nests too deeply, or holds an enormous number", "Simplify it.") from None
    return value


def _format_of(record: Record, kind: str) -> int:
    number = record.data.get("format", 1)
    if type(number) is not int or number < 1:
        raise record.error("format must be a whole number from 1", "Write `format: 1`, or leave it out.", "format")
    if not (shipped("schemas") / f"{kind}.v{number}.json").is_file():
        raise record.error(f"{kind} format {number} is newer than this release reads", "Upgrade skillctl.", "format")
    return number


def _is_unquoted_text(error: "ValidationError", record: Record) -> bool:
    wants_text = error.validator == "type" and error.validator_value == "string"
    return wants_text and isinstance(error.instance, int | float) and not record.path.lower().endswith(".json")


def _explain(error: "ValidationError", record: Record, kind: str) -> BadInput:
    """Reword a schema error. jsonschema's messages quote the value, which may be a whole file or a secret."""
    keys = list(error.absolute_path)
    where = ".".join(map(str, keys)) or "the record"
    schema: Any = error.schema
    value: Any = error.instance
    wanted: Any = error.validator_value
    remedy = schema.get("description", f"See schemas/{kind}.v1.json.")
    match error.validator:
        case "additionalProperties":
            known = list(schema.get("properties", ()))
            unknown = next(str(key) for key in value if key not in known)
            close = get_close_matches(unknown, known, n=1)
            remedy = f"Did you mean {close[0]!r}?" if close else f"The keys here are: {', '.join(known)}."
            return record.error(f"unknown key {unknown!r}", remedy, *keys, unknown)
        case "required":
            problem = "lacks " + ", ".join(key for key in wanted if key not in value) if value else "is empty"
        case "type":
            problem = "is empty" if value is None else f"must be of type {wanted}"
        case "enum":
            problem = "must be one of: " + ", ".join(map(str, wanted))
        case "const":
            problem = f"must be {wanted}"
        case "anyOf" | "oneOf" | "not" | "pattern" | "minLength" if _is_blank(value):
            problem = "is empty"
        case "anyOf" | "oneOf" | "not":
            problem = "has none of the allowed forms"
        case keyword:
            problem = f"breaks the limit {keyword}: {wanted}"
    return record.error(f"{where} {problem}", remedy, *keys)


def _is_blank(value: object) -> bool:
    return value == {} or (isinstance(value, str) and not value.strip())
