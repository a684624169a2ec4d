"""The ways in which a model blocks a run, and the lasting record of each."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from skillctl._core import layout, records
from skillctl._core.atomic import private_path, write_file
from skillctl._core.errors import Blocked
from skillctl._core.filetree import DiskTree

DIRECTORY = f"{layout.LOCAL}/runs/blocked"


class ModelBlocked(Blocked):
    kind = "outage"


class NoModel(ModelBlocked):
    kind = "no-model"


class NoKey(NoModel):
    """A model is named, as it is for a pull request from a fork, but can't be called."""


class ModelRefused(ModelBlocked):
    kind = "refusal"


class BadReply(ModelBlocked):
    """The reply was still unusable after every repair."""

    kind = "bad-reply"


class TooLong(ModelBlocked):
    kind = "too-long"


class ContextWindowTooSmall(TooLong):
    """The server's context window is smaller than the settings say."""


class BudgetSpent(ModelBlocked):
    """The run's cap, the account's credit or the room for a reply ran out, so further calls would be wasted."""

    kind = "budget"


@dataclass(frozen=True)
class BlockedRun:
    at: str
    command: str
    outcome: str
    kind: str
    message: str


def record_blocked(root: Path, command: str, error: ModelBlocked) -> None:
    """Record a blocked run in a file of its own, so that no later run has cause to touch it."""
    now = datetime.now(UTC)
    run = BlockedRun(now.isoformat(timespec="seconds"), command, "blocked", error.kind, error.message)
    path = private_path(root, f"{DIRECTORY}/{now:%Y%m%dT%H%M%S.%f}-{uuid4().hex[:8]}.json")
    write_file(path, records.dump_json({"format": 1, **asdict(run)}))


def blocked_runs(root: Path) -> list[BlockedRun]:
    """List the blocked runs, oldest first."""
    tree = DiskTree(root)
    stored = [
        records.load(tree.read(path), path, "blocked-run") for path in tree.list(DIRECTORY) if path.endswith(".json")
    ]
    return [BlockedRun(**{key: value for key, value in run.data.items() if key != "format"}) for run in stored]
