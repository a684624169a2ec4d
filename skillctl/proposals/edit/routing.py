"""Feedback in plain words becomes a section patch, if it is about how to do the job, or else a correction record."""

from collections import Counter
from typing import Any

from skillctl._core import escape
from skillctl._core.errors import refuse_errors
from skillctl._core.settings import Settings
from skillctl._core.text import plain
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.model.client import Model, Request, prompt, quoted, require_local_model
from skillctl.model.config import Role
from skillctl.model.replies import TEXT, Schema, UnusableReply, object_of, one_of
from skillctl.proposals.edit.correct import CorrectionRecord, SectionPatch, second_level_sections, work_file
from skillctl.skills.markdown import parse
from skillctl.skills.skill import Skill


def route(model: Model | None, skill: Skill, feedback: str, settings: Settings) -> SectionPatch | CorrectionRecord:
    """Turn feedback into a section's patch or a correction. Without a model, the words are recorded as they are."""
    refuse_errors(screen_text(feedback, "the correction", Profile.EVIDENCE, settings))
    if model is None:
        return CorrectionRecord("Wherever this applies", "Not following this correction", feedback)
    require_local_model(skill, model)
    work = plain(skill.text(work_file(skill)))
    model.screen(work, skill.path_of(work_file(skill)))
    titles = Counter(section.title for section in second_level_sections(work))
    schema = _schema([title for title, count in titles.items() if title and count == 1])
    request = Request(Role.WRITER, prompt(__package__, "route", work=quoted(work)), f"Feedback:\n{quoted(feedback)}")
    return model.json(request, schema, _read)


def _schema(titles: list[str]) -> Schema:
    """Return the schema of the model's choice.

    It offers only what can be carried out, so a server that enforces it leaves nothing to repair.
    """
    kind = one_of("section", "record") if titles else one_of("record")
    section = one_of(*titles, "") if titles else TEXT
    return object_of(kind=kind, section=section, text=TEXT, scene=TEXT, wrong=TEXT, right=TEXT)


def _read(reply: Any) -> SectionPatch | CorrectionRecord:
    if reply["kind"] == "record":
        fields = [reply[key].strip() for key in ("scene", "wrong", "right")]
        if not all(fields):
            raise UnusableReply("a record needs a scene, a wrong and a right")
        return CorrectionRecord(*fields)
    if not (title := reply["section"]):
        raise UnusableReply("the section is not named")
    text = reply["text"].strip().removeprefix(f"## {title}\n").strip()
    if not text or any(block.kind == "heading" and block.level <= 2 for block in parse(text).blocks):
        raise UnusableReply("the text must be that one section's new body, with no first- or second-level heading")
    return SectionPatch(title, escape.disable_load_commands(text))
