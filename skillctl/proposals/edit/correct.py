"""Corrections: a new text for one section of the work track, or a record in the persona track."""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from skillctl._core import escape as markdown
from skillctl._core.errors import SkillctlError, WrongUsage, refuse_errors
from skillctl._core.repository import Project
from skillctl._core.text import plain
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import require_skill, save_candidate
from skillctl.skills.markdown import parse
from skillctl.skills.skill import PERSONA, SKILL_MD, WORK, Skill

_CORRECTIONS = re.compile(r"corrections?\b|纠正", re.IGNORECASE)
_LINK_DEFINITION = re.compile(r"^ {0,3}(\[[^]\n]+\]):[^\r\n]+", re.MULTILINE)


@dataclass(frozen=True)
class SectionPatch:
    title: str
    text: str


@dataclass(frozen=True)
class CorrectionRecord:
    scene: str
    wrong: str
    right: str


@dataclass(frozen=True)
class Span:
    """A second-level section: its title, and where its text starts and ends."""

    title: str
    start: int
    end: int


def correct(project: Project, name: str, correction: SectionPatch | CorrectionRecord) -> Candidate:
    if not all(field.strip() for field in astuple(correction)):
        raise WrongUsage("a part of the correction is blank", "Give words for each part.")
    with project.locked():
        skill = require_skill(project, name)
        if isinstance(correction, SectionPatch):
            file = work_file(skill)
            text = _with_section(skill.text(file), correction, skill.path_of(file))
            note = f"Rewrote the section {correction.title}"
        else:
            words = "\n".join((correction.scene, correction.wrong, correction.right))
            refuse_errors(screen_text(words, "the correction", Profile.EVIDENCE, project.settings))
            file = PERSONA if skill.is_package else SKILL_MD
            text = _with_record(skill.text(file), correction)
            note = f"Added a correction: {correction.scene}"
        return save_candidate(
            project, name, skill.with_files({file: text}), made_by="correct", note=" ".join(note.split())
        )


def work_file(skill: Skill) -> str:
    return WORK if skill.is_package else SKILL_MD


def second_level_sections(text: str) -> list[Span]:
    headings = [block for block in parse(text).blocks if block.kind == "heading" and block.level <= 2]
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    return [
        Span(heading.label, heading.end, end)
        for heading, end in zip(headings, ends, strict=False)
        if heading.level == 2
    ]


def _with_section(text: str, patch: SectionPatch, path: str) -> str:
    sections = second_level_sections(text)
    found = [section for section in sections if _normalize_title(section.title) == _normalize_title(patch.title)]
    if len(found) != 1:
        problem = "has more than one section" if found else "has no second-level section"
        titles = ", ".join(repr(section.title) for section in sections) or "none"
        raise SkillctlError(f"{path} {problem} titled {patch.title!r}", f"Its sections: {titles}.")
    body = plain(patch.text)
    own_heading = next(iter(second_level_sections(body)), None)
    if (
        own_heading
        and body.lstrip().startswith("## ")
        and _normalize_title(own_heading.title) == _normalize_title(patch.title)
    ):
        body = body[own_heading.start :]
    taken = {_normalize_title(section.title) for section in sections}
    if repeated := [span.title for span in second_level_sections(body) if _normalize_title(span.title) in taken]:
        raise SkillctlError(f"{path} has a section titled {repeated[0]!r} already", "Correct one section at a time.")
    if parse(f"{body}\n\n## The next section\n").blocks[-1].kind != "heading":
        raise SkillctlError("the new text would swallow the sections after it", "Close its code fence or comment.")
    parts = (body.strip("\n"), "\n".join(_definitions_in_use(text, found[0], body)))
    return _spliced(text, found[0].start, found[0].end, "".join(f"\n\n{part}" for part in parts if part))


def _definitions_in_use(text: str, section: Span, body: str) -> Iterator[str]:
    """Yield the section's link definitions that are still used.

    A link's definition serves the whole file, and usually stands at the end of its last section.
    """
    blocks = parse(text).blocks
    rest = f"{text[: section.start]}{body}{text[section.end :]}".casefold()
    for definition in _LINK_DEFINITION.finditer(text, section.start, section.end):
        label = definition[1].casefold()
        is_text = any(block.start <= definition.start(1) < block.end for block in blocks)
        if not is_text and label in rest and f"{label}:" not in rest:
            yield definition[0]


def _with_record(text: str, record: CorrectionRecord) -> str:
    scene, wrong, right = map(markdown.escape, (record.scene, record.wrong, record.right))
    item = markdown.disable_load_commands(f"- Scene: {scene}\n  - Wrong: {wrong}\n  - Right: {right}")
    section = next((span for span in second_level_sections(text) if _CORRECTIONS.match(span.title)), None)
    if section is None:
        return _spliced(text, len(text), len(text), f"\n\n## Corrections\n\n{item}")
    inside = [block for block in parse(text).blocks if section.start <= block.start < section.end]
    # A rule that closes the section stays below the new record.
    closing = inside.pop().start if inside and inside[-1].kind == "rule" else section.end
    gap = "\n" if inside and inside[-1].kind == "list" else "\n\n"
    return _spliced(text, closing, closing, gap + item)


def _spliced(text: str, start: int, end: int, insert: str) -> str:
    """Put `insert` between what comes before `start` and after `end`, in the file's own line endings."""
    head, tail = text[:start].rstrip("\r\n"), text[end:]
    middle = (insert if head else insert.lstrip("\n")) + ("\n\n" if tail else "\n")
    return head + (middle.replace("\n", "\r\n") if "\r\n" in text else middle) + tail


def _normalize_title(title: str) -> str:
    return " ".join(re.sub(r"^#+ |[`*]", "", title).split()).casefold()
