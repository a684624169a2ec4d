"""Planning a change to one of the user's own files."""

from collections.abc import Callable

from skillctl._core import layout
from skillctl._core.repository import Project
from skillctl._core.text import decode
from skillctl.setup.install.plan import Action, Step


def read_text(project: Project, path: str) -> str:
    """Read a file with its BOM and line endings. One that doesn't exist is empty."""
    file = layout.inside(project.root, path)
    return decode(file.read_bytes(), path) if file.exists() else ""


def plan_edit(project: Project, name: str, path: str, change: Callable[[str], str], *, remove: bool) -> list[Step]:
    """Plan to put skillctl's part into a file, or to take it out. A file that is left empty is deleted."""
    # A symlink, as to a shared file, stays a symlink.
    file, before = layout.inside(project.root, path).resolve(), read_text(project, path)
    after = change(before)
    if after == before:
        return [] if remove else [Step(Action.CURRENT, name, file)]
    action = Action.REMOVE if remove else Action.UPDATE if file.exists() else Action.ADD
    return [Step(action, name, file, content=after.encode())]
