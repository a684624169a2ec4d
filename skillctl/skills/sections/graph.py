"""The section graph of a skill: `SKILL.md` and the Markdown that it references."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from skillctl.skills.markdown import MarkdownDocument, parse
from skillctl.skills.sections.edges import Edge, Outline, follow_ups, link
from skillctl.skills.sections.roles import Role, infer_role, is_command
from skillctl.skills.sections.section import Section
from skillctl.skills.sections.split import SectionPart, split
from skillctl.skills.sections.titles import is_step, title_role

_MARKDOWN_PATH = re.compile(r"(?<![\w./:-])[\w./-]{1,200}\.md\b", re.ASCII | re.IGNORECASE)
_CHECKED_WITHIN = 4  # sections
_FEW_OPERATIONS = 4


@dataclass(frozen=True)
class Graph:
    sections: tuple[Section, ...]  # file by file, in source order
    documents: dict[str, MarkdownDocument]  # by path; the first is the skill's own file

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(dict.fromkeys(link(self.sections)))

    @cached_property
    def needs(self) -> dict[int, list[int]]:
        """For a section's index, the sections that it depends on or is verified by."""
        needs = defaultdict(list)
        for kind, source, target in self.edges:
            if kind == "dependency":
                needs[target].append(source)
            elif kind == "verifier":
                needs[source].append(target)
        return dict(needs)


def build_graph(text: str, path: str = "SKILL.md") -> Graph:
    """Split any text into sections. Joining their `text` gives it back exactly."""
    document = parse(text)
    return Graph(tuple(_sections(document, path, 0)), {path: document})


def with_references(graph: Graph, read: Callable[[str], str | None]) -> Graph:
    """Add the Markdown files that the graph mentions, and those that they mention.

    `read` gets a normalised path that stays inside the skill's folder, and returns None if there is no such file.
    """
    sections = list(graph.sections)
    documents = dict(graph.documents)
    tried = set(documents)
    queue = list(documents)
    for referrer in queue:
        for path in _mentioned_markdown(documents[referrer], referrer):
            text = None if path in tried else read(path)
            tried.add(path)
            if text is not None:
                documents[path] = parse(text)
                sections += _sections(documents[path], path, len(sections))
                queue.append(path)
    return Graph(tuple(sections), documents)


def closure(graph: Graph, section: Section) -> tuple[Section, ...]:
    """The section with all that it must never be served without, in source order."""
    reached = {section.index}
    pending = [section.index]
    while pending:
        fresh = set(graph.needs.get(pending.pop(), ())) - reached
        reached |= fresh
        pending += fresh
    return tuple(graph.sections[index] for index in sorted(reached))


def unverified(graph: Graph) -> tuple[Section, ...]:
    """Operations that change state, with no verifier and no check in their own text or just after it."""
    changing = [section for section in graph.sections if section.changes_state]
    # In a manual of many commands, most are shown and not ordered.
    if sum(section.role == "operation" for section in graph.sections) > _FEW_OPERATIONS:
        changing = [section for section in changing if _is_ordered(section)]
    if not changing:
        return ()
    verified = {edge.source for edge in follow_ups(Outline(graph.sections), "verifier")}
    return tuple(
        section
        for section in changing
        if section.index not in verified
        and not any(near.checks for near in graph.sections[section.index : section.index + _CHECKED_WITHIN])
    )


def _is_ordered(section: Section) -> bool:
    is_titled_so = any(map(is_step, section.trail)) or title_role(section.title) == "operation"
    return is_titled_so or is_command(section.title) or "\n1. " in section.text


def _sections(document: MarkdownDocument, path: str, first_index: int) -> Iterator[Section]:
    text = document.text
    pieces = split(document) or ([SectionPart((), (), [])] if text else [])
    # Cutting at the start of a line keeps an indented block's indentation with it.
    starts = [0] + [_line_start(text, piece.blocks[0].start) for piece in pieces[1:]]
    line = 1
    is_first = True
    is_all = not any(piece.scope for piece in pieces)
    role: Role = "intent"
    for index, (piece, start, end) in enumerate(zip(pieces, starts, [*starts[1:], len(text)], strict=False)):
        source = text[start:end]
        if piece.blocks and piece.blocks[0].kind != "frontmatter" and not piece.continues:
            body = [block for block in piece.blocks if block.kind not in ("heading", "rule")]
            role = piece.announced or infer_role(text, piece.trail, body, is_opening=is_first, is_all=is_all)
            is_first = is_first and piece.announced is not None
        newlines = source.count("\n")
        lines = (line, line + newlines - source.endswith("\n"))
        yield Section(
            first_index + index, role, piece.trail, path, (start, end), lines, source,
            piece.continues, piece.scope, tuple(piece.blocks), document,
        )  # fmt: skip
        line += newlines


def _line_start(text: str, offset: int) -> int:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset


def _mentioned_markdown(document: MarkdownDocument, referrer: str) -> Iterator[str]:
    linked = [unquote(link.target.partition("#")[0]) for link in document.links]
    quoted = [span.text for span in document.code_spans]
    for mention in dict.fromkeys(linked + quoted + _MARKDOWN_PATH.findall(document.text)):
        if not mention.lower().endswith(".md") or re.search(r"[:\\\x00]", mention):
            continue
        # Authors write paths from the file that they are in, or from the skill's folder.
        for folder in (posixpath.dirname(referrer), ""):
            path = posixpath.normpath(posixpath.join(folder, mention))
            if not path.startswith(("/", "../")):
                yield path
