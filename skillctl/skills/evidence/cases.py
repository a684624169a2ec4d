"""File cases: holdouts that say what a file must become."""

from dataclasses import dataclass

from skillctl._core import records
from skillctl._core.records import Record
from skillctl.skills.evidence.receipts import patched, snapshot_of, storable_patch


@dataclass(frozen=True)
class FileCase:
    id: str
    path: str
    before: str
    expected: str
    verify: str = ""
    source: str = ""

    @property
    def must_stay_unchanged(self) -> bool:
        return self.expected == self.before


def is_file_case(record: Record) -> bool:
    return "prompt" not in record.data


def parse_file_case(record: Record) -> FileCase:
    record = records.validate(record, "file-case")
    data = record.data
    path, before = snapshot_of(record)
    expected = patched(record) if "accepted_patch" in data else data.get("expected", before)
    return FileCase(data["id"], path, before, expected, data.get("verify", ""), data.get("source", ""))


def dump_file_case(case: FileCase) -> bytes:
    fields: dict[str, object] = {"format": 1, "id": case.id}
    if case.source:
        fields["source"] = case.source
    if case.must_stay_unchanged:
        fields["expect"] = "unchanged"
    else:
        fields["accepted_patch"] = storable_patch(case.path, case.before, case.expected)
    if case.verify:
        fields["verify"] = case.verify
    fields["input_snapshot"] = {"file_path": case.path, "content": case.before}
    return records.dump_yaml(fields)
