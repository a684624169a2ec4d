"""Turns the JSON of rules.json into rules, refusing whatever the engine could not run."""

import re
from collections.abc import Collection
from typing import Any

from skillctl.skills.fix.text.document import REGIONS
from skillctl.skills.fix.text.filters import FILTER_NAMES
from skillctl.skills.fix.text.guards import PLACES
from skillctl.skills.fix.text.matching import KINDS
from skillctl.skills.fix.text.syntax import ANCHORS, Guard, ListValue, Lookup, RuleError, TextRule, slots
from skillctl.skills.fix.text.templates import BUILT_IN, LOOKUP_PLACES

FORMAT = 1
MOST_HOLES = 50
MOST_VALUES = 20
RULE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")


def read_rules(record: Any) -> tuple[TextRule, ...]:
    """Return the rules of a decoded rules.json. Raises RuleError."""
    if not isinstance(record, dict) or not isinstance(record.get("rules"), list):
        raise RuleError('expected an object with a list under "rules"')
    if record.get("format", FORMAT) != FORMAT:
        raise RuleError(f"this runtime reads format {FORMAT}, not {record['format']!r}")
    rules: list[TextRule] = []
    for index, entry in enumerate(record["rules"]):
        try:
            rules.append(_read_rule(entry))
            _check_rule(rules[-1], taken_ids=[rule.id for rule in rules[:-1]])
        except RuleError as error:
            raise RuleError(f"rule {index + 1}: {error}", index) from error
        except (AttributeError, KeyError, TypeError) as error:
            raise RuleError(f"rule {index + 1}: a field is missing, unknown or mistyped ({error})", index) from error
    return tuple(rules)


def _read_rule(entry: dict[str, Any]) -> TextRule:
    fields: dict[str, Any] = dict(entry, receipts=tuple(entry.get("receipts", ())))
    for key in ("when", "unless"):
        fields[key] = tuple(Guard(*pair) for guard in entry.get(key, ()) for pair in guard.items())
    fields["values"] = tuple(
        Lookup(name, **value) if "find" in value else ListValue(name, **value)
        for name, value in entry.get("values", {}).items()
    )
    return TextRule(**fields)


def _check_rule(rule: TextRule, taken_ids: Collection[str]) -> None:
    if not RULE_ID.fullmatch(rule.id) or rule.id in taken_ids:
        raise RuleError(f"the id {rule.id!r} must be a plain name, and differ from every other rule's")
    if len(rule.values) > MOST_VALUES:
        raise RuleError(f"a rule can have at most {MOST_VALUES} values")
    _check_choice("only", rule.only, ("all", "first", "last"))
    holes = _check_pattern(rule.match, {"indent"})
    names = {*holes, *BUILT_IN}
    for guard in (*rule.when, *rule.unless):
        _check_choice("a guard", guard.place, PLACES)
        if guard.place == "region":
            _check_choice("region", guard.pattern, REGIONS)
        elif guard.place != "path" or not isinstance(guard.pattern, str):
            _check_pattern(guard.pattern, names, allow_filters=True)
    for value in rule.values:
        _check_value(value, holes, names)
        names.add(value.name)
    _check_template(rule.replace, names)


def _check_value(value: Lookup | ListValue, holes: set[str], names: set[str]) -> None:
    if value.name in names:
        raise RuleError(f"the name «{value.name}» is taken; choose another")
    if isinstance(value, Lookup):
        _check_choice("at", value.at, LOOKUP_PLACES)
        if value.name not in _check_pattern(value.find, holes):
            raise RuleError(f"{value.find!r} needs a hole named after its value, such as «{value.name}:line»")
        return
    if not isinstance(value.split, str) or not value.split:
        raise RuleError("split must be the text between two items")
    _check_template(value.items, names)
    _check_template(value.join, names)
    _check_template(value.each, {*names, "item"})


def _check_choice(what: str, given: str, allowed: Collection[str]) -> None:
    if given not in allowed:
        raise RuleError(f"{what} can't be {given!r}; use one of {', '.join(allowed)}")


def _check_pattern(pattern: str, known: set[str], allow_filters: bool = False) -> set[str]:
    """Return the names that are known once the pattern has matched."""
    if not pattern or sum(bool(slot.kind) for slot in slots(pattern)) > MOST_HOLES:
        raise RuleError(f"a pattern can't be empty, nor have more than {MOST_HOLES} holes")
    names = set(known)
    for slot in slots(pattern):
        if slot.filters and (slot.kind or not allow_filters or slot.name.partition("[")[0] not in known):
            raise RuleError(f"«{slot.name}» can't have a filter in {pattern!r}")
        if slot.kind:
            _check_choice("a hole's kind", slot.kind, KINDS)
            if slot.name and slot.name in (*names, *BUILT_IN, *ANCHORS):
                raise RuleError(f"the name «{slot.name}» is taken; to match the same text again, leave out the kind")
            names.add(slot.name)
        elif slot.name not in ANCHORS:
            _check_reference(slot.name, slot.filters, names)
    return names - {""}


def _check_template(template: str, names: set[str]) -> None:
    for slot in slots(template):
        if slot.kind:
            raise RuleError(f"a template can't have a hole; write «{slot.name}» without :{slot.kind}")
        _check_reference(slot.name, slot.filters, names)


def _check_reference(name: str, filters: tuple[str, ...], names: set[str]) -> None:
    if not name or ("path" if name.startswith("path[") else name) not in names:
        raise RuleError(f"«{name}» is not defined here; a new hole needs a kind, as in «{name}:word»")
    for filter_name in filters:
        _check_choice("a filter", filter_name, FILTER_NAMES)
