"""A skill's directory, in memory: a package, or a plain skill."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from skillctl._core import layout, limits, records
from skillctl._core.discovery import discover
from skillctl._core.filetree import File, Files, Kind, Tree, check_size, digest_files, read_dir
from skillctl._core.text import decode
from skillctl.skills import frontmatter
from skillctl.skills.meta import Meta, load_meta

SKILL_MD = layout.SKILL_MD
WORK = "work.md"
PERSONA = "persona.md"
META = "meta.json"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Skill:
    name: str
    files: Files
    directory: str = field(default="", compare=False)
    """Where it was read from, for messages."""

    @property
    def is_package(self) -> bool:
        return WORK in self.files and META in self.files

    @cached_property
    def meta(self) -> Meta:
        """Packages only."""
        return load_meta(self.files[META].data, self.path_of(META))

    @cached_property
    def digest(self) -> str:
        return digest_files(self.files)

    @property
    def description(self) -> str:
        if self.is_package:
            return self.meta.description
        return str(frontmatter.read(self.text(SKILL_MD)).get("description") or "")

    @cached_property
    def fix_command(self) -> tuple[str, ...]:
        """The words of the command that fixes files; empty if the skill has none."""
        # A plain skill's manifest.json may be a resource that has nothing to do with skillctl.
        if MANIFEST not in self.files or b'"fix"' not in self.files[MANIFEST].data:
            return ()
        record = records.parse(self.files[MANIFEST].data, self.path_of(MANIFEST))
        if "fix" not in record.data:
            return ()
        command = records.validate(record, "manifest").data["fix"]
        try:
            return tuple(shlex.split(command) if isinstance(command, str) else command)
        except ValueError as error:
            raise record.error(f"fix is not a command: {error}", "Check its quotes.", "fix") from None

    def path_of(self, file: str) -> str:
        return f"{self.directory or self.name}/{file}"

    def text(self, file: str) -> str:
        """Return a Markdown file as saved, or nothing if the skill lacks it."""
        data = self.files[file].data if file in self.files else b""
        check_size(self.path_of(file), len(data), limits.MARKDOWN_BYTES)
        return decode(data, self.path_of(file))

    def with_files(self, changes: Mapping[str, File | bytes | str | None]) -> "Skill":
        """Copy the skill with files replaced. None removes one."""
        files = dict(self.files)
        for path, content in changes.items():
            if content is None:
                files.pop(path, None)
            elif isinstance(content, File):
                files[path] = content
            else:
                is_executable = path in files and files[path].kind is Kind.EXECUTABLE
                data = content.encode() if isinstance(content, str) else content
                files[path] = File(data, Kind.EXECUTABLE if is_executable else Kind.FILE)
        return replace(self, files=files)


def read_skill(tree: Tree, directory: str) -> Skill | None:
    skill = Skill(directory.rpartition("/")[2], read_dir(tree, directory), directory)
    return skill if SKILL_MD in skill.files or skill.is_package else None


def digest_of(skill: Skill | None) -> str | None:
    return skill.digest if skill else None


def skill_names(tree: Tree, skills_dir: str) -> list[str]:
    """List the names of a repository's skills, wherever it keeps them."""
    return list(discover(tree, skills_dir).by_name)
