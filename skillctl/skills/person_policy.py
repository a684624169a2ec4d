"""What a package drawn from a person must record, by its preset."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from enum import StrEnum
from typing import Any

from skillctl._core import layout
from skillctl._core.findings import Exit, Finding, Severity
from skillctl.skills.skill import META, PERSONA, WORK, Skill

LONGEST_QUOTATION = 25
MOST_QUOTED_WORDS = 300
MENTAL_MODELS = "Mental models"
ADDRESS = re.compile(r"https?://[^\s/@<>]+\.[^\s/@<>]+(/[^\s<>]*)?")

_NOTICE_DAYS = 30
_QUOTATION = re.compile(r"“[^”]*”|「[^」]*」|\"[^\"]*\"|(?:^[ \t]*>.*\n?)+", re.MULTILINE)
_WORD = re.compile(r"[一-鿿]{1,2}|[^\W一-鿿]+(?:['’-]\w+)*")
_COLLECT = "Run `skillctl person collect` with {}, then `skillctl person build`."


class Preset(StrEnum):
    COLLEAGUE = "colleague"
    PUBLIC_FIGURE = "public-figure"
    RELATIONSHIP = "relationship"


def is_person(skill: Skill) -> bool:
    return skill.is_package and skill.meta.origin.get("kind") == "person"


def is_local_only(skill: Skill) -> bool:
    """Whether the skill must stay on this machine.

    Such a skill is never committed, and goes to a remote model only at the user's word.
    """
    return is_person(skill) and skill.meta.origin.get("preset") == Preset.RELATIONSHIP


def count_words(text: str) -> int:
    """Count words. Two Chinese characters count as one."""
    return len(_WORD.findall(text))


def preset_findings(skill: Skill, directory: str, today: date | None = None) -> list[Finding]:
    """Check a person's skill against its preset.

    `directory` is where the skill lies, or would lie once proposed. Every rule's id starts with `person-`.
    """
    if not is_person(skill):
        return []
    origin, path = skill.meta.origin, f"{directory}/{META}"
    match origin.get("preset", Preset.COLLEAGUE):
        case Preset.COLLEAGUE:
            return [*_consent(origin, path), *_scope(origin, path), *_retention(origin, path, today or date.today())]
        case Preset.PUBLIC_FIGURE:
            return [*_addresses(origin, path), *_research(skill, directory), *_quotations(skill, directory)]
        case Preset.RELATIONSHIP:
            return [*_consent(origin, path), *_stays_local(directory)]
    return [_error("preset", path, "origin.preset is not a preset", f"Use one of: {', '.join(Preset)}.")]


def _consent(origin: Mapping[str, Any], path: str) -> Iterator[Finding]:
    people = _entries(origin, "people")
    if not people or not all(str(person.get("consent") or "").strip() for person in people):
        yield _error("consent", path, "no consent is recorded for a person behind this", _COLLECT.format("--consent"))


def _scope(origin: Mapping[str, Any], path: str) -> Iterator[Finding]:
    if not _entries(origin, "scope"):
        yield _error("scope", path, "origin.scope doesn't say which sources were used", "Run `skillctl person build`.")


def _retention(origin: Mapping[str, Any], path: str, today: date) -> Iterator[Finding]:
    remedy = f"With renewed consent: {_COLLECT.format('--retain-until')} Otherwise run `skillctl person forget`."
    try:
        until = date.fromisoformat(str(origin.get("retain_until")))
    except ValueError:
        yield _error("retention", path, "origin.retain_until is not a date such as 2030-01-31", remedy)
        return
    if until < today:
        yield _error("retention", path, f"the agreed retention ended on {until}", remedy)
    elif (until - today).days <= _NOTICE_DAYS:
        yield Finding("person-retention", Severity.WARNING, path, 1, f"the agreed retention ends on {until}", remedy)


def _addresses(origin: Mapping[str, Any], path: str) -> Iterator[Finding]:
    sources = _entries(origin, "scope")
    if not sources or not all(ADDRESS.fullmatch(str(source.get("url"))) for source in sources):
        yield _error("sources", path, "a source has no public address", _COLLECT.format("--url"))


def _research(skill: Skill, directory: str) -> Iterator[Finding]:
    if not re.search(rf"^#+ {MENTAL_MODELS}\s*$", skill.text(WORK), re.MULTILINE | re.IGNORECASE):
        yield _error("research", f"{directory}/{WORK}", f"there is no section {MENTAL_MODELS}", "Put the section back.")


def _quotations(skill: Skill, directory: str) -> Iterator[Finding]:
    total = 0
    for file in (WORK, PERSONA):
        text = skill.text(file)
        for quotation in _QUOTATION.finditer(text):
            words = count_words(quotation[0])
            line = text.count("\n", 0, quotation.start()) + 1
            if words > LONGEST_QUOTATION:
                message = f"this quotation has {words} words; the limit is {LONGEST_QUOTATION}"
                yield _error("quotation", f"{directory}/{file}", message, "Put it in your own words.", line)
            elif total <= MOST_QUOTED_WORDS < total + words:
                message = f"here the quotations pass {MOST_QUOTED_WORDS} words in all"
                yield _error("quotation", f"{directory}/{file}", message, "Put some in your own words.", line)
            total += words


def _stays_local(directory: str) -> Iterator[Finding]:
    if not any(f"/{private}/" in f"/{directory}" for private in layout.PRIVATE):
        remedy = "Keep it as a candidate, and use it through `skillctl install NAME --user --candidate`."
        yield _error("local-only", f"{directory}/{META}", "a relationship skill is never proposed or committed", remedy)


def _entries(origin: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    entries = origin.get(key)
    return [entry if isinstance(entry, dict) else {} for entry in entries] if isinstance(entries, list) else []


def _error(rule: str, path: str, message: str, remedy: str, line: int = 1) -> Finding:
    return Finding(f"person-{rule}", Severity.ERROR, path, line, message, remedy, Exit.SENSITIVE)
