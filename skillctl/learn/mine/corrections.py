"""The words of a commit or a review, without the people in them."""

import re

from skillctl._core.text import plain

_SOMEONE = "someone"
_CODE = re.compile(r"(```.*?```|`[^`\n]*`)", re.DOTALL)
_ADDRESS = re.compile(r"<?(?<![\w.+-])[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}\b>?", re.IGNORECASE)
_MENTION = re.compile(r"(?<![\w@/])@[a-z\d][a-z\d-]*(?![\w/(-]|\.\w)", re.IGNORECASE)
_GREETING = re.compile(r"\A(\s*@[a-z\d-]+[,:]?\s)+", re.IGNORECASE)
_TRAILER = re.compile(r"\b[a-z]+(-[a-z]+){0,3}-by:.*", re.IGNORECASE)
_PULL_NUMBER = re.compile(r"\s?\(#\d+\)$")
_SUGGESTION = re.compile(r"^(`{3,})suggestion.*?\n(.*?)^\1", re.DOTALL | re.MULTILINE)


def correction_from(text: str, author: str = "") -> str:
    """Mentions inside code are kept, as they are decorators and package scopes there."""
    text = _ADDRESS.sub(_SOMEONE, _TRAILER.sub("", _GREETING.sub("", plain(text))))
    if " " in author.strip():  # a one-word name, such as "test", is too often an ordinary word
        text = text.replace(author, _SOMEONE)
    pieces = _CODE.split(text)
    pieces[::2] = [_MENTION.sub(_SOMEONE, prose) for prose in pieces[::2]]
    return _PULL_NUMBER.sub("", "".join(pieces).strip())


def correction_from_review(body: str) -> str:
    """A suggestion's code is in the patch already, so it is quoted only where the reviewer said nothing else."""
    body = plain(body)
    words = correction_from(_SUGGESTION.sub("", body))
    suggestion = _SUGGESTION.search(body)
    if words or suggestion is None:
        return words
    code = " ".join(suggestion[2].split())
    return correction_from(f"Write `{code}`.") if code else "Remove these lines."
