"""Deriving a package's files from its sources.

What this writes for format 1 is frozen: other output would make every stored package stale. Derived files hold no
version, date or digest, so two edits that merge in the sources merge here too.
"""

from dataclasses import replace
from typing import Any

from skillctl._core import records
from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, Files, digest_files
from skillctl._core.records import dump_json
from skillctl._core.text import digest, plain
from skillctl.skills import frontmatter
from skillctl.skills.meta import Meta, dump_meta
from skillctl.skills.skill import MANIFEST, META, PERSONA, SKILL_MD, WORK, Skill

WORK_SKILL = "work_skill.md"
PERSONA_SKILL = "persona_skill.md"
SOURCES = (WORK, PERSONA, META)
DERIVED = (SKILL_MD, WORK_SKILL, PERSONA_SKILL, MANIFEST)
DOT_SKILL_PRIVATE_DIRS = ("knowledge/", "versions/")
"""Where dot-skill keeps raw chats and old copies."""

_NAME_LIMIT = 64
_NOTICE = "<!-- Generated from work.md, persona.md and meta.json. Edit those, then run `skillctl check --fix`. -->"


def build_package(meta: Meta, work: str, persona: str, extra: Files | None = None) -> Skill:
    return regenerate(Skill(meta.name, extra or {}).with_files({META: dump_meta(meta), WORK: work, PERSONA: persona}))


def with_meta(skill: Skill, **changes: Any) -> Skill:
    return regenerate(skill.with_files({META: dump_meta(replace(skill.meta, **changes))}))


def regenerate(skill: Skill) -> Skill:
    """Bring a package's derived files up to date. A plain skill comes back as it is."""
    return skill.with_files(derive(skill)) if skill.is_package else skill


def derive(skill: Skill) -> dict[str, File]:
    meta = skill.meta
    work, persona = (plain(skill.text(source)).strip("\n") for source in (WORK, PERSONA))
    manifest: dict[str, object] = {
        "format": meta.format,
        "name": meta.name,
        "entrypoints": {"default": SKILL_MD, "work": WORK_SKILL, "persona": PERSONA_SKILL},
    }
    if meta.fix:
        manifest["fix"] = meta.fix
    return {
        SKILL_MD: _entrypoint(meta, meta.name, work, persona),
        WORK_SKILL: _entrypoint(meta, track_name(meta.name, "work"), work),
        PERSONA_SKILL: _entrypoint(meta, track_name(meta.name, "persona"), persona),
        MANIFEST: File(dump_json(manifest)),
    }


def stale_files(skill: Skill) -> list[str]:
    """List derived files that are missing, or differ from what the sources give."""
    if not skill.is_package:
        return []
    return [
        path
        for path, file in derive(skill).items()
        if path not in skill.files or digest(skill.files[path].data) != digest(file.data)
    ]


def backup_dir(skill: Skill) -> str:
    """Return where this state's derived files are backed up before they are regenerated."""
    return f"{skill.name}/{digest_files(skill.files)[:12]}"


def track_name(name: str, track: str) -> str:
    return f"{name[: _NAME_LIMIT - len(track) - 1].rstrip('-')}-{track}"


def _entrypoint(meta: Meta, name: str, *tracks: str) -> File:
    own = {"name": name, "description": meta.description}
    fields = own | {key: value for key, value in meta.frontmatter.items() if key not in own}
    body = "\n\n".join(filter(None, (_NOTICE, *tracks)))
    return File(frontmatter.render(fields, f"{body}\n").encode())


def is_dot_skill(skill: Skill) -> bool:
    """Whether a package was made by dot-skill, another tool that uses the same file names."""
    if not skill.is_package or PERSONA not in skill.files:
        return False
    try:
        meta = records.parse(skill.files[META].data, skill.path_of(META)).data
    except BadInput:
        return False
    return not {"format", "origin"} & meta.keys() and not isinstance(meta.get("version"), int)
