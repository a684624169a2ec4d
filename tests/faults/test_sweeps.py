"""A few points of each long sweep. They fork, which a test runner's threads would make unsafe, so they run apart."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import need

pytestmark = pytest.mark.service


def sweep(module, *arguments):
    need("bwrap")
    command = [sys.executable, "-m", f"tests.faults.{module}", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def test_a_kill_a_full_disk_and_a_second_run_lose_nothing():
    scenarios = ["new", "apply", "compress"]
    assert sweep("sweep", "all", *scenarios, "--points", "1") == [
        f"{scenario}: kill 2, full 1, twice 1; nothing lost" for scenario in scenarios
    ]


def test_bad_input_is_refused_under_a_memory_cap():
    inputs = ["huge-skill", "bomb-in-evidence", "bomb-in-settings", "link-loop", "skills-dir-loop"]
    inputs += ["file-linked-outside", "agents-linked-outside", "local-linked-outside", "candidates-linked-to-git"]
    assert len(sweep("hostile", *inputs, "--only", "eval,compress,correct")) == len(inputs)
