"""A rule drawn from traces, and the sections that it can stand in."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from skillctl.skills.person_policy import MENTAL_MODELS as _MENTAL_MODELS


class PersonSection(StrEnum):
    RESPONSIBILITIES = "Responsibilities"
    WORKFLOW = "Workflow"
    TECHNICAL = "Technical standards"
    REVIEW = "Review standards"
    HEURISTICS = "Heuristics"
    LESSONS = "Lessons"
    MENTAL_MODELS = _MENTAL_MODELS
    LIMITS = "Limits"
    MANNER = "Manner"
    INTERACTION = "Interaction rules"


PERSONA_SECTIONS = (PersonSection.LIMITS, PersonSection.MANNER, PersonSection.INTERACTION)
WORK_SECTIONS = tuple(section for section in PersonSection if section not in PERSONA_SECTIONS)


@dataclass(frozen=True)
class PersonRule:
    section: PersonSection
    text: str
    sources: tuple[str, ...]
    """The ids of the traces that support it; never empty."""
    against: tuple[str, ...] = ()
    is_verbatim: bool = False


def distinct(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids))
