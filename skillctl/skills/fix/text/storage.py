"""rules.json: writing it, and reading it with errors that say where and what."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from typing import Any

from skillctl._core import records
from skillctl.skills.fix.text.syntax import RuleError, TextRule
from skillctl.skills.fix.text.validation import FORMAT, read_rules

__all__ = ["TextRule", "dump_rules", "language_guide", "load_rules"]


def language_guide() -> str:
    """Return the whole rule language as Markdown, for a reader or a prompt."""
    return files(__package__).joinpath("language.md").read_text(encoding="utf-8")


def dump_rules(rules: Sequence[TextRule]) -> bytes:
    """Return the content of rules.json, without the fields that have their default."""
    return records.dump_json({"format": FORMAT, "rules": [_entry(rule) for rule in rules]})


def load_rules(data: bytes, source: str) -> tuple[TextRule, ...]:
    """Return the rules of a rules.json. Raises BadInput, naming `source` and the line."""
    record = records.load(data, source, "rules")
    try:
        return read_rules(record.data)
    except RuleError as error:
        raise record.error(str(error), "Correct the rule, or distill the skill again.", "rules", error.index) from None


def _entry(rule: TextRule) -> dict[str, Any]:
    optional = {
        "when": [{guard.place: guard.pattern} for guard in rule.when],
        "unless": [{guard.place: guard.pattern} for guard in rule.unless],
        "only": "" if rule.only == "all" else rule.only,
        "values": {value.name: {k: v for k, v in asdict(value).items() if k != "name"} for value in rule.values},
        "receipts": list(rule.receipts),
    }
    return {"id": rule.id, "match": rule.match, "replace": rule.replace} | {k: v for k, v in optional.items() if v}
