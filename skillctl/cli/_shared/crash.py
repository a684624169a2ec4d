"""The log of an unexpected exception, which the user can attach to a bug report as it is.

It holds versions, exception types and lines of source code. Exception messages, arguments, local variables and the
environment are left out, because each can hold a key or the text of a private file.
"""

import platform
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path

from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Exit

DEBUG = "SKILLCTL_DEBUG"
"""With this environment variable set to 1, a crash also prints Python's own traceback, message included."""


class Crashed(SkillctlError):
    """A bug in skillctl or in a library."""

    code = Exit.BLOCKED


def record_crash(error: BaseException, command: str) -> Crashed:
    """Write the log, and return the error to show to the user."""
    hint = f"Messages are left out, as they may hold private data. Run it again with {DEBUG}=1 to see them."
    log = _write_log("\n".join([*_versions(command), "", *_traceback(error), hint]))
    remedy = f"Report this bug with the log {log}" if log else f"No log could be written; {DEBUG}=1 shows more."
    return Crashed(f"skillctl crashed with {type(error).__name__}", remedy)


def _write_log(text: str) -> Path | None:
    from platformdirs import user_log_path

    for directory in (user_log_path("skillctl", appauthor=False), None):  # None is the temporary directory
        with suppress(OSError):
            if directory:
                directory.mkdir(parents=True, exist_ok=True)
            prefix = f"skillctl-crash-{datetime.now(UTC):%Y%m%d-%H%M%S}-"
            with tempfile.NamedTemporaryFile(prefix=prefix, suffix=".log", dir=directory, delete=False) as log:
                log.write(f"{text}\n".encode(errors="backslashreplace"))
            return Path(log.name)
    return None


def _versions(command: str) -> Iterator[str]:
    packages = {str(package.name): package.version for package in distributions()}
    yield f"command: skillctl {command}"
    yield f"skillctl: {packages.pop('skillctl', 'not installed')}"
    yield f"python: {platform.python_implementation()} {platform.python_version()}"
    yield f"system: {platform.platform()}"
    yield f"git: {_git_version()}"
    yield "packages: " + " ".join(f"{name}=={packages[name]}" for name in sorted(packages, key=str.lower))


def _git_version() -> str:
    try:
        from skillctl._core.git import Git

        return Git(Path.cwd()).text("version").removeprefix("git version ")
    except Exception:  # this may be the very thing that crashed
        return "unknown"


def _traceback(error: BaseException | None) -> Iterator[str]:
    """Yield the stack of the exception, then that of each of its causes."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        yield f"{'Caused by ' if seen else ''}{type(error).__module__}.{type(error).__qualname__}"
        if isinstance(error, ImportError):
            yield f"  importing {error.name}"
        yield "".join(traceback.format_tb(error.__traceback__))
        seen.add(id(error))
        error = error.__cause__ or error.__context__
