"""Screenshots, read by a vision model. A picture can't be redacted first, so it is sent only at the user's word."""

from pathlib import Path
from typing import Any

from skillctl._core.filetree import check_size
from skillctl.learn.advice.privacy import ai_transcript
from skillctl.learn.person.messages import UNNAMED, Message, day_of, names_of, without_quotes
from skillctl.model.client import Image, Model, Request, prompt
from skillctl.model.config import Role
from skillctl.model.replies import TEXT, YES_OR_NO, list_of, object_of

MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}
_SCHEMA = object_of(is_ai_conversation=YES_OR_NO, messages=list_of(object_of(author=TEXT, date=TEXT, text=TEXT)))


def transcribe(file: Path, model: Model) -> list[Message]:
    check_size(str(file), file.stat().st_size)
    image = Image(file.read_bytes(), MEDIA_TYPES[file.suffix.lower()])
    request = Request(
        Role.WRITER, prompt("skillctl.learn.person", "screenshot"), "Transcribe this screenshot.", [image]
    )
    reply: dict[str, Any] = model.json(request, _SCHEMA, dict)
    if reply["is_ai_conversation"]:
        raise ai_transcript(str(file))
    return [
        Message(
            names_of(item["author"]) or (UNNAMED,), without_quotes(item["text"]), item["date"], day_of(item["date"])
        )
        for item in reply["messages"]
    ]
