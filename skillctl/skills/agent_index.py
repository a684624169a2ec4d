"""The list of skills in AGENTS.md.

git can't merge changes to neighbouring lines, or two insertions at one place. So a comment line that never changes
follows each entry, and numbered ones at the end mark slots: each open proposal adds its entry at a slot of its own.
"""

import re

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.escape import code, escape
from skillctl._core.text import digest, lines_of
from skillctl.skills import frontmatter

AGENTS_MD = "AGENTS.md"
SLOTS = range(1, 13)
"""For proposals. `install --index` has slot 0."""

_START = "<!-- skillctl index: `skillctl install --index` and proposals keep this list. Leave its comments. -->"
_END = "<!-- end of skillctl index -->"
_HEADING = "## Skills\n\nBefore you start a task, read each of these files that bears on it, and follow it."
_ENTRY = re.compile(rf"[-*+] +`+ ?(.+?)/{re.escape(layout.SKILL_MD)} ?`+:")
_DESCRIPTION_LENGTH = 200


def offered_description(skill_md: bytes) -> str:
    """Return a skill's description on one line, or nothing if the agent is not to pick the skill by itself."""
    fields = frontmatter.read(skill_md.decode(errors="replace"))
    is_hidden = str(fields.get("disable-model-invocation")).lower() == "true"
    return "" if is_hidden else " ".join(str(fields.get("description") or "").split())


def shortened(text: str, length: int = _DESCRIPTION_LENGTH) -> str:
    """Cut a text to one line. `textwrap.shorten` would leave nothing of a script that has no spaces."""
    line = " ".join(text.split())
    return line if len(line) <= length else re.sub(r" \S{0,30}$", "", line[:length]) + "…"


def is_for_everyone(parent: str, skills_dir: str) -> bool:
    """Whether the skills in a directory are for everyone who works here, unlike a plugin's or a subproject's."""
    return parent in (skills_dir, "skills", *layout.USUAL_SKILLS_DIRS)


def has_index(text: str) -> bool:
    """Whether a file holds the list. Raises BadInput if it holds half of one."""
    return _bounds(lines_of(text)) is not None


def listed_directories(text: str) -> list[str]:
    """Return the directories of the skills in the list."""
    return list(_entries(lines_of(text)))


def with_index(text: str) -> str:
    """Add an empty list at the end, where a host that cuts a long file drops it and not people's own words."""
    block = "\n".join([_START, "", _HEADING, "", *map(_comment, (0, *SLOTS)), _END])
    return text if has_index(text) else with_block(text, block)


def without_index(text: str) -> str:
    """Take the list out."""
    lines = lines_of(text)
    bounds = _bounds(lines)
    return without_block(text, "".join(lines[bounds[0] : bounds[1] + 1]).strip("\ufeff\r\n")) if bounds else text


def with_entry(text: str, directory: str, description: str, slot: int = 0) -> str:
    """List a skill, at `slot` if it is new. Without a description, take it off the list."""
    lines, newline = lines_of(text), _newline_of(text)
    bounds, entries = _bounds(lines), _entries(lines)
    assert bounds
    entry = [_entry(directory, description) + newline] if description else []
    if directory in entries:
        lines[entries[directory] : entries[directory] + 1] = entry
    elif entry:
        places = {lines[number].strip(): number for number in range(*bounds)}
        own = _comment(digest(directory)[:6])  # it outlives a retired skill's entry
        place = places.get(own) or places.get(_comment(slot), bounds[1])
        lines[place:place] = entry if own in places else [*entry, own + newline]
    return "".join(lines)


def slot_of(text: str, directory: str) -> int | None:
    """Return the slot at which a skill was added to the list."""
    lines, slots = lines_of(text), {_comment(slot): slot for slot in (0, *SLOTS)}
    below = lines[_entries(lines).get(directory, len(lines)) :]
    return next((slots[line.strip()] for line in below if line.strip() in slots), None)


def with_block(text: str, block: str) -> str:
    """Append a block of lines, so that `without_block` brings back the text to the byte."""
    newline, block = _newline_of(text), block.replace("\n", _newline_of(text))
    if not text or text.endswith("\n"):
        return f"{text}{newline if text else ''}{block}{newline}"
    return f"{text}{newline * 2}{block}"


def without_block(text: str, block: str) -> str:
    """Remove a block of lines, and the blank line before it."""
    found = re.search(r"\r?\n".join(map(re.escape, block.replace("\r\n", "\n").split("\n"))), text)
    if found is None:
        return text
    above, below = text[: found.start()], text[found.end() :]
    blank_line = r"(?<=\n)\r?\n\Z" if below else r"(\r?\n){2}\Z"
    return re.sub(blank_line, "", above) + re.sub(r"\A\r?\n", "", below)


def _entry(directory: str, description: str) -> str:
    words = escape(shortened(description))
    # Claude Code and Gemini CLI would read the file that `@path` names into the prompt.
    return f"- {code(f'{directory}/{layout.SKILL_MD}')}: " + re.sub(r"(?<!\S)@", r"\\@", words)


def _entries(lines: list[str]) -> dict[str, int]:
    numbers = range(*_bounds(lines) or (0,))
    return {entry[1]: number for number in numbers if (entry := _ENTRY.match(lines[number]))}


def _bounds(lines: list[str]) -> tuple[int, int] | None:
    stripped = (line.strip("\ufeff \t\r\n") for line in lines)
    marks = [(number, line) for number, line in enumerate(stripped) if line in (_START, _END)]
    if marks and [mark for _, mark in marks] != [_START, _END]:
        remedy = "Delete what is left of the list, and run `skillctl install --index`."
        raise BadInput(AGENTS_MD, marks[-1][0] + 1, "the list of skills must start once and end once", remedy)
    return (marks[0][0], marks[1][0]) if marks else None


def _comment(label: int | str) -> str:
    return f"<!--{label}-->"


def _newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
