"""Writing a generated text again without losing what people did to it since.

Only short digests of what was generated last time are kept. They are enough to tell, block by block, what a person
added, changed or removed. A changed block is one removed and one added.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from skillctl.base.text import digest, plain
from skillctl.sections.blocks import parse

Item = TypeVar("Item")


@dataclass(frozen=True)
class _Block:
    key: str
    text: str
    is_list_item: bool


def mark(text: str) -> str:
    """The digest by which a generated piece is known again. Reflowing a paragraph doesn't change it."""
    return digest(" ".join(text.split()))[:8]


def marks_of(markdown: str) -> list[str]:
    return [block.key for blocks in _sections(markdown).values() for block in blocks]


def weave_markdown(generated: str, current: str, last_marks: Collection[str]) -> str:
    """`generated`, with the edits that turned the last generated text into `current`."""
    new, old, last = _sections(generated), _sections(current), frozenset(last_marks)
    woven = {
        heading: weave(new.get(heading, []), old.get(heading, []), last, lambda block: block.key)
        for heading in {*new, *old}
        if heading in old or not {block.key for block in new[heading]} <= last
    }
    order = _interleave(list(new), list(old), lambda heading: heading not in new, lambda heading: heading)
    blocks: list[_Block] = []
    for heading in order:
        if kept := woven.get(heading):
            # What a person wrote under a heading that is no longer generated still needs that heading.
            blocks += kept if heading in new or old[heading][0] in kept else [old[heading][0], *kept]
    return _joined(blocks)


def weave(
    generated: Sequence[Item], current: Sequence[Item], last_marks: Collection[str], key: Callable[[Item], str]
) -> list[Item]:
    present, fresh = set(map(key, current)), set(map(key, generated))
    kept = [item for item in generated if key(item) in present or key(item) not in last_marks]
    return _interleave(kept, current, lambda item: key(item) not in last_marks and key(item) not in fresh, key)


def _interleave(
    generated: Sequence[Item], current: Sequence[Item], is_manual: Callable[[Item], bool], key: Callable[[Item], str]
) -> list[Item]:
    """Each manual item goes after the nearest one before it that is still there."""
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
    """Blocks by the heading above them; each item of a list is a block."""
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
            sections.setdefault(heading, []).append(_Block(mark(heading + source), source, starts[start] == "list"))
    return sections


def _joined(blocks: Iterable[_Block]) -> str:
    text, in_list = "", False
    for block in blocks:
        text += ("\n" if in_list and block.is_list_item else "\n\n") + block.text
        in_list = block.is_list_item
    return text.lstrip("\n") + "\n"
