"""Run an untrusted command with no network, no secrets, and only the files that it is given."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillctl._core import limits
from skillctl._core.errors import Blocked
from skillctl._core.processes import process_tree, wait_for

OPT_OUT = "SKILLCTL_NO_SANDBOX"
"""An environment variable, because only the user can set one; a repository's settings must not decide this."""

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
# Not all of /usr: projects, and their holdouts, often live in /usr/src or /usr/local/src.
_PROGRAM_DIRS = ("bin", "sbin", "lib", "lib64", "libexec", "share", "pyvenv.cfg")
_SYSTEM_FILES = ("/etc/alternatives", "/etc/ld.so.cache")
# Without these, Windows programs fail to start or to find a temporary directory.
_WINDOWS_VARIABLES = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP")


class NoSandbox(Blocked):
    """The sandbox is needed, and can't start on this machine."""


@dataclass(frozen=True)
class ProcessResult:
    """The exit code of a command, with its stdout and stderr."""

    code: int | None
    """None when the command ran out of time."""
    output: str

    @property
    def failure(self) -> str:
        """Describe how the command failed; "" after success."""
        if self.code == 0:
            return ""
        how = f"was stopped after {limits.SCRIPT_SECONDS} s" if self.code is None else f"exited with {self.code}"
        return f"{how}\n{self.output[-2000:]}".rstrip()


def sandbox_problem() -> str | None:
    """Return why the sandbox can't start here, or None if it can."""
    if sys.platform != "linux":
        return "bubblewrap (bwrap) runs only on Linux"
    program = shutil.which("bwrap")
    return _probe(program) if program else "bubblewrap (bwrap) is not installed"


def run_sandboxed(command: Sequence[str], workspace: Path, readable: Sequence[Path] = ()) -> ProcessResult:
    """Run a command in the sandbox. `workspace` is the one directory that it can change."""
    if problem := sandbox_problem():
        if os.environ.get(OPT_OUT) == "1":
            return run_trusted(command, workspace)
        install = "Install bubblewrap" if sys.platform == "linux" else "Run this on Linux, as in CI"
        raise NoSandbox(
            f"this needs a sandbox, and {problem}",
            f"{install}. If you have read the script and trust it, set {OPT_OUT}=1.",
        )
    mounts = [word for directory in readable for word in ("--ro-bind", str(directory), str(directory))]
    mounts += ["--bind", str(workspace), str(workspace), "--chdir", str(workspace)]
    # bubblewrap can drop privileges but sets no limits; the shell does.
    ceilings = f"ulimit -d {limits.SCRIPT_MEMORY_BYTES // 1024}; ulimit -f {4 * limits.FILE_BYTES // 512}"
    limited = ["sh", "-c", f'{ceilings}; exec "$@"', "sh", *command]
    return run_trusted([*_bubblewrap(shutil.which("bwrap") or "bwrap"), *mounts, "--", *limited], workspace)


def run_trusted(command: Sequence[str], workspace: Path) -> ProcessResult:
    """Run a command outside the sandbox, but with the time limit and without the user's environment."""
    environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(workspace), "LC_ALL": "C.UTF-8"}
    if sys.platform == "win32":
        environment |= {name: os.environ[name] for name in _WINDOWS_VARIABLES if name in os.environ}
        environment |= {"USERPROFILE": str(workspace), "PYTHONUTF8": "1"}
    with tempfile.TemporaryFile() as output:
        try:
            with process_tree(command, cwd=workspace, env=environment, stdout=output) as process:
                code = wait_for(process, limits.SCRIPT_SECONDS)
        except OSError as error:
            return ProcessResult(127, f"{command[0]}: {error.strerror}")
        except ValueError:
            return ProcessResult(127, "the command holds a NUL character")
        output.seek(0)
        return ProcessResult(code, output.read(limits.SCRIPT_OUTPUT_BYTES).decode(errors="replace"))


def _bubblewrap(program: str) -> list[str]:
    prefixes = dict.fromkeys(("/", "/usr", "/usr/local", sys.base_prefix, sys.prefix))
    shared = [*(str(Path(prefix, directory)) for prefix in prefixes for directory in _PROGRAM_DIRS), *_SYSTEM_FILES]
    search_path = os.pathsep.join(str(Path(prefix, "bin")) for prefix in reversed(prefixes))
    return [
        program,
        *_ISOLATION,
        *("--proc", "/proc", "--dev", "/dev", "--size", str(256 * limits.MEGABYTE), "--tmpfs", "/tmp"),
        *(word for path in shared for word in ("--ro-bind-try", path, path)),
        *("--clearenv", "--setenv", "PATH", search_path, "--setenv", "HOME", "/tmp", "--setenv", "LC_ALL", "C.UTF-8"),
    ]


@cache
def _probe(program: str) -> str | None:
    ended = run_trusted([*_bubblewrap(program), "--", "true"], Path("/"))
    return f"bubblewrap can't start: {ended.output.strip()}" if ended.failure else None
