"""Where a clause stands in the procedures around it: numbered lists, step headings, and orders given in a row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from skillctl.proposals.review.clauses import Clause, ClausePosition, Match
from skillctl.proposals.review.grammar import is_imperative
from skillctl.skills.markdown import MarkdownDocument

_ITEM = re.compile(
    r"([ \t>]*+)(?:\**(?:step |步骤 ?)?(\d{1,9})(?:[.):]\**[ \t]|[、：])|(?P<bullet>[-*+])[ \t])?", re.IGNORECASE
)
_STEP_TITLE = re.compile(
    r"\W{0,4}(?:(?P<named>(?:step|phase|stage) |步骤 ?|阶段 ?|第(?=.{1,2}[步阶]))|(?=[\d.]{1,9}[ )、]))"
    r"(?P<number>\d{1,4}(?:\.\d{1,4})*|[一二三四五六七八九十])",
    re.IGNORECASE,
)
# A step has a place at each level, and each is held against each.
_MAX_LEVELS = 8
_LONGEST_TITLE = 300
_CHINESE_DIGITS = "一二三四五六七八九十"
_PROCEDURE = re.compile(r"\b(?:(?<!next )steps|procedure|workflow|process|runbook|in order|sequence)\b|步骤|流程", re.I)
# Authors number these too, but to count them.
_COLLECTION = re.compile(
    r"\b(?:rules|principles|practices|tips|guidelines|notes|pitfalls|mistakes|constraints|conventions|features"
    r"|patterns|examples|options|requirements|prerequisites|capabilities|references|resources|use cases|when to use)\b"
    r"|规则|原则|规范|注意|实践|技巧|示例|功能",
    re.IGNORECASE,
)
_STANDING_RULE = re.compile(
    r"(?:always|prefer|keep|never|do not|don['’]t|avoid)\b|始终|总是|保持|禁止|严禁|不要|不得|避免", re.IGNORECASE
)


@dataclass
class _Level:
    """A heading or a list item, whose children stand in a row."""

    depth: int
    procedure: int
    rank: tuple[int, ...] = ()
    """Of the child that is open."""
    numbers: set[tuple[int, ...]] = field(default_factory=set)
    last: str = ""
    """The kind of that child."""


def with_positions(document: MarkdownDocument, clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Give each clause its place in a procedure. `clauses` are those of `document`, in its order."""
    lines = document.text.split("\n")
    headings = list(_heading_positions(document))[::-1]
    above: tuple[ClausePosition, ...] = ()
    levels, line, is_step_title = [_Level(-1, 0)], 0, False
    for position, clause in enumerate(clauses, 1):
        while headings and headings[-1][0] <= clause.line:
            heading_line, above, is_step = headings.pop()
            levels, is_step_title = [_Level(-1, position)], is_step and heading_line == clause.line
        is_procedure = bool(_PROCEDURE.search(clause.title))
        opens = _enter(levels, lines[clause.line - 1], position, is_procedure) if clause.line != line else ""
        line = clause.line
        levels[-1].rank, levels[-1].last = (position,), "text"
        is_collection = not is_procedure and not above and _COLLECTION.search(clause.title)
        is_numbered = any(level.last == "number" for level in levels)
        is_ordered = not is_collection and (is_numbered or is_procedure or clause.in_operation or above)
        if is_step_title or (is_ordered and _is_step(clause, is_item=opens == "number")):
            within = (ClausePosition(level.procedure, level.rank) for level in levels)
            yield replace(clause, positions=above if is_step_title else (*above, *within))
        else:
            yield clause
        is_step_title = False


def reordered_steps(matches: Iterable[Match]) -> Iterator[tuple[Match, Clause]]:
    """Pair each step with the one that used to follow it and now comes first. A moved run counts once."""
    procedures: dict[object, dict[tuple[tuple[int, ...], ...], Match]] = defaultdict(dict)
    for before, after in sorted(
        matches, key=lambda match: (match[0].line, [place.rank for place in match[0].positions])
    ):
        for old, new in product(before.positions, after.positions):
            # A step's first sentence speaks for the rest.
            steps = procedures[before.path, old.procedure, after.path, new.procedure]
            steps.setdefault((old.rank, new.rank), (before, after))
    reported = set()
    for steps in procedures.values():
        for first, second in pairwise(sorted(steps)):
            if first[1] > second[1] and id(steps[first][0]) not in reported:
                reported.add(id(steps[first][0]))
                yield steps[first], steps[second][1]


def _is_step(clause: Clause, *, is_item: bool) -> bool:
    """Whether a clause's order matters. A rule holds wherever it stands, and a remark does nothing."""
    if clause.is_code:
        return clause.kind != "text"
    if clause.forbidden or clause.text.startswith("|") or _STANDING_RULE.match(clause.text):
        return False
    return is_item or (clause.kind != "text" and is_imperative(clause.text) and not clause.text.startswith("Before"))


def _enter(levels: list[_Level], line: str, position: int, is_procedure: bool) -> str:
    """Close the items that this line ends and open the one that it starts, whose kind is returned."""
    item = _ITEM.match(line)
    assert item  # every part of the pattern is optional
    depth = len(item[1].expandtabs(4))
    while levels[-1].depth >= depth or len(levels) > _MAX_LEVELS:
        levels.pop()
    parent, kind = levels[-1], "number" if item[2] else "bullet" if item["bullet"] else ""
    if kind == "number":
        if item[2] == "1" and parent.numbers and parent.last != kind:
            parent.procedure = position  # a second list, which may be an alternative to the first
        parent.numbers.add((int(item[2]),))
    if kind:
        # Bullets share a rank, unless their heading says that they are steps.
        if kind == "number" or parent.last != kind or (is_procedure and len(levels) == 1):
            parent.rank = (position,)
        parent.last = kind
        levels.append(_Level(depth, -position))
    return kind


def _heading_positions(document: MarkdownDocument) -> Iterator[tuple[int, tuple[ClausePosition, ...], bool]]:
    """Yield each heading's line, the places of what stands below it, and whether it is a step itself."""
    trail: list[tuple[_Level, str]] = [(_Level(0, 0), "")]
    for block in (block for block in document.blocks if block.kind == "heading"):
        trail = [entry for entry in trail if entry[0].depth < block.level]
        (parent, title), line = trail[-1], document.line(block.start)
        parent.rank = _rank(block.label, title, line)
        if parent.rank in parent.numbers:  # counting starts again
            parent.numbers.clear()
        if parent.rank:
            parent.procedure = parent.procedure if parent.numbers else line
            parent.numbers.add(parent.rank)
        positions = tuple(ClausePosition(f"heading {level.procedure}", level.rank) for level, _ in trail if level.rank)
        yield line, positions, bool(parent.rank)
        trail.append((_Level(block.level, line), block.label[:_LONGEST_TITLE]))


def _rank(title: str, above: str, line: int) -> tuple[int, ...]:
    """Return a heading's place among the steps.

    A heading's number says when its step comes, wherever its section was moved. Empty if it is no step.
    """
    is_in_procedure = bool(_PROCEDURE.search(above))
    step = _STEP_TITLE.match(title)
    if not step:
        return (0, line) if is_in_procedure and is_imperative(title) else ()
    is_order_of_work = not _COLLECTION.search(above) and is_imperative(title[step.end() :])
    if not (step["named"] or is_in_procedure or is_order_of_work):
        return ()
    number = step["number"]
    return (_CHINESE_DIGITS.index(number) + 1,) if number in _CHINESE_DIGITS else tuple(map(int, number.split(".")))
