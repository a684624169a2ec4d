"""Reading files that are too large to hold."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from importlib.resources.abc import Traversable
from typing import Any

import ijson

from skillctl._core.errors import BadInput

_LONGEST_MESSAGE = 1_000_000
_TOO_LONG = f"a message here has more than {_LONGEST_MESSAGE:,} characters"


def text_lines(file: Traversable) -> Iterator[str]:
    with io.TextIOWrapper(file.open("rb"), encoding="utf-8-sig", errors="surrogateescape") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_MESSAGE + 1), ""), 1):
            if len(line) > _LONGEST_MESSAGE:
                raise BadInput(str(file), number, _TOO_LONG, "Remove it.")
            try:
                line.encode()
            except UnicodeEncodeError:
                raise BadInput(str(file), number, "the file is not UTF-8 text", "Save it as UTF-8.") from None
            yield line.removesuffix("\n")


def headed_blocks(file: Traversable, shapes: Sequence[re.Pattern[str]]) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each line that has one of the shapes, with its group `text` and the lines up to the next."""
    head: re.Match[str] | None = None
    lines: list[str] = []
    size = 0
    for number, line in enumerate(text_lines(file), 1):
        following = next(filter(None, (shape.fullmatch(line.strip()) for shape in shapes)), None)
        if following is None:
            lines.append(line)
            size += len(line) + 1
            if size > _LONGEST_MESSAGE:
                raise BadInput(str(file), number, _TOO_LONG, "Remove it.")
            continue
        if head:
            yield head, "\n".join(lines)
        head, lines, size = following, [following["text"]], 0
    if head:
        yield head, "\n".join(lines)


def json_objects(file: Traversable, prefix: str = "item") -> Iterator[dict[str, Any]]:
    """Yield the objects of the array at `prefix`. Arrays or documents may follow each other, as in paged output."""
    with file.open("rb") as stream:
        start = stream.read(len(codecs.BOM_UTF8))
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as Windows PowerShell redirects output
            raise BadInput(str(file), 1, "the file is UTF-16 text", "Save it as UTF-8.")
        if start != codecs.BOM_UTF8:
            stream.seek(0)
        try:
            for item in ijson.items(stream, prefix, multiple_values=True):
                if isinstance(item, dict):
                    yield item
        except (ijson.JSONError, UnicodeError):
            # The parser's own message quotes the text around the fault, which may hold a secret.
            raise BadInput(str(file), 1, "the JSON is invalid or cut short", "Export it again, as UTF-8.") from None
