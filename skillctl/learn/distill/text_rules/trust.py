"""Tells a fix from an edit that only happened to be in the same commit, or that takes understanding."""

import re
from collections import Counter
from collections.abc import Sequence

from skillctl.learn.distill.text_rules.cases import Case, TokenChange
from skillctl.learn.distill.text_rules.costs import literal_text
from skillctl.learn.distill.text_rules.tokens import stems, words
from skillctl.learn.distill.text_rules.trials import DraftTrial
from skillctl.skills.fix.languages import code_language_of
from skillctl.skills.fix.text.matching import CLOSERS
from skillctl.skills.fix.text.syntax import TextRule, slots

NAME_HOLE = re.compile(r"""(\w\.|^)«\w*:(word|name|operand)»\(|\(["']«\w*:(word|name|string)»["']\)""")
MOST_UNSUPPORTED_WORDS = 6
MOST_UNSUPPORTED_HUNKS = 3


def changed_words(rule: TextRule) -> tuple[list[str], list[str]]:
    """Return the words that a rule removes, and those that it adds."""
    old, new = words(literal_text(rule.match)), words(literal_text(rule.replace))
    removed = [] if "«match»" in rule.replace else [word for word in old if word not in new]
    return removed, [word for word in new if word not in old or "«match»" in rule.replace]


def is_trustworthy(trial: DraftTrial, originals: Sequence[Case], rules: Sequence[TextRule]) -> bool:
    """Whether an edit recurs across files, or rests on a single file for a good reason."""
    if _unbalances_brackets(trial) or _frees_a_name_in_code(trial):
        return False
    if trial.files > 1:
        return True
    case = trial.wanted[0].case
    original = next(original for original in originals if original.id == case.id)
    removed, added = changed_words(trial.draft.rule)
    peers = [other for other in originals if other is not original and not other.solved and other.hint == case.hint]
    if not peers:
        return (
            len(original.hunks) <= MOST_UNSUPPORTED_HUNKS or len(trial.wanted) > 1 or _is_named(removed + added, case)
        )
    if len(added) > MOST_UNSUPPORTED_WORDS:
        return False
    is_akin = any(_are_akin(trial.draft.rule, rule, case.hint) for rule in rules)
    is_whole_fix = case.document.text == original.document.text and len(trial.wanted) >= len(case.hunks)
    return is_akin or _is_named(removed + added, case) or (is_whole_fix and not trial.draft.frame.inserts)


def _unbalances_brackets(trial: DraftTrial) -> bool:
    """Whether it makes one half of an edit to a pair of brackets."""

    def balance(text: str) -> list[int]:
        return [text.count(opener) - text.count(closer) for opener, closer in CLOSERS.items()]

    site = trial.wanted[0]
    changes_balance = balance(site.document.text[site.match.start : site.match.end]) != balance(site.written)
    return changes_balance and balance(site.document.text) == balance(site.case.goal)


def _frees_a_name_in_code(trial: DraftTrial) -> bool:
    """Whether a hole stands for the name of a function or a module. Syntax rules list the names that were seen."""
    return bool(code_language_of(trial.wanted[0].document.path) and NAME_HOLE.search(trial.draft.rule.match))


def _is_named(changed: Sequence[str], case: Case) -> bool:
    """Whether the correction speaks of at least half of the changed words."""
    hint = stems(case.hint)
    return bool(changed) and 2 * sum(word.lower().removesuffix("s") in hint for word in changed) >= len(changed)


def _are_akin(rule: TextRule, other: TextRule, hint: str) -> bool:
    """Whether two rules change the same word or part of the path, or look for one that the correction names."""
    if any(len(stem) > 3 for stem in stems(literal_text(rule.match)) & stems(literal_text(other.match)) & stems(hint)):
        return True
    if {slot for slot in slots(rule.replace) if slot.name.startswith("path")} & set(slots(other.replace)):
        return True
    sides = zip(changed_words(rule), changed_words(other), strict=True)
    return any(len(stem) > 2 for own, others in sides for stem in stems(" ".join(own)) & stems(" ".join(others)))


def misses_part_of_the_fix(cases: Sequence[Case], originals: Sequence[Case]) -> bool:
    """Whether every edited file still needs much the same further edit, so that the rules would always half-fix."""
    edited = [case for case, original in zip(cases, originals, strict=True) if case is not original]
    left = Counter(edit for case in edited for edit in _edits_left(case))
    if len(edited) > 1 and len(edited) in left.values():
        return True
    leftovers = [{word for change in case.changes for word in _changed(case, change)} for case in edited]
    if len(leftovers) < 2 or not all(leftovers):
        return False
    return 2 * len(set.intersection(*leftovers)) >= max(min(map(len, leftovers)), 3)


def _edits_left(case: Case) -> set[tuple[str, str]]:
    """Return the old and new text of each change, but for those of white space alone."""
    edits = ((case.document.text[change.start : change.end].strip(), change.new.strip()) for change in case.changes)
    return {(old, new) for old, new in edits if old != new}


def _changed(case: Case, change: TokenChange) -> list[str]:
    return words(case.document.text[change.start : change.end] + " " + change.new)
