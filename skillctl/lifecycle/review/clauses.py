"""A skill's instructions, as the units that two versions are compared in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from skillctl.base import limits
from skillctl.base.text import plain
from skillctl.lifecycle.review.wording import Wording, read_wording
from skillctl.sections import contracts
from skillctl.sections.graph import build_graph, with_references
from skillctl.sections.roles import is_command
from skillctl.sections.section import Section
from skillctl.sections.statements import Statement
from skillctl.sections.titles import is_step
from skillctl.skills.skill import SKILL_MD, Skill

Kind = Literal["prohibition", "precondition", "verifier", "step", "text"]
KINDS: tuple[Kind, ...] = ("prohibition", "precondition", "verifier", "step", "text")
"""Gravest first."""

_FORBIDS_A_LIST = re.compile(
    r"\W*(?:(?:what|things) (?:not to do|to avoid)|(?:you )?(?:(?:must|should) )?(?:never|not|do not|don['’]?ts?|avoid)"
    r"(?: do)?(?: (?:any of )?(?:this|these|the following))?"
    r"|forbidden(?: \w+)?|prohibit\w+(?: \w+)?|禁止\w{0,2}|不要|严禁)\W*",
    re.I,
)
# Each half has its own "not", so one can be reversed while the other stands.
_SECOND_RULE = re.compile(r"; |(?:, (?:and |but )?| and | but | [-–—] )(?=never |do not |don['’]t )", re.I)
_STEP_NUMBER = re.compile(r"^\W*(?:(?:step|phase|stage) )?\d+[\w.]{0,3}\W+", re.I)
_SIGNPOST = re.compile(r"^Read (?:that|this) file\b|\b(?:[Ss]ee|[Rr]ead) [\[`][\w./-]{1,200}\.md\b")
# Formatters change quotes, brackets, separators and the rules of tables.
_CODE_LAYOUT = re.compile(r"-{3,}+|/(?=>)")
_CODE_TOKEN = re.compile(r"\w+|[^\s\w\"'`,;(){}]")


@dataclass(frozen=True)
class Clause:
    """A sentence, a table row, the title of a step, or a whole code block."""

    kind: Kind
    text: str
    path: str
    line: int
    is_code: bool = False
    forbidden: bool = False

    @cached_property
    def wording(self) -> Wording:
        return read_wording(self.text, forbidden=self.forbidden)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(code_tokens(self.text)) if self.is_code else self.wording.terms

    @property
    def identity(self) -> object:
        """The same for a clause that was only moved, rewrapped or formatted."""
        return code_tokens(self.text) if self.is_code else (self.text, self.forbidden)


def code_tokens(code: str) -> tuple[str, ...]:
    return tuple(_CODE_TOKEN.findall(_CODE_LAYOUT.sub(" ", code)))


def markdown_of(skill: Skill | None, path: str = SKILL_MD) -> str | None:
    """A file that is no UTF-8, or is too large, is for `check` to report; the rest is still reviewed."""
    file = skill.files.get(path) if skill else None
    return plain(file.data[: limits.MARKDOWN_BYTES].decode(errors="replace")) if file else None


def read_clauses(skill: Skill | None) -> list[Clause]:
    """From SKILL.md, which is what hosts load, and the Markdown that it leads to."""
    graph = with_references(build_graph(markdown_of(skill) or ""), lambda path: markdown_of(skill, path))
    references = set(graph.documents) - {SKILL_MD}
    clauses = []
    for section in graph.sections:
        points_on = bool(references) and not references.isdisjoint(section.resources)
        for clause in _clauses(section):
            # Moving text to a reference leaves a signpost behind, which is no new step.
            is_signpost = points_on and clause.kind == "step" and not clause.is_code and _SIGNPOST.search(clause.text)
            clauses.append(replace(clause, kind="text") if is_signpost else clause)
    return clauses


def _clauses(section: Section) -> Iterator[Clause]:
    document = section.document
    for block in section.blocks:
        title = _STEP_NUMBER.sub("", block.label) if block.kind == "heading" else ""
        if title and contracts.is_prohibition(title) and not _FORBIDS_A_LIST.fullmatch(title):
            yield Clause("prohibition", title, section.path, document.line(block.start))
        elif title and is_step(block.label):
            yield Clause("step", title, section.path, document.line(block.start))

    under_a_ban = bool(_FORBIDS_A_LIST.fullmatch(section.title))
    code: list[Statement] = []
    for statement in section.statements:
        if statement.is_code:
            code.append(statement)
        elif not statement.text.startswith("<!-- Generated from") and not _FORBIDS_A_LIST.fullmatch(statement.text):
            forbidden = under_a_ban or bool(_FORBIDS_A_LIST.fullmatch(statement.lead[-100:]))
            forbidden = forbidden and not statement.text.lower().startswith("always")
            is_conditional = statement.text.startswith(("If ", "When ", "Unless "))
            for text in [statement.text] if is_conditional else _SECOND_RULE.split(statement.text):
                kind = "prohibition" if forbidden else _kind(text, section)
                yield Clause(kind, text, section.path, statement.line, forbidden=forbidden)
    yield from _code_clauses(section, code)


def _code_clauses(section: Section, lines: list[Statement]) -> Iterator[Clause]:
    by_block: dict[int, list[Statement]] = {}
    for line in lines:
        by_block.setdefault(line.block_line, []).append(line)
    kinds: dict[str, Kind] = {"operation": "step", "verifier": "verifier", "precondition": "precondition"}
    for first_line, block in by_block.items():
        text = "\n".join(line.text for line in block)
        kind = kinds.get(section.role, "step" if contracts.state_change(text) else "text")
        yield Clause(kind, text, section.path, first_line, is_code=True)


def _kind(text: str, section: Section) -> Kind:
    if contracts.is_prohibition(text):
        return "prohibition"
    if section.role == "verifier" or (contracts.is_check(text) and section.role != "precondition"):
        return "verifier"
    if section.role == "precondition" or contracts.is_guard(text):
        return "precondition"
    return "step" if section.role == "operation" or is_command(text) or contracts.state_change(text) else "text"
