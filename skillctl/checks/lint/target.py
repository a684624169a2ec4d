"""One skill as the rules see it. Its text and frontmatter are read once, and only if a rule asks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from skillctl._core import limits
from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, Kind, check_size
from skillctl._core.text import decode
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.frontmatter import Frontmatter, read_frontmatter
from skillctl.skills.fix.files import SYNTAX_RULES, TEXT_RULES
from skillctl.skills.markdown import MarkdownDocument, parse
from skillctl.skills.package import DERIVED, SOURCES
from skillctl.skills.skill import META, SKILL_MD, WORK, Skill


@dataclass(frozen=True, eq=False)
class LintTarget:
    context: LintContext
    directory: str
    files: dict[str, Kind]
    """By path from the directory."""
    skills_dir: str
    """The directory of skills that a host would load together with this one."""

    def path(self, file: str = "") -> str:
        """Return the tree's path to one of its files, by default SKILL.md."""
        return f"{self.directory}/{file or self.entry}" if self.directory else file or self.entry

    @cached_property
    def entry(self) -> str:
        """SKILL.md, in the letter case that it has."""
        if SKILL_MD in self.files:
            return SKILL_MD
        return next((file for file in self.files if file.lower() == SKILL_MD.lower()), SKILL_MD)

    @property
    def dir_name(self) -> str:
        return self.directory.rpartition("/")[2]

    @property
    def is_package(self) -> bool:
        return is_package(self.files)

    @cached_property
    def source(self) -> str | BadInput:
        """The text of SKILL.md, or why there is none."""
        try:
            return self.read(self.entry)
        except BadInput as error:
            return error

    @property
    def text(self) -> str:
        return self.source if isinstance(self.source, str) else ""

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return read_frontmatter(self.text)

    @cached_property
    def document(self) -> MarkdownDocument:
        return parse(self.text)

    @cached_property
    def records(self) -> Skill:
        """The skill with only a package's sources and derived files."""
        present = [file for file in (*SOURCES, *DERIVED) if self.files.get(file, Kind.LINK) is not Kind.LINK]
        files = {file: File(self.context.tree.read(self.path(file))) for file in present}
        return Skill(self.dir_name, files, self.directory)

    @cached_property
    def is_drawn_from_evidence(self) -> bool:
        """Such a package quotes receipts, documents or traces, whose paths are those of some project."""
        try:
            is_package = self.is_package and self.records.is_package
            return is_package and self.records.meta.origin["kind"] not in ("manual", "import")
        except BadInput:
            return False

    @property
    def has_fix(self) -> bool:
        return SYNTAX_RULES in self.files or TEXT_RULES in self.files

    def forget_document(self) -> None:
        """Free the parsed Markdown.

        Only the text and the frontmatter are compared between skills, and a library's parses would fill memory.
        """
        vars(self).pop("document", None)

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def read(self, file: str) -> str:
        """Read a text file, through a link if it stays in the tree. Raises BadInput."""
        path = self.path(file)
        try:
            real = self.context.follow(path) if self.files.get(file) is Kind.LINK else path
            if real is None or file not in self.files:
                raise FileNotFoundError
            data = self.context.tree.read(real)
        except OSError as error:
            cause = error.strerror or "it is missing"
            raise BadInput(path, 1, f"the file can't be read: {cause.lower()}", "Restore it.") from None
        check_size(path, len(data), limits.MARKDOWN_BYTES)
        return decode(data, path)


def is_package(files: Mapping[str, object]) -> bool:
    return META in files and WORK in files
