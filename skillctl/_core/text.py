"""Bytes, text and digests."""

import hashlib
import io

from skillctl._core.errors import BadInput

BOM = "\ufeff"


def decode(data: bytes, path: str) -> str:
    """Decode UTF-8, keeping a BOM and CRLF. `path` is for the error."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(path, line, "the file is not UTF-8 text", "Save it as UTF-8.") from None


def plain(text: str) -> str:
    """Return the text without what an editor or a checkout adds: the BOM and CRLF."""
    return text.removeprefix(BOM).replace("\r\n", "\n")


def digest(data: bytes | str) -> str:
    """Return a SHA-256 that ignores CRLF, so that it is the same in every checkout."""
    raw = data.encode() if isinstance(data, str) else data
    return hashlib.sha256(raw.replace(b"\r\n", b"\n")).hexdigest()


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as "1 file" or "2,000 files"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def lines_of(text: str) -> list[str]:
    """Split into lines with their endings, as git does. `str.splitlines` also breaks at form feeds and the like."""
    return io.StringIO(text, newline="\n").readlines()


class Lines:
    """Finds the line numbers of offsets. It is fastest in order, as each count goes on from the last."""

    def __init__(self, text: str) -> None:
        self._text, self._offset, self._number = text, 0, 1

    def number_at(self, offset: int) -> int:
        self._number += self._text.count("\n", self._offset, offset) - self._text.count("\n", offset, self._offset)
        self._offset = offset
        return self._number
