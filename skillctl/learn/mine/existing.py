"""The evidence that a skill has already."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import PurePosixPath

from skillctl._core import layout
from skillctl._core.filetree import Tree
from skillctl._core.text import digest, plain
from skillctl.learn.mine.changes import FileFix, file_type
from skillctl.learn.mine.edits import LineEdit
from skillctl.learn.mine.split import SplitCounts
from skillctl.skills.evidence.cases import is_file_case, parse_file_case
from skillctl.skills.evidence.receipts import Receipt, parse_receipt
from skillctl.skills.evidence.store import holdout_files, parse_records, receipt_files

KEY_IN_ID = 8


@dataclass(frozen=True)
class RecordedFix:
    file: str
    after: str


@dataclass(frozen=True)
class ExistingEvidence:
    inputs: dict[str, RecordedFix]
    """By the `content_key` of the input."""
    sides: SplitCounts


@lru_cache(maxsize=128)  # each step of recording asks about the same files
def content_key(content: str) -> str:
    """Hash an input. As in a proof, files that differ only in white space are one input."""
    return digest(" ".join(plain(content).split()))


class EvidenceIndex:
    """Which skill has a change as evidence. A record's name ends in its input's key, so few have to be read."""

    def __init__(self, tree: Tree) -> None:
        self._known = cache(partial(existing_evidence, tree))
        self._skills = defaultdict(set)
        for directory in (layout.RECEIPTS, f"{layout.PROPOSED}/receipts"):
            for path in tree.list(directory):
                skill, _, file = path.removeprefix(f"{directory}/").partition("/")
                self._skills[PurePosixPath(file).stem[-KEY_IN_ID:]].add(skill)

    def skill_with(self, changes: Iterable[FileFix]) -> str | None:
        for change in changes if self._skills else ():
            key = content_key(change.before)
            for skill in sorted(self._skills.get(key[:KEY_IN_ID], ())):
                recorded = self._known(skill).inputs.get(key)
                if recorded and all(_is_made(edit, change.before, recorded.after) for edit in change.edits):
                    return skill
        return None


def existing_evidence(tree: Tree, name: str) -> ExistingEvidence:
    inputs = {}
    learned = []
    holdouts = 0
    for record in parse_records(receipt_files(tree, name)):
        item = parse_receipt(record)
        after = item.before
        if isinstance(item, Receipt):
            after = item.after
            learned.append(file_type(item.path))
        inputs[content_key(item.before)] = RecordedFix(record.path, after)
    for record in filter(is_file_case, parse_records(holdout_files(tree, name))):
        case = parse_file_case(record)
        holdouts += not case.must_stay_unchanged
        inputs[content_key(case.before)] = RecordedFix(record.path, case.expected)
    return ExistingEvidence(inputs, SplitCounts(len(learned), holdouts, frozenset(learned)))


def _is_made(edit: LineEdit, before: str, after: str) -> bool:
    if edit.new:
        return after.count(edit.new) > before.count(edit.new)
    return after.count(edit.old) < before.count(edit.old)
