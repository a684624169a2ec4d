"""What `update` last found upstream, for the commands that stay offline."""

from dataclasses import dataclass
from datetime import UTC, datetime

from skillctl._core.cache import read_cache, write_cache
from skillctl._core.repository import Project
from skillctl.skills.pin import Pin


@dataclass(frozen=True)
class LastCheck:
    day: str
    is_outdated: bool


def save_last_check(project: Project, name: str, old: Pin, newest: Pin) -> None:
    found = {"day": f"{datetime.now(UTC):%Y-%m-%d}", "pinned": old.digest, "newest": newest.digest}
    write_cache(project.root, f"upstream/{name}", found)


def read_last_check(project: Project, name: str, pin: Pin) -> LastCheck | None:
    """Return what is known of a pin. None if it was never checked here, or a teammate has moved it since."""
    found = read_cache(project.root, f"upstream/{name}")
    if pin.digest not in (found.get("pinned"), found.get("newest")):
        return None
    return LastCheck(str(found.get("day")), pin.digest != found.get("newest"))
