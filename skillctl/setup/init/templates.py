"""Render the templates under `hooks/`. A slot is `%%name`, since `$` belongs to the shell and to Actions."""

import re

from skillctl._core.layout import shipped

_SLOT = re.compile(r"(?P<indent>^ +)?%%(?:\{(?P<braced>\w+)\}|(?P<name>\w+))", re.MULTILINE)


def render(template: str, **values: str) -> str:
    """Fill a template's slots. A value of several lines takes the indentation of its slot."""

    def fill(slot: re.Match[str]) -> str:
        value, indent = values[slot["braced"] or slot["name"]], slot["indent"]
        return "\n".join(indent + line for line in value.splitlines()) if indent else value

    return _SLOT.sub(fill, (shipped("hooks") / template).read_text(encoding="utf-8"))
