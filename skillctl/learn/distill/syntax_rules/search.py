"""Learning syntax rules: take the shape that most receipts share, apply it, and learn from what is left."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ast_grep_py import SgNode

from skillctl._core.text import plain
from skillctl.learn.distill.import_changes import is_about_imports
from skillctl.learn.distill.rule_names import changed_words, is_named_in, name_for
from skillctl.learn.distill.syntax_rules.diff import NodeChange, changes_between
from skillctl.learn.distill.syntax_rules.drafts import SyntaxDraft, added_keywords, draft_for
from skillctl.learn.distill.syntax_rules.modifiers import modifier_draft, modifier_shape
from skillctl.learn.distill.syntax_rules.narrowing import ExampleMatch, narrow
from skillctl.learn.distill.syntax_rules.patterns import find_all
from skillctl.learn.distill.syntax_rules.shapes import ChangeShape, SlotRole, shapes_of
from skillctl.learn.distill.syntax_rules.tree import SyntaxNode, key_of
from skillctl.skills.fix.imports.linking import import_spans, with_imports_of
from skillctl.skills.fix.languages import code_language_of
from skillctl.skills.fix.parsing import COMMENTS, SourceTree, parse, span_of
from skillctl.skills.fix.prefilter import METAVARIABLE
from skillctl.skills.fix.replay import Example, Grade, fit, replay, with_fixed_files
from skillctl.skills.fix.rule import Author, FixRule
from skillctl.skills.fix.scanner import InvalidRule
from skillctl.skills.fix.syntax_rules import SyntaxRule

MOST_RULES = 16
MOST_TRIES = 150
_MOST_LEVELS = 3
_SCRIPT_LANGUAGES = ("javascript", "typescript", "tsx")


@dataclass(eq=False)
class _Case:
    """An example, with the text that the rules so far have made of it."""

    example: Example
    text: str
    is_about_imports: bool

    def __post_init__(self) -> None:
        path, after = self.example.path, plain(self.example.after)
        self.language = code_language_of(path) or ""
        self.goal = after if self.is_about_imports else with_imports_of(path, self.text, after)
        self.tree, self.fixed = parse(self.language, self.text), parse(self.language, self.goal)

    @cached_property
    def changes(self) -> list[NodeChange]:
        return list(changes_between(SyntaxNode(self.tree.root), SyntaxNode(self.fixed.root)))

    @cached_property
    def sites(self) -> dict[tuple[object, ...], list["_Site"]]:
        """The changes that a rule could be written for, by the key of their shape."""
        sites: dict[tuple[object, ...], dict[NodeChange, _Site]] = defaultdict(dict)
        for change, level in _units(self.changes).items():
            modifier = modifier_shape(change)
            for variadic, shape in [(False, modifier)] if modifier else shapes_of(change, self.text, self.goal):
                sites[shape.key].setdefault(change, _Site(self, shape, level, variadic))
        return {key: list(found.values()) for key, found in sites.items()}

    @cached_property
    def imported(self) -> set[str]:
        spans = import_spans(self.example.path, self.text)
        return {word for span in spans for word in re.findall(r"\w+", self.text[slice(*span)])}


@dataclass(frozen=True)
class _Site:
    """A change that a rule could be written for. `level` counts the steps up from the smallest that makes sense."""

    case: _Case
    shape: ChangeShape
    level: int
    is_variadic: bool


def learn_syntax_rules(examples: Sequence[Example]) -> list[FixRule]:
    """Find syntax rules that make the edits of those examples that are code, and no others."""
    examples = [example for example in examples if code_language_of(example.path)]
    rules, learned, tried = list[FixRule](), list[ChangeShape](), set[tuple[object, ...]]()
    about_imports = is_about_imports(examples)
    cases = [_Case(example, plain(example.before), about_imports) for example in examples]
    groups = _groups(cases)
    while len(rules) < MOST_RULES and len(tried) < MOST_TRIES and (sites := next(groups, None)):
        attempt = (sites[0].shape.key, len(sites))
        if attempt in tried or not _is_trustworthy(sites, learned, examples):
            continue
        tried.add(attempt)
        if not (found := _rules_for(sites, cases, taken=[rule.id for rule in rules])):
            continue
        try:
            extended = fit([*rules, *found], examples)
        except InvalidRule:  # such as `except:`, which is no whole node without its block
            continue
        replays = replay(extended, with_fixed_files(examples))
        texts = [plain(done.result.text) for done in replays[: len(cases)]]
        if all(done.grade is not Grade.WRONG for done in replays) and texts != [case.text for case in cases]:
            rules, learned = extended, [*learned, sites[0].shape]
            cases = [
                case if case.text == text else replace(case, text=text) for case, text in zip(cases, texts, strict=True)
            ]
            groups = _groups(cases)
    return rules


def _groups(cases: Sequence[_Case]) -> Iterator[list[_Site]]:
    """Group the changes by shape, most promising first."""
    groups: dict[tuple[object, ...], list[_Site]] = defaultdict(list)
    for case in cases:
        family = _SCRIPT_LANGUAGES[0] if case.language in _SCRIPT_LANGUAGES else case.language
        for key, sites in case.sites.items():
            groups[family, key] += sites
    return iter(sorted(groups.values(), key=_rank))


def _rank(sites: Sequence[_Site]) -> tuple[int, int, int, int, int]:
    receipts, first = len({site.case for site in sites}), sites[0]
    explained = len({origin for site in sites for origin in site.shape.change.origins}) if receipts > 1 else 0
    # How many arguments there are matters, unless they are all carried over in place.
    keeps_list = (
        bool(added_keywords(first.shape)) or first.shape.template.count(",") == first.shape.patterns[0].count(",") == 0
    )
    return -receipts, -explained, first.level, -len(sites), first.is_variadic * (-1 if keeps_list else 1)


def _units(changes: Sequence[NodeChange]) -> dict[NodeChange, int]:
    """Find for each change the smallest piece of code that makes sense alone, and a few around it."""
    units: dict[NodeChange, int] = {}
    for origin in (change for change in changes if change in change.origins):
        unit, level = origin, 0
        while unit.parent and level < _MOST_LEVELS and not (unit.old[0].holds_statements and unit is not origin):
            if _stands_alone(unit.old[0]) or modifier_shape(unit):
                units[unit] = min(level, units.get(unit, level))
                level += 1
            unit = unit.parent
    return units


def _stands_alone(node: SyntaxNode) -> bool:
    is_part_of_a_name = node.is_callee or node.is_member or (node.is_receiver and not node.children)
    is_key = node.parent is not None and node.parent.is_keyword_argument and node is node.parent.children[0]
    is_plain_argument = node.is_keyword_argument and not (node.children and node.children[-1].is_bracketed)
    is_value = node.is_bracketed or is_plain_argument or (node.is_literal and not node.is_word)
    return node.is_in_header or (
        node.is_named and not (is_part_of_a_name or is_key or is_value or node.holds_statements)
    )


def _is_trustworthy(sites: Sequence[_Site], learned: Sequence[ChangeShape], examples: Sequence[Example]) -> bool:
    """Trust an edit that recurs across files. In one file, it must resemble the rest of the fix or the correction."""
    case, change = sites[0].case, sites[0].shape.change
    if any(site.case is not case for site in sites):
        return True
    removed, added = changed_words(*(" ".join(node.text for node in side) for side in (change.old, change.new)))
    is_akin = any(_are_akin(sites[0].shape, shape) for shape in learned)
    is_alone = not any(other.is_fix and other.hint == case.example.hint and other != case.example for other in examples)
    return (
        is_akin
        or is_named_in(case.example.hint, removed + added)
        or (is_alone and len(case.changes[0].origins) == len(sites))
    )


def _are_akin(one: ChangeShape, other: ChangeShape) -> bool:
    """Whether two changes remove or add the same word, or add just the same signs."""
    words, signs = [], []
    for shape in (one, other):
        old, new = (" ".join(node.text for node in side) for side in (shape.change.old, shape.change.new))
        words.append([set(side) for side in changed_words(old, new)])
        signs.append(set(Counter(re.findall(r"[^\w\s]", new)) - Counter(re.findall(r"[^\w\s]", old))))
    is_wordless = not any(side for sides in words for side in sides)
    return any(map(set.intersection, *words)) or (is_wordless and signs[0] == signs[1])


def _rules_for(sites: Sequence[_Site], cases: Sequence[_Case], taken: Sequence[str]) -> list[FixRule]:
    """Write the rule for these sites, once for each of their languages."""
    imported = {name for site in sites for name in site.case.imported}
    shapes = [site.shape for site in sites]
    draft = modifier_draft(shapes) or draft_for(shapes, sites[0].case.tree, imported)
    languages = sorted({site.case.language for site in sites})
    if draft is None:
        return []
    wanted, unwanted = list[ExampleMatch](), list[ExampleMatch]()
    for case in (case for case in cases if case.language in languages):
        unwanted += (ExampleMatch(case.example.path, node) for node in _matches(draft, case.fixed))
        for node in _matches(draft, case.tree):
            if (verdict := _is_wanted(draft, node, case)) is not None:
                (wanted if verdict else unwanted).append(ExampleMatch(case.example.path, node))
    spared = {place.path for place in narrow(draft, wanted, unwanted)} if wanted else set()
    if not wanted or spared & {case.example.path for case in cases if case.example.is_fix}:
        return []
    name, rules = name_for(*_constant_texts(shapes), taken), []
    for language in languages:
        head = {"id": f"{name}-{language}" if len(languages) > 1 else name, "language": language}
        config: dict[str, Any] = head | draft.config() | {"fix": draft.template} | draft.extras
        rules.append(replace(FixRule(SyntaxRule.of(config), Author.LEARNER), spared=tuple(sorted(spared))))
    return rules


def _constant_texts(shapes: Sequence[ChangeShape]) -> tuple[str, str]:
    """Return the old and the new code without what varies or is carried over."""
    columns = zip(*(shape.slots for shape in shapes), strict=True)
    texts = [
        slots[0].text
        if slots[0].role is SlotRole.NAME or (slots[0].role is SlotRole.DROPPED and len(set(slots)) == 1)
        else " "
        for slots in columns
    ]
    return " ".join(shapes[0].patterns).format(*texts), shapes[0].template.format(*texts)


def _matches(draft: SyntaxDraft, tree: SourceTree) -> list[SgNode]:
    """Find the draft's matches, without those in which ast-grep skipped code, as the engine does."""
    found = find_all(tree, draft.config())
    return [node for node in found if _bare(_filled(draft.code[0], node), node) == _bare(node.text(), node)]


