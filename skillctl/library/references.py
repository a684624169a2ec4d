"""The Markdown files that a skill references, which are searched with it."""

import os
import posixpath
import re
from pathlib import Path
from urllib.parse import unquote

from skillctl._core import layout, limits
from skillctl._core.text import plain
from skillctl.skills.package import DERIVED, SOURCES

_MENTION = re.compile(r"[\w%./-]{1,200}", re.ASCII)
_SUFFIX = re.compile(r"\.md\b")
_MOST_FILES = 100


def referenced_texts(directory: Path, text: str) -> dict[str, str]:
    """Read the files inside a skill's directory that its text mentions, and those that they mention, by path."""
    found: dict[str, str] = {}
    queue, tried, room = [("", text)], {*SOURCES, *DERIVED}, limits.MARKDOWN_BYTES
    directory = directory.resolve()
    for referrer, source in queue:
        for path in _mentioned(source, referrer):
            is_new = path not in tried and len(found) < _MOST_FILES
            tried.add(path)
            if is_new and (data := _read(directory, path, room)):
                found[path], room = plain(data.decode(errors="replace")), room - len(data)
                queue.append((path, found[path]))
    return found


def _mentioned(text: str, referrer: str) -> list[str]:
    # From the suffix backwards, since a pattern that starts with any word would try each one of a large library.
    names = (_MENTION.match(text[max(end.start() - 200, 0) : end.start()][::-1]) for end in _SUFFIX.finditer(text))
    mentions = dict.fromkeys(f"{unquote(name[0][::-1])}.md" for name in names if name)
    # Authors write paths from the file that they are in, or from the skill's directory.
    paths = (
        posixpath.normpath(posixpath.join(base, one)) for one in mentions for base in (posixpath.dirname(referrer), "")
    )
    return [path for path in dict.fromkeys(paths) if not path.endswith(layout.SKILL_MD)]


def _read(directory: Path, path: str, room: int) -> bytes:
    if path.startswith(("/", "../")) or not os.path.isfile(name := f"{directory}/{path}"):  # noqa: PTH113 - a Path is slow to make
        return b""
    file = Path(name)
    try:
        is_inside = layout.stays_inside(path) and file.resolve() == directory / path  # through no symlink
        return file.read_bytes() if is_inside and file.stat().st_size <= room else b""
    except OSError:
        return b""
