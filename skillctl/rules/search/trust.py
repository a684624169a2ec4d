"""Tells a fix from an edit that only happened to be in the same commit, or that takes understanding."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from skillctl.rules.runtime.document import Document
from skillctl.rules.runtime.filters import word_parts
from skillctl.rules.runtime.matching import CLOSERS
from skillctl.rules.runtime.syntax import Rule, slots
from skillctl.rules.search.cases import Case, Change
from skillctl.rules.search.costs import carries_the_rest_of_the_line, literal_text
from skillctl.rules.search.tokens import stems, words
from skillctl.rules.search.trials import Site, Trial

PROSE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc")
TRAILING_SPACE = re.compile(r"[ \t]+(?=\n)")
MOST_UNSUPPORTED_WORDS = 6
MOST_UNSUPPORTED_HUNKS = 3


def changed_words(rule: Rule) -> tuple[list[str], list[str]]:
    """The words that a rule removes, and those that it adds."""
    old, new = words(literal_text(rule.match)), words(literal_text(rule.replace))
    removed = [] if "«match»" in rule.replace else [word for word in old if word not in new]
    return removed, [word for word in new if word not in old or "«match»" in rule.replace]


def is_trustworthy(trial: Trial, originals: Sequence[Case], rules: Sequence[Rule]) -> bool:
    """An edit that recurs across files is trusted. One that rests on a single file needs a reason."""
    if _takes_understanding(trial, originals) or _unbalances_brackets(trial):
        return False
    if any(map(_orphans_a_block, trial.wanted)) or all(map(_only_adds_trailing_space, trial.wanted)):
        return False
    if _has_chance_context(trial, originals):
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


def _takes_understanding(trial: Trial, originals: Sequence[Case]) -> bool:
    """Whether it changes a word in some sentences that the same fix left in others, with no phrase to tell by."""
    removed, _ = changed_words(trial.draft.rule)
    edited = [case for case in originals if not case.solved]
    if len(set(removed)) != 1 or not all(case.document.path.endswith(PROSE_SUFFIXES) for case in edited):
        return False
    in_a_sentence = re.compile(rf"(?<=\s){re.escape(removed[0])}(?= \w)")

    def count(document: Document) -> int:
        return sum("prose" in document.regions(found.start()) for found in in_a_sentence.finditer(document.text))

    left = sum(count(case.fixed_document) for case in edited)
    has_phrase = len(words(literal_text(trial.draft.rule.match))) > 1 and trial.files == len(edited)
    return len(edited) > 1 and 0 < left < sum(count(case.document) for case in edited) and not has_phrase


def _unbalances_brackets(trial: Trial) -> bool:
    """Whether it makes one half of an edit to a pair of brackets."""

    def balance(text: str) -> list[int]:
        return [text.count(opener) - text.count(closer) for opener, closer in CLOSERS.items()]

    site = trial.wanted[0]
    changes_balance = balance(site.document.text[site.match.start : site.match.end]) != balance(site.written)
    return changes_balance and balance(site.document.text) == balance(site.case.goal)


def _has_chance_context(trial: Trial, originals: Sequence[Case]) -> bool:
    """Whether several holes and the shape of the line's end single out only some of one correction's receipts."""
    rule, hint = trial.draft.rule, trial.wanted[0].case.hint
    receipts = sum(not case.solved and case.hint == hint for case in originals)
    holes = sum(bool(slot.kind) for slot in slots(rule.match))
    return trial.files < receipts and holes > 1 and carries_the_rest_of_the_line(rule)


def _orphans_a_block(site: Site) -> bool:
    """Whether it takes away the colon that opens a block, and leaves the block's lines to some other rule."""
    document, end = site.document, site.match.end
    opens_a_block = document.text.endswith(":", site.match.start, end) and document.text.startswith("\n", end)
    if not opens_a_block or ":" in site.written or document.nested_end(end) == end:
        return False
    return f"{site.written}\n{document.line(end + 1)}" not in site.case.goal


def _only_adds_trailing_space(site: Site) -> bool:
    """That is a slip of the hand, unless the correction asks for it."""
    text, start, end = site.document.text, site.match.start, site.match.end
    old, new = (TRAILING_SPACE.sub("", side + text[end : end + 1]) for side in (text[start:end], site.written))
    return old == new and len(site.written) > end - start and not stems(site.case.hint) & {"space", "whitespace"}


def _is_named(changed: Sequence[str], case: Case) -> bool:
    """Whether the correction speaks of at least half of the changed words."""
    hint = stems(case.hint)
    return bool(changed) and 2 * sum(word.lower().removesuffix("s") in hint for word in changed) >= len(changed)


def _are_akin(rule: Rule, other: Rule, hint: str) -> bool:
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
    """The old and new text of each change, but for those of white space alone."""
    edits = ((case.document.text[change.start : change.end].strip(), change.new.strip()) for change in case.changes)
    return {(old, new) for old, new in edits if old != new}


def _changed(case: Case, change: Change) -> list[str]:
    return words(case.document.text[change.start : change.end] + " " + change.new)


def name_rule(rule: Rule, taken: Collection[str]) -> str:
    """A short id that says what the rule does, and stays the same when it is learned again."""

    def slug(found: Sequence[str]) -> str:
        parts = [part.lower() for part in word_parts(" ".join(found)) if part.isascii()]
        return "-".join(parts[:2])[:24].strip("-")

    removed, added = map(slug, changed_words(rule))
    if removed and added and removed != added:
        name = f"{removed}-to-{added}"
    elif added.isdigit():
        name = f"set-{slug(words(literal_text(rule.replace)))}"
    elif bool(removed) != bool(added):
        name = f"remove-{removed}" if removed else f"add-{added}"
    else:
        name = f"rewrite-{slug(words(literal_text(rule.match)))}".strip("-")
    candidates = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if candidate not in taken)
