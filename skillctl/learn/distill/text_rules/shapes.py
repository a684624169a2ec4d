"""What several windows share, as a pattern: text where they agree, and holes where they differ or only copy."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from skillctl.learn.distill.text_rules.tokens import gaps, is_word, stems, tokenize, tokenize_finely, unbalanced, words
from skillctl.learn.distill.text_rules.windows import INDENT, Frame, Window
from skillctl.skills.fix.text.matching import CLOSERS

MOST_HOLES = 6
LONGEST_STRETCH = 200
BEFORE_VARIABLE = re.compile(r"(?:[(\[,=] ?|: )$")
AFTER_VARIABLE = re.compile(r"[)\],;]| =>")
KEY_SEPARATORS = (":", "=")
DEPTH_CHANGE = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)


class PatternPart(NamedTuple):
    """One token that all windows have, or a hole. `texts` holds its text in each window."""

    texts: tuple[str, ...]
    is_hole: bool = True
    literal: str = ""
    """The token, if it is one."""


Shape = tuple[PatternPart, ...]
Split = Callable[[str], list[str]]


def shapes(frame: Frame, group: Sequence[Window]) -> Iterator[tuple[Shape, float]]:
    """List ways to generalise the windows, each with a cost for how far it strays from the evidence."""
    olds, news = tuple(window.old for window in group), tuple(window.new for window in group)
    exact = _align(olds, tokenize)
    hint = stems(" ".join(window.case.hint for window in group))
    if frame.inserts or not any(news):
        is_proven_anchor = frame.inserts and len(group) > 1
        options = [(exact, 0.0), (_join_holes(exact), -0.1), (_free_value(exact), 0.1 if is_proven_anchor else -0.2)]
    else:
        copied = _free_copies(exact, news)
        # Listed from the most general: a shape that frees nothing more than the one before it is skipped.
        loosest = _free_copied_words(copied, news, hint)
        extra = 0.0 if loosest == copied else 0.9
        options = [(loosest, 0.0), (copied, extra), (exact, extra + 0.4), (_join_holes(exact), 0.4)]
        if any(piece.is_hole for piece in exact):
            options.append((_free_value(exact), 0.1))
    if len(group) > 1 and all(len(words(old)) <= 2 for old in olds):
        options.append((_align(olds, tokenize_finely), 1.0))
    seen = set()
    for shape, cost in options:
        if shape not in seen and sum(piece.is_hole for piece in shape) <= MOST_HOLES:
            seen.add(shape)
            yield shape, cost


@lru_cache(maxsize=1024)
def _align(olds: tuple[str, ...], split: Split) -> Shape:
    """Keep the tokens of the first text that have a partner in every other."""
    tokens = [_tokens(old, split) for old in olds]
    partners = [_partners(olds[0], other, split) for other in olds]
    shape, done = [], [0] * len(olds)
    for index in sorted(set(partners[0]).intersection(*partners)):
        places = [partner[index] for partner in partners]
        if places != done:
            shape.append(PatternPart(tuple("".join(own[a:b]) for own, a, b in zip(tokens, done, places, strict=True))))
        if index < len(tokens[0]):
            shape.append(_token(tokens[0][index], len(olds)))
        done = [place + 1 for place in places]
    return tuple(shape)


@lru_cache(maxsize=2048)
def _tokens(text: str, split: Split) -> Sequence[str]:
    return split(text)


@lru_cache(maxsize=2048)
def _partners(seed: str, other: str, split: Split) -> dict[int, int]:
    """Map each token of `seed`, and its end, to the index of the same token at the same depth in `other`."""
    own, partners, index, other_index = _with_depths(seed, split), {}, 0, 0
    for start, end, _, other_end in [*gaps(own, _with_depths(other, split)), (len(own) + 1, 0, 0, 0)]:
        partners.update({index + step: other_index + step for step in range(start - index)})
        index, other_index = end, other_end
    return partners


@lru_cache(maxsize=2048)
def _with_depths(text: str, split: Split) -> Sequence[tuple[str, int, str]]:
    """Return each token with its depth in brackets and the quote that it is in, so that only like places align."""
    tokens = _tokens(text, split)
    paired_quotes = {quote for quote in "\"'" if tokens.count(quote) % 2 == 0}
    keyed, depth, quote = [], 0, ""
    for token in tokens:
        depth -= token in CLOSERS.values()
        keyed.append((token, depth, quote))
        depth += token in CLOSERS
        if token in paired_quotes and quote in ("", token):
            quote = "" if quote else token
    return keyed


@lru_cache(maxsize=4096)
def _token(text: str, windows: int) -> PatternPart:
    return PatternPart((text,) * windows, is_hole=False, literal=text)


def _hole(pieces: Sequence[PatternPart]) -> PatternPart:
    return PatternPart(tuple(map("".join, zip(*(piece.texts for piece in pieces), strict=True))))


def _join_holes(shape: Shape) -> Shape:
    """Make one hole from the first to the last, since whatever they shared between was chance."""
    holes = [index for index, piece in enumerate(shape) if piece.is_hole and "".join(piece.texts).strip()]
    if len(holes) < 2:
        return shape
    return (*shape[: holes[0]], _hole(shape[holes[0] : holes[-1] + 1]), *shape[holes[-1] + 1 :])


def _free_value(shape: Shape) -> Shape:
    """Make a hole of the value in `key: value`."""
    for index, piece in enumerate(shape):
        if piece.is_hole:
            break
        if piece.literal in KEY_SEPARATORS and any(is_word(before.literal) for before in shape[:index]):
            start = index + 1 + (index + 1 < len(shape) and shape[index + 1].literal == " ")
            value = _hole(shape[start:]) if shape[start:] else None
            is_value = value and "\n" not in "".join(value.texts) and not value.texts[0].startswith((":", "=", "//"))
            return (*shape[:start], value) if value and is_value else shape
    return shape


def _is_copied(piece: PatternPart, news: Sequence[str]) -> bool:
    return all(
        text in (words(new) if text.isdigit() else new) and unbalanced(text) == (0, 0)
        for text, new in zip(piece.texts, news, strict=True)
    )


@lru_cache(maxsize=1024)
def _free_copies(shape: Shape, news: tuple[str, ...]) -> Shape:
    """Make holes of what the edit only carries over: the contents of brackets, and whatever clings to a hole."""
    freed, index = [], 0
    while index < len(shape):
        piece, reached = shape[index], index + 1
        for end in reversed(_stretch_ends(shape, index)):
            if _is_copied(hole := _hole(shape[index:end]), news):
                piece, reached = hole, end
                break
        freed.append(piece)
        index = reached
    return tuple(freed)


def _stretch_ends(shape: Shape, start: int) -> list[int]:
    """Find where a stretch from `start` could end that is one unit of meaning."""
    before = shape[start - 1].literal if start else ""
    first, closer = shape[start], CLOSERS.get(before)
    if not (first.is_hole or closer or (is_word(first.literal) and start and before not in (".", INDENT))):
        return []
    ends, depth, has_hole, has_words = [], 0, False, False
    is_chain = True  # whether it reads like `self.«x»(«y»)`
    for end, (_, is_hole, last) in enumerate(shape[start : start + LONGEST_STRETCH], start + 1):
        depth += DEPTH_CHANGE.get(last, 0)
        if depth < 0:
            break
        has_hole, has_words = has_hole or is_hole, has_words or is_word(last)
        if depth:
            continue
        after = shape[end].literal if end < len(shape) else ""
        is_chain = is_chain and (is_hole or is_word(last) or last in ".)]")
        between_holes = first.is_hole and is_hole and not has_words
        is_operand = has_hole and start and after and is_chain and last != "."
        is_number = end == start + 1 and first.literal.isdigit() and before != "." and after != "."
        if after == closer or between_holes or is_operand or is_number:
            ends.append(end)
        if not (first.is_hole or closer or is_chain):
            break
    return ends


def _free_copied_words(shape: Shape, news: Sequence[str], hint: frozenset[str]) -> Shape:
    """Make holes of the variables that the edit carries over, unless the correction names them."""
    freed = list(shape)
    spelled = [piece.literal or "x" for piece in shape]
    for index, piece in enumerate(shape):
        if not is_word(piece.literal) or stems(piece.literal) & hint:
            continue
        before, after = "".join(spelled[max(index - 3, 0) : index]), "".join(spelled[index + 1 : index + 4])
        stands_alone = BEFORE_VARIABLE.search(before) and AFTER_VARIABLE.match(after)
        if stands_alone and all(piece.literal in words(new) for new in news):
            freed[index] = PatternPart(piece.texts)
    return tuple(freed)
