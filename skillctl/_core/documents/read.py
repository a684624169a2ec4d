"""Read a document (text, HTML, PDF or Word) as Markdown-like text."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePath

from skillctl._core.errors import BadInput
from skillctl._core.filetree import check_size
from skillctl._core.limits import MEGABYTE
from skillctl._core.text import decode, plain

DOCUMENT_BYTES = 100 * MEGABYTE
TEXT_BYTES = 20 * MEGABYTE

TEXT_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc")
CONVERTED_SUFFIXES = (".html", ".htm", ".pdf", ".docx")
SUFFIXES = TEXT_SUFFIXES + CONVERTED_SUFFIXES
_SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".pages": ".docx", ".pptx": "PDF", ".xlsx": "PDF"}


@dataclass(frozen=True)
class Document:
    path: str
    text: str
    gaps: tuple[str, ...] = ()
    """What the file holds that the text doesn't, such as scanned pages. Callers tell the user."""


def read_document(file: Path, shown_as: str | None = None) -> Document:
    path = shown_as or os.fspath(file)
    check_size(path, file.stat().st_size, DOCUMENT_BYTES)
    return parse_document(file.read_bytes(), path)


def parse_document(data: bytes, path: str) -> Document:
    """Convert a file according to its suffix. An unknown one is read as text."""
    suffix = PurePath(path).suffix.lower()
    if suffix in _SAVE_AS:
        raise BadInput(path, 1, f"{suffix} files can't be read", f"Save it as {_SAVE_AS[suffix]}.")
    text, gaps = _convert(data, path, suffix) if suffix in CONVERTED_SUFFIXES else (decode(data, path), [])
    if "\0" in text and suffix not in CONVERTED_SUFFIXES:
        raise BadInput(path, 1, "the file is not UTF-8 text", "Save it as UTF-8 text, HTML, PDF or .docx.")
    text = plain(text).replace("\r", "\n").replace("\0", "")
    check_size(path, len(text), TEXT_BYTES)
    return Document(path, text, tuple(gaps))


def _convert(data: bytes, path: str, suffix: str) -> tuple[str, list[str]]:
    try:
        from skillctl._core.documents import convert
    except ImportError:
        raise BadInput(
            path,
            1,
            f"reading {suffix} files needs the `documents` extra",
            "Install skillctl again from the same source with [documents], or save the file as Markdown.",
        ) from None
    converter = {".pdf": convert.from_pdf, ".docx": convert.from_word}.get(suffix, convert.from_html)
    return converter(data, path)
