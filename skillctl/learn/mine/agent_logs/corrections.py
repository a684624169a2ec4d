"""Corrections: the screened words of a turn, with the edits that answered them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.checks.screen.quoting import without_colours
from skillctl.learn.conventions.comments import Comment
from skillctl.learn.conventions.privacy import Censor
from skillctl.learn.mine.agent_logs.snapshots import Snapshots
from skillctl.learn.mine.agent_logs.turns import Turn
from skillctl.learn.mine.agent_logs.wording import remark_in
from skillctl.learn.mine.edits import LineEdit, shape_of
from skillctl.skills.hosts.logs.checkouts import Checkouts

_FILE_MENTION = re.compile(r"(?<!\S)@(?=[\w.-]*/|[\w-]+\.\w)")
_NO_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\bses_\w{20}", re.IGNORECASE)


@dataclass
class Correction:
    id: str
    time: int
    words: str
    is_explicit: bool
    fixes: dict[str, list[LineEdit]] = field(default_factory=dict)
    snapshots: tuple[int, int] = (0, 0)
    """Of the files before the answer, and after it."""

    @property
    def label(self) -> str:
        return f"correction {self.id} of an agent"


class CorrectionFinder:
    def __init__(self, project: Project, checkouts: Checkouts, snapshots: Snapshots, dropped: Counter[str]) -> None:
        self._censor, self._snapshots, self._dropped = Censor(project, ()), snapshots, dropped
        roots = sorted(map(str, checkouts.roots), key=len, reverse=True)
        self._roots = re.compile(rf"(?:{'|'.join(map(re.escape, roots))})[/\\]")
        self._is_publishable: Callable[[str, str], bool] = lru_cache(4096)(self._screen)
        self.prompts: set[str] = set()
        """The ids of those that were read."""

    def corrections_in(self, turns: Iterable[Turn]) -> Iterator[Correction]:
        """Yield a session's corrections. A later one may still take edits away from them."""
        last_fix: dict[str, Correction] = {}
        for turn in turns:
            key = digest(turn.prompt.id.encode(errors="replace"))[:12]
            if key in self.prompts or not turn.is_about_us:
                continue
            self.prompts.add(key)
            if correction := self._correction(key, turn):
                for path, edits in correction.fixes.items():
                    if earlier := last_fix.get(path):
                        self._drop_overruled(earlier.fixes[path], edits)
                    last_fix[path] = correction
                yield correction

    def _correction(self, key: str, turn: Turn) -> Correction | None:
        text = _NO_TEXT.sub("", without_colours(turn.prompt.text))
        remark = remark_in(_FILE_MENTION.sub("", self._roots.sub("", text)), is_reply=turn.is_reply)
        if remark is None:
            return None
        fixes = turn.fixes(remark)
        if not fixes and not remark.is_explicit:
            return None
        code = "".join(edit.old + edit.new for edits in fixes.values() for edit in edits)
        words = " ".join(sentence for sentence in remark.sentences if self._is_publishable(sentence, code))
        if not words or not self._is_publishable(words, code):
            self._dropped["corrections that hold private text"] += 1
            return None
        self._dropped["edits of files that could not be rebuilt"] += len(turn.lost)
        correction = Correction(key, int(turn.prompt.time), words, remark.is_explicit, fixes)
        if changes := {path: turn.changes[path] for path in fixes}:
            before = self._snapshots.add({path: change.before for path, change in changes.items()})
            correction.snapshots = before, self._snapshots.add({path: change.after for path, change in changes.items()})
        return correction

    def _screen(self, sentence: str, code: str) -> bool:
        """Say whether a sentence may be shown and stored. A proper noun that `code` has is no person's name."""
        return not _UUID.search(sentence) and self._censor.allows(sentence, [Comment("", "", "", "", 0, change=code)])

    def _drop_overruled(self, earlier: list[LineEdit], later: list[LineEdit]) -> None:
        """Remove each fix that the user corrected in turn, and an edit that only undid one."""
        by_lines = {edit.old: edit for edit in later if edit.old}
        for first in list(earlier):
            second = by_lines.get(first.new)
            if second and set(shape_of(first).added_words) & set(shape_of(second).removed_words):
                self._dropped["fixes that were corrected again"] += 1
                earlier.remove(first)
                if second.new == first.old and second in later:
                    later.remove(second)
