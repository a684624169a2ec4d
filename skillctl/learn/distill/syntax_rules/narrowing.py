"""Narrowing a draft until it spares the places that must stay as they are."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ast_grep_py import SgNode
from rapidfuzz.distance import Postfix

from skillctl.learn.distill.syntax_rules.drafts import ENOUGH_TO_VARY, SyntaxDraft, any_kind, keyword_rule, keywords_of
from skillctl.learn.distill.syntax_rules.patterns import escaped, regex_for
from skillctl.learn.distill.syntax_rules.tree import SyntaxNode
from skillctl.skills.fix.prefilter import METAVARIABLE

_OPTION = re.compile(r"""['"]\w+['"]""")
_MOST_RESTRICTIONS = 2
"""More would only describe the examples."""


@dataclass(frozen=True, eq=False)
class ExampleMatch:
    """A match in an example."""

    path: str
    node: SgNode

    def capture(self, name: str) -> SgNode:
        return self.node.get_match(name) or self.node


@dataclass(frozen=True)
class Restriction:
    """Something that all the wanted places have in common."""

    allows: Callable[[ExampleMatch], bool]
    add_to: Callable[[SyntaxDraft], None]


def narrow(draft: SyntaxDraft, wanted: Sequence[ExampleMatch], unwanted: Sequence[ExampleMatch]) -> list[ExampleMatch]:
    """Add the most general restrictions that exclude unwanted places. Returns those that it couldn't exclude."""
    left = list(unwanted)
    restrictions = list(_restrictions(draft, wanted, unwanted)) if left else []
    for _ in range(_MOST_RESTRICTIONS):
        best = min(restrictions, key=lambda restriction: sum(map(restriction.allows, left)), default=None)
        if best and not all(map(best.allows, left)):
            best.add_to(draft)
            left = list(filter(best.allows, left))
    return left


def _restrictions(
    draft: SyntaxDraft, wanted: Sequence[ExampleMatch], unwanted: Sequence[ExampleMatch]
) -> Iterator[Restriction]:
    names = sorted({found[1] for found in METAVARIABLE.finditer(" ".join(draft.code)) if "$$$" not in found[0]})
    yield from _by_keyword(wanted, unwanted)
    yield from _by_option(wanted, unwanted)
    for name in names:
        yield from _by_kind(name, wanted, unwanted)
    yield from _by_items(wanted)
    yield from _by_statement(wanted, unwanted)
    yield from _by_parent(draft, wanted)
    for name in names:
        yield from _by_text(name, wanted)
    yield from _by_directory(wanted)


