"""Importing an instruction file, such as AGENTS.md or a Cursor rule, or one section of it, as a skill."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from urllib.parse import unquote

from skillctl._core import escape, layout
from skillctl._core.errors import BadInput, SkillctlError, refuse_errors
from skillctl._core.repository import Project
from skillctl._core.text import decode, plain
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import save_candidate
from skillctl.proposals.edit.new import LONGEST_DESCRIPTION, check_description
from skillctl.proposals.edit.rule_header import RuleHeader, split_header
from skillctl.skills.agent_index import without_index
from skillctl.skills.markdown import Block, CodeSpan, Link, parse
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package

_HOST_DIRS = re.compile(r"(?:^|/)\.(?:cursor|github|claude|codex|gemini)(?:/.*)?$")
_SCOPED_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules")
_INCLUDE = re.compile(r"(?<![\w`/@])@((?:\.{1,2}/)*[\w-][\w./-]*\w)")
_INLINE_LINK = re.compile(r"!?\[(.*)\]\(.*\)", re.DOTALL)
_DEFINITION = re.compile(r"^ {0,3}(\[[^\]\n]+\]):[ \t]*\S.*$", re.MULTILINE)
_ELSEWHERE = re.compile(r"(?!mdc:)[a-z][a-z\d+.-]*:|#|//|$", re.IGNORECASE)
_TOPICS = 8
_GLOBS_NAMED = 6


@dataclass(frozen=True)
class Imported:
    candidate: Candidate
    globs: Sequence[str]
    other_keys: Sequence[str]
    """The header's keys that a skill has no place for."""


def import_instructions(
    project: Project, name: str, file: Path, section: str | None, description: str | None
) -> Imported:
    """Make a candidate of a file's instructions. The file itself stays as it is."""
    check_description(description)
    shown = file.as_posix()
    if file.name == layout.SKILL_MD:
        raise SkillctlError(
            f"{shown} is a skill already", "Give --from its directory, so that its other files come too."
        )
    header, body = split_header(plain(decode(file.read_bytes(), shown)), shown)
    body = without_index(body) if section is None else _section(without_index(body), section, shown)
    if not _INCLUDE.sub("", "".join(body[b.start : b.end] for b in parse(body).blocks if b.kind != "heading")).strip():
        raise BadInput(shown, 1, "there are no instructions here", "If it only includes another file, import that one.")
    _screen(project, file, body)

    real = file.parent.resolve()
    directory = "/".join(real.relative_to(project.root).parts) if real.is_relative_to(project.root) else ""
    # A file in a subproject, or in a subproject's .cursor/, speaks only of that subproject.
    scope = _HOST_DIRS.sub("", directory)
    globs = _scoped(header.globs, scope) if scope != directory or file.name in _SCOPED_FILES else list(header.globs)
    meta = Meta(
        name,
        description or _description(name, header, body, globs, is_section=section is not None),
        origin={"kind": "import", "from": file.name, **({"section": section} if section else {})},
        # Cursor ignores the globs of a rule that always applies, while `paths` would hold the skill back.
        frontmatter={"paths": globs} if globs and not header.always_applies else {},
    )
    work = escape.disable_load_commands(_with_plain_paths(project, body, directory, scope).strip("\n")) + "\n"
    note = f"Imported from {file.name}"
    candidate = save_candidate(project, name, build_package(meta, work, ""), made_by="new", note=note)
    return Imported(candidate, globs, header.other_keys)


def _scoped(globs: Sequence[str], scope: str) -> list[str]:
    if not scope:
        return list(globs)
    # A glob without a slash matches at any depth.
    return [f"{scope}/{'' if '/' in glob else '**/'}{glob.lstrip('/')}" for glob in globs] or [f"{scope}/**"]


def _screen(project: Project, file: Path, body: str) -> None:
    """Refuse a secret under the name of the file that the user can edit, and at its line there."""
    if screen_text(body, file.as_posix(), Profile.SKILL, project.settings):
        kept = set(body.split("\n"))
        lines = plain(decode(file.read_bytes(), file.as_posix())).split("\n")
        text = "\n".join(line if line in kept else "" for line in lines)
        refuse_errors(screen_text(text, file.as_posix(), Profile.SKILL, project.settings))


