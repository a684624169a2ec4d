"""Tells a fix from an edit that only happened to be in the same commit, or that takes understanding."""

from collections.abc import Collection, Sequence

from skillctl.rules.runtime.filters import word_parts
from skillctl.rules.runtime.rewrite import apply_rules
from skillctl.rules.runtime.syntax import Rule
from skillctl.rules.search.cases import Case
from skillctl.rules.search.costs import literal_text
from skillctl.rules.search.hypotheses import Trial
from skillctl.rules.search.tokens import stems, words

MOST_UNSUPPORTED_WORDS = 6
MOST_UNSUPPORTED_HUNKS = 3


def changed_words(rule: Rule) -> tuple[list[str], list[str]]:
    """The words that a rule removes, and those that it adds."""
    old, new = words(literal_text(rule.match)), words(literal_text(rule.replace))
    removed = [] if "«match»" in rule.replace else [word for word in old if word not in new]
    return removed, [word for word in new if word not in old or "«match»" in rule.replace]


def is_trustworthy(trial: Trial, cases: Sequence[Case], originals: Sequence[Case], rules: Sequence[Rule]) -> bool:
    """An edit that recurs across files is trusted. One that rests on a single file needs a reason."""
    if trial.merit[0] > 1:
        return True
    index = next(index for index, case in enumerate(cases) if case.id == trial.good[0].case_id)
    case, original = cases[index], originals[index]
    removed, added = changed_words(trial.draft.rule)
    peers = [other for other in originals if other is not original and not other.solved and other.hint == case.hint]
    if not peers:
        return len(original.hunks) <= MOST_UNSUPPORTED_HUNKS or len(trial.good) > 1 or _is_named(removed + added, case)
    if len(added) > MOST_UNSUPPORTED_WORDS:
        return False
    is_akin = any(_are_akin(trial.draft.rule, rule) for rule in rules)
    is_whole_fix = case.document.text == original.document.text and len(trial.good) >= len(case.hunks)
    return is_akin or _is_named(removed + added, case) or (is_whole_fix and not trial.draft.frame.inserts)


def _is_named(changed: Sequence[str], case: Case) -> bool:
    """Whether the correction speaks of at least half of the changed words."""
    hint = stems(case.hint)
    return bool(changed) and 2 * sum(word.lower().removesuffix("s") in hint for word in changed) >= len(changed)


def _are_akin(rule: Rule, other: Rule) -> bool:
    """Whether two rules remove or add the same word, as two spellings of one mistake do."""
    sides = zip(changed_words(rule), changed_words(other), strict=True)
    return any(len(stem) > 2 for own, others in sides for stem in stems(" ".join(own)) & stems(" ".join(others)))


def leaves_lines_half_done(index: int, rules: Sequence[Rule], cases: Sequence[Case]) -> bool:
    """Whether many lines that one rule writes are still not right after all the rules."""
    right = wrong = 0
    for case in cases:
        path, text = case.document.path, case.document.text
        if case.solved:
            continue
        result = apply_rules(rules, path, text).text
        without = apply_rules([*rules[:index], *rules[index + 1 :]], path, text).text
        written = set(result.split("\n")) - set(without.split("\n"))
        right += len(written & set(case.goal.split("\n")))
        wrong += len(written - set(case.goal.split("\n")))
    return 2 * wrong > right


def name_rule(rule: Rule, taken: Collection[str]) -> str:
    """A short id that says what the rule does, and stays the same when it is learned again."""

    def slug(found: Sequence[str]) -> str:
        parts = [part.lower() for part in word_parts(" ".join(found)) if part.isascii()]
        return "-".join(parts[:2])[:24].strip("-")

    removed, added = map(slug, changed_words(rule))
    if removed and added and removed != added:
        name = f"{removed}-to-{added}"
    elif bool(removed) != bool(added):
        name = f"remove-{removed}" if removed else f"add-{added}"
    else:
        name = f"rewrite-{slug(words(literal_text(rule.match)))}".strip("-")
    candidates = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if candidate not in taken)
