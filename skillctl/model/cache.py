"""Accepted replies by the digest of their request, so that nothing is paid for twice."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from skillctl._core import layout, records
from skillctl._core.atomic import private_path, write_file
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.repository import Project

DIRECTORY = f"{layout.CACHE}/model"


@dataclass(frozen=True)
class ReplyCache:
    directory: Path
    prepare: Callable[[], object] = lambda: None
    """Runs before a write, so that a run that is refused leaves nothing behind."""

    def get(self, key: str) -> str | None:
        path = self._path(key)
        try:
            return str(records.load(path.read_bytes(), path.name, "model-reply").data["text"])
        except (FileNotFoundError, BadInput):
            return None

    def put(self, key: str, text: str) -> None:
        from filelock import FileLock

        self.directory.mkdir(parents=True, exist_ok=True)
        # Two runs, such as two shards, may be given the same reply at once.
        with FileLock(self.directory / ".lock"):
            self.prepare()
            write_file(self._path(key), records.dump_json({"format": 1, "text": text}))

    def drop(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.directory / key[:2] / f"{key}.json"


def open_cache(project: Project) -> ReplyCache:
    if elsewhere := os.environ.get("SKILLCTL_MODEL_CACHE"):
        return ReplyCache(Path(elsewhere).absolute())
    # A branch that carried replies of its own making could pass any case.
    if project.git.fields("ls-files", "-z", "--", layout.LOCAL):
        raise SkillctlError(
            f"git tracks files in {layout.LOCAL}, so the model replies cached there can't be trusted",
            f"Run `git rm -r {layout.LOCAL}`, or set SKILLCTL_MODEL_CACHE to a directory outside the repository.",
        )
    return ReplyCache(layout.inside(project.root, DIRECTORY), lambda: private_path(project.root, DIRECTORY))
