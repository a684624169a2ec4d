"""How likely a pattern is to be what a person meant, among those that explain the same edits. Lower is likelier."""

import re
from collections import Counter

from skillctl.learn.distill.text_rules.tokens import stems, unbalanced, words
from skillctl.skills.fix.text.syntax import ListValue, TextRule, parse, slots

DISTINCTIVE_LENGTH = 7
# That a line starts with anything, or ends with some name, says nothing about the place.
OPEN_END = re.compile(r"^«\^»(?:«indent»)?«\w*:(?:item|text|line|block)»|:(?:name|operand)»«\$»$")


def literal_text(pattern: str) -> str:
    """Return the pattern's own text, with a space for each slot."""
    return " ".join(part for part in parse(pattern) if isinstance(part, str))


def strength(pattern: str) -> int:
    """Estimate how many characters a file must hold by chance to match."""
    text = literal_text(pattern)
    return sum(min(len(word), 12) for word in words(text)) + len(re.findall(r"[^\w\s,;]", text))


def pattern_cost(rule: TextRule, hint: frozenset[str], files: int) -> float:
    """Score a pattern: it should be distinctive, no longer than that takes, and hold the correction's words."""
    text = literal_text(rule.match)
    is_placed = rule.match.startswith("«top»") or rule.match.endswith("«bottom»")
    enough = DISTINCTIVE_LENGTH if files > 1 or "«^»" in rule.match else DISTINCTIVE_LENGTH + 3
    cost = 0.0 if is_placed else 0.2 * max(enough - strength(rule.match), 0)
    if "«match»" in rule.replace:
        # An inserted line tends to go next to one like itself.
        hint |= stems(literal_text(rule.replace))
    named = {word for word in words(text) if len(word) > 2 and word.lower().removesuffix("s") in hint}
    cost += 0.15 * sum(word not in named for word in words(text)) - 0.15 * min(len(named), 3)
    cost += 0.02 * len(re.findall(r"[^\w\s]", text)) + 0.1 * text.count("\n")
    return cost + 0.3 * unbalanced(text)[0] + _hole_cost(rule)


def _hole_cost(rule: TextRule) -> float:
    holes = [slot for slot in slots(rule.match) if slot.kind and slot.kind != "nested"]
    cost = 0.1 * len(holes)
    if "«match»" not in rule.replace:
        # What a wide hole without a name holds is thrown away unseen.
        cost += 0.3 * sum(not hole.name and hole.kind in ("text", "block") for hole in holes)
    if len(holes) > 1 and any(isinstance(value, ListValue) for value in rule.values):
        # The other holes are probably items of the same list.
        cost += 0.8
    cost += 0.4 * len(OPEN_END.findall(rule.match))
    uses = Counter(slot.name for slot in slots(rule.match))
    # That two places held the same text in every example is rarely chance.
    return cost - 0.8 * any(hole.name and uses[hole.name] > 1 for hole in holes)
