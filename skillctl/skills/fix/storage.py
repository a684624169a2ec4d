"""A skill's rules, their proof and their launcher, as files in `scripts/`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from skillctl._core import records
from skillctl._core.filetree import File, Kind
from skillctl._core.text import digest
from skillctl.skills.fix.files import LAUNCHER, PROOF, SYNTAX_RULES, TEXT_RULES
from skillctl.skills.fix.imports.linking import Imports
from skillctl.skills.fix.rule import Author, FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule, dump_syntax_rules, load_syntax_rules
from skillctl.skills.fix.text.storage import dump_rules, load_rules
from skillctl.skills.fix.text.syntax import TextRule
from skillctl.skills.skill import Skill

_DIGEST_LENGTH = 16
_PYTHONS = ((), ("python",), ("python3",))


def launcher() -> bytes:
    """Return the content of `scripts/fix.py`."""
    return files(__package__).joinpath("launcher.py.txt").read_bytes()


def uses_engine(skill: Skill) -> bool:
    """Whether the skill's fix is a script that skillctl shipped. Then the engine runs its rules in its place."""
    if LAUNCHER not in skill.files or skill.fix_command not in [(*python, LAUNCHER) for python in _PYTHONS]:
        return False
    released = files(__package__).joinpath("launchers.txt").read_text(encoding="utf-8").split()
    return digest(skill.files[LAUNCHER].data) in (digest(launcher()), *released)


def engine_rules(skill: Skill) -> list[FixRule]:
    """Return the rules that the engine runs for the skill: none if it has a script of its own."""
    return read_rules(skill) if uses_engine(skill) else []


def read_rules(skill: Skill) -> list[FixRule]:
    """Read the rules. One that was written or changed since the last proof comes back unjudged."""
    sources: list[SyntaxRule | TextRule] = []
    if SYNTAX_RULES in skill.files:
        sources += load_syntax_rules(skill.files[SYNTAX_RULES].data, skill.path_of(SYNTAX_RULES))
    if TEXT_RULES in skill.files:
        sources += load_rules(skill.files[TEXT_RULES].data, skill.path_of(TEXT_RULES))
    rules = [FixRule(source) for source in sources]
    return with_proof(rules, skill.files[PROOF].data, skill.path_of(PROOF)) if PROOF in skill.files else rules


def rule_files(rules: Sequence[FixRule]) -> dict[str, File | None]:
    """Return the files that hold these rules. None stands for a file that must go."""
    syntax = [rule.source for rule in rules if isinstance(rule.source, SyntaxRule)]
    text = [replace(rule.source, receipts=rule.receipts) for rule in rules if isinstance(rule.source, TextRule)]
    return {
        SYNTAX_RULES: File(dump_syntax_rules(syntax)) if syntax else None,
        TEXT_RULES: File(dump_rules(text)) if text else None,
        PROOF: File(dump_proof(rules)) if rules else None,
        LAUNCHER: File(launcher(), Kind.EXECUTABLE) if rules else None,
    }


def dump_proof(rules: Sequence[FixRule]) -> bytes:
    """Return the content of proof.json."""
    return records.dump_json({"format": 1, "rules": [_entry(rule) for rule in rules if rule.safe is not None]})


def with_proof(rules: Sequence[FixRule], data: bytes, path: str) -> list[FixRule]:
    """Give each rule its entry from a proof.json, if it has one."""
    entries = {entry["digest"]: entry for entry in records.load(data, path, "proof").data["rules"]}
    return [_proven(rule, entry) if (entry := entries.get(rule.digest[:_DIGEST_LENGTH])) else rule for rule in rules]


def _entry(rule: FixRule) -> dict[str, object]:
    optional = {
        "receipts": list(rule.receipts),
        "edits_in": sorted(rule.edits_in),
        "unbound": sorted(rule.unbound or ()),
        "spared": list(rule.spared),
        "imports": [{key: value for key, value in vars(imports).items() if value} for imports in rule.imports],
    }
    verdict = {"author": rule.author.value, "safe": rule.safe, "reason": rule.reason}
    return {"id": rule.id, "digest": rule.digest[:_DIGEST_LENGTH]} | verdict | {k: v for k, v in optional.items() if v}


def _proven(rule: FixRule, entry: Mapping[str, Any]) -> FixRule:
    return FixRule(
        rule.source,
        Author(entry["author"]),
        entry["safe"],
        entry["reason"],
        tuple(entry.get("receipts", ())),
        frozenset(entry.get("edits_in", ())),
        tuple(entry.get("spared", ())),
        tuple(
            Imports(tuple(imports.get("add", ())), tuple(imports.get("remove", ())), imports.get("written_in"))
            for imports in entry.get("imports", ())
        ),
        frozenset(entry.get("unbound", ())),
    )
