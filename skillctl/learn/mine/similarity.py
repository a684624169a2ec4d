"""When two edits are the same fix."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from skillctl.learn.mine.edits import EditShape

Key = tuple[str, ...]


def exact_key(shape: EditShape) -> Key:
    """The same tokens go and come. Marks alone say too little, so there the word before them counts too."""
    anchor = "" if shape.removed_words or shape.added_words else shape.anchor
    return ("lines" if shape.whole_lines else "tokens", anchor, " ".join(shape.removed), " ".join(shape.added))


def loose_keys(shape: EditShape) -> list[Key]:
    """The same fix with a part that varies, such as the class in `super(Class, self)`."""
    if shape.whole_lines:
        return [("insert" if shape.added else "delete", shape.anchor)] if shape.anchor else []
    words_go, words_come = shape.removed_words, shape.added_words
    keys: list[Key] = []
    if words_come or (not words_go and len(shape.added) > 1):
        keys.append(("gain", *shape.added))
    if words_go or (not words_come and len(shape.removed) > 1):
        keys.append(("lose", *shape.removed))
    if shape.anchor and not (words_go and words_come):
        keys.append(("after", shape.anchor, "shorter" if words_go else "longer" if words_come else "marks"))
    return keys


def group_alike(shapes: Sequence[EditShape]) -> list[list[int]]:
    """Positions in `shapes`, with each under the key that it shares with the most others."""
    keys = [[exact_key(shape), *loose_keys(shape)] for shape in shapes]
    popularity = Counter(key for choices in keys for key in choices)
    groups = defaultdict(list)
    for position, choices in enumerate(keys):
        groups[max(choices, key=popularity.__getitem__)].append(position)
    return list(groups.values())
