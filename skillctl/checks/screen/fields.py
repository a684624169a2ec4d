"""A record as passages: each decoded value, and what a reader of the file sees beside them."""

import json
import re
from collections.abc import Iterator
from functools import partial

import yaml

from skillctl._core.records import Record
from skillctl._core.text import plain
from skillctl.checks.screen.completeness import FLAGS
from skillctl.checks.screen.passages import ScreenedText, TextOrigin
from skillctl.checks.screen.quoting import blank

Keys = tuple[str | int, ...]

_FIELDS: dict[Keys, tuple[str, TextOrigin]] = {
    ("id",): ("the id", TextOrigin.REPOSITORY),  # made from the file's name
    ("input_snapshot", "file_path"): ("the file's path", TextOrigin.REPOSITORY),
    ("input_snapshot", "content"): ("the snapshot", TextOrigin.REPOSITORY),
    ("accepted_patch",): ("the patch", TextOrigin.REPOSITORY),
    ("expected",): ("the expected file", TextOrigin.REPOSITORY),
    ("user_correction",): ("the correction", TextOrigin.PROSE),
    ("validator", "command"): ("the validator's command", TextOrigin.PROSE),
    ("validator", "result_excerpt"): ("the validator's output", TextOrigin.PROSE),
    ("known_limitation",): ("the limitation", TextOrigin.PROSE),
    ("convention",): ("the convention", TextOrigin.PROSE),
    ("prompt",): ("the prompt", TextOrigin.PROSE),
}
_PLAIN_KEYS = frozenset({"format", "expect", *FLAGS})
_REASONING_KEY = re.compile(r"chain.?of.?thought|(hidden|raw|internal).?reasoning|^(thinking|cot)$|思维链", re.I)
_DIFF_MARGIN = re.compile(r"^(?:@@.*|--- .*|\+\+\+ .*|[ +-])", re.MULTILINE)


def passages_of(record: Record) -> Iterator[ScreenedText]:
    for key, value in record.data.items():
        is_known = True
        for keys, leaf in _leaves(value, (key,)):
            is_known &= keys in _FIELDS or (key in _PLAIN_KEYS and len(keys) == 1)
            if isinstance(leaf, str):
                name, origin = _FIELDS.get(keys, ("a value", TextOrigin.PROSE))
                yield ScreenedText(_readable(keys, leaf), origin, name, partial(_line_within, record, keys))
        if not is_known:
            # A password under its key, or a list of messages, shows only with the keys around the values.
            outline = json.dumps({str(key): _unknown_part(value, (key,))}, ensure_ascii=False, default=str)
            yield ScreenedText(outline, TextOrigin.PROSE, "a value", partial(_line_of_key, record, key))
    if not record.path.lower().endswith(".json"):
        yield ScreenedText(_comments(record.source), TextOrigin.PROSE, "a comment")


def _readable(keys: Keys, text: str) -> str:
    if keys == ("accepted_patch",):
        return _DIFF_MARGIN.sub(lambda match: match[0] if len(match[0]) > 1 else "", text)
    return f"<think>{text}</think>" if _REASONING_KEY.search(str(keys[-1])) else text


def _leaves(value: object, keys: Keys) -> Iterator[tuple[Keys, object]]:
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*keys, key))
    else:
        yield keys, value


def _unknown_part(value: object, keys: Keys) -> object:
    if isinstance(value, dict):
        return {str(key): _unknown_part(item, (*keys, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_unknown_part(item, (*keys, index)) for index, item in enumerate(value)]
    if isinstance(value, str):  # the rest of a long value is judged in its own passage
        return "" if keys in _FIELDS else value.split("\n")[0]
    return value


def _comments(source: bytes) -> str:
    """Return the file with its scalars blanked out."""
    text = plain(source.decode(json.detect_encoding(source), errors="replace"))
    pieces, done = [], 0
    for token in yaml.scan(text, Loader=yaml.CSafeLoader):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark.index, token.end_mark.index
            if token.style in ("|", ">"):  # its first line may end in a comment
                start += len(text[start:end].partition("\n")[0])
            pieces += [text[done:start], blank(text[start:end])]
            done = end
    # A snapshot would leave as much white space as it has text, which is slow to search.
    return "\n".join(line.rstrip(" ") for line in "".join([*pieces, text[done:]]).split("\n"))


def _line_within(record: Record, keys: Keys, offset: int) -> int:
    return record.line_within(offset, *keys)


def _line_of_key(record: Record, key: str, _offset: int) -> int:
    return record.line(key)