def _filled(pattern: str, node: SgNode) -> str:
    def captured(variable: re.Match[str]) -> str:
        single = node.get_match(variable[1])
        return single.text() if single else "".join(item.text() for item in node.get_multiple_matches(variable[1]))

    return METAVARIABLE.sub(captured, pattern)


def _bare(code: str, node: SgNode) -> str:
    for comment in _comments_in(node):
        code = code.replace(comment, "")
    return re.sub(r"[\s,;'\"]", "", code)


def _comments_in(node: SgNode) -> Iterator[str]:
    for child in node.children():
        yield from [child.text()] if child.kind() in COMMENTS else _comments_in(child)


def _is_wanted(draft: SyntaxDraft, node: SgNode, case: _Case) -> bool | None:
    """Whether the real fix rewrote the match as the draft would. None if it has no counterpart to tell by."""
    span = span_of(node)
    changes = [change for change in case.changes if change.span == span and len(change.old) == len(draft.code)]
    if not changes:
        return None
    results = ("".join(key_of(new.text) for new in change.new).rstrip(";") for change in changes)
    return any(re.fullmatch(_skeleton(draft.template), result) for result in results)


def _skeleton(code: str) -> str:
    """Turn a pattern or a template into a regular expression for the keys of its instances."""
    first, *rest = (re.escape(key_of(literal).strip(",")) for literal in METAVARIABLE.split(code.rstrip(";"))[::2])
    # A literal's first place is as good as any, and trying the others takes exponential time.
    return "".join([first, *(f"(?>.*?{literal})" for literal in rest[:-1]), *(f".*{last}" for last in rest[-1:])])
