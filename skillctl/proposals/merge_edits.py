"""Writing a generated text again without losing what people did to it since.

Only short digests of what was generated last time are kept, in order. They are enough to tell, block by block, what a
person added, changed, moved or removed. A changed block is one removed and one added.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from skillctl._core.text import digest, plain
from skillctl.skills.markdown import parse

Item = TypeVar("Item")


@dataclass(frozen=True)
class _Block:
    key: str
    text: str
    is_list_item: bool


def short_digest(text: str) -> str:
    """Return the digest by which generated text is known again. Reflowing a paragraph doesn't change it."""
    return digest(" ".join(text.split()))[:8]


def block_digests(markdown: str) -> list[str]:
    return [block.key for blocks in _sections(markdown).values() for block in blocks]


def merge_manual_edits(generated: str, current: str, last_digests: Collection[str]) -> str:
    """Merge into `generated` the manual edits that turned the last generated text into `current`."""
    new, old, last = _sections(generated), _sections(current), frozenset(last_digests)
    # A block that was only reflowed or indented keeps its mark, and stays as the person left it.
    as_left = {block.key: block for blocks in old.values() for block in blocks}
    ranks = _ranks(last_digests)
    merged = {
        heading: _merge_items([as_left.get(b.key, b) for b in new.get(heading, [])], old.get(heading, []), ranks, _key)
        for heading in {*new, *old}
        if heading in old or not {block.key for block in new[heading]} <= last
    }
    headings = list(new)
    if _is_reordered([blocks[0].key for heading, blocks in old.items() if heading], ranks):
        headings = _in_order_of(headings, list(old), str)
    order = _interleave(headings, list(old), lambda heading: heading not in new, str)
    blocks: list[_Block] = []
    for heading in order:
        if kept := merged.get(heading):
            # What a person wrote under a heading that is no longer generated still needs that heading.
            blocks += kept if heading in new or old[heading][0] in kept else [old[heading][0], *kept]
    return _joined(blocks)


def merge_manual_items(
    generated: Sequence[Item], current: Sequence[Item], last_digests: Collection[str], key: Callable[[Item], str]
) -> list[Item]:
    """Merge into `generated` the items that were added to, removed from or moved in `current`."""
    return _merge_items(generated, current, _ranks(last_digests), key)


def _merge_items(
    generated: Sequence[Item], current: Sequence[Item], ranks: Mapping[str, int], key: Callable[[Item], str]
) -> list[Item]:
    present, fresh = set(map(key, current)), set(map(key, generated))
    kept = [item for item in generated if key(item) in present or key(item) not in ranks]
    if _is_reordered(map(key, current), ranks):
        kept = _in_order_of(kept, current, key)
    return _interleave(kept, current, lambda item: key(item) not in ranks and key(item) not in fresh, key)


def _key(block: _Block) -> str:
    return block.key


def _ranks(keys: Iterable[str]) -> dict[str, int]:
    return {key: rank for rank, key in enumerate(dict.fromkeys(keys))}


def _is_reordered(keys: Iterable[str], ranks: Mapping[str, int]) -> bool:
    order = [ranks[key] for key in dict.fromkeys(keys) if key in ranks]
    return order != sorted(order)


def _in_order_of(generated: Sequence[Item], current: Sequence[Item], key: Callable[[Item], str]) -> list[Item]:
    """Sort `generated` as `current` is. An item that is new stays behind the one that it was generated after."""
    ranks, places, place = _ranks(map(key, current)), [], -1
    for item in generated:
        place = ranks.get(key(item), place)
        places.append(place)
    return [item for _, item in sorted(zip(places, generated, strict=True), key=lambda pair: pair[0])]


def _interleave(
    generated: Sequence[Item], current: Sequence[Item], is_manual: Callable[[Item], bool], key: Callable[[Item], str]
) -> list[Item]:
    """Put each manual item after the nearest one before it that is still there."""
    keys = list(map(key, generated))
    following: dict[str | None, list[Item]] = {name: [] for name in (None, *keys)}
    anchor = None
    for item in current:
        if is_manual(item):
            following[anchor].append(item)
        elif key(item) in following:
            anchor = key(item)
    result = following[None]
    for name, item in zip(keys, generated, strict=True):
        result += [item, *following.pop(name, ())]
    return result


def _sections(markdown: str) -> dict[str, list[_Block]]:
    """Group blocks by the heading above them; each item of a list is a block."""
    text = plain(markdown)
    document = parse(text)
    kinds = {block.start: block.kind for block in document.blocks} | dict.fromkeys(document.items, "list")
    # Cutting at line starts, and not at block ends, keeps indents and link definitions.
    starts = {0: "paragraph"} | {text.rfind("\n", 0, start) + 1: kind for start, kind in sorted(kinds.items())}
    sections: dict[str, list[_Block]] = {}
    heading = ""
    repeats: Counter[str] = Counter()
    for start, end in pairwise([*starts, len(text)]):
        source = text[start:end].strip("\n")
        if starts[start] == "heading":
            heading = f"{source}'{repeats[source]}" if repeats[source] else source
            repeats[source] += 1
        if source.strip():
            sections.setdefault(heading, []).append(
                _Block(short_digest(heading + source), source, starts[start] == "list")
            )
    return sections


def _joined(blocks: Iterable[_Block]) -> str:
    text, in_list = "", False
    for block in blocks:
        text += ("\n" if in_list and block.is_list_item else "\n\n") + block.text
        in_list = block.is_list_item
    return text.lstrip("\n") + "\n"
