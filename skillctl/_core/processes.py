"""Run and stop a subprocess together with its descendants, on Linux, macOS and Windows."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from skillctl._core.errors import Blocked

Stream = IO[bytes] | int


@contextmanager
def process_tree(
    command: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream,
    stderr: Stream = subprocess.STDOUT,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a command. On leaving the block, kill it and every process that it started, orphans included."""
    with (
        subprocess.Popen(
            command, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        ) as process,
        _killed_on_exit(process),
    ):
        yield process


def wait_for(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    """Return the exit code, or None if the process is still running after `seconds`."""
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None


def shell_command(script: str) -> list[str]:
    """Return the command that runs `script` in a POSIX shell.

    Validators and `verify` commands are committed and shared, so they mean the same on every system. On Windows the
    shell is the one that comes with Git for Windows.
    """
    if sys.platform != "win32":
        return ["/bin/sh", "-c", script]
    git = shutil.which("git")
    # This launcher puts grep, sed and the like on PATH, which usr/bin/sh.exe doesn't.
    launchers = (directory / "bin" / "sh.exe" for directory in (Path(git).parents[1:3] if git else ()))
    shell = next(filter(Path.is_file, launchers), None) or shutil.which("sh")
    if shell is None:
        raise Blocked("there is no sh to run the command in", "Install Git for Windows, which includes one.")
    return [str(shell), "-c", script]


def split_command(command: str) -> list[str]:
    """Split a command that the user typed into words. On Windows a backslash is a path separator, not an escape."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _SET_QUOTA_AND_TERMINATE = 0x0101  # the access rights that joining a job needs

    @contextmanager
    def _killed_on_exit(process: "subprocess.Popen[bytes]") -> Iterator[None]:
        """Hold the process in a job object, which its children inherit."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        member = HANDLE(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process.pid))
        kernel.AssignProcessToJobObject(job, member)
        try:
            yield
        finally:
            kernel.TerminateJobObject(job, 1)
            process.kill()  # in case it could not join the job
            kernel.CloseHandle(member)
            kernel.CloseHandle(job)

else:

    @contextmanager
    def _killed_on_exit(process: "subprocess.Popen[bytes]") -> Iterator[None]:
        """Kill the process group that the process leads."""
        try:
            yield
        finally:
            # macOS answers EPERM for a group that has only zombies left.
            with suppress(ProcessLookupError, PermissionError):
                os.kill(-process.pid, signal.SIGKILL)
