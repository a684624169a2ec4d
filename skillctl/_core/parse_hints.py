"""Hints for the usual mistakes in YAML or JSON that doesn't parse. The parsers' messages seldom name them."""

import re

from skillctl._core.text import BOM

NO_LAST_COMMA = "Remove the comma after the last entry."
_IN_BOTH = {
    r"^\s*```": "Remove the Markdown fence around the text.",
    r"[:-][\u00a0\u3000]|^ *[\u00a0\u3000]": "There is a no-break or full-width space here; type a plain one.",
    r"^\s*\"?[\w-]+\"?：": "There is a full-width colon here; type `: `.",
}
IN_YAML = {
    **_IN_BOTH,
    r"^ *\t": "Indent with spaces: YAML allows no tabs.",
    r"^\s*[\w-]+: +(?:[`@%*]|[^\s\"'{\[|>#].*:\s)": "Put the value in quotes: YAML reads a sign in it as syntax.",
    r"^\s*[\w-]+:[^\s/]": "Put a space after the key's colon.",
}
IN_JSON = {
    **_IN_BOTH,
    r"^\s*(?://|/\*|#)": "Remove the comment: JSON allows none.",
    r",\s*[}\]]": NO_LAST_COMMA,
    r"[“”]": "Use straight double quotes.",
}


def parse_hint(source: bytes | str, line: int, hints: dict[str, str]) -> str:
    """Return a remedy for that line or, since parsers notice late, for the one before it."""
    text = source.decode(errors="replace") if isinstance(source, bytes) else source
    if not text.strip():
        return "The file is empty."
    lines = [each[:1000] for each in text.removeprefix(BOM).split("\n")[max(line - 2, 0) : line]]
    for excerpt in ("".join(lines[-1:]), "\n".join(lines)):
        for pattern, remedy in hints.items():
            if re.search(pattern, excerpt, re.MULTILINE):
                return remedy
    return "Check the indentation, quotes and commas there."
