"""How two versions of one clause differ in what they demand."""

from typing import Literal

from skillctl.lifecycle.review.clauses import Clause
from skillctl.lifecycle.review.vocabulary import stem, terms_of, vocabulary
from skillctl.lifecycle.review.wording import Force, Terms, Wording
from skillctl.skills.similarity import likeness

Difference = Literal["reversed", "weakened", "changed", "reworded"]

_SAME_RULE = 0.6
_MOST_WORDS_SPARED = 1
# No sentence is longer, and such a text may be held against thousands of others.
_LONGEST_WEIGHED = 2000
_SIGNS = frozenset(["always", "must", "do", "don", "t", "not", "no", "never", "avoid", "不", "要", "禁", "止"])
# These may go only where another marker comes to do their work. One that stands in both versions has work of its own.
_STAND_INS = {"only": {"just", "denial", "first", "need"}, "instead": {"denial", "choice"}}


def difference(before: Clause, after: Clause) -> Difference:
    if _is_verbatim(before, after):
        return "changed" if has_other_facts(before, after) else "reworded"
    old, new = before.wording, after.wording
    lost, gained = _beyond(old, new), _beyond(new, old)
    has_new_exception = bool(gained) and new.conditions > old.conditions and new.negations == old.negations
    if _is_opposite(old, new) and not has_new_exception:
        # A "not" that comes or goes with words of its own adds or drops a demand, and turns none around.
        denied = old.denied | new.denied
        is_aside = len(denied & (lost | gained)) > len(denied) / 2
        return "reversed" if likeness(old.terms, new.terms) >= _SAME_RULE and not is_aside else "changed"
    is_rule = not {before.kind, after.kind} <= {"step", "text"}
    if likeness(old.terms, new.terms) >= _SAME_RULE and (_is_softer(new, old) or (is_rule and has_new_exception)):
        return "weakened"
    if has_new_exception or _is_softer(old, new) or _is_softer(new, old) or has_other_facts(before, after):
        return "changed"
    return "changed" if _has_other_logic(old, new) or _has_other_words(old, new, lost, gained) else "reworded"


def has_other_facts(before: Clause, after: Clause) -> bool:
    """Numbers, flags, code or links. Putting a name in backticks or in a link, or taking it out, changes nothing."""
    if _is_verbatim(before, after):
        return before.identity != after.identity and before.text != after.text
    old, new = before.wording, after.wording
    if before.text.replace("`", "") == after.text.replace("`", ""):
        return False
    if old.links and new.links and old.links != new.links:
        return True
    return _lacks(after.text, old.literals - new.literals) or _lacks(before.text, new.literals - old.literals)


def _is_verbatim(before: Clause, after: Clause) -> bool:
    return before.is_code or max(len(before.text), len(after.text)) > _LONGEST_WEIGHED


def _lacks(text: str, literals: frozenset[str]) -> bool:
    words = " ".join(word.strip("[]()\"'").rstrip(".,:;)") for word in text.replace("](", " ").split())
    return any(literal[:1].isdigit() or f" {literal} " not in f" {words} " for literal in literals)


def _beyond(wording: Wording, other: Wording) -> Terms:
    """The word "ensure" may stand for "verify" or for a plain "must"."""
    implied = {stem("verify")} if "ensure" in other.words else set()
    return wording.terms - other.terms - wording.reasons - implied


def _is_opposite(old: Wording, new: Wording) -> bool:
    if old.is_negative != new.is_negative:
        return True
    if old.negations != new.negations and set(old.words) ^ set(new.words) <= _SIGNS:
        return True
    (old_first, old_then), (new_first, new_then) = old.order, new.order
    kept = len(old_first & new_first) + len(old_then & new_then)
    return len(old_first & new_then) + len(old_then & new_first) > kept


def _is_softer(wording: Wording, other: Wording) -> bool:
    """A plain order is as good as "must", and as "should"; but those two are not as good as each other."""
    return wording.force < other.force and (wording.force is Force.HEDGED or other.force - wording.force > 1)


def _has_other_logic(old: Wording, new: Wording) -> bool:
    gone, come = set(old.markers - new.markers), set(new.markers - old.markers)
    for marker, stand_ins in _STAND_INS.items():
        if (marker in gone and not come & stand_ins) or (marker in come and not gone & stand_ins):
            return True
    more_and, more_or = (new.words.count(word) - old.words.count(word) for word in ("and", "or"))
    if old.terms != new.terms:
        return False
    left, entered = ({marker for marker, _ in a.directions - b.directions} for a, b in ((old, new), (new, old)))
    return more_and * more_or < 0 or bool(left & entered)


def _has_other_words(old: Wording, new: Wording, lost: Terms, gained: Terms) -> bool:
    """Word lists can't tell what an unknown word means, but the shape of the edit says much."""
    known = vocabulary()
    cut, put = _edited_words(old, new)
    cut_terms, put_terms = (set(terms_of(" ".join(side))) for side in (cut, put))
    if not (lost or gained):
        if cut and put:
            was, is_now = ({known.relations[word] for word in side if word in known.relations} for side in (cut, put))
            return bool(was - is_now and is_now - was) and not cut_terms | put_terms
        # A word may be cut in one place and stand in another. After "the", it only pointed to that other.
        return bool((cut_terms | put_terms) & old.terms & new.terms) and (cut + put)[0] != "the"
    # "Check" is as often a loose word for "read" or "see" as it is a test.
    spared = {stem("verify")} if lost and gained else set()
    if (lost | gained) & (known.weighty - spared) or any(lost & group and gained & group for group in known.opposites):
        return True
    # Who rewords a sentence touches it in several places. Who touches one place means that place.
    if cut_terms.isdisjoint(put_terms):
        return True
    return abs(len(lost) - len(gained)) > _MOST_WORDS_SPARED or likeness(old.terms, new.terms) < _SAME_RULE


def _edited_words(old: Wording, new: Wording) -> tuple[list[str], list[str]]:
    """Each side's words from the first difference to the last."""
    first, second = ([word for word in side.words if word not in ("and", "or")] for side in (old, new))
    for end in (0, -1):
        while first and second and stem(first[end]) == stem(second[end]):
            del first[end], second[end]
    return first, second
