"""The commit messages of a git repository."""

import re
from collections.abc import Iterator
from pathlib import Path

from skillctl._core.git import Git
from skillctl.learn.person.messages import Message, ReadContext, names_of, without_quotes

_START = "\x01"
_FORMAT = "--format=%x01%aN%x00%aE%x00%an%x00%ae%x00%aI%n%B"
_TRAILER = re.compile(r"^(?:[A-Za-z-]+-(?:by|to|id)|cc): *([^<\n]*).*\n?", re.IGNORECASE | re.MULTILINE)
_INDENTED = re.compile(r"(?<=\n\n)(?:(?:\t| {2,})(?![ \t]|[-*] |\d\. ).*\n?)+")


def is_repository(directory: Path) -> bool:
    return (directory / ".git").exists() or ((directory / "HEAD").is_file() and (directory / "objects").is_dir())


def read(directory: Path, context: ReadContext) -> Iterator[Message]:
    git = Git(directory)
    if git.resolve("HEAD") is None:
        return
    with git.stream("log", "--no-merges", "--no-show-signature", "--encoding=UTF-8", _FORMAT, "HEAD", "--") as log:
        lines: list[str] = []
        for raw in log:
            line = raw.decode(errors="replace")
            if line.startswith(_START) and line.count("\0") == 4 and lines:
                yield _message(lines, context)
                lines = []
            lines.append(line)
        if lines:
            yield _message(lines, context)


def _message(lines: list[str], context: ReadContext) -> Message:
    """Read a commit message without its trailers, which name other people, and its indented quotations."""
    *identity, time = lines[0].removeprefix(_START).rstrip().split("\0")
    names, body = names_of(*identity), "".join(lines[1:])
    context.other_names.update(name.strip() for name in _TRAILER.findall(body) if len(name.split()) in (2, 3))
    text = without_quotes(_INDENTED.sub("\n", _TRAILER.sub("", body))) if context.wants(names) else ""
    return Message(names, text, time, time[:10])
