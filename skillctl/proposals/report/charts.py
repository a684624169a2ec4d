"""The geometry of the report's pictures. The template draws them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from skillctl.library.overview import Overview

_MAX_MACROS = 14
_MAX_DUPLICATES = 8
_MAX_GROUPS = 26
_ROW_HEIGHT = 26


@dataclass(frozen=True)
class Curve:
    """The rounds of self-play on one part of a document. Points are shares of the plot's width and height."""

    part: str
    rounds: Sequence[tuple[int, float]]
    chosen: int
    series: Mapping[str, Sequence[tuple[float, float]]]


@dataclass(frozen=True)
class ChartNode:
    kind: str
    label: str
    y: float
    members: Sequence[str]


@dataclass(frozen=True)
class SharingChart:
    """Shared text on the left, joined to the skills that have it on the right."""

    shared: Sequence[ChartNode]
    groups: Sequence[ChartNode]
    links: Sequence[tuple[ChartNode, ChartNode]]
    height: int


def self_play_curves(origin: Mapping[str, Any]) -> list[Curve]:
    try:
        return [_curve(part) for part in origin.get("parts", ())] if origin["kind"] == "study" else []
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return []  # meta.json can be edited by hand, and the scores are only a record


def sharing(library: Overview) -> SharingChart:
    """Lay out the chart of what skills share.

    Skills that share the same things are drawn as one, which keeps thousands of them legible.
    """
    shared = [("macro", macro.title, macro.skills) for macro in library.macros[:_MAX_MACROS]]
    shared += [
        ("duplicate", f"near-duplicates, {group.similarity:.0%} alike", group.skills)
        for group in library.duplicates[:_MAX_DUPLICATES]
    ]
    has: dict[str, list[int]] = defaultdict(list)
    for index, (_, _, skills) in enumerate(shared):
        for skill in skills:
            has[skill].append(index)
    alike: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for skill, indexes in sorted(has.items()):
        alike[tuple(indexes)].append(skill)

    by_size = sorted(alike, key=lambda indexes: -len(alike[indexes]))
    largest_of_each = [next(key for key in by_size if index in key) for index in range(len(shared))]
    drawn = list(dict.fromkeys([*largest_of_each, *by_size]))[:_MAX_GROUPS]
    drawn.sort(key=lambda indexes: sum(indexes) / len(indexes))  # fewer lines cross

    height = _ROW_HEIGHT * max(len(shared), len(drawn))
    left = [
        ChartNode(kind, label, _row(i, len(shared), height), skills) for i, (kind, label, skills) in enumerate(shared)
    ]
    right = [ChartNode("skill", alike[key][0], _row(i, len(drawn), height), alike[key]) for i, key in enumerate(drawn)]
    links = [(left[index], node) for key, node in zip(drawn, right, strict=True) for index in key]
    return SharingChart(left, right, links, height)


def _curve(part: Mapping[str, Any]) -> Curve:
    rounds = part["rounds"]
    places = [_row(index, len(rounds), 1) for index in range(len(rounds))]
    series = {name: [float(played[name]) for played in rounds] for name in ("hard", "easy", "score")}
    series["solved"] = [played["solved"] / played["tasks"] for played in rounds]
    return Curve(
        part=str(part["part"]),
        rounds=[(int(played["round"]), place) for played, place in zip(rounds, places, strict=True)],
        chosen=int(part["chosen"]),
        series={name: list(zip(places, values, strict=True)) for name, values in series.items()},
    )


def _row(index: int, count: int, length: float) -> float:
    return round((index + 0.5) * length / count, 3)
