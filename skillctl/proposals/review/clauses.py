"""The units in which two versions of a skill are compared."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from skillctl.proposals.review.grammar import SentenceGrammar, read_grammar, read_terms

Kind = Literal["prohibition", "precondition", "verifier", "step", "fact", "text"]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""Gravest first. No clause is a fact, but a change may be: one to a number, a name or a "not" in explanatory text."""

# Formatters change quotes, brackets, separators and the rules of tables.
_CODE_LAYOUT = re.compile(r"-{3,}+|/(?=>)")
_CODE_TOKEN = re.compile(r"\w+|[^\s\w\"'`,;(){}]")
_SHELLS = ("bash", "sh", "shell", "zsh", "console")
_INDENTED = ("python", "python3", "py", "yaml", "yml")
_STRING_OR_COMMENT = re.compile(r"""'[^']{0,500}'|"[^"]{0,500}"|#.*""")


class ClausePosition(NamedTuple):
    """Where a step stands in one procedure of its file. Steps of equal rank may come in any order."""

    procedure: int | str
    rank: tuple[int, ...]


@dataclass(frozen=True)
class Clause:
    """A sentence, a table row, a heading, or a whole code block."""

    kind: Kind
    text: str
    """Without bold, fences and step numbers. Clauses are paired and labelled by this."""
    source: str
    """As it is written. Any difference here is shown."""
    path: str
    line: int
    is_code: bool = False
    forbidden: bool = False
    language: str = ""
    is_heading: bool = False
    is_frontmatter: bool = False
    title: str = ""
    """Of its section, without a step's number."""
    in_operation: bool = False
    depth: int = 0
    """In a nested list, how many items it stands under."""
    positions: tuple[ClausePosition, ...] = ()
    """Empty unless it is a step of a procedure."""

    @property
    def is_shell(self) -> bool:
        return self.language in _SHELLS

    @cached_property
    def grammar(self) -> SentenceGrammar:
        return read_grammar(self.text, forbidden=self.forbidden)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(_CODE_TOKEN.findall(self.text)) if self.is_code else read_terms(self.text)

    @cached_property
    def identity(self) -> tuple[str, bool]:
        """The same for a clause that was only renumbered or formatted."""
        if self.is_shell:  # where a space or a quote is no matter of taste
            lines = (" ".join(line.split()) for line in self.text.replace("\\\n", " ").split("\n"))
            return " ; ".join(line.removeprefix("$ ") for line in lines if not line.startswith("# ")), False
        if self.is_code:
            code = " ".join(_with_depths(self.text)) if self.language in _INDENTED else self.text
            return " ".join(_CODE_TOKEN.findall(_CODE_LAYOUT.sub(" ", code))), False
        return self.text, self.forbidden


Match = tuple[Clause, Clause]
"""A clause before the change, and after it."""


def _with_depths(code: str) -> Iterator[str]:
    """Mark each line with the blocks around it. The width of an indent, or where a line wraps, doesn't count."""
    widths: list[int] = []
    brackets, is_continued = 0, False
    for line in code.split("\n"):
        bare = _STRING_OR_COMMENT.sub("", line)
        if brackets <= 0 and not is_continued and not line.lstrip().startswith(("#", "[", "{", "---")):
            width = len(line) - len(line.lstrip(" -"))  # in YAML, a list's dash is part of the indent
            widths[bisect_left(widths, width) :] = [width]
            yield "→" * (len(widths) - 1)
        brackets += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
        is_continued = bare.endswith("\\")
        yield line
