"""The places where two syntax trees differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import product

from rapidfuzz.distance import Indel

from skillctl.learn.distill.syntax_rules.tree import SyntaxNode
from skillctl.skills.fix.parsing import Span

_LEAST_SIMILARITY = 0.5
_LEAST_SIMILARITY_OF_MOVED = 0.7
_MOST_STATEMENTS = 2
_MOST_PAIRS = 10_000


@dataclass(eq=False)
class NodeChange:
    """Some siblings, and those that took their place. The changes within them have this one as their parent."""

    old: Sequence[SyntaxNode]
    new: Sequence[SyntaxNode]
    parent: "NodeChange | None"
    origins: list["NodeChange"] = field(default_factory=list)
    """The changes at or below this one that no change below them accounts for."""

    @property
    def span(self) -> Span:
        return self.old[0].span

    def mark(self) -> None:
        """Note that something changed at this very level."""
        change: NodeChange | None = self
        while change:
            change.origins.append(self)
            change = change.parent


def changes_between(old: SyntaxNode, new: SyntaxNode, parent: NodeChange | None = None) -> Iterator[NodeChange]:
    """List every pair of nodes that differ, parents first. Statements that were only added are left out."""
    if old.key == new.key:
        return
    change = NodeChange([old], [new], parent)
    yield change
    if old.kind != new.kind or not old.children or not new.children:
        change.mark()
        return
    old_keys, new_keys = ([node.key for node in side.children] for side in (old, new))
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    gaps = [
        (old.children[low:high], new.children[new_low:new_high])
        for tag, low, high, new_low, new_high in matcher.get_opcodes()
        if tag != "equal"
    ]
    if old.holds_statements:
        yield from _statement_changes(gaps, change)
        return
    pairs = [pair for olds, news in gaps for pair in _paired(olds, news)]
    if any(len(olds) != len(news) for olds, news in gaps) or not all(a.is_named and b.is_named for a, b in pairs):
        dropped = [node for olds, _ in gaps for node in olds if node not in dict(pairs)]
        is_one_fewer = len(dropped) == 1 and len(old.children) == len(new.children) + 1
        if is_one_fewer and (dropped[0].is_modifier or dropped[0].is_in_header):
            yield _deletion(dropped[0], change)
        else:
            change.mark()
    for before, after in pairs:
        if before.is_named and after.is_named:
            yield from changes_between(before, after, change)


def _statement_changes(
    gaps: Sequence[tuple[list[SyntaxNode], list[SyntaxNode]]], parent: NodeChange
) -> Iterator[NodeChange]:
    pairs = dict(pair for olds, news in gaps for pair in _paired(olds, news))
    removed = [node for olds, _ in gaps for node in olds if node not in pairs]
    added = [node for _, news in gaps for node in news if node not in pairs.values()]
    pairs |= _most_similar(removed, added, _LEAST_SIMILARITY_OF_MOVED)
    for olds, news in gaps:
        is_paired = all(node in pairs for node in olds) and all(node in pairs.values() for node in news)
        runs = [] if is_paired or not 0 < len(olds) <= _MOST_STATEMENTS else [NodeChange(olds, news, parent)]
        for run in runs:
            run.mark()
            yield run
        for node in olds:
            if node in pairs:
                yield from changes_between(node, pairs[node], next(iter(runs), parent))
            elif len(olds) > 1 and not news:
                yield _deletion(node, parent)


def _deletion(node: SyntaxNode, parent: NodeChange) -> NodeChange:
    change = NodeChange([node], [], parent)
    change.mark()
    return change


def _paired(olds: Sequence[SyntaxNode], news: Sequence[SyntaxNode]) -> list[tuple[SyntaxNode, SyntaxNode]]:
    if len(olds) == len(news):
        return list(zip(olds, news, strict=True))
    return list(_most_similar(olds, news, _LEAST_SIMILARITY).items())


def _most_similar(olds: Sequence[SyntaxNode], news: Sequence[SyntaxNode], least: float) -> dict[SyntaxNode, SyntaxNode]:
    candidates = product(olds, news) if len(olds) * len(news) <= _MOST_PAIRS else ()
    scored = [(Indel.normalized_similarity(a.key, b.key), a, b) for a, b in candidates if a.kind == b.kind]
    pairs: dict[SyntaxNode, SyntaxNode] = {}
    for similarity, old, new in sorted(scored, key=lambda entry: -entry[0]):
        if similarity >= least and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs
