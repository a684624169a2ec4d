"""The text inside a file of any type: UTF-16, binary, a PDF, or an archive."""

import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from skillctl._core import limits
from skillctl._core.errors import BadInput

# The scanner unpacks by a file's name, and a name can lie.
_ARCHIVES = {b"PK\x03\x04": "zip", b"\x1f\x8b": "gz", b"BZh91": "bz2", b"\xfd7zXZ\0": "xz"}
_TAR_MAGIC = slice(257, 262)
_DEPTH = 4
_UNPACKED_BYTES = 100 * limits.MEGABYTE
_PDF_STRING = re.compile(r"\(((?:[^()\\]|\\.){0,4096}+)\)|(-\d{3,})|\b(?:T[dD*m]|ET)\b")


def texts_in(data: bytes, path: str, name: str = "the file", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yield each text in a file or an archive, with its name for messages."""
    kind = "tar" if data[_TAR_MAGIC] == b"ustar" else next((k for m, k in _ARCHIVES.items() if data.startswith(m)), "")
    if not kind:
        encoding = json.detect_encoding(data)
        yield name, data.decode(encoding, errors="replace").replace("\0", "")
        if not encoding.startswith("utf-8"):  # binary data can start as UTF-16 does
            yield name, data.decode(errors="replace").replace("\0", "")
        if data.startswith(b"%PDF-"):
            yield "the PDF's text", "\n".join(_pdf_texts(data, path))
        return
    if depth == _DEPTH:
        raise BadInput(path, 1, f"archives nest more than {_DEPTH} deep, so they can't be screened", "Unpack them.")
    for member in _members(data, kind, path):
        yield from texts_in(member, path, "a file in the archive", depth + 1)


def _members(data: bytes, kind: str, path: str) -> list[bytes]:
    from kingfisher_sdk import ScanInput, expand_archives

    try:
        members = list(expand_archives([ScanInput(path=f"archive.{kind}", data=data)], max_bytes=_UNPACKED_BYTES))
    except (RuntimeError, ValueError, OSError):
        members = []
    if not members or members[0].data == data or (kind == "zip" and _has_encrypted_member(data)):
        message = "the archive is damaged, encrypted or too large to unpack, so it can't be screened"
        raise BadInput(path, 1, message, "Add its files unpacked, or keep it elsewhere.")
    return [member.data or b"" for member in members]


def _has_encrypted_member(data: bytes) -> bool:
    import zipfile

    try:
        return any(member.flag_bits & 1 for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False


def _pdf_texts(data: bytes, path: str) -> Iterator[str]:
    """Yield the strings that each compressed page draws. A wide gap between two of them is a space."""
    room = _UNPACKED_BYTES
    for piece in data.split(b"endstream"):
        stream = re.split(rb"stream\r?\n", piece, maxsplit=1)[-1]
        with suppress(zlib.error):  # another kind of compression, as for pictures
            page = zlib.decompressobj().decompress(stream, room)
            room -= len(page)
            if not room:
                raise BadInput(path, 1, "the PDF is too large to unpack, so it can't be screened", "Keep it elsewhere.")
            if re.search(rb"[)\]]\s*T[jJ]\s", page):
                pieces = _PDF_STRING.findall(page.decode("latin-1"))
                yield "".join(re.sub(r"\\(\W)", r"\1", text) or (" " if gap else "\n") for text, gap in pieces)
