"""The JSON Schemas that ship with skillctl, and a quick yes for the records that plainly follow them.

Importing jsonschema would double the time of a hook. It decides, and explains, all that the quick answer leaves open.
"""

import json
import re
from collections.abc import Callable
from functools import cache, reduce
from operator import getitem
from typing import TYPE_CHECKING, Any

from skillctl._core.layout import shipped

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator

_NOTES = frozenset({"$schema", "$defs", "title", "description"})
_TYPES = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "type": lambda value, kinds: any(type(value) in _TYPES[kind] for kind in _as_list(kinds)),
    "const": lambda value, only: _is_among(value, [only]),
    "enum": lambda value, choices: _is_among(value, choices),
    "pattern": lambda value, pattern: type(value) is str and re.search(pattern, value) is not None,
    "minLength": lambda value, least: type(value) is str and len(value) >= least,
    "maxLength": lambda value, most: type(value) is str and len(value) <= most,
    "minimum": lambda value, least: type(value) in (int, float) and value >= least,
    "maximum": lambda value, most: type(value) in (int, float) and value <= most,
    "minItems": lambda value, least: type(value) is list and len(value) >= least,
    "required": lambda value, keys: type(value) is dict and all(key in value for key in keys),
}


def has_schema(name: str) -> bool:
    return (shipped("schemas") / name).is_file()


def is_plainly_valid(value: object, name: str) -> bool:
    """False also where the schema asks for something that is not looked at here."""
    return _follows(value, _schema(name), name)


@cache
def validator(name: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    files = (path.name for path in shipped("schemas").glob("*.json"))
    resources = ((file, Resource.from_contents(_schema(file))) for file in files)
    return Draft202012Validator(_schema(name), registry=Registry().with_resources(resources))


@cache
def _schema(name: str) -> Any:
    return json.loads((shipped("schemas") / name).read_bytes())


def _as_list(kinds: str | list[str]) -> list[str]:
    return [kinds] if isinstance(kinds, str) else kinds


def _is_among(value: object, choices: list[object]) -> bool:
    """To Python, but not to JSON Schema, 1 equals true."""
    return not isinstance(value, list | dict) and any(type(value) is type(each) and value == each for each in choices)


def _follows(value: object, schema: Any, file: str) -> bool:
    if isinstance(schema, bool):
        return schema
    return all(_meets(value, keyword, schema, file) for keyword in schema if keyword not in _NOTES)


def _meets(value: object, keyword: str, schema: Any, file: str) -> bool:
    wanted = schema[keyword]
    match keyword, value:
        case "$ref", _:
            other, _, pointer = wanted.partition("#")
            return _follows(value, reduce(getitem, pointer.split("/")[1:], _schema(other or file)), other or file)
        case "items", list(items):
            return all(_follows(item, wanted, file) for item in items)
        case "properties", dict(entries):
            return all(_follows(entries[key], wanted[key], file) for key in entries if key in wanted)
        case "additionalProperties", dict(entries):
            named = schema.get("properties", ())
            return all(_follows(entries[key], wanted, file) for key in entries if key not in named)
        case "anyOf", _:
            return any(_follows(value, option, file) for option in wanted)
        case _:
            return keyword in _TESTS and _TESTS[keyword](value, wanted)
