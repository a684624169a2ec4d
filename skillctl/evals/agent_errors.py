"""What may be shown of a failed agent's output, which can end up in a log or a pull request."""

import os
import re

from skillctl.checks.screen.passages import TextOrigin, find_private
from skillctl.checks.screen.quoting import without_colours
from skillctl.checks.screen.redaction import redact
from skillctl.model.replies import without_reasoning

_LINES = 10
_LINE_CHARACTERS = 400
_READ_CHARACTERS = 100_000
_SHORTEST_KEY = 6
_STACK_FRAME = re.compile(r"\s+at \S")
_COMPLAINT = re.compile(r"(?:\S+Z +)?(?:error|fatal|warning)\b", re.IGNORECASE)
_HOLDS_A_KEY = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")


def last_words(output: bytes) -> str:
    """Quote the last lines, without secrets. Of a transcript, as Codex prints one there, quote only the errors."""
    whole = without_colours(output.decode(errors="replace"))
    text = without_reasoning(whole[-_READ_CHARACTERS:])
    for name, value in os.environ.items():
        if _HOLDS_A_KEY.search(name) and len(value) >= _SHORTEST_KEY:
            text = text.replace(value, "[secret]")
    lines = [line for line in text.splitlines() if line.strip() and not _STACK_FRAME.match(line)]
    if any(any(find_private(part, TextOrigin.OUTBOUND)) for part in (whole[:_READ_CHARACTERS], text)):
        lines = list(filter(_COMPLAINT.match, lines))
    shown = redact("\n".join(dict.fromkeys(lines))).text.splitlines()[-_LINES:]
    return "".join(f"| {line[:_LINE_CHARACTERS]}\n" for line in shown)
