"""Two versions of one skill, side by side."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from skillctl._core import limits
from skillctl._core.filetree import File, Kind
from skillctl._core.text import digest, plain
from skillctl.checks.lint.listing import listing_entry, listing_tokens
from skillctl.proposals.review.extract import markdown_of, read_clauses
from skillctl.proposals.review.grammar import read_words
from skillctl.proposals.review.instructions import InstructionChange, compare_clauses
from skillctl.proposals.review.permissions import (
    ToolChanges,
    ValueChange,
    compare_fields,
    compare_tools,
    has_unlisted_change,
    read_fields,
)
from skillctl.proposals.review.word_diff import line_diff
from skillctl.skills.package import DERIVED, SOURCES
from skillctl.skills.skill import MANIFEST, SKILL_MD, Skill
from skillctl.skills.tokens import count_tokens

Status = Literal["added", "removed", "changed"]

WITHHELD = "(withheld: `screen` refuses this file)"
_MODES = {Kind.FILE: "plain", Kind.EXECUTABLE: "executable", Kind.LINK: "link"}
_SCRIPT_SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1", ".bat", ".cmd")


@dataclass(frozen=True)
class ChangedFile:
    path: str
    status: Status
    is_script: bool
    lines_added: int
    lines_removed: int
    new_mode: str | None
    """What it became, if it was something else. A new file is taken to have been plain."""
    diff: str = ""
    """Its changed lines, unless it is gone, is binary, or was compared sentence by sentence."""


@dataclass(frozen=True)
class SkillChange:
    name: str
    status: Status
    changes: tuple[InstructionChange, ...]
    """Of a new or removed skill, all its instructions."""
    tools: ToolChanges
    fields: tuple[ValueChange, ...]
    files: tuple[ChangedFile, ...]
    tokens: tuple[int, int]
    """Of SKILL.md, before and after."""
    listing_tokens: tuple[int, int]
    unreached: frozenset[str] = frozenset()
    """Markdown files that SKILL.md no longer leads to."""

    @property
    def behaviour(self) -> list[InstructionChange]:
        return [change for change in self.changes if change.is_behaviour]


def compare_skill(before: Skill | None, after: Skill | None, withheld: Collection[str] = ()) -> SkillChange:
    """Compare two versions of a skill.

    One side may be None. Nothing is quoted from the files in `withheld`, which are paths within the skill.
    """
    old_text, new_text = markdown_of(before) or "", markdown_of(after) or ""
    old_fields, new_fields = read_fields(old_text), read_fields(new_text)
    fields = tuple(compare_fields(old_fields, new_fields))
    tools = compare_tools(old_fields, new_fields)
    if SKILL_MD in withheld:
        fields = tuple(ValueChange(field.key, field.before and WITHHELD, field.after and WITHHELD) for field in fields)
        tools = ToolChanges(*(tuple(map(_without_arguments, names)) for names in (tools.widened, tools.narrowed)))
    old, new = read_clauses(before), read_clauses(after)
    changes = compare_clauses(old, new)
    if not has_unlisted_change(old_fields, new_fields):
        changes = [change for change in changes if not _is_reported_as_field(change, fields, tools)]
    compared = {clause.path for clause in new}
    return SkillChange(
        name=next(skill.name for skill in (after, before) if skill),
        status=_status(before, after),
        changes=tuple(_quotable(change, withheld) for change in changes),
        tools=tools,
        fields=fields,
        files=tuple(_file_changes(before, after, {*compared, *withheld})),
        tokens=(count_tokens(old_text), count_tokens(new_text)),
        listing_tokens=(listing_tokens([listing_entry(old_text)]), listing_tokens([listing_entry(new_text)])),
        unreached=frozenset({clause.path for clause in old} - compared - {SKILL_MD}),
    )


def _status(before: object, after: object) -> Status:
    return "changed" if before and after else "added" if after else "removed"


def _is_reported_as_field(change: InstructionChange, fields: Sequence[ValueChange], tools: ToolChanges) -> bool:
    """Tell whether the changed keys and tools account for an edit of the frontmatter. A comment has no key."""
    if not change.clause.is_frontmatter:
        return False
    reported = Counter(read_words(" ".join([*tools.widened, *tools.narrowed])))
    for field in fields:
        reported += _differing_words(
            *(f"{field.key} {value}" if value else "" for value in (field.before, field.after))
        )
    return bool(reported) and _differing_words(*change.sources) <= reported


def _differing_words(before: str, after: str) -> Counter[str]:
    old, new = Counter(read_words(before)), Counter(read_words(after))
    return (old - new) + (new - old)


def _quotable(change: InstructionChange, withheld: Collection[str]) -> InstructionChange:
    before, after, now_after = (
        replace(clause, text=WITHHELD, source=WITHHELD, title="", is_code=False)
        if clause and clause.path in withheld
        else clause
        for clause in (change.before, change.after, change.now_after)
    )
    return replace(change, before=before, after=after, now_after=now_after)


def _without_arguments(tool: str) -> str:
    name, bracket, _ = tool.partition("(")
    return f"{name}(…)" if bracket else name


def _file_changes(before: Skill | None, after: Skill | None, unquoted: Collection[str]) -> Iterator[ChangedFile]:
    old_files, new_files = (skill.files if skill else {} for skill in (before, after))
    is_package = any(skill and skill.is_package for skill in (before, after))
    # Their content shows as SKILL.md's instructions. The manifest stays, since it names the command that fixes files.
    reported_separately = {*SOURCES, *DERIVED} - {MANIFEST} if is_package else {SKILL_MD}
    for path in sorted({*old_files, *new_files}):
        old, new = old_files.get(path), new_files.get(path)
        mode = _MODES[new.kind] if new and new.kind is not (old.kind if old else Kind.FILE) else None
        if not mode and (path in reported_separately or (old and new and digest(old.data) == digest(new.data))):
            continue
        old_lines, new_lines = (_lines(file) for file in (old, new))
        is_script = _is_script(path, old) or _is_script(path, new)
        added, removed = (new_lines - old_lines).total(), (old_lines - new_lines).total()
        is_quoted = new is not None and path not in unquoted and _is_text(new)
        diff = line_diff(_text(old), _text(new)) if is_quoted else ""
        yield ChangedFile(path, _status(old, new), is_script, added, removed, mode, diff)


def _is_text(file: File) -> bool:
    return b"\0" not in file.data and len(file.data) <= limits.MARKDOWN_BYTES


def _text(file: File | None) -> str:
    return plain(file.data.decode(errors="replace")) if file and _is_text(file) else ""


def _lines(file: File | None) -> Counter[bytes]:
    return Counter(file.data.splitlines() if file and b"\0" not in file.data else ())


def _is_script(path: str, file: File | None) -> bool:
    if file is None:
        return False
    if path.startswith("scripts/") or path.lower().endswith(_SCRIPT_SUFFIXES):
        return True
    return file.kind is Kind.EXECUTABLE or file.data.startswith(b"#!") or (path == MANIFEST and b'"fix"' in file.data)
