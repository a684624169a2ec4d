"""Convert HTML, PDF and Word with the `documents` extra. Each function returns the text, and what it left out."""

import logging
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import mammoth
import pypdf
from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

from skillctl._core.errors import BadInput
from skillctl._core.limits import MEGABYTE
from skillctl._core.text import counted

UNPACKED_BYTES = 200 * MEGABYTE
MARKUP_BYTES = 50 * MEGABYTE
"""The XML in a Word file, which takes many times its size to parse. Pictures are never unpacked."""
ARCHIVE_ENTRIES = 10_000
PDF_PAGES = 5_000

# pypdf logs each flaw that it works around, which would reach the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def from_html(data: bytes | str, path: str) -> tuple[str, list[str]]:
    with _reading(path, "HTML"):
        page = BeautifulSoup(data, "html.parser")
        for hidden in page(["script", "style", "template", "title", "svg"]):
            hidden.decompose()
        pictures = page("img")
        for picture in pictures:
            picture.replace_with(str(picture.get("alt") or ""))
        converter = MarkdownConverter(
            heading_style="atx", bullets="-", escape_underscores=False, escape_asterisks=False, table_infer_header=True
        )
        text = converter.convert_soup(page).strip() + "\n"
    return text, [f"{counted(len(pictures), 'picture')} not read"] if pictures else []


def from_word(data: bytes, path: str) -> tuple[str, list[str]]:
    with _reading(path, "a Word file"):
        _refuse_bomb(data, path)
        unopened = mammoth.images.img_element(lambda _picture: {})
        html = mammoth.convert_to_html(BytesIO(data), convert_image=unopened, include_embedded_style_map=False).value
    return from_html(html, path)


def from_pdf(data: bytes, path: str) -> tuple[str, list[str]]:
    """Extract a PDF's text. pypdf bounds what each stream may inflate to."""
    with _reading(path, "a PDF"):
        pages = pypdf.PdfReader(BytesIO(data)).pages
        if len(pages) > PDF_PAGES:
            raise BadInput(path, 1, f"the PDF has more than {PDF_PAGES:,} pages", "Split it.")
        texts = [page.extract_text().encode(errors="replace").decode().strip() for page in pages]
    if not any(texts):
        raise BadInput(path, 1, "the PDF has no text; it may be a scan", "Run OCR on it first, such as ocrmypdf.")
    empty = [str(number) for number, text in enumerate(texts, 1) if not text]
    return "\n\n".join(texts) + "\n", [f"no text on page {', '.join(empty)}"] if empty else []


def _refuse_bomb(data: bytes, path: str) -> None:
    """Raise on a zip bomb. `zipfile` never yields more than an entry's stated size, so those sizes bound the work."""
    entries = zipfile.ZipFile(BytesIO(data)).infolist()
    unpacked = sum(entry.file_size for entry in entries)
    markup = sum(entry.file_size for entry in entries if "/media/" not in entry.filename)
    if len(entries) > ARCHIVE_ENTRIES or unpacked > UNPACKED_BYTES or markup > MARKUP_BYTES:
        message = f"the file unpacks to {unpacked // MEGABYTE:,} MB in {counted(len(entries), 'entry', 'entries')}"
        raise BadInput(path, 1, f"{message}, which is too much", "If it is a real document, split it.")


@contextmanager
def _reading(path: str, kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BadInput:
        raise
    except Exception as error:  # a damaged file can make these parsers raise anything
        raise BadInput(
            path,
            1,
            f"the file can't be read as {kind} ({type(error).__name__}); it may be damaged or have a password",
            "Open it, and save a copy without a password.",
        ) from None
