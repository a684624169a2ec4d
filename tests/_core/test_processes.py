import os
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest

from skillctl._core import processes, validator
from skillctl._core.errors import Blocked
from skillctl._core.processes import process_tree, shell_command, split_command, wait_for

PARENT = """
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; print(flush=True); time.sleep(60)"], stdout=sys.stdout)
time.sleep({})
"""


@pytest.mark.parametrize(("sleep", "timeout", "code"), [(60, 0.01, None), (0, 30, 0)], ids=["hung", "orphaned"])
def test_no_descendant_outlives_the_block(tmp_path, sleep, timeout, code):
    reader, writer = os.pipe()
    command = [sys.executable, "-c", PARENT.format(sleep)]
    with process_tree(command, cwd=tmp_path, env=os.environ, stdout=writer) as process:
        os.close(writer)
        assert os.read(reader, 1)
        assert wait_for(process, timeout) == code
    # The pipe ends only when the grandchild, which holds it open, is gone.
    subprocess.run([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=reader, timeout=20, check=True)
    os.close(reader)


def test_windows_uses_the_shell_of_git_for_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(processes.sys, "platform", "win32")
    monkeypatch.setattr(processes.shutil, "which", {"git": str(tmp_path / "Git/mingw64/bin/git.exe")}.get)
    with pytest.raises(Blocked, match="no sh"):
        shell_command("true")
    shell = tmp_path / "Git/bin/sh.exe"
    shell.parent.mkdir(parents=True)
    shell.touch()
    assert shell_command("true") == [str(shell), "-c", "true"]


@pytest.mark.parametrize(("platform", "program"), [("win32", r"C:\bin\agent"), ("linux", "C:binagent")])
def test_a_backslash_escapes_except_on_windows(monkeypatch, platform, program):
    monkeypatch.setattr(processes.sys, "platform", platform)
    assert split_command(r'C:\bin\agent -p "a b" #1') == [program, "-p", "a b", "#1"]


def test_a_validators_output_loses_every_spelling_of_a_windows_path():
    output = r"C:\work\shop\a.py C:/work/shop/b.py /c/work/shop/c.py"
    assert validator._without_local_paths(output, PureWindowsPath(r"C:\work\shop")) == r".\a.py ./b.py ./c.py"
