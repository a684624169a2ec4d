"""The other tools that install skills. What one of them installed is its own to update."""

from contextlib import suppress
from functools import cached_property

from skillctl._core import layout, records
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl.skills import frontmatter
from skillctl.skills.pin import PIN

_SKILLS_LOCK = "skills-lock.json"
_APM_LOCKS = ("apm.lock.yaml", "apm.lock")


class Installers:
    """Reads the traces that each tool leaves in a tree."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def update_command(self, directory: str) -> str | None:
        """Return the command that updates a skill, if another tool installed it."""
        files = self._tree.list(directory)
        if f"{directory}/{PIN}" in files or f"{directory}/{layout.SKILL_MD}" not in files:
            return None
        if directory.rpartition("/")[2] in self._locked_names:
            return "npx skills update"
        if any(layout.is_under(path.rstrip("/"), directory) for path in self._deployed_paths):
            return "apm update"
        text = self._tree.read(f"{directory}/{layout.SKILL_MD}").decode(errors="replace")
        metadata = frontmatter.read(text).get("metadata") if "github-tree-sha" in text else None
        return "gh skill update" if isinstance(metadata, dict) and "github-tree-sha" in metadata else None

    @cached_property
    def _locked_names(self) -> set[str]:
        skills = self._lock(_SKILLS_LOCK).get("skills")
        return set(skills) if isinstance(skills, dict) else set()

    @cached_property
    def _deployed_paths(self) -> list[str]:
        dependencies = (entry for lock in _APM_LOCKS for entry in _items(self._lock(lock).get("dependencies")))
        lists = (entry.get("deployed_files") for entry in dependencies if isinstance(entry, dict))
        return [path for paths in lists for path in _items(paths) if isinstance(path, str)]

    def _lock(self, path: str) -> dict[str, object]:
        with suppress(FileNotFoundError, BadInput):  # a broken lock file is for its own tool to report
            return records.parse(self._tree.read(path), path).data
        return {}


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []
