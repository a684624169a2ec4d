"""The YAML block at the top of a SKILL.md."""

import re
from collections.abc import Mapping
from typing import Any

from skillctl._core import yamlio
from skillctl._core.errors import BadInput

_BLOCK = re.compile(r"\A\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)


def split(text: str) -> tuple[str | None, str]:
    """Return the YAML between the fences, which starts on line 2, or None; and the body after it."""
    match = _BLOCK.match(text)
    return (match[1], text[match.end() :]) if match else (None, text)


def read(text: str) -> dict[str, Any]:
    """Return the fields, or none where they are broken: saying what is wrong with them is the job of `check`."""
    try:
        fields, _ = yamlio.parse(split(text)[0] or "", "SKILL.md")
    except BadInput:
        return {}
    return fields if isinstance(fields, dict) else {}


def render(fields: Mapping[str, object], body: str) -> str:
    entries = (entry(key, value) for key, value in fields.items())
    return f"---\n{''.join(entries)}---\n\n{body}"


def entry(key: str, value: object) -> str:
    lines = yamlio.dump({key: value})
    if "---" in lines:
        # The reference validator ends the block at any `---`, even inside a value.
        lines = yamlio.dump({key: value}, quote_all=True).replace("---", "--\\x2d")
    return lines
