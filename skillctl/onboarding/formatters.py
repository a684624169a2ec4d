"""Keeping formatters away from evidence and generated files, whose bytes are what is proven and trusted."""

import json
import re

from skillctl.base import layout
from skillctl.base.trees import Tree
from skillctl.checks.baseline import BASELINE
from skillctl.evals.scripts import RULES, RUNTIME
from skillctl.onboarding.templates import render
from skillctl.skills.package import DERIVED, SOURCES

# A source that is reformatted makes its derived files stale, so sources are covered too.
_IN_A_SKILL = (*SOURCES, *DERIVED, RUNTIME, RULES)
_SHARED = (f"{layout.RECEIPTS}/", f"{layout.HOLDOUTS}/", f"{layout.LIBRARY}/", BASELINE)
_TOOL_FILES = (".pre-commit-config.yaml", "package.json", "pyproject.toml")
_RUFF_FILES = (".ruff.toml", "ruff.toml", "pyproject.toml")


def exclusion_pattern(skills_dir: str) -> str:
    """For pre-commit's `exclude`. It means the same inside a verbose pattern."""
    shared = "|".join(re.escape(path.removeprefix(f"{layout.AGENTS}/")) for path in _SHARED)
    in_a_skill = "|".join(map(re.escape, _IN_A_SKILL))
    return f"^{re.escape(layout.AGENTS)}/({shared})|^{re.escape(skills_dir)}/[^/]+/({in_a_skill})$"


def uses(tree: Tree, root_files: list[str], tool: str) -> bool:
    if any(name.lstrip(".").startswith(tool) for name in root_files):
        return True
    return any(tool.encode() in tree.read(name) for name in _TOOL_FILES if name in root_files)


def prettier_ignore(text: str, skills_dir: str) -> str:
    """`text` with the lines that it lacks."""
    wanted = [*(f"/{path}" for path in _SHARED), *(f"/{skills_dir}/*/{file}" for file in _IN_A_SKILL)]
    missing = [line for line in wanted if line not in text.splitlines()]
    if not missing:
        return text
    before = text.rstrip("\n") + "\n\n" if text.strip() else ""
    return before + "\n".join(["# skillctl's evidence and generated files", *missing, ""])


def ruff_settings(tree: Tree, root_files: list[str], skills_dir: str) -> str:
    """For the skills folder. It extends the root's settings, so hand-written scripts are linted as before."""
    found = (name for name in _RUFF_FILES if name in root_files)
    root = next((name for name in found if name != "pyproject.toml" or b"[tool.ruff" in tree.read(name)), None)
    up = "../" * (skills_dir.count("/") + 1)
    extend = f'extend = "{up}{root}"\n' if root else ""
    patterns = [f"*/{file}" for file in _IN_A_SKILL if file.endswith((".py", ".md"))]
    return render("ruff.toml", extend=extend, patterns=json.dumps(patterns))