def _section(text: str, wanted: str, path: str) -> str:
    """Cut out a section with its subsections, and raise its headings to start from the top level."""
    headings = [block for block in parse(text).blocks if block.kind == "heading"]
    exact = [block for block in headings if block.label == wanted.lstrip("# ").strip()]
    found = exact or [block for block in headings if _letters(block.label) == _letters(wanted)]
    if not found:
        known = ", ".join(repr(block.label) for block in headings) or "none"
        raise SkillctlError(f"{path} has no heading {wanted!r}", f"Its headings are: {known}.")
    if len(found) > 1:
        raise SkillctlError(f"{path} has {len(found)} headings {wanted!r}", "Rename one, or import the section above.")
    top = found[0]
    end = next((block.start for block in headings if block.start > top.start and block.level <= top.level), len(text))
    inside = [block for block in headings if top.start <= block.start < end]
    section = _replaced(text[:end], [(b.start, b.end, _heading(text, b, top.level)) for b in inside])[top.start :]
    outside = _DEFINITION.finditer(f"{text[: top.start]}\n{text[end:]}")
    return "\n".join([section, *(line[0] for line in outside if line[1].lower() in section.lower())])


def _heading(text: str, block: Block, top: int) -> str:
    title = text[block.start : block.end].strip().partition("\n")[0].lstrip("#").strip()
    return f"{'#' * (block.level - top + 1)} {title}\n"


def _letters(heading: str) -> str:
    """Reduce a heading to what a person types of it: no emoji, numbering, markup or case."""
    return re.sub(r"^\d+", "", re.sub(r"[\W_]+", "", heading)).casefold()


def _with_plain_paths(project: Project, text: str, directory: str, scope: str) -> str:
    """Spell links and `@file` includes as paths from the repository's root, which hold wherever the skill lies."""

    def resolved(target: str) -> str | None:
        path = unquote(target.removeprefix("mdc:").partition("#")[0])
        places = (posixpath.normpath(posixpath.join(base, path.lstrip("/"))) for base in (directory, scope, ""))
        return next((place for place in places if layout.stays_inside(place) and (project.root / place).exists()), None)

    document, lines, changes = parse(text), text.split("\n"), []
    for link in document.links:
        inline = _INLINE_LINK.fullmatch(text, link.start, link.end)
        if inline and not _ELSEWHERE.match(link.target):
            path = resolved(link.target) or link.target.removeprefix("mdc:")
            is_its_name = path.endswith(inline[1].strip("`").removeprefix("./"))
            changes.append(
                (link.start, link.end, escape.code(path) if is_its_name else f"{inline[1]} ({escape.code(path)})")
            )
    spans: list[Block | CodeSpan | Link] = [*document.code_blocks, *document.code_spans, *document.links]
    literal = [(span.start, span.end) for span in spans]
    for found in _INCLUDE.finditer(text):
        if not any(start <= found.start() < end for start, end in literal) and (included := resolved(found[1])):
            is_alone = lines[document.line(found.start()) - 1].strip() == found[0]
            changes.append((*found.span(), f"Read {escape.code(included)}." if is_alone else escape.code(included)))
    return _replaced(text, changes)


def _replaced(text: str, changes: Sequence[tuple[int, int, str]]) -> str:
    """Replace spans of a text. One that lies inside another is left to that one."""
    pieces, done = [], 0
    for start, end, new in sorted(changes):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join(pieces) + text[done:]


def _description(name: str, header: RuleHeader, body: str, globs: Sequence[str], *, is_section: bool) -> str:
    """Say what the skill is about and when it applies. Most hosts know no globs, so the words name them too."""
    titles = [block.label.strip(" .:") for block in parse(body).blocks if block.kind == "heading"]
    titles = [
        title for title in dict.fromkeys(titles) if _letters(title) and not title.lower().endswith((".md", ".mdc"))
    ]
    what = "" if is_section else header.description
    if not what:
        first, *topics = titles or [name.replace("-", " ").capitalize()]
        what = f"{first}: {', '.join(topics[:_TOPICS])}" if topics else first
    if globs:
        when = f"Use when working on files that match {', '.join(globs[:_GLOBS_NAMED])}."
    elif is_section:
        when = "Use when a task in this repository involves that."
    else:
        when = "" if header.description and not header.always_applies else "Use for any task in this repository."
    what = shorten(what, max(LONGEST_DESCRIPTION - len(when) - 2, 100), placeholder="…")
    return f"{what if what.endswith(tuple('.!?。…')) else what + '.'} {when}"[:LONGEST_DESCRIPTION].strip()
