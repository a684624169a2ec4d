"""Copies of a routine that no longer say the same."""

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from skillctl.library import slots
from skillctl.library.database import Stored
from skillctl.skills.similarity import near_copies


@dataclass(frozen=True)
class Drift:
    title: str
    usual: tuple[str, ...]
    """The skills with the text that most have."""
    drifted: tuple[str, ...]
    diff: str


@dataclass
class _Variant:
    text: str
    name: str
    """Of the first skill that has it."""
    skills: list[str] = field(default_factory=list)


def find_drift(skills: Iterable[Stored]) -> list[Drift]:
    """Sections that nearly repeat a section of other skills, those of the most used routines first."""
    variants: dict[str, _Variant] = {}
    for skill in skills:
        for text in _sections(skill):
            variant = variants.setdefault(_without(text, skill.name), _Variant(text, skill.name))
            if skill.folder not in variant.skills[-1:]:
                variant.skills.append(skill.folder)
    usual_first = sorted(variants, key=lambda key: -len(variants[key].skills))
    pairs = [(variants[found.original], variants[found.copy]) for found in near_copies({k: k for k in usual_first})]
    drift = [_describe(usual, other) for usual, other in pairs if _has_drifted(usual, other)]
    return sorted(drift, key=lambda entry: (-len(entry.usual), entry.title, entry.drifted, entry.diff))


def _sections(skill: Stored) -> Iterator[str]:
    for start, end in pairwise((0, *skill.ends)):
        if start or not skill.text.startswith("---"):
            yield skill.text[start:end].strip()


def _without(text: str, names: str, *, values: bool = False) -> str:
    """The text but for the skill's own name and its line breaks; with `values`, but for all that a slot can hold."""
    spans = slots.name_spans(text, slots.name_words(names)) + (slots.identifier_spans(text) if values else [])
    return " ".join("_".join(slots.mask(text, spans)[::2]).split())


def _has_drifted(usual: _Variant, other: _Variant) -> bool:
    if set(other.skills) <= set(usual.skills):
        return False
    # Another number or path is drift only against a consensus; where each skill has its own, it is a slot.
    values = len(usual.skills) < 2 or len(other.skills) > 1
    names = f"{usual.name} {other.name}"
    return _without(usual.text, names, values=values) != _without(other.text, names, values=values)


def _describe(usual: _Variant, other: _Variant) -> Drift:
    names = f"{usual.name} {other.name}"
    before, after = usual.text.splitlines(), other.text.splitlines()
    # A line that differs only by the skill's name is no part of the drift.
    same = {_without(line, names): line for line in after}
    before = [same.get(_without(line, names), line) for line in before]
    diff = difflib.unified_diff(before, after, usual.skills[0], other.skills[0], lineterm="", n=1)
    title = " ".join(after[0].strip("#* ").split()[:10])[:80]
    return Drift(title, tuple(usual.skills), tuple(other.skills), "\n".join(diff))
