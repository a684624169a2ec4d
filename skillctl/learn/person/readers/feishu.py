"""Feishu (Lark) chats: JSON from its API or from an exporter, and copied text."""

import json
import re
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from itertools import chain
from typing import Any

from skillctl._core.streams import headed_blocks, json_objects
from skillctl.learn.person.messages import UNNAMED, Message, ReadContext, day_of, first_of, names_of, without_quotes

_AUTHOR_KEYS = ("sender_name", "sender", "from", "user_name")
AUTHOR_KEY = re.compile(rf'"(?:{"|".join(_AUTHOR_KEYS)})"\s*:')
_ARRAYS = ("item", "messages.item", "records.item", "data.item", "data.items.item", "items.item", "")
_TIME = r"\[?(?P<time>\d{4}[-/年]\d{1,2}[-/月]\d{1,2}日?(?:[ T]+\d{1,2}:\d\d(?::\d\d)?)?+)\]?"
_NAME = r"(?P<name>[^\s:：-][^:：]{0,59}?)"
TEXT_SHAPES = (
    re.compile(rf"{_TIME}\s+{_NAME}\s*[:：]\s*(?P<text>.*)"),
    re.compile(rf"{_NAME}\s+(?=.*\d:\d\d){_TIME}\s*(?P<text>)"),
    re.compile(rf"(?=.*\d:\d\d){_TIME}\s+{_NAME}(?P<text>)"),
)
_NO_TEXT = re.compile(r"\[(图片|文件|语音|视频|表情|撤回了一条消息|Image|File|Sticker)\]|This message was recalled")
_REPLY_QUOTE = re.compile(r"^\s*(?:「.*[:：].*」|\|? ?回复 .{1,40}[:：].*|(?:- ){5,}-?)\s*$", re.MULTILINE)


def read_json(file: Traversable, context: ReadContext) -> Iterator[Message]:
    for item in _items(file):
        sender = first_of(item, *_AUTHOR_KEYS)
        details = sender if isinstance(sender, dict) else {"name": sender}
        is_spoken = item.get("msg_type", "text") in ("text", "post") and details.get("sender_type") != "app"
        if not sender or not is_spoken or item.get("deleted"):
            context.skipped["system or bot message"] += 1
            continue
        mentions = item.get("mentions") if isinstance(item.get("mentions"), list) else ()
        context.other_names.update(str(one.get("name") or "") for one in mentions or () if isinstance(one, dict))
        account = item["sender"].get("id") if isinstance(item.get("sender"), dict) else None
        names = names_of(*map(details.get, ("name", "sender_name", "email", "id", "open_id")), account)
        stamp = first_of(item, "timestamp", "create_time", "time")
        text = _text_of(first_of(item, "content", "text", "message", "body"))
        yield Message(names or (UNNAMED,), _own_words(text), str(stamp or ""), day_of(stamp))


def read_text(file: Traversable, context: ReadContext) -> Iterator[Message]:
    for head, text in headed_blocks(file, TEXT_SHAPES):
        yield Message(names_of(head["name"]), _own_words(text), head["time"], day_of(head["time"]))


def _items(file: Traversable) -> Iterator[dict[str, Any]]:
    for prefix in _ARRAYS:
        items = json_objects(file, prefix)
        if (first := next(items, None)) is not None:
            return chain([first], items)
    return iter(())


def _text_of(content: Any) -> str:
    """Extract a message's text.

    A string, an object, segments or paragraphs of segments; the API encodes any of them as JSON once more.
    """
    if isinstance(content, str) and content.startswith('{"'):
        try:
            content = json.loads(content)
        except (ValueError, RecursionError):
            return str(content)
    if isinstance(content, list):
        return ("\n" if any(isinstance(part, list) for part in content) else "").join(map(_text_of, content))
    if isinstance(content, dict):
        if content.get("tag") == "at":
            return "@someone "
        return _text_of(first_of(content, "text", "content", "zh_cn", "en_us", "post"))
    return "" if content is None else str(content)


def _own_words(text: str) -> str:
    return without_quotes(_REPLY_QUOTE.sub("", _NO_TEXT.sub("", text)))
