"""The text of a routine between `macro edit` and the merge, so that a second edit goes on from the first."""

from pathlib import Path

from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file
from skillctl._core.repository import Project
from skillctl._core.text import plain
from skillctl.library.macro import Macro
from skillctl.proposals import branches
from skillctl.proposals.backups import keep_file
from skillctl.proposals.merge import merge_text


def proposal_name(macro: Macro) -> str:
    return f"_macro-{macro.id}"


def open_draft(project: Project, macro: Macro) -> Path:
    """Return the file to edit. It holds the last text that was typed or proposed, or else the adopted routine."""
    draft = private_path(project.root, _draft_path(macro))
    if not draft.is_file() or not draft.read_bytes().strip():
        write_file(draft, _pending(project, macro) or _as_file(macro.template.text))
    return draft


def with_pending_edit(project: Project, macro: Macro, text: str) -> str:
    """Merge into `text` the edit that this work tree has proposed already. Where they clash, `text` wins."""
    pending = _pending(project, macro)
    if pending is None or not text.strip():
        return text
    merged = merge_text(_as_file(macro.template.text), _as_file(text), pending, prefer_ours=True)
    return text if merged is None else merged.decode(errors="replace")


def record_proposed(project: Project, macro: Macro, text: str) -> None:
    """Make the proposed text the start of the next edit."""
    data = _as_file(text)
    with project.locked():
        for path in (_draft_path(macro), _proposed_path(macro)):
            keep_file(project, proposal_name(macro), path, data)
            write_file(private_path(project.root, path), data)


def _pending(project: Project, macro: Macro) -> bytes | None:
    path = _proposed_path(macro)
    is_open = project.tree.is_file(path) and proposal_name(macro) in branches.unmerged_branches(project)
    return project.tree.read(path) if is_open else None


def _as_file(text: str) -> bytes:
    return f"{plain(text).rstrip()}\n".encode()


def _draft_path(macro: Macro) -> str:
    return f"{layout.LOCAL}/macros/{macro.id}.md"


def _proposed_path(macro: Macro) -> str:
    return f"{layout.LOCAL}/macros/{macro.id}.proposed.md"
