"""A skill's Markdown, cut into clauses of each kind."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from skillctl._core import limits
from skillctl._core.text import plain
from skillctl.proposals.review.clauses import Clause, Kind
from skillctl.proposals.review.grammar import is_imperative
from skillctl.proposals.review.passages import ReviewPassage, read_passages
from skillctl.proposals.review.procedures import with_positions
from skillctl.skills.sections import contracts
from skillctl.skills.sections.classify import is_step
from skillctl.skills.sections.graph import build_graph, with_references
from skillctl.skills.sections.section import Section
from skillctl.skills.skill import SKILL_MD, Skill

_FORBIDS_A_LIST = re.compile(
    r"\W*(?:(?:what|things) (?:not to do|to avoid)|(?:you )?(?:(?:must|should) )?(?:never|not|do not|don['’]?ts?|avoid)"
    r"(?: do)?(?: (?:any of )?(?:this|these|the following))?"
    r"|forbidden(?: \w+)?|prohibit\w+(?: \w+)?|禁止\w{0,2}|不要|严禁)\W*",
    re.I,
)
# Each half has its own "not", so one can be reversed while the other stands. Code is matched to be passed over.
_SECOND_RULE = re.compile(
    r"`[^`]{1,500}`|(; |(?:, (?:and |but )?| and | but | [-–—] )(?=never |do not |don['’]t ))", re.IGNORECASE
)
_CONDITION = re.compile(r"(?:If|When|Unless) |(?:In|On|For|During|While|Before|After|Once|To) [^,;]*, (?:never|do)")
_MODAL = re.compile(
    r"\b(?:should|shall|ha(?:ve|s) to|needs? to)\b|^Only |^(?:If|When) [^,]*,|^(?:如果|当(?!前))|应该|应当|需要",
    re.IGNORECASE,
)
_STEP_NUMBER = re.compile(
    r"^\W{0,4}(?:(?:step|phase|stage) \d+[\w.]{0,3}\W+|\d+(?:\.\d+)*[.):]\s+|\d+(?:\.\d+)+ (?=(?-i:[A-Z]))"
    r"|(?:第.{1,2}(?:步|阶段)|(?:步骤|阶段) ?[\d一二三四五六七八九十]+|[\d一二三四五六七八九十]+、)\W*)",
    re.IGNORECASE,
)
_ITEM_NUMBER = re.compile(r"^[A-Z][a-z]+ \d{1,2}: ")
_CASE = re.compile(r"(?:if|when(?! (?:not )?to )|unless|only|on) |如果|仅|当(?!前)", re.IGNORECASE)
_LABEL = re.compile(r"(?:[\w'-]{1,20} ){0,2}[\w'-]{1,20}:", re.ASCII)
_POINTER_TO_REFERENCE = re.compile(r"^Read (?:that|this) file\b|\b(?:[Ss]ee|[Rr]ead) [\[`][\w./-]{1,200}\.md\b")
_MARKUP = re.compile(r"^(?:> |#{1,6} |\[[ xX]\] )+|\*\*")
_FENCES = ("```", "~~~")


def markdown_of(skill: Skill | None, path: str = SKILL_MD) -> str | None:
    """Return a file's Markdown, if it can be read.

    A file that is no UTF-8, or is too large, is for `check` to report; the rest is still reviewed.
    """
    file = skill.files.get(path) if skill else None
    return plain(file.data[: limits.MARKDOWN_BYTES].decode(errors="replace")) if file else None


def read_clauses(skill: Skill | None) -> list[Clause]:
    """Read the clauses of SKILL.md, which hosts load, and of the Markdown that it leads to."""
    graph = with_references(build_graph(markdown_of(skill) or ""), lambda path: markdown_of(skill, path))
    references = set(graph.documents) - {SKILL_MD}
    clauses: list[Clause] = []
    for path, grouped in groupby(graph.sections, key=lambda section: section.path):
        document, sections = graph.documents[path], list(grouped)
        starts = [section.lines[0] for section in sections]
        found: list[Clause] = []
        for passage in read_passages(document):
            found += _clauses(passage, sections[bisect_right(starts, passage.line) - 1], references)
        clauses += with_positions(document, found)
    return clauses


def _clauses(passage: ReviewPassage, section: Section, references: set[str]) -> Iterator[Clause]:
    source, block = passage.source, passage.block
    title, in_operation = _unnumbered(section.title), section.role == "operation"
    blank = Clause("text", source, source, section.path, passage.line, title=title, in_operation=in_operation)
    blank = replace(blank, depth=passage.depth)
    if block is None:
        # Moving text to a reference leaves a signpost behind, which is no new step.
        points_on = bool(references) and not references.isdisjoint(section.resources)
        forbidden = _is_in_forbidden_list(passage, section)
        for written, rule in _rules_in(source):
            text = _unnumbered(_MARKUP.sub("", rule))
            kind = "prohibition" if forbidden else _kind(text, section)
            kind = "text" if points_on and kind == "step" and _POINTER_TO_REFERENCE.search(text) else kind
            yield replace(blank, kind=kind, text=text, source=written, forbidden=forbidden)
    elif block.kind == "heading":
        text = _unnumbered(_ITEM_NUMBER.sub("", block.label))
        yield replace(blank, kind=_heading_kind(text, block.label), text=text, is_heading=True)
    elif block.kind == "frontmatter":
        yield replace(blank, is_code=True, is_frontmatter=True)
    else:
        lines = (line for line in source.split("\n") if line and not line.lstrip("> ").startswith(_FENCES))
        text, language = "\n".join(lines), block.label.partition(" ")[0].lower()
        yield replace(blank, kind=_code_kind(text, section), text=text, is_code=True, language=language)


def _unnumbered(text: str) -> str:
    """Drop a step's number. A new step renumbers those after it, which changes none of them."""
    return _STEP_NUMBER.sub("", text)


