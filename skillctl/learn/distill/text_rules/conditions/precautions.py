"""Guards that follow from the rule itself: the fix is already there, or the match is only part of a word."""

import re
from collections.abc import Iterator

from skillctl.learn.distill.text_rules.conditions.condition import Condition, leading_key
from skillctl.learn.distill.text_rules.costs import literal_text
from skillctl.learn.distill.text_rules.drafts import TextDraft
from skillctl.learn.distill.text_rules.tokens import words
from skillctl.skills.fix.text.syntax import Guard, ListValue, Slot, TextRule, parse

ANNOTATION = re.compile(r"//|#|@|/\*|<!--")


def already_present(draft: TextDraft) -> Iterator[Condition]:
    """Offer guards against a place that has the fix already. The widest is cheapest, as it is the most careful."""
    rule = draft.rule
    if not draft.frame.inserts:
        yield from _already_written(rule)
        return
    inserted = rule.replace.replace("«match»", "")
    telling_lines = [line for line in inserted.split("\n") if words(literal_text(line))]
    if telling_lines:
        yield from _line_already_there(rule, telling_lines[0])
    if not rule.values:
        side = "after" if rule.replace.startswith("«match»") else "before"
        yield Condition(Guard(side, inserted), 0.2, negated=True)


def _line_already_there(rule: TextRule, line: str) -> Iterator[Condition]:
    """Offer guards against an inserted line being there: its key, its text up to any comment, and all of it."""
    content = re.sub(r"^(«indent»|«step»|\s)*", "", line)
    margin = line.removesuffix(content)
    is_deeper = margin not in ("", "«indent»")
    place = "inside" if is_deeper and rule.replace.startswith("«match»") else "block"
    opening = content.partition("«")[0]
    tests = [leading_key(opening), re.split(r" +(?:#|//)", opening)[0].rstrip(" ,;")]
    # A comment or annotation belongs to one statement, so another in the same block says nothing.
    cost = 0.6 if ANNOTATION.match(content) and "«^»" in rule.match else 0.1
    if not rule.values:
        tests.append(content)
        yield Condition(Guard("file", content), cost + 0.2, negated=True)
    for rank, test in enumerate(filter(None, tests)):
        pattern = test if is_deeper else f"«^»{margin}{test}"
        yield Condition(Guard(place, pattern), cost + rank / 100, negated=True)


def _already_written(rule: TextRule) -> Iterator[Condition]:
    known = set(words(literal_text(rule.match)))
    for part in parse(rule.replace):
        if isinstance(part, Slot) and part.name.startswith("path"):
            spelled = "|".join([part.name, *part.filters])
            yield Condition(Guard("line", f"«{spelled}»"), 0.2, negated=True)
        elif isinstance(part, str):
            # `--no-cache` is one word here: `no` alone would turn up by chance.
            added = [word for word in re.findall(r"\w+(?:-\w+)*", part) if not known.issuperset(words(word))]
            for rank, word in enumerate(added[:2]):
                for place in ("line", "inside"):
                    yield Condition(Guard(place, word), 0.2 + rank / 100, negated=True)
    for value in rule.values:
        if isinstance(value, ListValue) and not value.sort:
            opening = literal_text(rule.replace.partition(f"«{value.name}")[0])
            marks = [mark for mark in opening if mark in "[({" and mark not in rule.match]
            yield from (Condition(Guard("line", mark), 0.1, negated=True) for mark in marks[:1])


def whole_key(rule: TextRule) -> Iterator[Condition]:
    """Keep a key at the margin from matching a nested key of the same name, or the end of a longer one."""
    if re.match(r"[\w-]+: ", rule.match):
        yield Condition(Guard("before", "«^»"), 0.0, cautious=True)
        yield Condition(Guard("before", "«:word»-"), 0.0, negated=True, cautious=True)


def whole_gap(rule: TextRule) -> Iterator[Condition]:
    """Keep space at the end of a line from matching the space before a value."""
    if rule.match.endswith(" ") and not rule.replace.endswith(" "):
        yield Condition(Guard("after", "«$»"), 0.0, cautious=True)


def whole_number(rule: TextRule) -> Iterator[Condition]:
    """Keep 2 from matching the start of 2.1."""
    if rule.match[-1].isdigit():
        yield Condition(Guard("after", ".«:number»"), 0.0, negated=True, cautious=True)
