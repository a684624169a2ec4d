"""Syntax rules: ordinary ast-grep rules, stored in rules.yml."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from skillctl._core import yamlio
from skillctl._core.errors import BadInput
from skillctl._core.text import decode, plain
from skillctl.skills.fix.imports.linking import Imports
from skillctl.skills.fix.languages import language_named
from skillctl.skills.fix.prefilter import Literals, keywords_of, pattern_text, required_literals

_SEPARATOR = re.compile(r"^---[ \t]*(?:#.*)?(?:\n|\Z)", re.MULTILINE)
_REMEDY = "Write an ast-grep rule with `id`, `language`, `rule` and `fix`; separate rules with `---`."


@dataclass(frozen=True)
class SyntaxRule:
    """One ast-grep rule. `text` is its YAML as the author wrote it; rules that parse alike are equal."""

    canonical: str
    text: str = field(compare=False)

    @classmethod
    def of(cls, config: Mapping[str, Any], text: str = "") -> "SyntaxRule":
        return cls(json.dumps(config, sort_keys=True), text or yamlio.dump(config))

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads(self.canonical))

    @property
    def id(self) -> str:
        return str(self.config["id"])

    @property
    def language(self) -> str:
        return language_named(self.config["language"]) or ""

    @property
    def pattern(self) -> str:
        """The code that its matches resemble, if it has one pattern."""
        return pattern_text(self.config["rule"].get("pattern"), self.language)

    @property
    def template(self) -> str:
        fix = self.config["fix"]
        return str(fix["template"] if isinstance(fix, dict) else fix)

    @property
    def imports(self) -> Imports:
        declared = (self.config.get("metadata") or {}).get("imports") or {}
        return Imports(_as_tuple(declared.get("add")), _as_tuple(declared.get("remove")))

    @cached_property
    def keywords(self) -> frozenset[str]:
        """Words of which every match holds at least one. Empty where the rule doesn't say."""
        return keywords_of(self.config["rule"], self.language)

    @cached_property
    def literals(self) -> Literals:
        """What every file with a match holds."""
        return required_literals(self.config["rule"], self.language, self.config.get("constraints"))


def load_syntax_rules(data: bytes, path: str) -> tuple[SyntaxRule, ...]:
    """Read the rules of a YAML or JSON file. Raises BadInput; whether ast-grep takes them shows when they run."""
    rules: list[SyntaxRule] = []
    line, comments = 1, ""
    for text in _SEPARATOR.split(plain(decode(data, path))):
        value = yamlio.parse("\n" * (line - 1) + text, path)[0]
        for config in value if isinstance(value, list) else [] if value is None else [value]:
            if fault := _fault(config, [rule.id for rule in rules]):
                raise BadInput(path, line, fault, _REMEDY)
            rules.append(SyntaxRule.of(config, (comments + text).strip("\n") + "\n" if config is value else ""))
        line, comments = line + text.count("\n") + 1, comments + text if value is None else ""
    if rules and comments.strip():
        rules[-1] = replace(rules[-1], text=rules[-1].text + comments.strip("\n") + "\n")
    return tuple(rules)


def dump_syntax_rules(rules: Sequence[SyntaxRule]) -> bytes:
    """Return the content of rules.yml."""
    return "---\n".join(rule.text for rule in rules).encode()


def _fault(config: Any, taken_ids: Sequence[str]) -> str:
    if not isinstance(config, dict):
        return "this is not a rule"
    for key, kind in {"id": str, "language": str, "rule": dict, "fix": str | dict}.items():
        if not isinstance(config.get(key), kind):
            return f"the rule's `{key}` is missing or mistyped"
    if isinstance(config["fix"], dict) and not isinstance(config["fix"].get("template"), str):
        return "the rule's `fix` has no `template`"
    if config["id"] in taken_ids:
        return f"two rules have the id {config['id']!r}"
    if not language_named(config["language"]):
        return f"there is no grammar for the language {config['language']!r}"
    return _imports_fault(config.get("metadata") or {})


def _imports_fault(metadata: Any) -> str:
    imports = (metadata.get("imports") or {}) if isinstance(metadata, dict) else None
    is_valid = isinstance(imports, dict) and all(
        key in ("add", "remove") and all(isinstance(entry, str) for entry in _as_tuple(value))
        for key, value in imports.items()
    )
    return "" if is_valid else "`metadata.imports` takes `add` and `remove`, each a list of text"


def _as_tuple(value: Any) -> tuple[str, ...]:
    return tuple(value) if isinstance(value, list) else () if value is None else (value,)
