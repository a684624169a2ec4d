"""Telling what a file shows as an example, or holds as a string, from what it says itself."""

import re

_QUOTED = re.compile(
    r"""^[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^[ \t>]*(?P=fence)|\Z)
    | (?P<triple>\"{3}|'{3}) .*? (?:(?P=triple)|\Z)
    | <(?P<tag>example\w*)> .*? (?:</(?P=tag)>|\Z)
    | [=(:,][ \t]*` [^`]* `""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def without_colours(text: str) -> str:
    """Remove terminal colour codes.

    A terminal's colour code ends in a letter, which would join the word after it and hide a path or a name.
    """
    return _COLOUR.sub("", text)


def without_quoted(text: str) -> str:
    """Blank out fenced blocks, `<example>` elements and multi-line strings, keeping offsets."""
    return _QUOTED.sub(lambda match: blank(match[0]), text)


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
