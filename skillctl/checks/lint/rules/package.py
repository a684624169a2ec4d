"""A package's records follow their schemas, and its derived files are what its sources give."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, read_folder
from skillctl._core.findings import Finding, Severity
from skillctl.checks.lint.direct_edits import direct_edits, has_conflict
from skillctl.checks.lint.rule import LintRule, Problem, Regenerate
from skillctl.checks.lint.rules.references import MISSING
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.fix.files import PROOF, SYNTAX_RULES, TEXT_RULES
from skillctl.skills.markdown import parse
from skillctl.skills.package import stale_files
from skillctl.skills.skill import MANIFEST, META, PERSONA, SKILL_MD, WORK, Skill

PACKAGE_SCHEMA = LintRule(
    "package-schema",
    Severity.ERROR,
    "A package's meta.json, manifest.json, rules or proof.json breaks its schema",
    "Correct the file.",
)
STALE = LintRule(
    "stale-derived",
    Severity.ERROR,
    "A derived file is not what the package's sources give",
    "Run `skillctl check --fix`, and stage what it writes.",
)
EDITED = LintRule(
    "edited-derived",
    Severity.ERROR,
    "A derived file was edited directly",
    "Make the edit in work.md, persona.md or meta.json, then run `skillctl check --fix`.",
)
MERGE_CONFLICT = LintRule(
    "merge-conflict",
    Severity.ERROR,
    "A file holds the markers of a merge conflict",
    "Resolve the conflict here. In a package, `skillctl check --fix` then settles the derived files.",
)
RULES = (PACKAGE_SCHEMA, STALE, EDITED, MERGE_CONFLICT)

_CONFLICT_START = re.compile(r"^<{7} ", re.MULTILINE)


def check(subject: LintTarget) -> Iterator[Problem]:
    try:
        conflicts = list(_conflicts(subject))
        yield from conflicts
        found = [] if conflicts or not subject.is_package else list(_derived_files(subject, subject.records))
        yield from found
        if MANIFEST in subject.files and not conflicts and not found:
            yield from _fix_files(subject)
    except BadInput as error:
        fault = error.finding
        if fault.path == subject.path(META) and _is_another_tools(subject):
            message = "this package was made by another tool, so its derived files are not checked"
            remedy = "To manage it with skillctl, import it: `skillctl new NAME --from FOLDER`."
            yield PACKAGE_SCHEMA.at(fault.path, 1, message, remedy=remedy, doubtful=SKILL_MD in subject.files)
            return
        yield PACKAGE_SCHEMA.at(fault.path, fault.line, fault.message, remedy=fault.remedy)


def person_findings(subject: LintTarget) -> list[Finding]:
    """What a package drawn from a person must record. No setting, comment or baseline has a say in these."""
    if not subject.is_package:
        return []
    from skillctl.skills.person_policy import is_person, preset_findings

    try:
        if not is_person(subject.records):
            return []
        whole = Skill(subject.folder_name, read_folder(subject.context.tree, subject.folder), subject.folder)
        findings = preset_findings(whole, subject.folder)
    except (BadInput, OSError):
        return []  # `check` has reported the file
    return [replace(finding, path=subject.context.shown(finding.path)) for finding in findings]


def _is_another_tools(subject: LintTarget) -> bool:
    """dot-skill uses the same file names. Its records have a slug, and never a format."""
    record = subject.context.tree.read(subject.path(META))
    return b'"slug"' in record and b'"format"' not in record and b'"origin"' not in record


def _fix_files(subject: LintTarget) -> Iterator[Problem]:
    """The script that the manifest names is there, and the rules of a learned one can be run."""
    command = subject.records.fix_command
    for word in command:
        if word.removeprefix("./").startswith("scripts/") and word.removeprefix("./") not in subject.files:
            yield MISSING.at(subject.path(MANIFEST), 1, f"`fix` runs `{word}`, which is not in the skill")
    stored = [file for file in (SYNTAX_RULES, TEXT_RULES, PROOF) if file in subject.files]
    if stored and subject.is_package and subject.records.meta.origin["kind"] == "receipts":
        from skillctl.skills.fix.storage import read_rules

        files = {file: File(subject.context.tree.read(subject.path(file))) for file in stored}
        read_rules(Skill("", files, subject.folder or "."))


def _conflicts(subject: LintTarget) -> Iterator[Problem]:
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


def _derived_files(subject: LintTarget, skill: Skill) -> Iterator[Problem]:
    if not skill.is_package:
        raise BadInput(subject.path(META), 1, "work.md or meta.json is a link", "Replace it with the real file.")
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
