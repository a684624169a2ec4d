"""Running commands in processes of their own, which can be killed, capped and timed."""

import os
import pkgutil
import signal
import sys
import traceback
from importlib import import_module

import skillctl

CRASHED = 99


def prepare(scratch):
    """Hide the developer's model, keys and git settings, and import once what every fork would import again."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GH_", "OPENAI_", "SKILLCTL_")):
            del os.environ[name]
    (scratch / "gitconfig").write_text("[user]\nname = tester\nemail = tester@example.com\n")
    os.environ["GIT_CONFIG_GLOBAL"] = str(scratch / "gitconfig")
    sys.stdout.reconfigure(line_buffering=True)
    for module in pkgutil.walk_packages(skillctl.__path__, "skillctl."):
        if not module.name.startswith(("skillctl.__main__", "skillctl.library.mcp", "skillctl.model")):
            import_module(module.name)
    for library in ("git", "jsonschema", "pathspec", "filelock"):
        import_module(library)


def start(work):
    """Fork, since starting Python for each of a thousand runs would take most of the time."""
    if pid := os.fork():
        return pid
    try:
        signal.alarm(120)
        os._exit(work() or 0)
    except BaseException:
        traceback.print_exc()
        os._exit(CRASHED)


def finish(pid):
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code != CRASHED, "the command ended in a traceback"
    assert code != -signal.SIGALRM, "the command hangs"
    return code
