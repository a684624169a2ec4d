"""The review checklist: requests that reviewers make everywhere, each in words that two comments seldom share."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from skillctl.learn.advice.cues import cue
from skillctl.learn.advice.stance import Stance
from skillctl.learn.conventions.classifier import classifier, path_features, sentence_features
from skillctl.learn.conventions.key_terms import key_terms
from skillctl.learn.conventions.points import Point

_CONCEIVABLE = 0.1
# An author explains the change, or a reviewer lets it pass.
_ASKS_NOTHING = cue(
    r"""^(?:I|we)(?:'ve|\ have|\ had)?(?:\ \w+ly|\ also|\ just)?\ (?:\w+[^e]ed|did|made|wrote|took|kept|left|chose)\b
    | ^I(?:'ll|\ will|\ can|'m\ (?!wonder|think)\w+ing)\b | \b(?:should|shall|do)\ I\b
    | ^\w+[^e]ed\ (?:an?|the|this|these|it|to|in|some|from)\b
    | \b(?:is|are|it's|that's|seems)\ (?:\w+ly\ )?(?:fine|ok(?:ay)?|acceptable)\b"""
)


@dataclass(frozen=True, slots=True)
class ChecklistItem:
    key: str
    text: str
    reason: str
    is_broad: bool
    """Whether it leaves much to judgment, and so teaches less."""
    wider: str | None
    """The key of what it is a case of, and counts for if it doesn't recur."""


class Request(NamedTuple):
    item: ChecklistItem
    point: Point
    """The sentence that speaks most for it."""
    probability: float
    is_explicit: bool
    """Whether it takes the item's side in so many words. Any other may only be on the same topic."""


def requests_in(points: Sequence[Point]) -> Iterator[Request]:
    """Yield the items that one comment may be asking for, given its points."""
    said, model = features_by_point(points), classifier()
    if not said:
        return
    probabilities = model.probabilities(path_features(points[0].comment.path).union(*said.values()))
    for key, probability in probabilities.items():
        if probability >= _CONCEIVABLE and key in checklist():
            point = max(said, key=lambda point: (model.evidence(said[point], key), point.sentence))
            if (agreement := _agreement(point, key)) >= 0:
                yield Request(checklist()[key], point, probability, is_explicit=agreement > 0)


def _agreement(point: Point, key: str) -> float:
    """Weigh the terms on which a point takes an item's side, less those on which it takes the other."""
    usual, wish = _usual_stance(key), point.wish
    weights = {term: max(classifier().evidence([term], key), 1) for term in wish.keys() & usual.keys()}
    return math.fsum(weight if wish[term] == usual[term] else -weight for term, weight in weights.items())


@cache
def _usual_stance(key: str) -> Stance:
    return {**key_terms(checklist()[key].text), **classifier().stances.get(key, {})}


def features_by_point(points: Sequence[Point]) -> dict[Point, set[str]]:
    return {point: sentence_features(point.sentence) for point in points if not _ASKS_NOTHING.search(point.sentence)}


@cache
def checklist() -> dict[str, ChecklistItem]:
    entries = yaml.load(files(__package__).joinpath("checklist.yaml").read_bytes(), yaml.CSafeLoader)
    return {
        key: ChecklistItem(key, entry["text"], entry["reason"], entry.get("broad", False), entry.get("case of"))
        for key, entry in entries.items()
    }
