"""One skill, reduced to what compression and the index need. This is the work that a build spreads over the cores."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from skillctl._core import limits
from skillctl.library import slots, sources
from skillctl.library.sources import Encoding
from skillctl.skills import frontmatter
from skillctl.skills.sections.edges import Edge, unverified
from skillctl.skills.sections.graph import SectionGraph, build_graph
from skillctl.skills.tokens import count_tokens


class SectionNode(NamedTuple):
    """A section. Sections that share a shape are linked to one prototype, across all skills."""

    start: int
    end: int
    role: str
    tokens: int
    shapes: tuple[int, ...]
    """One for each guess at the skill's subject."""
    is_unverified: bool
    """It changes state, and no verifier is in reach."""


@dataclass(frozen=True)
class SkillAnalysis:
    directory: str
    stamp: str
    data: bytes
    """Bytes, since a large library's text takes twice the memory as `str`."""
    tokens: int
    name: str = ""
    description: str = ""
    headings: str = ""
    nodes: tuple[SectionNode, ...] = ()
    edges: tuple[Edge, ...] = ()
    """All but those of plain order."""
    problem: str = ""
    """Why the skill is only stored, and neither compressed nor searched."""

    @property
    def text(self) -> str:
        return sources.decode(self.data)[0]

    @property
    def encoding(self) -> Encoding:
        return sources.decode(self.data)[1]


class Unreadable(NamedTuple):
    directory: str
    reason: str


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def analyse_file(root: Path, directory: str) -> SkillAnalysis | Unreadable:
    try:
        if (root / directory / sources.SKILL_MD).stat().st_size > limits.FILE_BYTES:
            return Unreadable(directory, f"it is larger than {limits.FILE_BYTES // limits.MEGABYTE} MB")
        data, stamp = sources.read(root, directory)
    except OSError as error:
        return Unreadable(directory, error.strerror or "it can't be read")
    return analyse(directory, data, stamp)


def analyse(directory: str, data: bytes, stamp: str = "") -> SkillAnalysis:
    text, _ = sources.decode(data)
    tokens = count_tokens(text)
    if problem := _problem(data):
        return SkillAnalysis(directory, stamp, data, tokens, problem=problem)
    graph = build_graph(text)
    name, description = _summary(graph, directory)
    headings = "\n".join(dict.fromkeys(title for section in graph.sections for title in section.trail))
    edges = tuple(edge for edge in graph.edges if edge.kind != "order")
    return SkillAnalysis(directory, stamp, data, tokens, name, description, headings, _nodes(graph, name), edges)


def _problem(data: bytes) -> str:
    if len(data) > limits.MARKDOWN_BYTES:
        return f"it is larger than {limits.MARKDOWN_BYTES // limits.MEGABYTE} MB"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "it is not UTF-8 text"
    return ""


def _summary(graph: SectionGraph, directory: str) -> tuple[str, str]:
    opening = graph.sections[0].text if graph.sections else ""
    fields = frontmatter.read(opening)
    name, description = fields.get("name"), fields.get("description")
    # Frontmatter that is broken or absent still says, in its first lines, what the skill is for.
    summary = (
        name if isinstance(name, str) else directory.rpartition("/")[2],
        description if isinstance(description, str) else opening[:1024],
    )
    return summary[0][:128].encode(errors="replace").decode(), summary[1].encode(errors="replace").decode()


def _nodes(graph: SectionGraph, name: str) -> tuple[SectionNode, ...]:
    unchecked = {section.index for section in unverified(graph.sections)}
    return tuple(
        SectionNode(
            *section.span,
            section.role,
            count_tokens(section.text),
            slots.shapes(section.text, name),
            section.index in unchecked,
        )
        for section in graph.sections
    )
