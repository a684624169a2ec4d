"""The evidence that a skill has already."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePosixPath

from skillctl.base import layout
from skillctl.base.text import digest, plain
from skillctl.base.trees import Tree
from skillctl.evidence.cases import is_file_case, parse_file_case
from skillctl.evidence.receipts import Receipt, parse_receipt
from skillctl.evidence.store import holdout_files, parse_records, receipt_files
from skillctl.history.changes import Change, kind_of
from skillctl.history.edits import Edit
from skillctl.history.split import Sides

KEY_IN_ID = 8


@dataclass(frozen=True)
class Recorded:
    file: str
    after: str


@dataclass(frozen=True)
class Known:
    inputs: dict[str, Recorded]
    """By the `content_key` of the input."""
    sides: Sides


def content_key(content: str) -> str:
    """As in a proof, files that differ only in white space are one input."""
    return digest(" ".join(plain(content).split()))


class Holders:
    """Which skill has a change as evidence. A record's name ends in its input's key, so few have to be read."""

    def __init__(self, tree: Tree) -> None:
        self._known = cache(partial(known_evidence, tree))
        self._skills = defaultdict(set)
        for folder in (layout.RECEIPTS, f"{layout.PROPOSED}/receipts"):
            for path in tree.list(folder):
                skill, _, file = path.removeprefix(f"{folder}/").partition("/")
                self._skills[PurePosixPath(file).stem[-KEY_IN_ID:]].add(skill)

    def skill_with(self, changes: Iterable[Change]) -> str | None:
        for change in changes if self._skills else ():
            key = content_key(change.before)
            for skill in sorted(self._skills.get(key[:KEY_IN_ID], ())):
                recorded = self._known(skill).inputs.get(key)
                if recorded and all(_is_made(edit, change.before, recorded.after) for edit in change.edits):
                    return skill
        return None


def known_evidence(tree: Tree, name: str) -> Known:
    inputs = {}
    learned = []
    holdouts = 0
    for record in parse_records(receipt_files(tree, name)):
        item = parse_receipt(record)
        after = item.before
        if isinstance(item, Receipt):
            after = item.after
            learned.append(kind_of(item.path))
        inputs[content_key(item.before)] = Recorded(record.path, after)
    for record in filter(is_file_case, parse_records(holdout_files(tree, name))):
        case = parse_file_case(record)
        holdouts += not case.must_stay_unchanged
        inputs[content_key(case.before)] = Recorded(record.path, case.expected)
    return Known(inputs, Sides(len(learned), holdouts, frozenset(learned)))


def _is_made(edit: Edit, before: str, after: str) -> bool:
    if edit.new:
        return after.count(edit.new) > before.count(edit.new)
    return after.count(edit.old) < before.count(edit.old)
