"""Applies rules to the text of one file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from skillctl.rules.runtime.clock import OutOfTime, time_limit
from skillctl.rules.runtime.document import Document
from skillctl.rules.runtime.guards import holds
from skillctl.rules.runtime.matching import Match, find
from skillctl.rules.runtime.syntax import Rule, Unsure
from skillctl.rules.runtime.templates import check_length, render

BOM = "\ufeff"
MOST_PASSES = 4


@dataclass(frozen=True)
class Outcome:
    """A file's text after the rules, the ids of those that changed it, and why it was left alone, if it was."""

    text: str
    fired: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def clean(text: str) -> str:
    """Text as rules see it: no BOM, and LF line endings."""
    return text.removeprefix(BOM).replace("\r\n", "\n")


def apply_rules(rules: Sequence[Rule], path: str, text: str) -> Outcome:
    """Edit `text`, keeping its BOM and line endings. When a rule is unsure, nothing is changed and a note says why.

    `path` is relative to the repository's root, with forward slashes.
    """
    if "\0" in text:
        return Outcome(text, notes=("it is a binary file",))
    try:
        with time_limit() as meter:
            edited, fired = settle(rules, Document(path, clean(text), meter))
            return Outcome(_restore(text, edited), fired) if fired else Outcome(text)
    except Unsure as doubt:
        return Outcome(text, notes=(str(doubt),))


def settle(rules: Sequence[Rule], document: Document) -> tuple[str, tuple[str, ...]]:
    """Apply the rules in order until none has work left, so that a second run never changes the result."""
    fired: dict[str, None] = {}
    for _ in range(MOST_PASSES):
        busy = []
        for rule in rules:
            edited = _apply_rule(rule, document)
            if edited != document.text:
                document = Document(document.path, edited, document.meter)
                busy.append(rule.id)
        if not busy:
            return document.text, tuple(fired)
        fired.update(dict.fromkeys(busy))
    raise Unsure(f"rule {busy[0]} would keep changing its own result")


def select(rule: Rule, document: Document) -> list[Match]:
    """The matches that the rule edits: guarded, and not overlapping."""
    matches: list[Match] = []
    for match in find(rule.match, document, (0, len(document.text)), {}):
        if matches and match.start < matches[-1].end:
            continue
        if all(holds(guard, document, match) for guard in rule.when):
            matches.append(match)
    # `unless` comes last: if the first match is already fixed, the second must not take its place.
    chosen = {"all": matches, "first": matches[:1], "last": matches[-1:]}[rule.only]
    return [match for match in chosen if not any(holds(guard, document, match) for guard in rule.unless)]


def _apply_rule(rule: Rule, document: Document) -> str:
    pieces, position, length = [], 0, len(document.text)
    try:
        for match in select(rule, document):
            pieces += [document.text[position : match.start], render(rule.replace, document, match, rule.values)]
            position = match.end
            length += len(pieces[-1])
            check_length(length)
    except OutOfTime:
        raise
    except Unsure as doubt:
        raise Unsure(f"rule {rule.id}: {doubt}") from doubt
    return "".join(pieces) + document.text[position:]


def _restore(original: str, edited: str) -> str:
    """Give `edited` the BOM and line endings of `original`. A new line ends as the line at its place did."""
    bom = BOM if original.startswith(BOM) else ""
    endings = re.findall(r"\r?\n", original)
    if len(set(endings)) < 2:
        return bom + edited.replace("\n", endings[0] if endings else "\n")
    lines, restored = edited.split("\n"), []
    for _, old_start, old_end, start, end in SequenceMatcher(None, clean(original).split("\n"), lines).get_opcodes():
        for offset, line in enumerate(lines[start:end]):
            restored += [line, endings[min(old_start + offset, max(old_end - 1, 0), len(endings) - 1)]]
    return bom + "".join(restored[:-1])
