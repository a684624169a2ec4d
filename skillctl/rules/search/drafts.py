"""Groups windows that look like one edit, and drafts a pattern and a template for each group."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skillctl.rules.runtime.syntax import Listing, Lookup, Rule, slots
from skillctl.rules.search.cases import Case
from skillctl.rules.search.costs import pattern_cost
from skillctl.rules.search.patterns import Pattern, spell
from skillctl.rules.search.shapes import shapes
from skillctl.rules.search.sources import Source, hole_sources, outside_sources
from skillctl.rules.search.tokens import stems, words
from skillctl.rules.search.windows import INDENT, Frame, Window, windows
from skillctl.rules.search.writing import Template, write_template

MOST_SEEDS = 6
MOST_PARTNERS = 8
MOST_FAILED_PARTNERS = 3
YAML_SUFFIXES = (".yml", ".yaml")


@dataclass(frozen=True)
class Draft:
    """A rule that still lacks its guards."""

    rule: Rule
    cost: float
    frame: Frame


def drafts(cases: Sequence[Case], step_limit: int) -> list[Draft]:
    """Drafts for the edits that recur most, cheapest first. Stops when the meter reaches `step_limit`."""
    by_frame: dict[Frame, list[Window]] = defaultdict(list)
    for case in cases:
        for frame, window in windows(case):
            by_frame[frame].append(window)
    meter = cases[0].document.meter
    # Frames take turns, so that the limit cuts off the rarest edits and not the last frames.
    turns = [_frame_drafts(frame, found) for frame, found in by_frame.items()]
    cheapest: dict[Rule, Draft] = {}
    for _ in range(MOST_SEEDS):
        for turn in turns:
            for draft in next(turn, []) if meter.steps < step_limit else []:
                if draft.rule not in cheapest or draft.cost < cheapest[draft.rule].cost:
                    cheapest[draft.rule] = draft
    return sorted(cheapest.values(), key=lambda draft: draft.cost)


def _frame_drafts(frame: Frame, found: Sequence[Window]) -> Iterator[list[Draft]]:
    """For one seed after another, the drafts of the seed alone and of the group that grows from it."""
    waiting = _commonest_first(found)
    while waiting:
        seed = waiting.pop(0)
        group, failures = [seed], 0
        made = _group_drafts(frame, group)
        for partner in _partners(seed, waiting):
            grown = _group_drafts(frame, [*group, partner])
            if grown:
                group.append(partner)
                made += grown
            elif (failures := failures + 1) == MOST_FAILED_PARTNERS:
                break
        members = {(window.old, window.new) for window in group}
        waiting = [window for window in waiting if (window.old, window.new) not in members]
        yield made


def _commonest_first(found: Sequence[Window]) -> list[Window]:
    """Distinct windows, led by those whose changed tokens change in the most files."""
    files: dict[str, set[str]] = defaultdict(set)
    for window in found:
        for token in window.signature:
            files[token].add(window.case.id)

    def rank(window: Window) -> tuple[float, int]:
        spread = [len(files[token]) for token in window.signature]
        return -max(spread) - sum(spread) / len(spread), -sum(count > 1 for count in spread)

    distinct = {(window.case.id, window.old, window.new): window for window in reversed(found)}
    return sorted(reversed(distinct.values()), key=rank)


def _partners(seed: Window, others: Sequence[Window]) -> list[Window]:
    """The windows most like the seed, taking from each file in turn."""

    def likeness(window: Window) -> float:
        return len(seed.signature & window.signature) / len(seed.signature | window.signature)

    taken: dict[str, int] = defaultdict(int, {seed.case.id: 1})
    ranked = []
    for window in sorted(others, key=likeness, reverse=True)[: 4 * MOST_PARTNERS]:
        overlaps = window.case is seed.case and window.start <= seed.end and seed.start <= window.end
        if not overlaps and (likeness(window) > 0 or not taken[window.case.id]):
            ranked.append((taken[window.case.id] > 0, -likeness(window), len(ranked), window))
            taken[window.case.id] += 1
    return [window for *_, window in sorted(ranked)[:MOST_PARTNERS]]


def _group_drafts(frame: Frame, group: Sequence[Window]) -> list[Draft]:
    meter = group[0].case.document.meter
    meter.tick(20 + sum(len(window.old) + len(window.new) for window in group))
    news = tuple(window.new for window in group)
    hint = stems(" ".join(window.case.hint for window in group))
    outside: list[Source] | None = None
    made = []
    for shape, shape_cost in shapes(frame, group):
        pattern = spell(shape, frame, news, meter)
        if pattern is None or not _has_anchor(frame, pattern):
            continue
        near = list(hole_sources(pattern, group))
        template = write_template(news, near, meter)
        if template is None or len({window.case.id for window in group}) == 1:
            outside = list(outside_sources(group)) if outside is None else outside
            template = write_template(news, [*near, *outside], meter) if outside else template
        if template is not None:
            rule = _assemble(frame, pattern, template, group)
            made.append(Draft(rule, frame.cost + shape_cost + template.cost + pattern_cost(rule, hint), frame))
    return made


def _has_anchor(frame: Frame, pattern: Pattern) -> bool:
    """Whether anything but holes and white space says where to edit."""
    literal = re.sub(r"«[^«»]*»", "", pattern.source).replace(INDENT, "")
    if frame.pattern != "%" and not pattern.source:
        return "«^»" not in frame.pattern
    return bool(literal.strip()) or (bool(pattern.source) and not pattern.holes and not frame.inserts)


def _assemble(frame: Frame, pattern: Pattern, template: Template, group: Sequence[Window]) -> Rule:
    """Put pattern and template in their frame, and tidy them for a reader."""
    at_margin = "«^»" in frame.pattern and not any(window.case.document.indent(window.start) for window in group)

    def indented(text: str) -> str:
        return text.replace(INDENT, "" if at_margin else "«indent»")

    match = frame.pattern.replace("%", indented(pattern.source)).replace(":line»«$»«:nested»", ":line»«:nested»")
    written = frame.template.replace("%", indented(template.source))
    values: list[Lookup | Listing] = []
    for value in template.values:
        if isinstance(value, Listing):
            values.append(replace(value, join=indented(value.join)))
            continue
        name = f"found{len(values) + 1}" if values else "found"
        written = written.replace(f"«{value.name}", f"«{name}")
        values.append(Lookup(name, value.find.replace(f"«{value.name}:", f"«{name}:"), value.at))
    if all(_is_yaml(window) for window in group):
        written = _quote_for_yaml(written, group)
    used = "".join([match, written, *(value.items for value in values if isinstance(value, Listing))])
    for name in pattern.holes.keys() - {slot.name for slot in slots(used) if not slot.kind}:
        match = match.replace(f"«{name}:", "«:")
    return Rule("", match, written, values=tuple(values))


def _is_yaml(window: Window) -> bool:
    document = window.case.document
    return document.path.endswith(YAML_SUFFIXES) or window.start < document.body_start or window.new.startswith("---\n")


def _quote_for_yaml(template: str, group: Sequence[Window]) -> str:
    """Prose that becomes a YAML value must be quoted where it holds a colon or the like."""
    if any(re.search(r""": [\["'{\d]""", window.new) or len(words(window.new)) < 2 for window in group):
        return template
    return re.sub(r"(?<=: )«((?:found|paragraph)[^»]*)»(?=\n|$)", r"«\1|yaml»", template)
