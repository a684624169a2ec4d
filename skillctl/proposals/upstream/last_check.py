"""What `update` last found upstream, for the commands that stay offline."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file
from skillctl._core.repository import Project
from skillctl.skills.pin import Pin


@dataclass(frozen=True)
class LastCheck:
    day: str
    digest: str
    """Of upstream's newest version on that day."""


def save_last_check(project: Project, name: str, newest: Pin) -> None:
    check = LastCheck(f"{datetime.now(UTC):%Y-%m-%d}", newest.digest)
    with suppress(OSError):  # a read-only checkout only loses a line of the report
        write_file(private_path(project.root, _path(name)), json.dumps(vars(check)).encode())


def read_last_check(project: Project, name: str) -> LastCheck | None:
    with suppress(OSError, ValueError, TypeError):
        return LastCheck(**json.loads(project.tree.read(_path(name))))
    return None


def _path(name: str) -> str:
    return f"{layout.CACHE}/upstream/{name}.json"
