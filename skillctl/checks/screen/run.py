"""The screen: what may be learned from, written to git, or sent to a model."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from pathlib import PurePosixPath

from skillctl._core import layout, records
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.findings import Finding, Severity
from skillctl._core.settings import Settings
from skillctl.checks.screen.archives import texts_in
from skillctl.checks.screen.completeness import completeness_findings, flag_findings
from skillctl.checks.screen.fields import passages_of
from skillctl.checks.screen.passages import ScreenedText, TextOrigin, screen_passage


class Profile(StrEnum):
    EVIDENCE = "evidence"
    SNAPSHOT = "snapshot"
    SKILL = "skill"
    OUTBOUND = "outbound"


_ORIGINS = {
    Profile.EVIDENCE: TextOrigin.PROSE,
    Profile.SNAPSHOT: TextOrigin.REPOSITORY,
    Profile.SKILL: TextOrigin.SKILL,
    Profile.OUTBOUND: TextOrigin.OUTBOUND,
}
_NO_SETTINGS = Settings()
_EVIDENCE_DIR = re.compile(r"(?:^|/)\.agents/(?:\.local/(?:proposed/)?)?(receipts|holdouts)/")
_EVIDENCE_KEY = re.compile(
    r"""(?:^|[{,])[ \t]*["']?(?:input_snapshot|accepted_patch|user_correction|known_limitation|rubrics
    |contains_sensitive_material|contains_private_transcript|requests_hidden_chain_of_thought)["']?[ \t]*:""",
    re.VERBOSE | re.MULTILINE,
)


def screen_text(text: str, path: str, profile: Profile, settings: Settings = _NO_SETTINGS) -> list[Finding]:
    """Screen a text.

    `path` is what findings call the text. Under the evidence profile it counts as prose, like a correction.
    """
    return _reported(screen_passage(ScreenedText(text, _ORIGINS[profile], "the text"), path), settings)


def screen_files(files: Mapping[str, bytes], settings: Settings, *, published: Tree | None = None) -> list[Finding]:
    """Screen each file under the profile for its path, apart from those that `published` has as they are."""
    skills = {str(PurePosixPath(path).parent) for path in files if PurePosixPath(path).name == "SKILL.md"}
    return [
        finding
        for path, data in files.items()
        if published is None or path not in published.list(path) or published.read(path) != data
        for finding in screen_file(
            path, data, settings, in_skill=bool(skills & set(map(str, PurePosixPath(path).parents)))
        )
    ]


def screen_file(path: str, data: bytes, settings: Settings, *, in_skill: bool = False) -> list[Finding]:
    """Screen a file. `in_skill` says that a directory above it has a SKILL.md."""
    skill_dirs = (settings.skills_dir, layout.SKILLS, layout.CANDIDATES, layout.VERSIONS, layout.LIBRARY)
    evidence_dir = _EVIDENCE_DIR.search(path)
    is_record = path.lower().endswith(records.SUFFIXES)
    if evidence_dir and is_record:
        found = _record_findings(path, data, evidence_dir[1])
    elif evidence_dir:
        found = _file_findings(path, data, TextOrigin.PROSE)
    elif in_skill or any(layout.is_under(path, directory) for directory in skill_dirs if directory != "."):
        found = _file_findings(path, data, TextOrigin.SKILL)
    elif is_record and _is_stray_record(path, data):
        found = _record_findings(path, data, directory=None)
    else:
        found = _file_findings(path, data, TextOrigin.REPOSITORY)
    return _reported(found, settings)


def _is_stray_record(path: str, data: bytes) -> bool:
    """Whether a file outside `.agents/` is evidence, by its keys or by its directory's name."""
    try:
        keys = "".join(f"{key}:\n" for key in records.parse(data, path).data)
    except BadInput:
        keys = data.decode(errors="replace")
    in_named_dir = {"receipts", "holdouts"} & set(PurePosixPath(path).parts[-3:-1])
    return bool(_EVIDENCE_KEY.search(keys) or (in_named_dir and "id:" in keys.replace('"', "")))


def _record_findings(path: str, data: bytes, directory: str | None) -> Iterator[Finding]:
    try:
        record = records.parse(data, path)
    except BadInput as error:
        yield error.finding
        yield from _file_findings(path, data, TextOrigin.REPOSITORY)
        return
    looks_like_holdout = "holdouts" in PurePosixPath(path).parts or bool({"expected", "prompt"} & record.data.keys())
    yield from flag_findings(record)
    yield from completeness_findings(record, is_holdout=directory == "holdouts" if directory else looks_like_holdout)
    for passage in passages_of(record):
        yield from screen_passage(passage, path)


def _file_findings(path: str, data: bytes, origin: TextOrigin) -> Iterator[Finding]:
    try:
        for name, text in texts_in(data, path):
            yield from screen_passage(ScreenedText(text, origin, name), path)
    except BadInput as error:
        yield error.finding


def _reported(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """Return what isn't waived, in the file's order, each once."""
    waived = {waiver["fingerprint"] for waiver in settings.section("screen").get("waivers") or ()}
    unique: dict[tuple[int, str, str], Finding] = {}
    for finding in findings:
        if finding.fingerprint not in waived:
            unique.setdefault((finding.line, finding.rule, finding.message), _with_waiver_hint(finding))
    return [unique[key] for key in sorted(unique)]


def _with_waiver_hint(finding: Finding) -> Finding:
    if not finding.fingerprint or finding.severity is Severity.WARNING:
        return finding
    hint = (
        f"If it is a false positive, list fingerprint {finding.fingerprint} under screen.waivers in {layout.SETTINGS}."
    )
    return replace(finding, remedy=f"{finding.remedy} {hint}")
