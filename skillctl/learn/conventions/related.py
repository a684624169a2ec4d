"""Which skill a convention belongs in: the one that has it, one on its subject, or a new one."""

import re
from dataclasses import dataclass
from functools import cached_property

from skillctl._core import layout
from skillctl._core.repository import Project
from skillctl.evals.run import skill_descriptions
from skillctl.learn.advice.stance import Stance, is_opposite
from skillctl.learn.conventions.find import FoundConvention
from skillctl.learn.conventions.grouping import Likeness
from skillctl.learn.conventions.key_terms import key_terms, rarity
from skillctl.skills.evidence.conventions import Convention
from skillctl.skills.evidence.store import load_conventions
from skillctl.skills.installers import Installers

_SAME = 0.7
_SAME_SUBJECT = 0.3
_DESCRIBED = 0.5
_NAME_WORDS = 4


@dataclass(frozen=True)
class Placement:
    name: str
    recorded: Convention | None = None
    """Its record in that skill, if there is one."""
    is_new_skill: bool = False


class Placer:
    """Places conventions among the skills of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        homes = (layout.RECEIPTS, f"{layout.PROPOSED}/receipts")
        names = {path.removeprefix(f"{home}/").partition("/")[0] for home in homes for path in project.tree.list(home)}
        self._known = [(name, known) for name in sorted(names) for known in load_conventions(project.tree, name)]

    def place(self, found: FoundConvention, name: str | None = None) -> Placement:
        """Choose a skill, unless the user gave its `name`."""
        for skill, known in self._known:
            if name in (None, skill) and is_same(found, known):
                return Placement(skill, known)
        if name:
            return Placement(name)
        stance = key_terms(found.convention.text)
        subjects = [(_overlap(stance, key_terms(known.text)) / _SAME_SUBJECT, skill) for skill, known in self._known]
        subjects += [(_share_of(stance, about) / _DESCRIBED, skill) for skill, about in self._subjects.items()]
        score, skill = max(subjects, default=(0, ""))
        return Placement(skill) if score >= 1 else Placement(_name_for(found.convention), is_new_skill=True)

    def remember(self, name: str, convention: Convention) -> None:
        """Count a convention that this run took, so that related ones join it."""
        self._known.append((name, convention))

    @cached_property
    def _subjects(self) -> dict[str, Stance]:
        """The terms that describe each skill which was not learned from conventions."""
        settings = self._project.settings
        descriptions = skill_descriptions(self._project.tree, settings.skills_dir)
        others = descriptions.keys() - {name for name, _ in self._known} - set(settings.pinned)
        installers = Installers(self._project.tree)
        ours = (name for name in others if not installers.update_command(settings.skill_dir(name)))
        return {name: key_terms(f"{name} {descriptions[name]}") for name in ours}


def is_same(found: FoundConvention, known: Convention) -> bool:
    """Say whether a record is this convention. Its comments may have passed out of view, or its text been edited."""
    ours, theirs = key_terms(found.convention.text), key_terms(known.text)
    shared = found.aliases & (known.comment_ids | {known.id})
    if 2 * len(shared) > min(len(found.comments), len(known.comment_ids)) and ours.keys() & theirs.keys():
        return True
    return bool(theirs) and Likeness().between(theirs, ours) >= _SAME and not is_opposite(ours, theirs)


def _overlap(one: Stance, other: Stance) -> float:
    return min(_share_of(one, other), _share_of(other, one))


def _share_of(stance: Stance, other: Stance) -> float:
    return sum(rarity(term) for term in stance if term in other) / (sum(map(rarity, stance)) or 1)


def _name_for(convention: Convention) -> str:
    """Name a skill after the first words that matter. Only plain words, as a name becomes a branch."""
    words = re.findall(r"\b[a-z]{2,16}\b", re.sub(r"^(?:don't|never|avoid)\b", "no", convention.text.lower()))
    telling = [word for word in dict.fromkeys(words) if word == "no" or key_terms(word)]
    return "-".join([*(telling[:_NAME_WORDS] or ["convention"]), convention.id])[-64:].lstrip("-")
