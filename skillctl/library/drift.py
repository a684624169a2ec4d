"""Copies of a macro that no longer say the same."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from skillctl._core.diffs import unified_hunks
from skillctl.library import slots
from skillctl.library.database import StoredSkill
from skillctl.library.search.terms import terms
from skillctl.skills.sections.contracts import is_prohibition
from skillctl.skills.similarity import near_copies

_WORD = re.compile(r"[^\W_]+")
_VALUE = "0"
_MOST_CHANGED_TERMS = 6
"""Beyond this a copy was rewritten on purpose, unless a prohibition came or went."""


@dataclass(frozen=True)
class Drift:
    title: str
    usual: tuple[str, ...]
    """The skills with the text that most have."""
    drifted: tuple[str, ...]
    diff: str


class _Copy(NamedTuple):
    skill: str
    name: str
    text: str
    description: str


def find_drift(skills: Iterable[StoredSkill]) -> list[Drift]:
    """Find sections that nearly repeat a section of other skills, by mistake as it seems. The most used come first."""
    wordings: dict[str, list[_Copy]] = defaultdict(list)
    for skill in skills:
        for text in _sections(skill):
            spans = slots.identifier_spans(text) + slots.name_spans(text, slots.name_words(skill.name))
            wordings[_blanked(text, spans)].append(_Copy(skill.directory, skill.name, text, skill.description))
    usual_first = sorted(wordings, key=lambda wording: -len(wordings[wording]))
    reworded = near_copies({wording: wording for wording in usual_first})
    found = [_compare(wordings[pair.original], wordings[pair.copy], values=False) for pair in reworded]
    found += [_odd_one_out(copies) for copies in wordings.values() if len(copies) > 2]
    return sorted(filter(None, found), key=lambda drift: (-len(drift.usual), drift.title, drift.drifted, drift.diff))


def _sections(skill: StoredSkill) -> Iterator[str]:
    for start, end in pairwise((0, *skill.ends)):
        if start or not skill.text.startswith("---"):
            yield skill.text[start:end].strip()


def _blanked(text: str, spans: Iterable[slots.Span]) -> str:
    return " ".join(f" {_VALUE} ".join(slots.mask(text, spans)[:-1:2]).split())


def _odd_one_out(copies: Sequence[_Copy]) -> Drift | None:
    """Find the one copy whose values differ from all the others.

    Another number or path is drift only against a consensus. Where several skills have their own, it is a slot.
    """
    groups: dict[str, list[_Copy]] = defaultdict(list)
    for copy in copies:
        groups[" ".join(_words(copy.text, copy.name, values=True))].append(copy)
    usual, *others = sorted(groups.values(), key=len, reverse=True)
    return _compare(usual, others[0], values=True) if [len(group) for group in others] == [1] else None


def _compare(usual: Sequence[_Copy], other: Sequence[_Copy], *, values: bool) -> Drift | None:
    """Compare two copies of a section.

    With `values`, names of files and numbers count as differences. The skills' own names never do.
    """
    usual_skills, other_skills = (tuple(dict.fromkeys(copy.skill for copy in group)) for group in (usual, other))
    first, second = usual[0], other[0]
    names = f"{first.name} {second.name}"
    if set(other_skills) <= set(usual_skills):
        return None
    if _words(first.text, names, values=values) == _words(second.text, names, values=values):
        return None
    after = second.text.splitlines()
    same = {tuple(_words(line, names, values=values)): line for line in after if _WORD.search(line)}
    before = [
        line if line in after else same.get(tuple(_words(line, names, values=values)), line)
        for line in first.text.splitlines()
    ]
    if before == after or (not values and _is_meant(usual, other, before, after)):
        return None
    hunks = (line.removesuffix("\n") for line in unified_hunks(before, after, context=1))
    diff = "\n".join([f"--- {first.skill}", f"+++ {second.skill}", *hunks])
    return Drift(" ".join(after[0].strip("#* ").split()[:10])[:80], usual_skills, other_skills, diff)


def _is_meant(usual: Sequence[_Copy], other: Sequence[_Copy], before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether two copies differ as a template does that is filled in for two subjects, or by a note of one's own."""
    lost, added = ([line for line in one if line not in two] for one, two in ((before, after), (after, before)))
    if sum(map(is_prohibition, lost)) != sum(map(is_prohibition, added)):
        return False
    names = terms(f"{usual[0].name} {other[0].name}")
    old, new = (set(terms(" ".join(lines))).difference(names) for lines in (before, after))
    theirs, ours = (set(terms(group[0].description)) for group in (usual, other))
    is_own_subject = (new - old) & (ours - theirs) or (old - new) & (theirs - ours)
    is_only_more = not any(map(_WORD.search, lost))
    return bool(is_own_subject) or is_only_more or len(old ^ new) > _MOST_CHANGED_TERMS


def _words(text: str, names: str, *, values: bool) -> list[str]:
    """Return a text's words, without the skill's name.

    The words that count. Names are spelt in many ways: `googledrive` is "Google Drive", and "Drive" for short.
    """
    if not values:
        text = " ".join(slots.mask(text, slots.identifier_spans(text))[::2])
    parts = slots.name_words(names)
    whole = "".join(parts)
    return [word for word in _WORD.findall(text.lower()) if not _is_named(word, parts, whole)]


def _is_named(word: str, parts: slots.Words, whole: str) -> bool:
    # Short words, such as "not" in "notion", are too often there by chance.
    return word in parts or (len(word) > 3 and word not in slots.NEVER_A_NAME and word in whole)
