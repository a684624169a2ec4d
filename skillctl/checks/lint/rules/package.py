"""A package's records follow their schemas, and its derived files are what its sources give."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, read_dir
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


def check(target: LintTarget) -> Iterator[Problem]:
    try:
        conflicts = list(_conflicts(target))
        yield from conflicts
        found = [] if conflicts or not target.is_package else list(_derived_files(target, target.records))
        yield from found
        if MANIFEST in target.files and not conflicts and not found:
            yield from _fix_files(target)
    except BadInput as error:
        fault = error.finding
        if fault.path == target.path(META) and _is_from_another_tool(target):
            message = "this package was made by another tool, so its derived files are not checked"
            remedy = "To manage it with skillctl, import it: `skillctl new NAME --from DIR`."
            yield PACKAGE_SCHEMA.at(fault.path, 1, message, remedy=remedy, doubtful=SKILL_MD in target.files)
            return
        yield PACKAGE_SCHEMA.at(fault.path, fault.line, fault.message, remedy=fault.remedy)


def person_findings(target: LintTarget) -> list[Finding]:
    """Report what a package drawn from a person fails to record. Nothing can suppress these findings."""
    if not target.is_package:
        return []
    from skillctl.skills.person_policy import is_person, preset_findings

    try:
        if not is_person(target.records):
            return []
        whole = Skill(target.dir_name, read_dir(target.context.tree, target.directory), target.directory)
        findings = preset_findings(whole, target.directory)
    except (BadInput, OSError):
        return []  # `check` has reported the file
    return [replace(finding, path=target.context.shown(finding.path)) for finding in findings]


def _is_from_another_tool(target: LintTarget) -> bool:
    """Whether the package is dot-skill's.

    dot-skill uses the same file names. Its records have a slug, and never a format.
    """
    record = target.context.tree.read(target.path(META))
    return b'"slug"' in record and b'"format"' not in record and b'"origin"' not in record


def _fix_files(target: LintTarget) -> Iterator[Problem]:
    """Report a missing fix script, or rules that can't be run."""
    command = target.records.fix_command
    for word in command:
        if word.removeprefix("./").startswith("scripts/") and word.removeprefix("./") not in target.files:
            yield MISSING.at(target.path(MANIFEST), 1, f"`fix` runs `{word}`, which is not in the skill")
    stored = [file for file in (SYNTAX_RULES, TEXT_RULES, PROOF) if file in target.files]
    if stored and target.is_package and target.records.meta.origin["kind"] == "receipts":
        from skillctl.skills.fix.storage import read_rules

        files = {file: File(target.context.tree.read(target.path(file))) for file in stored}
        read_rules(Skill("", files, target.directory or "."))


def _conflicts(target: LintTarget) -> Iterator[Problem]:
    sources = [file for file in (WORK, PERSONA, META) if file in target.files] if target.is_package else [target.entry]
    for file in sources:
        text = target.text if file == target.entry else target.read(file)
        if not has_conflict(text):
            continue
        # A skill about git may show the markers in a code block.
        document = parse(text)
        for marker in _CONFLICT_START.finditer(text):
            if not any(code.start < marker.start() < code.end for code in document.code_blocks):
                line = document.line(marker.start())
                yield MERGE_CONFLICT.at(target.path(file), line, "a merge conflict starts here")


def _derived_files(target: LintTarget, skill: Skill) -> Iterator[Problem]:
    if not skill.is_package:
        raise BadInput(target.path(META), 1, "work.md or meta.json is a link", "Replace it with the real file.")
    stale = stale_files(skill)
    edits = direct_edits(skill) if stale else {}
    for file in stale:
        path = target.path(file)
        if (edit := edits.get(file)) and edit.is_certain:
            yield EDITED.at(
                path, edit.line, "this generated file was edited directly, so it is stale", fix=Regenerate()
            )
        elif file not in skill.files:
            yield STALE.at(path, 1, "this generated file is missing", fix=Regenerate())
        else:
            yield STALE.at(path, 1, "this generated file is stale: its sources have changed", fix=Regenerate())