def _by_keyword(wanted: Sequence[ExampleMatch], unwanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    seen = {name for place in wanted for name in keywords_of(SyntaxNode(place.node))}
    for place in unwanted:
        node = SyntaxNode(place.node)
        for name in (name for name in keywords_of(node) if name not in seen):
            kind = [child.kind for child in node.children if child.is_bracketed][-1]
            yield Restriction(
                partial(_lacks, name, lambda place: keywords_of(SyntaxNode(place.node))),
                partial(SyntaxDraft.exclude, rule=keyword_rule(kind, [name])),
            )


def _lacks(mark: object, marks_of: Callable[[ExampleMatch], Collection[object]], place: ExampleMatch) -> bool:
    return mark not in marks_of(place)


def _by_option(wanted: Sequence[ExampleMatch], unwanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    """Offer an argument that is one quoted word, such as a mode, which only unwanted calls pass."""

    def options(place: ExampleMatch) -> set[tuple[str, str]]:
        lists = (child for child in SyntaxNode(place.node).children if child.is_bracketed)
        return {(own.kind, item.text[1:-1]) for own in lists for item in own.items[1:] if _OPTION.fullmatch(item.text)}

    for kind, word in sorted(set.intersection(*map(options, unwanted)).difference(*map(options, wanted)))[:1]:
        rule, option = {"has": {"kind": kind, "has": {"regex": f"^['\"]{word}['\"]$"}}}, (kind, word)
        yield Restriction(partial(_lacks, option, options), partial(SyntaxDraft.exclude, rule=rule))


def _by_kind(name: str, wanted: Sequence[ExampleMatch], unwanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    """Offer a literal's kind. That one operand is a variable and another a call says nothing about the fix."""
    good, bad = ([SyntaxNode(place.capture(name)) for place in places] for places in (wanted, unwanted))
    kinds = sorted({node.kind for node in good})
    others = sorted({node.kind for node in bad if node.is_literal or node.is_bracketed}.difference(kinds))
    if all(node.is_literal or node.is_bracketed for node in good):
        yield Restriction(lambda place: place.capture(name).kind() in kinds, partial(_constrain, name, any_kind(kinds)))
    elif others:
        constraint = {"not": any_kind(others)}
        yield Restriction(lambda place: place.capture(name).kind() not in others, partial(_constrain, name, constraint))


def _by_items(wanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    """Offer the kinds of item that a collection in the match was seen to hold."""

    def items(place: ExampleMatch) -> set[tuple[str, str]]:
        lists = (child for child in SyntaxNode(place.node).children if child.is_bracketed)
        return {(child.kind, item.kind) for child in lists for item in child.items if item.is_named}

    seen = {pair for place in wanted for pair in items(place)}
    if len({list_kind for list_kind, _ in seen}) == 1 and "argument" not in min(seen)[0]:
        other_item = {"pattern": "$_", "not": any_kind(sorted(kind for _, kind in seen))}
        rule = {"has": {"kind": min(seen)[0], "has": other_item}}
        yield Restriction(lambda place: items(place) <= seen, partial(SyntaxDraft.exclude, rule=rule))


def _by_statement(wanted: Sequence[ExampleMatch], unwanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    """Offer a kind of statement, such as a `return`, that every unwanted match holds and no wanted one."""

    def statements(place: ExampleMatch) -> set[str]:
        return {node.kind for node in SyntaxNode(place.node).walk() if node.kind.endswith("_statement")}

    if kind := min(set.intersection(*map(statements, unwanted)).difference(*map(statements, wanted)), default=""):
        rule = {"has": {"kind": kind, "stopBy": "end"}}
        yield Restriction(lambda place: kind not in statements(place), partial(SyntaxDraft.exclude, rule=rule))


def _by_parent(draft: SyntaxDraft, wanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    def parent(place: ExampleMatch) -> str:
        return (place.node.parent() or place.node).kind()

    kinds = sorted(set(map(parent, wanted)))
    if "inside" not in draft.rule and len(kinds) < min(len(wanted), ENOUGH_TO_VARY):
        yield Restriction(lambda place: parent(place) in kinds, lambda draft: draft.rule.update(inside=any_kind(kinds)))


def _by_text(name: str, wanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    """Offer the ending that all values share, then the values themselves if they are few."""
    texts = {place.capture(name).text() for place in wanted}
    first = min(texts)
    ending = first[len(first) - min(Postfix.similarity(first, text) for text in texts) :]
    if len(texts) > 1 and len(ending) > 1:
        constraint = {"regex": f"{escaped(ending)}$"}
        yield Restriction(
            lambda place: place.capture(name).text().endswith(ending), partial(_constrain, name, constraint)
        )
    if len(texts) < ENOUGH_TO_VARY:
        constraint = {"regex": regex_for(texts)}
        yield Restriction(lambda place: place.capture(name).text() in texts, partial(_constrain, name, constraint))


def _by_directory(wanted: Sequence[ExampleMatch]) -> Iterator[Restriction]:
    paths = {place.path for place in wanted}
    directory = min(paths).partition("/")[0]
    if (
        len(paths) > 1
        and directory.replace("-", "_").isidentifier()
        and all(p.startswith(f"{directory}/") for p in paths)
    ):
        globs = [f"{directory}/**"]
        yield Restriction(
            lambda place: place.path.startswith(f"{directory}/"), lambda draft: draft.extras.update(files=globs)
        )


def _constrain(name: str, constraint: Mapping[str, object], draft: SyntaxDraft) -> None:
    known = draft.constraints.get(name)
    draft.constraints[name] = {"all": [known, constraint]} if known else dict(constraint)
