"""What people want to know of a library: its shared macros, near-duplicate skills, and drifted copies."""

from collections import defaultdict
from dataclasses import dataclass

from skillctl._core.repository import Project
from skillctl.library.database import Database, StoredSkill, Totals
from skillctl.library.drift import Drift, find_drift
from skillctl.library.library import project_library
from skillctl.library.macro import Macro
from skillctl.library.search.terms import terms
from skillctl.skills.similarity import near_copies
from skillctl.skills.tokens import count_tokens


@dataclass(frozen=True)
class MacroSummary:
    id: str
    title: str
    roles: tuple[str, ...]
    skills: tuple[str, ...]
    slots: int
    tokens_saved: int
    text: str


@dataclass(frozen=True)
class Duplicates:
    skills: tuple[str, ...]
    similarity: float
    """Of the least similar to the first."""


@dataclass(frozen=True)
class Overview:
    totals: Totals
    macros: tuple[MacroSummary, ...]
    duplicates: tuple[Duplicates, ...]
    drift: tuple[Drift, ...]


def overview(project: Project) -> Overview:
    """Summarise the skills in the work tree. Only the cache is written."""
    library = project_library(project)
    library.refresh(settle=True)
    return library.read(read_overview)


def read_overview(database: Database) -> Overview:
    unsearched = database.problems()
    skills = [database.skill(directory) for directory in database.stamps() if directory not in unsearched]
    duplicates = _duplicates({skill.directory: skill for skill in skills})
    return Overview(database.totals(), summarize_macros(database), duplicates, tuple(find_drift(skills)))


def summarize_macros(database: Database) -> tuple[MacroSummary, ...]:
    """Summarise the macros, those that save most first."""
    found = (summarize_macro(database, database.macro(identity)) for identity in database.macro_ids())
    return tuple(sorted(found, key=lambda entry: (-entry.tokens_saved, entry.id)))


def summarize_macro(database: Database, macro: Macro) -> MacroSummary:
    users = database.users(macro.id)
    uses = [use for directory in users for use in database.skill(directory).uses if use.macro == macro.id]
    template = macro.template
    saved = sum(count_tokens(template.fill(use.values)) - count_tokens(use.reference) for use in uses)
    saved -= count_tokens(template.text)
    return MacroSummary(macro.id, macro.title, macro.roles, tuple(users), template.slots, saved, template.text)


def _duplicates(skills: dict[str, StoredSkill]) -> tuple[Duplicates, ...]:
    copies: dict[str, dict[str, float]] = defaultdict(dict)
    for found in near_copies({directory: skill.text for directory, skill in skills.items()}):
        if not _has_its_own_subject(skills[found.copy], skills[found.original]):
            copies[found.original][found.copy] = found.similarity
    groups = (Duplicates((original, *others), min(others.values())) for original, others in copies.items())
    return tuple(sorted(groups, key=lambda group: (-len(group.skills), group.skills)))


def _has_its_own_subject(copy: StoredSkill, original: StoredSkill) -> bool:
    """Whether two skills are one template filled in twice: the name of one is all through it, and not in the other."""
    own = set(terms(copy.name)).difference(terms(original.text))
    return sum(term in own for term in terms(copy.text)) > 2 * len(own)
