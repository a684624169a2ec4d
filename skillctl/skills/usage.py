"""How often each skill is put to use in this work tree. The log holds no prompt, code or path, and never enters git."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from skillctl._core import layout
from skillctl._core.atomic import private_path

LOG = f"{layout.LOCAL}/runs/usage.jsonl"


class UseKind(StrEnum):
    LOAD = "load"
    FIX = "fix"
    SUGGESTION = "suggestion"


@dataclass(frozen=True)
class Use:
    """One time that an agent loaded a skill, or that its rules fixed a place or suggested a fix."""

    skill: str
    kind: UseKind
    host: str
    time: datetime = field(default_factory=lambda: datetime.now(UTC))


def record_uses(root: Path, uses: Iterable[Use]) -> None:
    """Append to the log. It is created even for no uses, since that tells "unused" from "no data"."""
    rows = (vars(use) | {"time": use.time.isoformat(timespec="seconds")} for use in uses)
    path = private_path(root, LOG)
    path.parent.mkdir(parents=True, exist_ok=True)
    # One unbuffered append, so that hooks which run at once don't mix their lines.
    with path.open("ab", buffering=0) as log:
        log.write("".join(f"{json.dumps(row)}\n" for row in rows).encode())


def read_uses(root: Path) -> list[Use] | None:
    """Read the log, oldest first. None if no hook has ever run here."""
    path = layout.inside(root, LOG)
    return list(_parse(path.read_bytes())) if path.is_file() else None


def _parse(log: bytes) -> Iterator[Use]:
    for line in log.splitlines():
        with suppress(ValueError, KeyError, TypeError):  # a full disk may have cut a line short
            row = json.loads(line)
            yield Use(str(row["skill"]), UseKind(row["kind"]), str(row["host"]), datetime.fromisoformat(row["time"]))
