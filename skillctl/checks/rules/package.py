"""A package's records follow their schemas, and its derived files are what its sources give."""

import re
from collections.abc import Iterator

from skillctl.base.errors import BadInput
from skillctl.base.findings import Severity
from skillctl.base.trees import File, Kind
from skillctl.checks.direct_edits import direct_edits, has_conflict
from skillctl.checks.rule import Problem, Regenerate, Rule
from skillctl.checks.subject import Subject
from skillctl.sections.blocks import parse
from skillctl.skills.package import DERIVED, SOURCES, stale_files
from skillctl.skills.skill import MANIFEST, META, PERSONA, WORK, Skill

PACKAGE_SCHEMA = Rule(
    "package-schema", Severity.ERROR, "A package's meta.json or manifest.json breaks its schema", "Correct the file."
)
STALE = Rule(
    "stale-derived",
    Severity.ERROR,
    "A derived file is not what the package's sources give",
    "Run `skillctl check --fix`, and stage what it writes.",
)
EDITED = Rule(
    "edited-derived",
    Severity.ERROR,
    "A derived file was edited directly",
    "Make the edit in work.md, persona.md or meta.json, then run `skillctl check --fix`.",
)
MERGE_CONFLICT = Rule(
    "merge-conflict",
    Severity.ERROR,
    "A file holds the markers of a merge conflict",
    "Resolve the conflict here. In a package, `skillctl check --fix` then settles the derived files.",
)
RULES = (PACKAGE_SCHEMA, STALE, EDITED, MERGE_CONFLICT)

_CONFLICT_START = re.compile(r"^<{7} ", re.MULTILINE)


def check(subject: Subject) -> Iterator[Problem]:
    try:
        conflicts = list(_conflicts(subject))
        yield from conflicts
        if subject.is_package and not conflicts:
            yield from _derived_files(subject, read_records(subject))
        elif MANIFEST in subject.files and not subject.is_package:
            _ = read_records(subject).fix_command
    except BadInput as error:
        found = error.finding
        yield PACKAGE_SCHEMA.at(found.path, found.line, found.message, remedy=found.remedy)


def read_records(subject: Subject) -> Skill:
    """The skill with only its sources and derived files."""
    present = [file for file in (*SOURCES, *DERIVED) if subject.files.get(file, Kind.LINK) is not Kind.LINK]
    files = {file: File(subject.context.tree.read(subject.path(file))) for file in present}
    return Skill(subject.folder_name, files, subject.folder)


def _conflicts(subject: Subject) -> Iterator[Problem]:
    sources = (
        [file for file in (WORK, PERSONA, META) if file in subject.files] if subject.is_package else [subject.entry]
    )
    for file in sources:
        text = subject.text if file == subject.entry else subject.read(file)
        if not has_conflict(text):
            continue
        # A skill about git may show the markers in a code block.
        document = parse(text)
        for marker in _CONFLICT_START.finditer(text):
            if not any(code.start < marker.start() < code.end for code in document.code_blocks):
                line = document.line(marker.start())
                yield MERGE_CONFLICT.at(subject.path(file), line, "a merge conflict starts here")


def _derived_files(subject: Subject, skill: Skill) -> Iterator[Problem]:
    stale = stale_files(skill)
    edits = direct_edits(skill) if stale else {}
    for file in stale:
        path = subject.path(file)
        if (edit := edits.get(file)) and edit.is_certain:
            yield EDITED.at(
                path, edit.line, "this generated file was edited directly, so it is stale", fix=Regenerate()
            )
        elif file not in skill.files:
            yield STALE.at(path, 1, "this generated file is missing", fix=Regenerate())
        else:
            yield STALE.at(path, 1, "this generated file is stale: its sources have changed", fix=Regenerate())
