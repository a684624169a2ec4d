"""The repository's files as they are now."""

from collections import defaultdict
from collections.abc import Iterable

from skillctl._core.filetree import Kind
from skillctl._core.git import Git
from skillctl._core.limits import MEGABYTE
from skillctl.learn.mine.changes import UnusableFile, file_type, is_evidence_path, is_within, read_text
from skillctl.learn.mine.split import shuffle_key
from skillctl.skills.fix.generated import is_generated

_BYTES_OF_A_KIND = 16 * MEGABYTE


class HeadFiles:
    """The text files of HEAD, read one kind at a time. Of a very large kind, a stable sample stands for all."""

    def __init__(self, git: Git, under: Iterable[str] = ()) -> None:
        self._git = git
        self._paths = defaultdict(list)
        self._texts: dict[str, dict[str, str]] = {}
        self._lines: dict[str, set[int]] = {}
        for path, kind in git.at("HEAD").list().items():
            if kind is not Kind.LINK and is_within(path, under):
                self._paths[file_type(path)].append(path)

    def files(self, kind: str) -> dict[str, str]:
        if kind not in self._texts:
            self._texts[kind] = self._read(kind)
        return self._texts[kind]

    def has_line(self, kind: str, line: str) -> bool:
        if kind not in self._lines:
            texts = self.files(kind).values()
            self._lines[kind] = {hash(line.strip()) for text in texts for line in text.split("\n")}
        return hash(line.strip()) in self._lines[kind]

    def _read(self, kind: str) -> dict[str, str]:
        texts, room = {}, _BYTES_OF_A_KIND
        for path in sorted(filter(is_evidence_path, self._paths[kind]), key=shuffle_key):
            try:
                text = read_text(self._git, f"HEAD:{path}", path)
            except UnusableFile:
                continue
            if not is_generated(text):
                texts[path] = text
            room -= len(text)
            if room < 0:
                break
        return texts