def _is_in_forbidden_list(passage: ReviewPassage, section: Section) -> bool:
    is_banned = _FORBIDS_A_LIST.fullmatch(section.title) or _FORBIDS_A_LIST.fullmatch(passage.lead[-100:])
    return bool(is_banned) and not passage.source.lstrip("> *").lower().startswith("always")


def _rules_in(sentence: str) -> Iterator[tuple[str, str]]:
    """Cut a sentence into its rules. Each comes with the joint that follows it, and without."""
    start = 0
    for joint in () if _CONDITION.match(sentence.removeprefix("> ")) else _SECOND_RULE.finditer(sentence):
        if joint[1]:
            yield sentence[start : joint.end()].strip(), sentence[start : joint.start()]
            start = joint.end()
    yield sentence[start:], sentence[start:]


def _heading_kind(title: str, label: str) -> Kind:
    if _FORBIDS_A_LIST.fullmatch(title):
        return "text"  # the items below it are the prohibitions
    if contracts.is_prohibition(title):
        return "prohibition"
    return "step" if is_step(label) else "precondition" if _CASE.match(title) else "text"


def _code_kind(text: str, section: Section) -> Kind:
    kinds: dict[str, Kind] = {"operation": "step", "verifier": "verifier", "precondition": "precondition"}
    return kinds.get(section.role, "step" if contracts.state_change(text) else "text")


def _kind(text: str, section: Section) -> Kind:
    if text.startswith("<!-- Generated from") or _FORBIDS_A_LIST.fullmatch(text):
        return "text"
    if contracts.is_prohibition(text):
        return "prohibition"
    if _LABEL.fullmatch(text) and not is_imperative(text) and not text.startswith(("If", "When", "Before", "After")):
        return "text"  # "Example usage:"
    if section.role == "verifier" or (contracts.is_check(text) and section.role != "precondition"):
        return "verifier"
    if section.role == "precondition" or contracts.is_guard(text):
        return "precondition"
    demands = section.role == "operation" or is_imperative(text) or _MODAL.search(text) or contracts.state_change(text)
    return "step" if demands else "text"
