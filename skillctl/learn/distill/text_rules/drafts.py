"""Drafts rules for a group of windows: a pattern for each of its shapes, and a template to go with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillctl.learn.distill.text_rules.costs import literal_text, pattern_cost
from skillctl.learn.distill.text_rules.patterns import Pattern, spell
from skillctl.learn.distill.text_rules.shapes import shapes
from skillctl.learn.distill.text_rules.sources import ValueSource, hole_sources, outside_sources
from skillctl.learn.distill.text_rules.tokens import stems, words
from skillctl.learn.distill.text_rules.windows import INDENT, Frame, Window, count_files
from skillctl.learn.distill.text_rules.writing import ReplacementTemplate, write_template
from skillctl.skills.fix.text.syntax import ListValue, Lookup, TextRule, slots

LEADING_BYSTANDER = re.compile(r"^«(?P<name>[a-z]):\w+»(?!\w)")
TRAILING_BYSTANDER = re.compile(r"(?:(?<!\w)«(?P<name>[a-z]):\w+»|\n)\Z")
INSERTED_VALUE = re.compile(r"""[:=] ?["']?(\w.*?)["']?,?$""", re.MULTILINE)
YAML_SUFFIXES = (".yml", ".yaml")


@dataclass(frozen=True)
class TextDraft:
    """A rule that still lacks its guards."""

    rule: TextRule
    cost: float
    frame: Frame


def drafts(frame: Frame, group: Sequence[Window]) -> list[TextDraft]:
    """Return rules that would turn the old text of every window into its new text."""
    # Frames that differ only in how they widen a change often cut the same windows.
    found = group[0].case.budget.memoized(_rules, replace(frame, name="", cost=0.0), tuple(group))
    return [TextDraft(rule, frame.cost + shape + template + pattern, frame) for rule, shape, template, pattern in found]


def _rules(frame: Frame, group: Sequence[Window]) -> list[tuple[TextRule, float, float, float]]:
    """List the rules, each with the costs of its shape, its template and its pattern."""
    meter = group[0].case.budget
    meter.tick(20 + sum(len(window.old) + len(window.new) for window in group))
    news = tuple(window.new for window in group)
    hint = stems(" ".join(window.case.hint for window in group))
    files = count_files(group)
    outside: list[ValueSource] | None = None
    made = []
    for shape, shape_cost in shapes(frame, group):
        pattern = spell(shape, frame, news, meter)
        if pattern is None or not _has_anchor(frame, pattern):
            continue
        near = hole_sources(pattern, news)
        template = write_template(news, near, meter)
        if template is None or files == 1 or (frame.inserts and _repeats_the_file(group)):
            outside = list(outside_sources(group)) if outside is None else outside
            template = write_template(news, [*near, *outside], meter) if outside else template
        if template is not None:
            rule = _assemble(frame, pattern, template, group)
            for variant in dict.fromkeys([_without_unchanged_ends(rule), rule]):
                made.append((variant, shape_cost, template.cost, pattern_cost(variant, hint, files)))
    return made


def _repeats_the_file(group: Sequence[Window]) -> bool:
    """Whether each window gives a key a value that its file already holds, so that a constant may be chance."""
    values = [INSERTED_VALUE.search(window.new) for window in group]
    return all(value and value[1] in window.case.document.text for value, window in zip(values, group, strict=True))


def _without_unchanged_ends(rule: TextRule) -> TextRule:
    """Return the rule without the holes and white space at either end that it only writes back."""
    match, written = rule.match, rule.replace
    for bystander, at_start in ((LEADING_BYSTANDER, True), (TRAILING_BYSTANDER, False)):
        while (found := bystander.search(match)) and found[0] != match:
            echo = re.sub(r":\w+»", "»", found[0])
            if found["name"] and (match + written + repr(rule.values)).count(f"«{found['name']}") > 2:
                break
            if at_start and written.startswith(echo):
                match, written = match.removeprefix(found[0]), written.removeprefix(echo)
            elif not at_start and written.endswith(echo):
                match, written = match.removesuffix(found[0]), written.removesuffix(echo)
            else:
                break
    return replace(rule, match=match, replace=written) if literal_text(match).strip() else rule


def _has_anchor(frame: Frame, pattern: Pattern) -> bool:
    """Whether anything but holes and white space says where to edit."""
    literal = re.sub(r"«[^«»]*»", "", pattern.source).replace(INDENT, "")
    if frame.pattern != "%" and not pattern.source:
        return "«^»" not in frame.pattern
    return bool(literal.strip()) or (bool(pattern.source) and not pattern.holes and not frame.inserts)


def _assemble(frame: Frame, pattern: Pattern, template: ReplacementTemplate, group: Sequence[Window]) -> TextRule:
    """Put pattern and template in their frame, and tidy them for a reader."""
    starts_a_line = frame.pattern.startswith(("«^»", "«top»"))
    at_margin = starts_a_line and not any(window.case.document.indent(window.start) for window in group)

    def indented(text: str) -> str:
        return text.replace(INDENT, "" if at_margin else "«indent»")

    match = frame.pattern.replace("%", indented(pattern.source)).replace(":line»«$»«:nested»", ":line»«:nested»")
    written = frame.template.replace("%", indented(template.source))
    if match.startswith("«indent»") and written.startswith("«indent»"):
        match, written = match.removeprefix("«indent»"), written.removeprefix("«indent»")
    values: list[Lookup | ListValue] = []
    for value in template.values:
        if isinstance(value, ListValue):
            values.append(replace(value, join=indented(value.join)))
            continue
        name = f"found{len(values) + 1}" if values else "found"
        written = written.replace(f"«{value.name}", f"«{name}")
        values.append(Lookup(name, value.find.replace(f"«{value.name}:", f"«{name}:"), value.at))
    if all(_is_yaml(window) for window in group):
        written = _quote_for_yaml(written, group)
    used = "".join([match, written, *(value.items for value in values if isinstance(value, ListValue))])
    for name in pattern.holes.keys() - {slot.name for slot in slots(used) if not slot.kind}:
        match = match.replace(f"«{name}:", "«:")
    return TextRule("", match, written, values=tuple(values))


def _is_yaml(window: Window) -> bool:
    document = window.case.document
    return document.path.endswith(YAML_SUFFIXES) or window.start < document.body_start or window.new.startswith("---\n")


def _quote_for_yaml(template: str, group: Sequence[Window]) -> str:
    """Quote prose that becomes a YAML value, in case it holds a colon or the like."""
    if any(re.search(r""": [\["'{\d]""", window.new) or len(words(window.new)) < 2 for window in group):
        return template
    return re.sub(r"(?<=: )«((?:found|paragraph)[^»]*)»(?=\n|$)", r"«\1|yaml»", template)
