"""What this work tree last pushed under each name. Only that may be replaced by its next proposal."""

from dataclasses import asdict, dataclass

from skillctl._core import layout, records
from skillctl._core.atomic import private_path, write_file
from skillctl._core.repository import Project

NO_SKILL = ""
"""The digest of a proposal that changes no skill."""


@dataclass(frozen=True)
class Pushed:
    commit: str
    digest: str | None
    """Of the skill, since its merge is recognised by content. None if the proposal retires it."""


def read_pushed(project: Project, name: str) -> Pushed | None:
    path = _path(name)
    if not project.tree.list(path):
        return None
    data = records.load(project.tree.read(path), path, "proposed").data
    return Pushed(data["commit"], data["digest"])


def record_pushed(project: Project, name: str, pushed: Pushed) -> None:
    write_file(private_path(project.root, _path(name)), records.dump_json({"format": 1, **asdict(pushed)}))


def forget_pushed(project: Project, name: str) -> None:
    layout.inside(project.root, _path(name)).unlink(missing_ok=True)


def _path(name: str) -> str:
    return f"{layout.PROPOSED}/{name}.json"
