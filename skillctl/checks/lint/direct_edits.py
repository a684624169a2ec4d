"""Tells a direct edit of a derived file from a change in its sources, with no history to ask.

Every line of a source is derived twice: into SKILL.md and into its track. So a line that both have came from an earlier
source, and a line that only one of them has, or lacks, is someone's edit.
"""

import re
from dataclasses import dataclass

from skillctl._core.diffs import unified_hunks
from skillctl._core.filetree import File, Files
from skillctl._core.text import plain
from skillctl.skills import frontmatter
from skillctl.skills.package import PERSONA_SKILL, WORK_SKILL, derive
from skillctl.skills.skill import MANIFEST, SKILL_MD, Skill

_MARKER = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: |$)")
_TWINS = {SKILL_MD: (WORK_SKILL, PERSONA_SKILL), WORK_SKILL: (SKILL_MD,), PERSONA_SKILL: (SKILL_MD,), MANIFEST: ()}
_PAGES = (SKILL_MD, WORK_SKILL, PERSONA_SKILL)
_OTHER_TRACK = {WORK_SKILL: PERSONA_SKILL, PERSONA_SKILL: WORK_SKILL}
_NAME_LINE = ("name:", '"name":')


@dataclass(frozen=True)
class DirectEdit:
    line: int
    added: list[str]
    removed: list[str]
    is_certain: bool
    """False in a merge, with a twin missing, for the manifest, and where either twin may be the edited one."""


def has_conflict(text: str) -> bool:
    return "<<<<<<< " in text and "\n>>>>>>> " in text


def direct_edits(skill: Skill) -> dict[str, DirectEdit]:
    """Return, for each derived file, what regenerating it would undo."""
    actual, expected = _lines(skill.files), _lines(derive(skill))
    is_merging = any(_MARKER.match(line) for file in _TWINS for line in actual[file].keys() - expected[file].keys())
    edits = {}
    for file, twins in _TWINS.items():
        if file not in skill.files:
            continue
        in_twins = {line for twin in twins for line in actual[twin]}
        added = [line for line in actual[file] if line not in expected[file] and line not in in_twins]
        # Names differ from twin to twin, so a new name in meta.json leaves each old one alone.
        is_renamed = not any(line.startswith(_NAME_LINE) and line in expected[MANIFEST] for line in actual[MANIFEST])
        added = [line for line in added if not _MARKER.match(line) and not (is_renamed and line.startswith(_NAME_LINE))]
        elsewhere = actual.get(_OTHER_TRACK.get(file, ""), {})
        lacking = [line for line in expected[file] if line not in actual[file] and line not in elsewhere]
        removed = [] if is_merging else [line for line in lacking if line in in_twins]
        if added or removed:
            line = actual[file][added[0]] if added else min(expected[file][removed[0]], len(actual[file]) or 1)
            has_twins = bool(twins) and all(twin in skill.files for twin in twins)
            edits[file] = DirectEdit(line, added, removed, has_twins and not is_merging)
    return edits if edits or is_merging else _rearranged(skill)


def _rearranged(skill: Skill) -> dict[str, DirectEdit]:
    """Find lines that were moved, indented or repeated: none is new, but SKILL.md is not its tracks end to end."""
    if not all(file in skill.files for file in _PAGES):
        return {}
    now, due = ({file: _body(files[file]) for file in _PAGES} for files in (skill.files, derive(skill)))
    tracks = [*now[WORK_SKILL], *now[PERSONA_SKILL]]
    stale = [file for file in _PAGES if now[file] != due[file]]
    if now[SKILL_MD] == tracks or not stale:
        return {}
    file = stale[0]
    before = tracks if file == SKILL_MD else due[file]
    changes = list(unified_hunks(before, now[file], context=0))
    added, removed = ([line[1:] for line in changes if line[0] == sign] for sign in "+-")
    line = _lines(skill.files)[file].get((added or removed)[0].strip(), 1)
    return {file: DirectEdit(line, added, removed, is_certain=len(stale) == 1)}


def _body(file: File) -> list[str]:
    """Return the lines with text, after the frontmatter and the notice."""
    body = frontmatter.split(plain(file.data.decode(errors="replace")))[1]
    return [line.rstrip() for line in body.split("\n") if line.strip()][1:]


def _lines(files: Files) -> dict[str, dict[str, int]]:
    """Return each derived file's lines that have text, with their numbers."""
    found = {}
    for file in _TWINS:
        text = plain(files[file].data.decode(errors="replace")) if file in files else ""
        found[file] = {line.strip(): number for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    return found
