"""The evidence that a skill has already."""

from dataclasses import dataclass

from skillctl.base.text import digest, plain
from skillctl.base.trees import Tree
from skillctl.evidence.cases import is_file_case, parse_file_case
from skillctl.evidence.receipts import Receipt, parse_receipt
from skillctl.evidence.store import holdout_files, parse_records, receipt_files
from skillctl.history.split import Sides


@dataclass(frozen=True)
class Recorded:
    file: str
    after: str
    """The `content_key` of what the input must become."""


@dataclass(frozen=True)
class Known:
    inputs: dict[str, Recorded]
    """By the `content_key` of the input."""
    sides: Sides


def content_key(content: str) -> str:
    return digest(plain(content))


def known_evidence(tree: Tree, name: str) -> Known:
    inputs = {}
    receipts = holdouts = 0
    for record in parse_records(receipt_files(tree, name)):
        item = parse_receipt(record)
        after = item.after if isinstance(item, Receipt) else item.before
        receipts += isinstance(item, Receipt)
        inputs[content_key(item.before)] = Recorded(record.path, content_key(after))
    for record in filter(is_file_case, parse_records(holdout_files(tree, name))):
        case = parse_file_case(record)
        holdouts += not case.must_stay_unchanged
        inputs[content_key(case.before)] = Recorded(record.path, content_key(case.expected))
    return Known(inputs, Sides(receipts, holdouts))
