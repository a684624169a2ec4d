"""Starting a candidate by hand, or from a directory."""

import re
from pathlib import Path

from skillctl._core import records
from skillctl._core.errors import SkillctlError, WrongUsage
from skillctl._core.filetree import DiskTree, File, Kind, read_all
from skillctl._core.gitignore import ignored_files
from skillctl._core.layout import INSTALL_RECORD
from skillctl._core.repository import Project
from skillctl._core.text import BOM
from skillctl.proposals.candidate_format import RECORD, Candidate
from skillctl.proposals.candidates import current_skill, save_candidate
from skillctl.proposals.dir_edits import refuse_direct_edits
from skillctl.proposals.edit.foreign_rules import judged_here
from skillctl.proposals.ignored import ignored_in_skill
from skillctl.proposals.skill_template import template
from skillctl.skills import frontmatter
from skillctl.skills.meta import Meta, dump_meta
from skillctl.skills.package import (
    DERIVED,
    DOT_SKILL_PRIVATE_DIRS,
    build_package,
    is_dot_skill,
    regenerate,
    with_meta,
)
from skillctl.skills.skill import META, PERSONA, SKILL_MD, WORK, Skill

LONGEST_DESCRIPTION = 1024
_ORIGINALS = "references/imported"
# What a candidate and an installed copy record about themselves.
_RECORDS = (RECORD, INSTALL_RECORD)


def start_skill(project: Project, name: str, description: str | None) -> Candidate:
    check_description(description)
    title = name.replace("-", " ").capitalize()
    meta = Meta(name, description or f"{title}. Use when a task calls for it.")
    work, persona = template(WORK, title), template(PERSONA, title)
    return save_new(project, name, build_package(meta, work, persona), "Started by hand")


def save_new(project: Project, name: str, skill: Skill, note: str) -> Candidate:
    """Save a candidate under a name that no skill has yet."""
    with project.locked():
        if current_skill(project, name):
            remedy = f"Edit its files, use `skillctl correct {name}`, or choose another name."
            raise SkillctlError(f"{name} exists already", remedy)
        return save_candidate(project, name, skill, made_by="new", note=note)


def import_skill(project: Project, name: str, directory: Path, description: str | None) -> tuple[Candidate, list[str]]:
    """Import a plain skill, a package or a dot-skill package. Also returns the files that were left out."""
    check_description(description)
    if not any((directory / file).exists() for file in (SKILL_MD, WORK)):
        raise SkillctlError(f"{directory.as_posix()} holds no skill", _what_to_give(directory))
    files, left_out = _read_source(directory.resolve())
    skill, ignored = as_ours(project, Skill(name, files, directory.as_posix()), description)
    note = f"Imported from {directory.resolve().name}"
    candidate = save_candidate(project, name, judged_here(project, skill), made_by="new", note=note)
    return candidate, sorted({*left_out, *ignored})


def _what_to_give(directory: Path) -> str:
    if (directory / ".git").exists() or (directory / "HEAD").is_file():
        return f"To import from this git repository, add a branch or tag: --from {directory.as_posix()}@REF."
    return f"Give one instruction file, or a directory with a {SKILL_MD}, or with a {WORK} and a {META}."


def as_ours(project: Project, skill: Skill, description: str | None) -> tuple[Skill, list[str]]:
    """Give a skill from elsewhere our name and format. Also returns the files that were left out."""
    left_out = sorted(ignored_in_skill(project, skill.name, skill.files))
    skill = skill.with_files(dict.fromkeys(left_out))
    files, directory = skill.files, skill.directory
    if links := [path for path, file in files.items() if file.kind is Kind.LINK]:
        raise SkillctlError(f"{skill.path_of(links[0])} is a link", "Replace it with the real file.")
    if is_dot_skill(skill):
        left_out += [path for path in files if path.startswith(DOT_SKILL_PRIVATE_DIRS)]
        skill = _from_dot_skill(skill.with_files(dict.fromkeys(left_out)), description)
    elif skill.is_package:
        refuse_direct_edits(skill)
        skill = with_meta(skill, name=skill.name, description=description or skill.description)
    elif SKILL_MD in files:
        skill = _renamed(skill, description)
    else:
        raise SkillctlError(f"{directory} holds no skill", f"It needs a {SKILL_MD}, or a {WORK} with a {META}.")
    return skill, left_out


def check_description(description: str | None) -> None:
    if description is not None and not (description.strip() and len(description) <= LONGEST_DESCRIPTION):
        message = f"a description needs 1 to {LONGEST_DESCRIPTION:,} characters, or hosts drop the skill"
        raise WrongUsage(message, "Say what the skill does, and when to use it.")


def _read_source(directory: Path) -> tuple[dict[str, File], list[str]]:
    """Read the files, and list those that git ignores there: `propose` would publish a `.env`."""
    tree = DiskTree(directory)
    kinds = {path: kind for path, kind in tree.list().items() if path not in _RECORDS}
    ignored = ignored_files(directory)
    if ignored & {SKILL_MD, WORK}:  # the whole directory is ignored, as a candidate is
        ignored = set()
    wanted = read_all(tree, [path for path in kinds if path not in ignored], str(directory))
    return {path: File(data, kinds[path]) for path, data in wanted.items()}, sorted(kinds.keys() & ignored)


def _from_dot_skill(skill: Skill, description: str | None) -> Skill:
    """Convert a dot-skill package.

    The two tracks stay byte for byte. Files that ours replace are kept under `references/imported/`.
    """
    old = records.parse(skill.files[META].data, skill.path_of(META)).data
    who = skill.name if not isinstance(old.get("name"), str) else old["name"]
    profile = old["profile"] if isinstance(old.get("profile"), dict) else {}
    identity = ", ".join(str(fact) for fact in (who, profile.get("company"), profile.get("role")) if fact)
    summary = frontmatter.read(skill.text(SKILL_MD)).get("description") or old.get("summary") or identity
    meta = Meta(
        skill.name,
        description or f"{str(summary).rstrip('.。')}. Use when a task should follow the working practice of {who}.",
        origin={"kind": "import", "from": "dot-skill", "meta": old},
    )
    # Under its own name, the old SKILL.md would go live as a second skill.
    originals = {
        f"{_ORIGINALS}/{path.replace(SKILL_MD, 'combined.md')}": skill.files[path]
        for path in DERIVED
        if path in skill.files
    }
    return regenerate(skill.with_files({**originals, META: dump_meta(meta)}))


def _renamed(skill: Skill, description: str | None) -> Skill:
    """Set the name, and any new description, changing no other line."""
    text = skill.text(SKILL_MD)
    if frontmatter.split(text)[0] is None:  # a blank line may hide it, and a BOM can't follow a new one
        text = re.sub(r"\A\s*\n", "", text.removeprefix(BOM))
    header, body = frontmatter.split(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    wanted = {"name": skill.name} | ({"description": description} if description else {})
    if header is None:
        return skill.with_files({SKILL_MD: frontmatter.render(wanted, "").replace("\n", newline) + body})
    edited = header
    for key, value in wanted.items():
        if frontmatter.read(text).get(key) != value:
            entry = frontmatter.entry(key, value).replace("\n", newline)
            found = re.search(rf"""^["']?{key}["']?[ \t]*:.*\n(?:(?:\r?\n)*[ \t].*\n)*""", edited, re.MULTILINE)
            edited = edited[: found.start()] + entry + edited[found.end() :] if found else entry + edited
    start = text.index("\n") + 1
    return skill.with_files({SKILL_MD: text[:start] + edited + text[start + len(header) :]})
