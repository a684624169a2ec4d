"""The units in which two versions of a skill are compared."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from skillctl.lifecycle.review.wording import Wording, read_wording

Kind = Literal["prohibition", "precondition", "verifier", "step", "fact", "text"]
KINDS: tuple[Kind, ...] = ("prohibition", "precondition", "verifier", "step", "fact", "text")
"""Gravest first. No clause is a fact, but a change may be: one to a number, a name or a "not" in explanatory text."""

# Formatters change quotes, brackets, separators and the rules of tables.
_CODE_LAYOUT = re.compile(r"-{3,}+|/(?=>)")
_CODE_TOKEN = re.compile(r"\w+|[^\s\w\"'`,;(){}]")


class Place(NamedTuple):
    """Where a step stands in one procedure of its file. Steps of equal rank may come in any order."""

    procedure: int | str
    rank: tuple[int, ...]


@dataclass(frozen=True)
class Clause:
    """A sentence, a table row, a heading, or a whole code block."""

    kind: Kind
    text: str
    path: str
    line: int
    is_code: bool = False
    forbidden: bool = False
    is_shell: bool = False
    is_heading: bool = False
    title: str = ""
    """Of its section, without a step's number."""
    in_operation: bool = False
    places: tuple[Place, ...] = ()
    """Empty unless it is a step of a procedure."""

    @cached_property
    def wording(self) -> Wording:
        return read_wording(self.text, forbidden=self.forbidden)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(_CODE_TOKEN.findall(self.text)) if self.is_code else self.wording.terms

    @cached_property
    def identity(self) -> tuple[str, bool]:
        """The same for a clause that was only moved, rewrapped or formatted."""
        if self.is_shell:  # where a space or a quote is no matter of taste
            lines = self.text.replace("\\\n", " ").split("\n")
            return " ; ".join(
                " ".join(line.removeprefix("$ ").split()) for line in lines if not line.startswith("# ")
            ), False
        if self.is_code:
            return " ".join(_CODE_TOKEN.findall(_CODE_LAYOUT.sub(" ", self.text))), False
        return self.text, self.forbidden


Match = tuple[Clause, Clause]
"""A clause before the change, and after it."""
