"""How likely a pattern is to be what a person meant, among those that explain the same edits. Lower is likelier."""

from collections import Counter

from skillctl.rules.runtime.syntax import Rule, parse, slots
from skillctl.rules.search.tokens import stems, words

DISTINCTIVE_LETTERS = 8


def literal_text(pattern: str) -> str:
    """The pattern's own text, with a space for each slot."""
    return " ".join(part for part in parse(pattern) if isinstance(part, str))


def strength(pattern: str) -> float:
    """Roughly how many letters a file must hold by chance to match. Two marks count as one letter."""
    text = literal_text(pattern)
    letters = sum(min(len(word), 12) for word in words(text) if not word.isdigit())
    marks = sum(not character.isalpha() and not character.isspace() for character in text)
    return letters + marks / 2


def pattern_cost(rule: Rule, hint: frozenset[str]) -> float:
    """A pattern should be distinctive, and no longer than that takes. The correction's words belong in it."""
    literal_words = words(literal_text(rule.match))
    weakness = 0.0 if rule.match.startswith("«top»") or rule.match.endswith("«bottom»") else 0.2
    cost = weakness * max(DISTINCTIVE_LETTERS - strength(rule.match), 0)
    named = [word for word in literal_words if len(word) > 2 and stems(word) & hint]
    cost += 0.15 * (len(literal_words) - len(named)) - 0.15 * min(len(named), 3)
    cost += 0.1 * sum(bool(slot.kind) for slot in slots(rule.match) if slot.kind != "nested")
    uses = Counter(slot.name for slot in slots(rule.match) if len(slot.name) == 1 and slot.name.isalpha())
    # That two places held the same text in every example is rarely chance.
    return cost - 0.8 * sum(count > 1 for count in uses.values())
