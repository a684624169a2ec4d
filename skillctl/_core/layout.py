"""Where things live in a user's repository. Paths are relative to its root and use forward slashes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from skillctl._core.errors import SkillctlError, WrongUsage

AGENTS = ".agents"
SETTINGS = f"{AGENTS}/skillctl.yaml"
SKILLS = f"{AGENTS}/skills"
RECEIPTS = f"{AGENTS}/receipts"
HOLDOUTS = f"{AGENTS}/holdouts"
LIBRARY = f"{AGENTS}/library"
CANDIDATES = f"{AGENTS}/candidates"
LOCAL = f"{AGENTS}/.local"
CACHE = f"{LOCAL}/cache"
VERSIONS = f"{LOCAL}/versions"
OVERWRITTEN = f"{LOCAL}/overwritten"
PROPOSED = f"{LOCAL}/proposed"
"""Untracked evidence waits here once it is pushed, as `receipts/NAME/` and `holdouts/NAME/`."""

INSTALLED = f"{LOCAL}/installed"
"""An empty file for each candidate that was installed from this work tree."""
_DISPOSABLE = (CACHE, INSTALLED, f"{LOCAL}/runs", f"{LOCAL}/report.html", f"{LOCAL}/.gitignore")

PRIVATE = (CANDIDATES, LOCAL)
"""Directories that never enter git."""
_NEVER_LINKED = (RECEIPTS, HOLDOUTS, LIBRARY, *PRIVATE)
"""Whole directories are replaced and removed in these, so a symlink that a branch brings could aim that at anything."""

CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
"""In the order in which GitHub looks."""

SKILL_MD = "SKILL.md"
INSTALL_RECORD = ".skillctl-install.json"
"""In each copy that `install` makes."""

USUAL_SKILLS_DIRS = (
    SKILLS,
    ".claude/skills",
    ".github/skills",
    ".cursor/skills",
    ".codex/skills",
    ".gemini/skills",
    ".opencode/skills",
)


def checked_name(name: str) -> str:
    """Return a skill's name, or raise unless the specification allows it. It becomes a directory and a branch."""
    if len(name) > 64 or name != name.lower() or not re.fullmatch(r"[^\W_]+(-[^\W_]+)*", name):
        raise WrongUsage(
            f"{name!r} is not a skill name",
            "Use up to 64 lower-case letters, digits and single hyphens, such as http-timeouts.",
        )
    return name


def is_under(path: str, directory: str) -> bool:
    """Whether `path` is `directory` or lies below it. "" is the root."""
    return not directory or path == directory or path.startswith(f"{directory}/")


def ancestors(path: str) -> Iterator[str]:
    """Yield the directories that hold a path, from the innermost to the tree's root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def may_hold_work(path: str) -> bool:
    """Whether a path in the private directories may hold something that skillctl can't make again."""
    return path not in PRIVATE and not any(is_under(path, place) for place in _DISPOSABLE)


def stays_inside(path: str) -> bool:
    """Whether a path from an untrusted file names something below its root, and outside `.git`, on every system."""
    parsed = PureWindowsPath(path)  # splits on both kinds of slash, and knows drives
    escapes = parsed.anchor or any(part.lower() in ("..", ".git") for part in parsed.parts)
    return bool(parsed.parts) and not escapes and "\0" not in path


def inside(root: Path, path: str) -> Path:
    """Return `root / path`. Raise if symlinks or `..` lead out of `root`, into `.git`, or out of skillctl's data."""
    remedy = "Replace the symlink with the real file or directory."
    real_root, real = Path(os.path.realpath(root)), Path(os.path.realpath(root / path))
    if not real.is_relative_to(real_root) or ".git" in map(str.lower, real.relative_to(real_root).parts):
        raise SkillctlError(f"{path} leads outside {root}", remedy)
    if any(part.is_symlink() for part in (real, *real.parents)):  # only a loop outlasts `realpath`
        raise SkillctlError(f"{path} is a symlink that leads back to itself", remedy)
    if any(is_under(path, directory) for directory in _NEVER_LINKED):
        for part in (*reversed(PurePosixPath(path).parents[:-1]), PurePosixPath(path)):
            if (root / part).is_symlink():
                raise SkillctlError(f"{part} is a symlink, and skillctl keeps nothing behind one", remedy)
    return root / path


def shipped(name: str) -> Path:
    """Return the `schemas` or `hooks` directory: a wheel has it inside the package, a checkout beside it."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
