"""Leaving out the receipts and holdouts that git ignores."""

from collections.abc import Collection
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.filetree import Kind
from skillctl._core.gitignore import ignored_below, is_ignored, tracked_files
from skillctl._core.repository import Project


def ignored_evidence(project: Project, folder: str, paths: Collection[str]) -> set[str]:
    """Return those of `paths`, which lie in the evidence folder `folder`, that must not be pushed."""
    if paths and is_ignored(project, folder) and not is_ignored(project, layout.AGENTS):
        return set(paths) - tracked_files(project, folder)
    return _ignored_by_name(project, folder, paths)


@dataclass(frozen=True)
class EvidenceTree:
    """The work tree, without the evidence that git ignores by name. A folder that is private as a whole is used."""

    project: Project

    def list(self, under: str = "") -> dict[str, Kind]:
        kinds = self.project.tree.list(under)
        is_evidence = under.startswith((f"{layout.RECEIPTS}/", f"{layout.HOLDOUTS}/"))
        ignored = _ignored_by_name(self.project, under, kinds) if is_evidence else set()
        return {path: kind for path, kind in kinds.items() if path not in ignored}

    def read(self, path: str) -> bytes:
        return self.project.tree.read(path)

    def is_folder(self, path: str) -> bool:
        return self.project.tree.is_folder(path)

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        return self.project.tree.find(names)


def _ignored_by_name(project: Project, folder: str, paths: Collection[str]) -> set[str]:
    below = [path.removeprefix(f"{folder}/") for path in paths if path != folder]
    return {f"{folder}/{path}" for path in ignored_below(project, folder, below, {})}
