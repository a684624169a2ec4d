"""Records by which a change says that it loosens a holdout or a setting on purpose."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from skillctl._core import layout, records
from skillctl._core.filetree import Tree
from skillctl._core.settings import Settings

DIRECTORY = f"{layout.AGENTS}/loosenings"


@dataclass(frozen=True)
class Loosening:
    path: str
    item: str
    """`holdout:SKILL/ID`, `setting:KEY` or `waiver:FINGERPRINT`."""
    reason: str


def holdout_item(skill: str, case: str) -> str:
    return f"holdout:{skill}/{case}"


def setting_item(key: str) -> str:
    return f"setting:{key}"


def how_to_loosen(item: str) -> str:
    return f"If that is meant, add a YAML file to {DIRECTORY}/ with `item: {item}` and a `reason`."


def added_loosenings(before: Tree, after: Tree) -> list[Loosening]:
    """Read the loosenings that a change adds.

    A record counts only in the change that adds it, so a merged one excuses nothing later.
    """
    earlier = before.list(DIRECTORY)
    added = [path for path in after.list(DIRECTORY) if path not in earlier and path.lower().endswith(records.SUFFIXES)]
    return [loosening for path in added for loosening in _read(after, path)]


def added_waivers(base: Settings, own: Settings) -> list[Loosening]:
    """List the waivers that a change adds, as loosenings.

    A waiver of `screen` names its finding and its reason, so it is its own record.
    """
    known = {waiver["fingerprint"] for waiver in _waivers(base)}
    added = (waiver for waiver in _waivers(own) if waiver["fingerprint"] not in known)
    return [Loosening(layout.SETTINGS, f"waiver:{waiver['fingerprint']}", waiver["reason"]) for waiver in added]


def loosened_settings(base: Settings, own: Settings, loosenings: Iterable[Loosening]) -> Settings:
    """Return the base branch's settings, but with the change's own value for each key that a record names."""
    named = {loosening.item for loosening in loosenings}
    waivers = [*_waivers(base), *_waivers(own)]
    values = _merged(base.values, own.values, named, "") | {"screen": {"waivers": waivers}}
    return replace(base, values=values, hosts=own.hosts if setting_item("hosts") in named else base.hosts)


def _merged(base: Mapping[str, Any], own: Mapping[str, Any], named: set[str], prefix: str) -> dict[str, Any]:
    merged = {}
    for key in {**base, **own}:
        old, new = base.get(key), own.get(key)
        if setting_item(f"{prefix}{key}") in named:
            value = new
        elif isinstance(old, dict) or isinstance(new, dict):
            value = _merged(old or {}, new or {}, named, f"{prefix}{key}.")
        else:
            value = old
        if value is not None:
            merged[key] = value
    return merged


def _waivers(settings: Settings) -> list[dict[str, str]]:
    return settings.section("screen").get("waivers") or []


def _read(tree: Tree, path: str) -> Iterator[Loosening]:
    data = records.load(tree.read(path), path, "loosening").data
    items = [data["item"]] if isinstance(data["item"], str) else data["item"]
    yield from (Loosening(path, item.strip(), " ".join(data["reason"].split())) for item in items)
