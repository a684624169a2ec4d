"""Finding a skill's receipts and holdouts."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath

from skillctl._core import layout, records
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Kind, Tree, read_all
from skillctl._core.records import Record
from skillctl.skills.evidence.conventions import SUFFIX, Convention, parse_convention
from skillctl.skills.evidence.receipts import CounterExample, Receipt, parse_receipt


def receipt_files(tree: Tree, name: str) -> dict[str, bytes]:
    return _training_files(tree, name, lambda path: not _is_convention(path))


def convention_files(tree: Tree, name: str) -> dict[str, bytes]:
    return _training_files(tree, name, _is_convention)


def holdout_files(tree: Tree, name: str) -> dict[str, bytes]:
    directories = (layout.HOLDOUTS, f"{layout.PROPOSED}/holdouts", f"{layout.LOCAL}/holdouts")
    return _files(tree, *(f"{directory}/{name}" for directory in directories))


def load_evidence(tree: Tree, name: str) -> list[Receipt | CounterExample]:
    """Read a skill's receipts and counter-examples."""
    return [parse_receipt(record) for record in parse_records(receipt_files(tree, name))]


def load_conventions(tree: Tree, name: str) -> list[Convention]:
    return [parse_convention(record) for record in parse_records(convention_files(tree, name))]


def parse_records(files: Mapping[str, bytes]) -> list[Record]:
    """Parse evidence files. Reports name evidence by id, so two can't share one."""
    parsed = [records.parse(data, path) for path, data in files.items()]
    seen: dict[str, str] = {}
    for record in parsed:
        if "id" in record.data and (first := seen.setdefault(str(record.data["id"]), record.path)) != record.path:
            raise record.error(f"{first} has the same id", "Give each file an id of its own.", "id")
    return parsed


def skills_touched(paths: Iterable[str], skills_dir: str) -> list[str]:
    """Return the skills whose files or evidence are among `paths`."""
    directories = [f"{directory}/" for directory in (skills_dir, layout.RECEIPTS, layout.HOLDOUTS)]
    below = (path.removeprefix(directory) for path in paths for directory in directories if path.startswith(directory))
    return sorted({rest.partition("/")[0] for rest in below if "/" in rest})


def _is_convention(path: str) -> bool:
    return PurePosixPath(path).stem.endswith(SUFFIX)


def _training_files(tree: Tree, name: str, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    return _files(tree, f"{layout.RECEIPTS}/{name}", f"{layout.PROPOSED}/receipts/{name}", wanted=wanted)


def _files(tree: Tree, *directories: str, wanted: Callable[[str], bool] = bool) -> dict[str, bytes]:
    """Read the evidence files of several directories.

    Of two files with one name, the earlier directory's wins: a merged copy replaces the one that was proposed.
    """
    found: dict[str, str] = {}
    for directory in directories:
        for path, kind in tree.list(directory).items():
            if kind is Kind.LINK:
                raise BadInput(path, 1, "evidence can't be a link", "Replace it with the real file.")
            file = PurePosixPath(path)
            if file.suffix.lower() in records.SUFFIXES and not file.name.startswith(".") and wanted(path):
                found.setdefault(path.removeprefix(directory), path)
    return read_all(tree, [found[name] for name in sorted(found)], directories[0])
