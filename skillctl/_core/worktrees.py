"""Lock a linked worktree, because `git worktree remove` deletes git-ignored files without asking.

The lock is the `locked` file that gitrepository-layout(5) describes, as `git worktree lock` writes it.
"""

import os
from contextlib import suppress
from pathlib import Path

_REASON = (
    b"skillctl: .agents/candidates or .agents/.local holds work that git lacks. "
    b"`skillctl status` unlocks this worktree once all of it is merged; `git worktree unlock` gives it up."
)


def lock_file(root: Path) -> Path | None:
    """Return where the lock of a linked worktree goes, or None for a main worktree or a submodule."""
    if not (root / ".git").is_file():
        return None
    git_dir = root / os.fsdecode((root / ".git").read_bytes().removeprefix(b"gitdir:").strip())
    return git_dir / "locked" if (git_dir / "commondir").is_file() else None


def lock_worktree(root: Path) -> None:
    """Lock a linked worktree. An existing lock keeps its reason."""
    if lock := lock_file(root):
        with suppress(FileExistsError), lock.open("xb") as stream:
            stream.write(_REASON)


def unlock_worktree(root: Path) -> None:
    """Remove skillctl's lock, and nobody else's."""
    if (lock := lock_file(root)) and lock.is_file() and lock.read_bytes() == _REASON:
        lock.unlink()
