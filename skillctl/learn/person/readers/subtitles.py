"""Meeting transcripts, as WebVTT or SRT. A speaker's consecutive cues make one message."""

import html
import io
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from skillctl._core.errors import BadInput
from skillctl._core.streams import text_lines
from skillctl.learn.person.messages import UNNAMED, Message, ReadContext

# Teams writes `<v Name>`, Zoom `Name:`, and captioners `[Name]` or `>>` for a new voice.
_SPEAKER = re.compile(
    r"""<v(?:\.[\w.-]+)?\s+(?P<voice>[^>]+)>
    | ^(?:-|>>)?\ ? (?: \[(?P<bracketed>[^\]\n]{1,40})\]:?(?=\s*\S)
                     | (?P<labelled>[^\W\d][\w.'()-]*,?(?:\ [\w.'()-]+){0,3}) (?::\s|：) )
    | ^>>""",
    re.VERBOSE | re.MULTILINE,
)


def read(file: Path, context: ReadContext) -> Iterator[Message]:
    for speaker, run in groupby(_turns(file), key=lambda turn: turn[0]):
        turns = list(run)
        yield Message((speaker,), " ".join(text for _, _, text in turns), turns[0][1])


def _turns(file: Path) -> Iterator[tuple[str, str, str]]:
    """Yield speaker, time and words. A cue that names nobody goes on with the last speaker."""
    source = "\n".join(line.rstrip() for line in text_lines(file)).lstrip()
    try:
        captions = webvtt.from_buffer(io.StringIO(source), format="vtt" if source.startswith("WEBVTT") else "srt")
    except (MalformedFileError, MalformedCaptionError, ValueError):
        raise BadInput(str(file), 1, "this is not valid WebVTT or SRT", "Export it again.") from None
    has_voices = "<v " in source or "<v." in source
    speaker = UNNAMED
    for caption in captions.captions:
        text, done = caption.raw_text.replace("&gt;&gt;", ">>"), 0
        speaker = UNNAMED if has_voices else speaker  # a voice ends with its cue
        for mark in _SPEAKER.finditer(text):
            if mark["voice"] or not has_voices:
                yield from _said(speaker, caption.start, text[done : mark.start()])
                speaker = html.unescape(mark["voice"] or mark["bracketed"] or mark["labelled"] or UNNAMED).strip()
                done = mark.end()
        yield from _said(speaker, caption.start, text[done:])


def _said(speaker: str, time: str, markup: str) -> Iterator[tuple[str, str, str]]:
    if words := " ".join(html.unescape(re.sub(r"<[^<>]*>", "", markup)).split()):
        yield speaker, time, words
