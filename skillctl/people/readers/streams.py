"""Reading files that are too large to hold."""

import codecs
import io
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from typing import Any

import ijson

from skillctl.base.errors import BadInput


def text_lines(file: Traversable) -> Iterator[str]:
    with io.TextIOWrapper(file.open("rb"), encoding="utf-8-sig", errors="surrogateescape") as stream:
        for number, line in enumerate(stream, 1):
            try:
                line.encode()
            except UnicodeEncodeError:
                raise BadInput(str(file), number, "the file is not UTF-8 text", "Save it as UTF-8.") from None
            yield line.removesuffix("\n")


def json_objects(file: Traversable, prefix: str = "item") -> Iterator[dict[str, Any]]:
    """The objects of the array at `prefix`. Arrays or documents may follow each other, as paged output does."""
    with file.open("rb") as stream:
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.seek(0)
        try:
            for item in ijson.items(stream, prefix, multiple_values=True):
                if isinstance(item, dict):
                    yield item
        except (ijson.JSONError, UnicodeError):
            # The parser's own message quotes the text around the fault, which may hold a secret.
            raise BadInput(str(file), 1, "the JSON is invalid or cut short", "Export it again, as UTF-8.") from None
