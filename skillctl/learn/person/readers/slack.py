"""A Slack export, zipped or not: `users.json`, and a `CHANNEL/YYYY-MM-DD.json` for each day."""

import html
import re
from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from typing import Any

from skillctl._core.streams import json_objects
from skillctl.learn.person.messages import Message, ReadContext, day_of, names_of, without_quotes

USER_FILES = ("users.json", "org_users.json")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SPOKEN_SUBTYPES = (None, "thread_broadcast", "file_share", "me_message")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")

Users = Mapping[str, tuple[str, ...]]


def is_export(directory: Traversable) -> bool:
    return any(directory.joinpath(name).is_file() for name in (*USER_FILES, "channels.json"))


def read_export(directory: Traversable, context: ReadContext) -> Iterator[Message]:
    users = _users(directory)
    context.other_names.update(name for names in users.values() for name in names)
    for channel in sorted((entry for entry in directory.iterdir() if entry.is_dir()), key=lambda entry: entry.name):
        for day in sorted(channel.iterdir(), key=lambda entry: entry.name):
            if _DAY_FILE.fullmatch(day.name):
                yield from read_day(day, context, users)


def read_day(file: Traversable, context: ReadContext, users: Users | None = None) -> Iterator[Message]:
    """Read one day's messages.

    Replies in a thread are messages like any other. Attachments hold what others wrote, and are left out.
    """
    for entry in json_objects(file):
        is_edit = entry.get("subtype") == "message_changed"
        message = entry["message"] if is_edit and isinstance(entry.get("message"), dict) else entry
        if message.get("bot_id") or not message.get("user") or message.get("subtype") not in _SPOKEN_SUBTYPES:
            context.skipped["system or bot message"] += 1
            continue
        user = str(message["user"])
        names = (users or {}).get(user) or _names({"id": user, "profile": message.get("user_profile")})
        text = _plain_text(str(message.get("text") or "")) if context.wants(names) else ""
        yield Message(names, text, str(message.get("ts")), day_of(message.get("ts")))


def _users(directory: Traversable) -> Users:
    files = (directory.joinpath(name) for name in USER_FILES)
    users = (user for file in files if file.is_file() for user in json_objects(file))
    # A bot is named after its job, and redacting "deploy" or "review" would cost the advice about them.
    return {str(user.get("id")): _names(user) for user in users if not user.get("is_bot")}


def _names(user: Mapping[str, Any]) -> tuple[str, ...]:
    profile = user["profile"] if isinstance(user.get("profile"), dict) else {}
    in_profile = map(profile.get, ("real_name", "display_name", "name", "email"))
    return names_of(user.get("real_name"), *in_profile, user.get("name"), user.get("id"))


def _plain_text(text: str) -> str:
    return without_quotes(html.unescape(_MARKUP.sub(_unmarked, text)))


def _unmarked(markup: re.Match[str]) -> str:
    sign, target, label = markup.groups()
    if sign:
        return {"@": "@someone", "#": f"#{label or 'channel'}", "!": ""}[sign]
    return label or target.removeprefix("mailto:").removeprefix("tel:")
