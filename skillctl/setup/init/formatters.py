"""Exclude evidence and generated files from formatters, since their exact bytes are what is proven."""

import json
import re
from collections.abc import Iterable, Sequence

from skillctl._core import layout
from skillctl._core.filetree import Tree
from skillctl.checks.lint.baseline import BASELINE
from skillctl.setup.init.templates import render
from skillctl.skills.fix.files import LAUNCHER, PROOF, SYNTAX_RULES, TEXT_RULES
from skillctl.skills.package import DERIVED, SOURCES
from skillctl.skills.skill import SKILL_MD

# A source that is reformatted makes its derived files stale, so sources are covered too.
_IN_A_SKILL = (*SOURCES, *DERIVED, LAUNCHER, PROOF, SYNTAX_RULES, TEXT_RULES)
_SHARED = (f"{layout.RECEIPTS}/", f"{layout.HOLDOUTS}/", f"{layout.LIBRARY}/", BASELINE)
_TOOL_FILES = (".pre-commit-config.yaml", "package.json", "pyproject.toml")
_RUFF_FILES = (".ruff.toml", "ruff.toml", "pyproject.toml")
_BEGIN = "# skillctl's evidence and generated files; `skillctl init` rewrites this block"
_END = "# end of skillctl's block"

OUR_PATTERN = re.compile(r"\^\[\.\]agents/\(receipts/.*?/rules\[\.\]json\)\$")
"""Finds whatever `exclusion_pattern` gave on an earlier run."""


def exclusion_pattern(skills_dir: str, hand_written: Sequence[str] = (), packages: Sequence[str] = ()) -> str:
    """Build the regex for pre-commit's `exclude`.

    It lists the hand-written skills, as only a directory's name tells their SKILL.md from a generated one.
    """
    shared = _any_of(path.removeprefix(f"{layout.AGENTS}/") for path in _SHARED)
    exception = f"(?!{_any_of(hand_written)}/{_literal(SKILL_MD)})" if hand_written else ""
    directories = f"{_literal(skills_dir)}/{exception}[^/]+"
    if packages:
        directories = f"({directories}|{_any_of(packages)})"
    return f"^{_literal(layout.AGENTS)}/{shared}|^{directories}/{_any_of(_IN_A_SKILL)}$"


def uses(tree: Tree, root_files: list[str], tool: str) -> bool:
    """Whether the files at the repository's root show that it uses a tool."""
    if any(name.lstrip(".").startswith(tool) for name in root_files):
        return True
    return any(tool.encode() in tree.read(name) for name in _TOOL_FILES if name in root_files)


def prettier_ignore(text: str, skills_dir: str, hand_written: Sequence[str], packages: Sequence[str]) -> str:
    """Return `text` with skillctl's block of ignored paths added or replaced."""
    lines = [
        *(f"/{path}" for path in _SHARED),
        *(f"/{directory}/{file}" for directory in (f"{skills_dir}/*", *packages) for file in _IN_A_SKILL),
        *(f"!/{skills_dir}/{name}/{SKILL_MD}" for name in hand_written),
    ]
    block = "\n".join([_BEGIN, *lines, _END])
    before, begin, rest = text.partition(_BEGIN)
    if begin and _END in rest:
        return before + block + rest.partition(_END)[2]
    return (text.rstrip("\n") + "\n\n" if text.strip() else "") + block + "\n"


def ruff_settings(tree: Tree, root_files: list[str], skills_dir: str) -> str:
    """Return a .ruff.toml for the skills directory. It extends the root's, so hand-written scripts stay linted."""
    found = (name for name in _RUFF_FILES if name in root_files)
    root = next((name for name in found if name != "pyproject.toml" or b"[tool.ruff" in tree.read(name)), None)
    up = "../" * (skills_dir.count("/") + 1)
    extend = f'extend = "{up}{root}"\n' if root else ""
    patterns = [f"*/{file}" for file in _IN_A_SKILL if file.endswith((".py", ".md"))]
    return render("ruff-excludes.txt", extend=extend, patterns=json.dumps(patterns))


def _any_of(texts: Iterable[str]) -> str:
    return f"({'|'.join(map(_literal, texts))})"


def _literal(text: str) -> str:
    """Escape text for a regex without backslashes, so that it reads the same in any YAML style or verbose pattern."""
    return re.sub(r"[^\w/-]", r"[\g<0>]", text)
