"""Mail, as mbox or eml. Quotations, forwarded mail, signatures and attachments are left out."""

import email.policy
import mailbox
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.parser import BytesParser, HeaderParser
from email.utils import getaddresses, parsedate
from html.parser import HTMLParser
from pathlib import Path

from mailparser_reply import EmailReplyParser

from skillctl.learn.person.messages import UNNAMED, Message, ReadContext, day_of, names_of, without_quotes

_REPLIES = EmailReplyParser(languages=["en", "de", "fr", "es", "it", "nl", "pl", "ja", "zh"])
_END_OF_OWN_TEXT = re.compile(
    r"""^[ \t]* (?: --[ ]?$ | _{20,} | -+[ ]? (?:original\ message|forwarded\ message|原始邮件|转发的?邮件)
        | begin\ forwarded\ message
        | (?:from:|发件人[:：]) .+ \n (?:.+\n){0,2}? (?:sent|date|to|发送时间|日期|收件人)[:：]
        | sent\ from\ my\  | (?:(?:best|kind)\ regards|regards|best|cheers|sincerely),?$ | diff\ --git\  )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_ATTRIBUTION = re.compile(r"^(?![ \t]*>).*(?:wrote|writes|写道)[:：][ \t]*$", re.MULTILINE)
_QUOTED_DIFF = re.compile(r"^> ?@@ .*\n(?:>.*\n?)+", re.MULTILINE)


def read_mbox(file: Path, context: ReadContext) -> Iterator[Message]:
    with closing(mailbox.mbox(file, create=False)) as box:
        for key in box.iterkeys():
            yield _message(re.sub(rb"(?m)^>(?=From )", b"", box.get_bytes(key)), context)


def read_eml(file: Path, context: ReadContext) -> Iterator[Message]:
    yield _message(file.read_bytes().removeprefix(b"\xef\xbb\xbf"), context)


def _message(source: bytes, context: ReadContext) -> Message:
    # The old header parser is far quicker than the new one, and most mail is someone else's.
    head = re.split(rb"\r?\n\r?\n", source, maxsplit=1)[0].decode(errors="replace")
    headers = HeaderParser().parsestr(head)
    sender = getaddresses(headers.get_all("From", []))[:1]
    names = names_of(*(_decoded(part) for pair in sender for part in pair)) or (UNNAMED,)
    recipients = getaddresses(headers.get_all("To", []) + headers.get_all("Cc", []))
    context.other_names.update(_decoded(name) for name, _ in recipients)
    if not context.wants(names) or headers.get("Auto-Submitted", "no").lower() != "no":
        return Message(names, "")
    sent = parsedate(headers.get("Date"))
    body = _body(source, context)
    diff = _QUOTED_DIFF.search(body)
    return Message(
        names=names,
        text=_own_words(body),
        stamp=headers.get("Message-ID") or headers.get("Date") or "",
        day=day_of("-".join(map(str, sent[:3]))) if sent else "",
        change=re.sub(r"(?m)^> ?", "", diff[0]) if diff else "",
    )


def _decoded(header: str) -> str:
    try:
        return " ".join(str(make_header(decode_header(header))).split())
    except (LookupError, UnicodeError, HeaderParseError):
        return header


def _body(source: bytes, context: ReadContext) -> str:
    try:
        part = BytesParser(policy=email.policy.default).parsebytes(source).get_body(("plain", "html"))
        if part is None:
            return ""
        # Clients label GBK text as GB2312, and leave UTF-8 unlabelled.
        charset = part.get_content_charset("utf-8").replace("gb2312", "gb18030")
        text = bytes(part.get_payload(decode=True)).decode(charset, errors="replace")
    except (LookupError, ValueError, HeaderParseError):
        context.skipped["unreadable mail"] += 1
        return ""
    return _HtmlText.of(text) if part.get_content_subtype() == "html" else text.replace("\r\n", "\n")


def _own_words(body: str) -> str:
    """Return a mail's text without quotations.

    Below an "On … wrote:" line, text is the author's only where `>` marks what isn't.
    """
    kept: list[str] = []
    for reply in _REPLIES.read(_END_OF_OWN_TEXT.split(body, maxsplit=1)[0]).replies:
        above, *below = _ATTRIBUTION.split(reply.full_body)
        for text, follows_attribution in [(above, bool(reply.headers)), *((text, True) for text in below)]:
            if follows_attribution and not text.lstrip().startswith(">"):
                return "\n\n".join(kept).strip()
            kept.append(without_quotes(text))
    return "\n\n".join(kept).strip()


class _HtmlText(HTMLParser):
    """Text, with `>` before each line of a blockquote."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.open: Counter[str] = Counter()

    @classmethod
    def of(cls, markup: str) -> str:
        parser = cls()
        parser.feed(markup)
        parser.close()
        return "".join(parser.pieces)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._step(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._step(tag, -1)

    def handle_data(self, data: str) -> None:
        if not (self.open["style"] or self.open["script"] or self.open["title"]):
            self.pieces.append(re.sub(r"\s+", " ", data))

    def _step(self, tag: str, step: int) -> None:
        self.open[tag] = max(self.open[tag] + step, 0)
        if tag in ("p", "div", "blockquote") or (tag in ("br", "li", "tr", "hr") and step > 0):
            self.pieces.append("\n> " if self.open["blockquote"] else "\n")
