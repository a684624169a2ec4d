"""The label of an edited clause, which decides how early it is listed."""

import re
from typing import Literal

from skillctl.proposals.review.clauses import Clause
from skillctl.proposals.review.grammar import Modality, SentenceGrammar, read_words
from skillctl.skills.similarity import dice_coefficient

Label = Literal["reversed", "weakened", "changed", "reworded"]

_SAME_RULE = 0.5
# No sentence is longer, and the patterns would be slow on such a text.
_LONGEST_WEIGHED = 2000
_MAX_WORDS_IN_A_SIGN = 3
_FIGURE = re.compile(
    r"(?:(?<!\S)-)?(?<![\w.])\d+(?:\.\d+)*|(?<![\w-])--?[a-z][\w-]*|[<>≤≥]=?(?= ?\d)"
    r"|(?<![\w/.~<>*])[~.]{1,2}/[\w./-]*\w",
    re.ASCII,
)
_CANCELLING = re.compile("~~|<!--")
_CODE_OR_ADDRESS = re.compile(r"`[^`]{1,500}`|(?<=\]\()[^()\s]{1,500}|https?://[^\s)>\]`|]{1,500}[\w/]")


def label_edit(before: Clause, after: Clause) -> Label:
    """Name an edit. It is "reworded" only if the words are the same, and case, punctuation or layout differs."""
    if before.is_code or max(len(before.text), len(after.text)) > _LONGEST_WEIGHED:
        return "reworded" if before.identity == after.identity else "changed"
    if _CANCELLING.findall(before.source) != _CANCELLING.findall(after.source):
        return "changed"
    is_same = read_words(before.text) == read_words(after.text) and before.forbidden == after.forbidden
    if is_same or dice_coefficient(before.terms, after.terms) < _SAME_RULE:
        return "reworded" if is_same and not has_other_facts(before, after) else "changed"
    old, new = before.grammar, after.grammar
    has_new_exception = new.conditions > old.conditions and new.negations == old.negations
    is_exception = has_new_exception and len(after.terms - before.terms) > 1  # and not "skip" in place of "run"
    if _is_opposite(before, after) and not is_exception:
        return "reversed"
    is_rule = not {before.kind, after.kind} <= {"step", "text"}
    return "weakened" if _is_softer(new, old) or (is_rule and has_new_exception) else "changed"


def has_other_facts(before: Clause, after: Clause) -> bool:
    """Tell whether numbers, flags, code or addresses differ."""
    if before.is_code:
        return before.identity != after.identity
    old, new = (_FIGURE.findall(side.text) + _CODE_OR_ADDRESS.findall(side.source) for side in (before, after))
    return old != new


def _is_opposite(before: Clause, after: Clause) -> bool:
    old, new = before.grammar, after.grammar
    denied = old.denied | new.denied
    # A "not" that comes or goes with words of its own adds or drops a demand, and turns none around.
    if len(denied & (before.terms ^ after.terms)) > len(denied) / 2:
        return False
    if old.is_negative != new.is_negative:
        return True
    is_small = len(before.terms ^ after.terms) <= _MAX_WORDS_IN_A_SIGN
    return is_small and (old.negations != new.negations or old.sequence * new.sequence < 0)


def _is_softer(grammar: SentenceGrammar, other: SentenceGrammar) -> bool:
    """Compare force. A plain order is as good as "must", and as "should"; but those two differ."""
    return grammar.force < other.force and (grammar.force is Modality.HEDGED or other.force - grammar.force > 1)
