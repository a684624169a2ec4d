"""The change to one skill, as Markdown."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skillctl._core.escape import bullets, code, escape, fence
from skillctl._core.text import counted
from skillctl.proposals.review.clauses import KINDS, Clause
from skillctl.proposals.review.compare import ChangedFile, SkillChange
from skillctl.proposals.review.instructions import InstructionChange
from skillctl.proposals.review.permissions import ValueChange
from skillctl.proposals.review.word_diff import line_diff, markdown_word_diff

_BOLD = re.compile(r"(?<!\S)\*\*(?=[\w`])([^*]{1,300})(?<=[^\s/])\*\*")
_MAX_ITEMS = 40
_LONGEST_QUOTE = 300
_ROOM_IN_A_PULL_REQUEST = 30_000  # GitHub takes 65,536 characters for the whole description


def render_skill(change: SkillChange, room: int = _ROOM_IN_A_PULL_REQUEST) -> str:
    """Render every edit under headings of level 3. Those that don't fit in `room` bytes are counted."""
    parts, left_out = [_contents(change)] if change.status != "changed" and change.behaviour else [], 0
    for title, items in _sections(change):
        shown = []
        for item in items:
            if (needed := size_of(f"- {item}\n")) <= room:
                shown.append(item)
                room -= needed
        left_out += len(items) - len(shown)
        parts += [title, bullets(shown)] if items else []
    if left_out:
        parts.append(f"**{counted(left_out, 'more edit')} did not fit**; `skillctl review --format json` has all.")
    parts.append(f"Tokens: {_growth(*change.tokens)} when loaded; {_growth(*change.listing_tokens)} in every listing.")
    return "\n\n".join(filter(None, parts))


def size_of(markdown: str) -> int:
    return len(markdown.encode(errors="replace"))


def listed(items: Sequence[str]) -> str:
    return bullets(items, _MAX_ITEMS)


def quote(text: str) -> str:
    return escape(_shortened(text))


def value_change(change: ValueChange) -> str:
    key = code(_shortened(change.key))
    if change.before and change.after and " " in change.before + change.after:
        return f"{key}: {markdown_word_diff(change.before, change.after)}"
    before, after = (code(value) if value else "not set" for value in (change.before, change.after))
    return f"{key}: {before} → {after}"


def _sections(change: SkillChange) -> Iterator[tuple[str, list[str]]]:
    """Yield each heading with its items, in the order in which they get room."""
    is_edited = change.status == "changed"
    if change.status != "removed":
        yield "### Tools and frontmatter", list(_access(change))
    if is_edited:
        yield "### Behaviour", list(_items(change, change.behaviour))
    else:
        yield "### Prohibitions", [_change(each) for each in change.behaviour if each.kind == "prohibition"]
    yield "### Scripts", [_file(file, with_diff=is_edited) for file in change.files if file.is_script]
    if is_edited:
        yield "### Other edits", list(_items(change, (each for each in change.changes if not each.is_behaviour)))
    yield "### Other files", [_file(file, with_diff=is_edited) for file in change.files if not file.is_script]


def _access(change: SkillChange) -> Iterator[str]:
    widened = "**Tools widened**" if change.status == "changed" else "**Tools granted**"
    for title, tools in ((widened, change.tools.widened), ("Tools narrowed", change.tools.narrowed)):
        if tools:
            yield f"{title} ({code('allowed-tools')}, {code('disallowed-tools')}): {', '.join(map(code, tools))}"
    yield from map(value_change, change.fields)


def _items(change: SkillChange, edits: Iterable[InstructionChange]) -> Iterator[str]:
    """Render edits. A file that drops out whole is one item and its prohibitions, or it would crowd out the rest."""
    gone: dict[str, list[InstructionChange]] = {path: [] for path in sorted(change.unreached)}
    items = []
    for each in edits:
        if each.verb == "removed" and each.kind != "prohibition" and each.clause.path in gone:
            gone[each.clause.path].append(each)
        else:
            items.append(_change(each))
    yield from (f"**No longer read**: {code(path)}, with {_tally(lost)}" for path, lost in gone.items() if lost)
    yield from items


def _tally(changes: Sequence[InstructionChange]) -> str:
    tally = Counter(each.kind for each in changes)
    return ", ".join(counted(tally[kind], "remark" if kind == "text" else kind) for kind in KINDS if tally[kind])


def _contents(change: SkillChange) -> str:
    """Sum up a whole skill, which is best read as its file."""
    return f"It {'brings' if change.status == 'added' else 'takes away'} {_tally(change.behaviour)}."


def _change(change: InstructionChange) -> str:
    before, clause = change.before, change.clause
    name = "Frontmatter" if clause.is_frontmatter else change.kind.capitalize()
    title = f"**{name} {change.verb}** at {_place(clause)}:"
    if change.now_after:
        return f"{title} {_named(clause)} now comes after {_named(change.now_after)}"
    if before and change.verb == "moved":
        more = f" and the next {change.followers:,}" if change.followers else ""
        level = f", from list level {before.depth + 1} to {clause.depth + 1}" if before.depth != clause.depth else ""
        return f"{title} {_named(clause)}{more}, from {_place(before)}{_headings(before, clause, ', ')}{level}"
    old, new = change.sources
    if before and change.after and before.forbidden != clause.forbidden:
        return f"{title} {markdown_word_diff(old, new)} ({'now' if clause.forbidden else 'no longer'} under a ban)"
    if before and old == new and before.title != clause.title:
        return f"{title} {_named(clause)}{_headings(before, clause, ' moved ')}"
    if clause.is_code:
        return title + _diff_block(line_diff(old, new))
    bare = _BOLD.sub(r"\1", old), _BOLD.sub(r"\1", new)
    old, new = bare if bare[0] != bare[1] else (old, new)  # escaped asterisks are noise, unless they are the edit
    edit = markdown_word_diff(old, new) if old and new else f"“{escape(old or new)}”"
    return f"{title} {edit}" + " (under a ban)" * clause.forbidden


def _headings(before: Clause, after: Clause, joint: str) -> str:
    is_same = before.title == after.title or not (before.title and after.title)
    return "" if is_same else f"{joint}from under “{quote(before.title)}” to “{quote(after.title)}”"


def _diff_block(diff: str) -> str:
    # Markdown ends a line at a lone carriage return too, and an unindented line would end the fence.
    return "\n" + textwrap.indent(fence(diff, "diff"), "  ", lambda _: True) if diff else ""


def _named(step: Clause) -> str:
    if not step.is_code:
        return f"“{quote(step.text)}”"
    lines = [line.strip() for line in step.text.split("\n")]
    return code(_shortened(next((line for line in lines if not line.startswith(("#", "//"))), lines[0])))


def _place(clause: Clause) -> str:
    return code(f"{clause.path}:{clause.line}")


def _file(file: ChangedFile, *, with_diff: bool) -> str:
    size = f" (+{file.lines_added:,} −{file.lines_removed:,} lines)" if file.lines_added or file.lines_removed else ""
    mode = f", new mode: **{file.new_mode}**" if file.new_mode else ""
    return f"{code(file.path)} {file.status}{size}{mode}" + _diff_block(file.diff if with_diff else "")


def _growth(before: int, after: int) -> str:
    return f"{after:,}" if before == after else f"{before:,} → {after:,} ({after - before:+,})"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
