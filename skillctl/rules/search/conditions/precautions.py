"""Guards that follow from the rule itself: the fix is already there, or would break something."""

import re
from collections.abc import Iterator

from skillctl.rules.runtime.syntax import Guard, Listing, Rule, Slot, parse
from skillctl.rules.search.conditions.condition import Condition, leading_key
from skillctl.rules.search.costs import literal_text
from skillctl.rules.search.drafts import Draft
from skillctl.rules.search.tokens import words

ANNOTATION = re.compile(r"//|#|@|/\*|<!--")
INDENTED_LAST_LINE = re.compile(r"\n(?:«indent»)?(?:[ \t]|«\w*:space»)[^\n]*\Z")


def already_present(draft: Draft) -> Iterator[Condition]:
    """What a place that needs no fix would have. The widest test is cheapest, as it is the most careful."""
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


def _line_already_there(rule: Rule, line: str) -> Iterator[Condition]:
    """Tests for an inserted line: its key, its text up to any comment, and all of it."""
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


def _already_written(rule: Rule) -> Iterator[Condition]:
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
        if isinstance(value, Listing) and not value.sort:
            opening = literal_text(rule.replace.partition(f"«{value.name}")[0])
            marks = [mark for mark in opening if mark in "[({" and mark not in rule.match]
            yield from (Condition(Guard("line", mark), 0.1, negated=True) for mark in marks[:1])


def precautions(rule: Rule) -> Iterator[Condition]:
    """Limits that hold in any language, and that a few examples seldom show. One that an example breaks is dropped."""
    yield from (Condition(guard, 0.0, negated=True, cautious=True) for guard in _hazards(rule))
    loses_trailing_space = rule.match.endswith(" ") and rule.match.rstrip().endswith(rule.replace) and rule.replace
    if _folds_a_block(rule) or loses_trailing_space or _overwrites_a_line(rule):
        yield Condition(Guard("after", "«$»"), 0.0, cautious=True)
    if rule.replace.startswith("«match»\n") and rule.replace.endswith(","):
        # An item can only follow one that has its comma.
        yield Condition(Guard("line", ",«$»"), 0.0, cautious=True)
    if re.match(r"[\w-]+: ", rule.match):
        # A key at the margin is not a nested key of the same name, nor the end of a longer one.
        yield Condition(Guard("before", "«^»"), 0.0, cautious=True)


def _hazards(rule: Rule) -> Iterator[Guard]:
    """Places where the edit would most likely do harm."""
    if rule.match.endswith("«:line»«$»") and re.search(r"[:= ]\d+$", rule.replace):
        # A number in place of any value repairs the values that aren't numbers.
        yield from (Guard("line", rule.match.replace("«:line»«$»", f"{sign}«:number»")) for sign in ("", "-"))
    if rule.match.endswith("]") and rule.replace.endswith(")"):
        # An index can be assigned to, and a call can't.
        yield Guard("after", "«:assignment»")
    if rule.match.endswith(")") and " " in rule.replace and not rule.replace.endswith((")", "]", "}")):
        # What follows a call can't follow the statement that takes its place.
        yield from (Guard("after", mark) for mark in ".(")
    if re.match(r"\w+\(", rule.match):
        # A function is not a method of the same name.
        yield Guard("before", ".")
    if re.match(r"[\w-]+: «:line»", rule.match):
        # `order` is not `sort-order`.
        yield Guard("before", "«:word»-")
    if rule.match[-1].isdigit():
        # 2 is not 2.1.
        yield Guard("after", ".«:number»")
    if _folds_a_block(rule):
        # The block must end with the match, or the rest of it would be orphaned.
        yield from (Guard("after", "\n" * lines + "«indent»«:space»") for lines in (1, 2, 3))
        yield Guard("after", "\n«indent»else")
    for quote in "\"'":
        if quote not in rule.match and re.search(f"{quote}[^{quote}]*«[a-z]»[^{quote}]*{quote}", rule.replace):
            # Text that holds a quote can't be put between those quotes as it is.
            yield Guard("match", quote)


def _folds_a_block(rule: Rule) -> bool:
    return bool(INDENTED_LAST_LINE.search(rule.match)) and "\n" not in rule.replace and "«match»" not in rule.replace


def _overwrites_a_line(rule: Rule) -> bool:
    """Whether a few words give way to many others, which the rest of a longer line wouldn't fit."""
    old, new = set(words(literal_text(rule.match))), set(words(literal_text(rule.replace)))
    return rule.match[-1].isalnum() and len(new) > 2 * len(old) and not old & new
