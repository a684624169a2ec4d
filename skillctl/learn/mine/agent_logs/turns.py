"""A session as turns: what the user said, and how the agent changed the repository's files in answer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from skillctl._core.text import lines_of
from skillctl.learn.mine.agent_logs.rebuild import Rebuilder
from skillctl.learn.mine.agent_logs.wording import Remark
from skillctl.learn.mine.changes import is_evidence_path
from skillctl.learn.mine.edits import LineEdit, edits_between, exact_key, is_small, shape_of
from skillctl.skills.hosts.logs.checkouts import Checkouts, is_in_a_repository
from skillctl.skills.hosts.logs.events import Edit, Event, Prompt

_NEXT_TO = 2
_STEM = 5


@dataclass
class FileChange:
    before: str
    after: str
    agents_lines: frozenset[int]
    """The hashes of the lines that the agent had written in this file before the turn."""


@dataclass
class Turn:
    prompt: Prompt
    is_reply: bool
    """Whether the agent had answered before."""
    is_about_us: bool
    """False where the agent was last at work in another repository."""
    changes: dict[str, FileChange] = field(default_factory=dict)
    lost: set[str] = field(default_factory=set)
    """The files whose edits could not be rebuilt."""

    def fixes(self, remark: Remark) -> dict[str, list[LineEdit]]:
        """Find the edits of lines that the agent had written, and the same edits elsewhere.

        A turn may also do a new task. So new lines count only if nothing was rewritten, and where the prompt may have
        one, an edit must change a word that the correction names.
        """
        said = _stems(remark.sentences)
        rewrites, additions, keyed = set(), set(), defaultdict(list)
        for path, change in self.changes.items():
            lines, written = lines_of(change.before), change.agents_lines
            for edit in filter(is_small, edits_between(change.before, change.after)):
                shape = shape_of(edit)
                keyed[path].append((key := exact_key(shape), edit))
                if remark.may_be_a_task and said.isdisjoint(_stems(shape.removed_words + shape.added_words)):
                    continue
                around = "".join(lines[max(edit.start - _NEXT_TO, 0) : edit.end + _NEXT_TO])
                if written & line_hashes(edit.old):
                    rewrites.add(key)
                elif remark.is_explicit and not edit.old.strip() and written & line_hashes(around):
                    additions.add(key)
        wanted = rewrites or additions
        chosen = {path: [edit for key, edit in edits if key in wanted] for path, edits in keyed.items()}
        return {path: edits for path, edits in chosen.items() if edits}


def turns_in(events: Iterable[Event], checkouts: Checkouts, rebuilder: Rebuilder) -> Iterator[Turn]:
    files = _Files(rebuilder)
    turn: Turn | None = None
    is_away = False
    for event in events:
        if isinstance(event, Prompt):
            if turn:
                yield turn
            turn = Turn(event, turn is not None, not is_away and checkouts.relative(event.cwd) is not None)
        elif isinstance(event, Edit):
            path = checkouts.relative(event.path)
            is_away = path is None and (is_away or is_in_a_repository(event.path))
            if path and is_evidence_path(path) and ".git" not in path.lower().split("/"):
                files.apply(event, path, (event.old_path and checkouts.relative(event.old_path)) or path, turn)
    if turn:
        yield turn


def line_hashes(text: str) -> set[int]:
    return set(map(hash, filter(None, map(str.strip, text.split("\n")))))


def _stems(texts: Iterable[str]) -> set[str]:
    """Reduce words so that "timeouts" names `timeout`, and "logger" names `get_logger`."""
    return {word[:_STEM].lower() for text in texts for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}|\d+", text)}


class _Files:
    """The files of one session, as its agent last left them."""

    def __init__(self, rebuilder: Rebuilder) -> None:
        self._rebuilder = rebuilder
        self._texts: dict[str, str] = {}
        self._written: defaultdict[str, frozenset[int]] = defaultdict(frozenset)

    def apply(self, edit: Edit, path: str, old_path: str, turn: Turn | None) -> None:
        sides = self._rebuilder.sides(edit, old_path, self._texts.pop(old_path, None))
        written = self._written[old_path]
        pairs = [sides] if sides else [(one.old, one.new) for one in edit.replacements]
        self._written[path] = written.union(*(line_hashes(new) - line_hashes(old) for old, new in pairs))
        if sides:
            self._texts[path] = sides[1]
        if turn and sides and path not in turn.lost:
            turn.changes.setdefault(path, FileChange(*sides, written)).after = sides[1]
        elif turn:
            turn.lost.add(path)
            turn.changes.pop(path, None)
