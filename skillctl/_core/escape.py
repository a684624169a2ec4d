"""Escape untrusted text for Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
_CODE_SPAN = re.compile(r"(?<![^\s(])(`[^`]+`)(?![^\s).,:;?])")
_BLOCK_MARKER = re.compile(r"^(\d*)([#+=-]|(?<=\d)[.)](?= |$))")
_MENTION = re.compile(r"(?<![\w\\])(?:@[\w/-]+(?:\.[\w/-]+)*|#\d+)")
_IN_URL = r"""[^\s`<>"|\\()\u3000-\u303f\uff00-\uffef]"""  # the ranges are CJK punctuation
# Not after "!", which would make its code span a command for Claude Code, nor in a mention.
_URL = rf"((?<![!@a-zA-Z0-9])(?:[a-z]{{2,10}}://|www\.)(?:{_IN_URL}|\({_IN_URL}*\))+(?<![.,:;!?']))"


def escape(text: str) -> str:
    """Return one line of literal text, which can start no block, link, tag or mention. Simple code spans stay."""
    parts = _CODE_SPAN.split(" ".join(text.split()))
    parts[::2] = map(_escape_prose, parts[::2])
    line = "".join(parts)
    return _BLOCK_MARKER.sub(r"\1\\\2", line)


def code(text: str) -> str:
    """Return the text as an inline code span."""
    line = " ".join(text.splitlines()) or " "
    ticks = "`" * (_longest_run_of_backticks(line) + 1)
    padding = " " if line.startswith("`") or line.endswith("`") else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def fence(text: str, language: str = "") -> str:
    """Return the text as a fenced code block that it can't close."""
    ticks = "`" * max(3, _longest_run_of_backticks(text) + 1)
    body = text.removesuffix("\n")
    return f"{ticks}{language}\n{body}\n{ticks}"


def bullets(items: Iterable[str], most: int | None = None) -> str:
    """Return a list of items that are Markdown already. Those after the first `most` are only counted."""
    shown, rest = _first(items, most)
    return "\n".join(f"- {item}" for item in shown) + rest


def table(header: Sequence[str], rows: Iterable[Sequence[str]], most: int | None = None) -> str:
    """Return a table of cells that are Markdown already. Pipes are escaped, as one ends a cell even in a code span."""
    shown, rest = _first(rows, most)
    lines = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in (header, ["---"] * len(header), *shown)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + rest


def disable_load_commands(markdown: str) -> str:
    """Break up !`command` and ```! blocks, which Claude Code runs when it loads a skill, even in a fence."""
    return re.sub(r"(?<!\S)!(?=`)|```(?=!)", r"\g<0> ", markdown)


def _escape_prose(text: str) -> str:
    """Escape prose. A URL that would get a backslash becomes code, as readers take one for part of the address."""
    parts = re.split(_URL, text)
    parts[::2] = map(_escape_words, parts[::2])
    parts[1::2] = (url if _escape_words(url) == url else code(url) for url in parts[1::2])
    return "".join(parts)


def _escape_words(text: str) -> str:
    # GitHub notifies people and links issues even after a backslash, but not from a code span.
    return _MENTION.sub(r"`\g<0>`", _INLINE_MARKUP.sub(r"\\\g<0>", text))


def _first(items: Iterable[Item], most: int | None) -> tuple[list[Item], str]:
    every = list(items)
    shown = every[:most]
    return shown, f"\n\n… and {len(every) - len(shown):,} more." if len(shown) < len(every) else ""


def _longest_run_of_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
