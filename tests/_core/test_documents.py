import io
import sys
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.documents.passages import split_into_parts, whole, without_markers
from skillctl._core.documents.read import Document, parse_document
from skillctl._core.errors import BadInput

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
HEADING = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Runbook</w:t></w:r></w:p>'


def docx(body):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>')
    return data.getvalue()


def pdf(*pages):
    font = b"/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * index) for index in range(len(pages)))
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages))]
    for text in pages:
        stream = zlib.compress(b"BT /F 12 Tf 10 10 Td (%s) Tj ET" % text, 1)
        objects.append(b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R %s >>" % (len(objects) + 2, font))
        objects.append(b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(stream), stream))
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return data + table + b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, len(data))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", "\ufeff# Runbook\r\n\r\nDrain café_1.\r\n".encode()),
        ("RUNBOOK", "# Runbook\r\rDrain café_1.\r".encode()),
        ("a.HTML", b"<title>x</title><script>x()</script><h1>Runbook</h1><p>Drain caf&eacute;_1.</p>"),
        ("a.htm", '<meta charset="windows-1252"><h1>Runbook</h1><p>Drain café_1.</p>'.encode("cp1252")),
        ("a.docx", docx(f"{HEADING}<w:p><w:r><w:t>Drain café_1.</w:t></w:r></w:p>")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_text(name, data):
    assert parse_document(data, name) == Document(name, "# Runbook\n\nDrain café_1.\n")


def test_what_was_not_read_is_said():
    document = parse_document(pdf(b"Drain the queue.", b"", b"Then restart."), "a.pdf")
    assert (" ".join(document.text.split()), document.gaps[0]) == (
        "Drain the queue. Then restart.",
        "no text on page 2",
    )
    assert parse_document(b'<p>See <img src="a.png" alt="the chart"></p>', "a.html").gaps == ("1 picture not read",)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("bomb.docx", lambda: docx(" " * 60_000_000), "unpacks to 57 MB"),
        ("bomb.pdf", lambda: pdf(b" " * 90_000_000), "can't be read as a PDF"),
        ("scan.pdf", lambda: pdf(b""), "may be a scan"),
        ("cut.pdf", lambda: pdf(b"Drain")[:100], "can't be read as a PDF"),
        ("renamed.docx", lambda: b"plain text", "can't be read as a Word file"),
        ("deep.html", lambda: b"<div>" * 5000 + b"\0", "can't be read as HTML"),
        ("old.doc", lambda: b"", ".doc files can't be read"),
        ("wide.txt", lambda: "Drain".encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[1:] else "",
)
def test_an_unreadable_file_is_named_with_the_cause(name, make, cause):
    with pytest.raises(BadInput, match=f"{name}:1: .*{cause}"):
        parse_document(make(), name)


def test_without_the_extra(monkeypatch):
    monkeypatch.delattr("skillctl._core.documents.convert", raising=False)
    monkeypatch.setitem(sys.modules, "skillctl._core.documents.convert", None)
    with pytest.raises(BadInput, match="`documents` extra"):
        parse_document(b"", "a.pdf")


@given(st.lists(st.text("ab \n#.。文", max_size=300), max_size=3), st.integers(4, 120))
def test_parts_hold_every_character_once_and_fit(texts, size):
    parts = split_into_parts([Document(str(index), text) for index, text in enumerate(texts)], size)
    excerpts = [excerpt for part in parts for excerpt in part.excerpts]
    assert "".join("".join(excerpt.text for excerpt in excerpts).split()) == "".join("".join(texts).split())
    assert all(sum(len(excerpt.text.encode()) for excerpt in part.excerpts) <= size for part in parts)


def test_parts_are_cut_before_a_heading():
    text = "# One\n\n" + "Some words.\n\n" * 9 + "# Two\n\n" + "More words.\n\n" * 7
    assert [part.label for part in split_into_parts([Document("a.md", text)], 150)] == ["a.md:1-19", "a.md:21-35"]


def test_passages_are_sentences_items_and_rows():
    text = "# Rules\n\nDon't deploy, e.g. on Friday\nafter 15:00. Ask first.\n"
    text += "1. Drain\n2. Stop\n\n| a | b |\n周五禁止发布。先问。"
    part = whole([Document("a.md", text)])
    assert [(passage.text, passage.place[5:]) for passage in part.passages] == [
        ("# Rules", "1"),
        ("Don't deploy, e.g. on Friday after 15:00.", "3"),
        ("Ask first.", "4"),
        ("1. Drain", "5"),
        ("2. Stop", "6"),
        ("| a | b | 周五禁止发布。", "8"),
        ("先问。", "9"),
    ]
    assert "15:00. [p3] Ask first." in part.text
    assert (part.holds("on Friday after 15:00."), part.holds("on Friday after 16:00."), part.holds("")) == (
        True,
        False,
        False,
    )


@given(st.text("ab \n#.。|-", max_size=200), st.integers(1, 12))
def test_numbering_loses_nothing_and_every_passage_exists(text, repeats):
    part = whole([Document("a.md", text * repeats)])
    assert "".join(without_markers(part.text).split()) == "".join(text.split()) * repeats
    assert "".join("".join(passage.text for passage in part.passages).split()) == "".join(text.split()) * repeats


def test_a_sentence_may_end_in_code_or_brackets():
    part = whole([Document("a.md", "1. Run `rewind`. Wait (e.g. a day). Then ask.")])
    assert [passage.text for passage in part.passages] == ["1. Run `rewind`.", "Wait (e.g. a day).", "Then ask."]
