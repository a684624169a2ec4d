"""Leaving out the receipts and holdouts that git ignores."""

from collections.abc import Collection
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.filetree import Kind
from skillctl._core.gitignore import ignored_below, is_ignored, tracked_files
from skillctl._core.repository import Project


def ignored_evidence(project: Project, directory: str, paths: Collection[str]) -> set[str]:
    """Return those of `paths`, which lie in the evidence directory `directory`, that must not be pushed."""
    if paths and is_ignored(project, directory) and not is_ignored(project, layout.AGENTS):
        return set(paths) - tracked_files(project, directory)
    return _ignored_by_name(project, directory, paths)


@dataclass(frozen=True)
class EvidenceTree:
    """The work tree, without the evidence that git ignores by name. A directory that is private as a whole is used."""

    project: Project

    def list(self, under: str = "") -> dict[str, Kind]:
        kinds = self.project.tree.list(under)
        is_evidence = under.startswith((f"{layout.RECEIPTS}/", f"{layout.HOLDOUTS}/"))
        ignored = _ignored_by_name(self.project, under, kinds) if is_evidence else set()
        return {path: kind for path, kind in kinds.items() if path not in ignored}

    def read(self, path: str) -> bytes:
        return self.project.tree.read(path)

    def is_dir(self, path: str) -> bool:
        return self.project.tree.is_dir(path)

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        return self.project.tree.find(names)


def _ignored_by_name(project: Project, directory: str, paths: Collection[str]) -> set[str]:
    below = [path.removeprefix(f"{directory}/") for path in paths if path != directory]
    return {f"{directory}/{path}" for path in ignored_below(project, directory, below, {})}
