"""Plugin and marketplace manifests, and the directories of skills that they declare."""

import json
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from skillctl._core import layout
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import Tree

_PLUGIN, _MARKETPLACE, _EXTENSION = "plugin.json", "marketplace.json", "gemini-extension.json"
MANIFEST_NAMES = (_PLUGIN, _MARKETPLACE, _EXTENSION)
_HOSTS_BY_DIR = {
    ".claude-plugin": ("claude-code", "copilot"),
    ".codex-plugin": ("codex",),
    ".agents/plugins": ("codex",),
    ".cursor-plugin": ("cursor",),
    ".github/plugin": ("copilot",),
}


@dataclass(frozen=True)
class Plugin:
    """A plugin that a manifest in the repository declares."""

    manifest: str
    hosts: tuple[str, ...]
    """The hosts that read this kind of manifest."""
    skill_paths: tuple[str, ...]
    """Skills, or directories of skills."""

    def offers(self, directory: str) -> bool:
        """Whether the plugin includes the skill in `directory`."""
        return any(path in (directory, posixpath.dirname(directory)) for path in self.skill_paths)


def read_plugins(tree: Tree, manifests: Iterable[str]) -> Iterator[Plugin]:
    """Read the plugins that lie in the repository. A manifest that can't be read declares nothing."""
    for manifest in manifests:
        directory, _, name = manifest.rpartition("/")
        own = next((own for own in _HOSTS_BY_DIR if f"/{directory}".endswith(f"/{own}")), "")
        root, data = directory.removesuffix(own).rstrip("/"), _load(tree, manifest)
        if name == _MARKETPLACE and own:
            for source, entry in _local_entries(root, data):
                declared = _declared(source, entry) + _declared(source, _load(tree, posixpath.join(source, _PLUGIN)))
                yield Plugin(manifest, _HOSTS_BY_DIR[own], tuple(dict.fromkeys(declared)))
        elif name != _MARKETPLACE and data:
            hosts = ("gemini",) if name == _EXTENSION else _HOSTS_BY_DIR.get(own, ("copilot",))
            yield Plugin(manifest, hosts, _declared(root, data))


def _local_entries(root: str, marketplace: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    metadata, entries = marketplace.get("metadata"), marketplace.get("plugins")
    shared = _joined(root, metadata.get("pluginRoot")) if isinstance(metadata, dict) else None
    for entry in entries if isinstance(entries, list) else ():
        source = entry.get("source") if isinstance(entry, dict) else None
        if isinstance(source, dict):
            source = source.get("path") if source.get("source") == "local" else None
        for base in dict.fromkeys((root, shared or root)):
            if (directory := _joined(base, source)) is not None:
                yield directory, entry


def _declared(root: str, manifest: dict[str, Any]) -> tuple[str, ...]:
    named = manifest.get("skills")
    paths = (_joined(root, path) for path in ("skills", *(named if isinstance(named, list) else [named])))
    return tuple(path.removesuffix("/SKILL.md") for path in paths if path is not None)


def _joined(root: str, path: object) -> str | None:
    if not isinstance(path, str):
        return None
    joined = posixpath.normpath(posixpath.join(root, path))
    return "" if joined == "." else joined if layout.stays_inside(joined) else None


def _load(tree: Tree, path: str) -> dict[str, Any]:
    try:
        data = json.loads(tree.read(path)) if path in tree.list(path) else None
    except (OSError, ValueError, RecursionError, SkillctlError):
        return {}
    return data if isinstance(data, dict) else {}
