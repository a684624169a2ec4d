"""The Markdown that agents take orders from: a repository's instruction files, and the pages of its skills."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillctl._core import layout, limits
from skillctl._core.discovery import SkillDirs, is_skill_place
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import Tree
from skillctl.skills.skill import META, PERSONA, WORK

INSTRUCTION_NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md")
"""The commonest, for a tree that is searched by name."""
_INSTRUCTIONS = re.compile(
    r"(?P<home>(?:.*?/)??)(?:"
    r"(?:\.claude/)?CLAUDE\.md|AGENTS(?:\.override)?\.md|GEMINI\.md|\.(?:cursor|windsurf|cline)rules"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md"
    r"|(?:\.(?:claude|cursor|windsurf)/rules|\.clinerules)/.+\.mdc?)"
)
_MARKDOWN = (".md", ".mdc", "rules")
_NOT_ORDERS = re.compile(r"(?i)(?:^|/)(?:(?:assets|templates?|examples?|evals|tests?|fixtures)/|changelog|readme)")


class Page(NamedTuple):
    path: str
    home: str
    """The directory of the project that it speaks of. In a monorepo that may be one package."""
    skill: str | None = None
    """The directory of the skill that it is a part of."""
    is_published: bool = False
    """No host loads it here. It is offered for use in other projects."""


def is_instruction_file(path: str) -> bool:
    """Whether hosts read a file of this name into every session in its project, or by its own patterns."""
    return path.endswith(_MARKDOWN) and _INSTRUCTIONS.fullmatch(path) is not None


def instruction_pages(files: Iterable[str], discovered: SkillDirs) -> Iterator[Page]:
    """Select the instruction files, except those in skills, fixtures, samples and dependencies."""
    for path in files:
        if path.endswith(_MARKDOWN) and (match := _INSTRUCTIONS.fullmatch(path)) and not discovered.skill_of(path):
            home = match["home"].rstrip("/")
            # The instructions for a project's own docs or tests lie directly in that directory.
            if is_skill_place(home if home.endswith(("test", "tests")) else posixpath.dirname(home), layout.SKILLS):
                yield Page(path, home)


def skill_pages(files: Iterable[str], discovered: SkillDirs) -> Iterator[Page]:
    """Select the Markdown of the skills. A package is read in its sources, and an installed copy not at all."""
    paths = dict.fromkeys(path for path in files if path.endswith((".md", f"/{META}")))
    for path in paths:
        skill = discovered.skill_of(path)
        if skill is None or skill in discovered.copies or not path.endswith(".md"):
            continue
        file = path[len(skill) :].lstrip("/")
        is_package = f"{skill}/{WORK}" in paths and f"{skill}/{META}" in paths
        if not _NOT_ORDERS.search(file) and (not is_package or "/" in file or file in (WORK, PERSONA)):
            skills_dir = discovered.parents[skill]
            home = "" if skills_dir == discovered.skills_dir else project_of(skills_dir)
            yield Page(path, home or "", skill, is_published=home is None)


def project_of(skills_dir: str) -> str | None:
    """Return the directory in which hosts load these skills. None for skills that are published for use elsewhere."""
    usual = next((usual for usual in layout.USUAL_SKILLS_DIRS if f"/{skills_dir}".endswith(f"/{usual}")), None)
    return None if usual is None else skills_dir.removesuffix(usual).rstrip("/")


def read_page(tree: Tree, path: str) -> bytes:
    """Read a page. One that is missing or too large is empty, and a symlink is only the name that it holds."""
    try:
        data = tree.read(path)
    except (OSError, SkillctlError):
        return b""
    return data if len(data) <= limits.MARKDOWN_BYTES else b""


def lines_holding(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Return where the lines with any of these words start and end, so that no pattern has to read the rest."""
    lines = set()
    for word in words:
        end = 0
        while (found := text.find(word, end)) >= 0:
            end = text.find("\n", found + 1) % (len(text) + 1)
            lines.add((text.rfind("\n", 0, found) + 1, end))
    return sorted(lines)
