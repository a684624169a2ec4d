"""Documents, a paragraph to a message. One that names no author counts as the person's, by the user's word."""

import re
from collections.abc import Iterator
from pathlib import Path

from skillctl._core.documents.read import read_document
from skillctl._core.errors import BadInput
from skillctl.checks.screen.dialogue import find_chat
from skillctl.learn.advice.privacy import require_no_ai_transcript
from skillctl.learn.person.messages import Message, ReadContext, names_of, without_quotes

_BYLINE = re.compile(r"^[*_]*(?:authors?|written by|作者)[*_]*[:：][*_]*[ \t]*[\"']?([^\n\"'<]{1,80})", re.I | re.M)
_BYLINE_WITHIN = 600
_FRONTMATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def read(file: Path, context: ReadContext) -> Iterator[Message]:
    document = read_document(file)
    context.notes += [f"{file.name}: {gap}" for gap in document.gaps]
    byline = _BYLINE.search(document.text[:_BYLINE_WITHIN])
    names = names_of(byline[1]) if byline else ()
    text = without_quotes(_FENCED.sub("", _FRONTMATTER.sub("", document.text)))
    require_no_ai_transcript(document.text, str(file))
    if chat := next(find_chat(text, is_prose=True), None):
        raise BadInput(
            str(file),
            document.text.count("\n", 0, document.text.find(text[chat.start : chat.end].split("\n")[0])) + 1,
            "several people speak here, in a format that is unknown, so their words can't be told apart",
            "Export the chat from its application, or start each message as in `2030-01-31 09:00 Name: text`.",
        )
    for paragraph in re.split(r"\n\s*\n", _BYLINE.sub("", text)):
        if not re.fullmatch(r"(#+ .*)?", paragraph.strip()):
            yield Message(names, paragraph.strip())
