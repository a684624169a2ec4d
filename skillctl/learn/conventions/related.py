"""Which skill a convention belongs in: the one that has it, one on its subject, or a new one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core import layout
from skillctl._core.repository import Project
from skillctl.evals.run import skill_descriptions
from skillctl.learn.advice.contrast import Claim, Contrast
from skillctl.learn.advice.stance import Stance
from skillctl.learn.conventions.find import FoundConvention
from skillctl.learn.conventions.grouping import Likeness, are_rivals, contrast_between
from skillctl.learn.conventions.key_terms import key_terms, rarity
from skillctl.learn.conventions.wishes import wish_of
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
    contradicts: Mapping[str, str] = field(default_factory=dict)
    """The skills that have a convention against it, each with that sentence."""


class Placer:
    """Places conventions among the skills of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        homes = (layout.RECEIPTS, f"{layout.PROPOSED}/receipts")
        names = {path.removeprefix(f"{home}/").partition("/")[0] for home in homes for path in project.tree.list(home)}
        self._known = [(name, known) for name in sorted(names) for known in load_conventions(project.tree, name)]

    def place(self, found: FoundConvention, name: str | None = None) -> Placement:
        """Choose a skill, unless the user gave its `name`. One that has the opposite convention is never chosen."""
        against = {skill: known.text for skill, known in self._known if _contradicts(found, known)}
        for skill, known in self._known:
            if name in (None, skill) and is_same(found, known):
                return Placement(skill, known, contradicts=against)
        if name:
            return Placement(name, contradicts=against)
        stance = key_terms(found.convention.text)
        subjects = [(_overlap(stance, key_terms(known.text)) / _SAME_SUBJECT, skill) for skill, known in self._known]
        subjects += [(_share_of(stance, about) / _DESCRIBED, skill) for skill, about in self._subjects.items()]
        score, skill = max((subject for subject in subjects if subject[1] not in against), default=(0, ""))
        return Placement(skill if score >= 1 else _name_for(found.convention), None, score < 1, against)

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
    ours, theirs = _claim(found.convention.text), _claim(known.text)
    agrees = contrast_between(theirs, ours) is Contrast.NONE
    shared = found.aliases & (known.comment_ids | {known.id})
    if 2 * len(shared) > min(len(found.comments), len(known.comment_ids)):
        # One comment can make two points, so the sentences have to be shared too.
        is_quoted = not set(found.convention.quotations).isdisjoint(known.quotations)
        if (is_quoted or ours.stance.keys() & theirs.stance.keys()) and (agrees or known.id in found.aliases):
            return True
    return agrees and bool(theirs.stance) and Likeness().between(theirs.stance, ours.stance) >= _SAME


def _contradicts(found: FoundConvention, known: Convention) -> bool:
    """Say whether most of one convention is in the other, and yet they disagree."""
    ours, theirs = _claim(found.convention.text), _claim(known.text)
    shares = _share_of(ours.stance, theirs.stance), _share_of(theirs.stance, ours.stance)
    is_one_subject = (max(shares) >= _DESCRIBED and min(shares) >= _SAME_SUBJECT) or are_rivals(ours, theirs)
    return (
        is_one_subject
        and contrast_between(ours, theirs) in (Contrast.OPPOSITE, Contrast.OTHER_VALUE)
        and not is_same(found, known)
    )


def _claim(order: str) -> Claim:
    return Claim(order, key_terms(order), wish_of(order, order))


def _overlap(one: Stance, other: Stance) -> float:
    return min(_share_of(one, other), _share_of(other, one))


def _share_of(stance: Stance, other: Stance) -> float:
    return sum(rarity(term) for term in stance if term in other) / (sum(map(rarity, stance)) or 1)


def _name_for(convention: Convention) -> str:
    """Name a skill after the first words that matter. Only plain words, as a name becomes a branch."""
    words = re.findall(r"\b[a-z]{2,16}\b", re.sub(r"^(?:don't|never|avoid)\b", "no", convention.text.lower()))
    telling = [word for word in dict.fromkeys(words) if word == "no" or key_terms(word)]
    return "-".join([*(telling[:_NAME_WORDS] or ["convention"]), convention.id])[-64:].lstrip("-")
