"""skillctl deletes or overwrites only bytes that it wrote itself, or that git still has.

Each seed gives a sequence of commands and manual edits. After every command, each file that was written by hand must
still exist byte for byte: somewhere on disk, or in a commit that a ref reaches. LOST_WORK_SEEDS=100 tries more.
"""

import hashlib
import os
import random
import subprocess
from pathlib import Path

import pytest

from tests.faults.scenarios import with_a_library
from tests.support import Repo, run_skillctl
from tests.team import clone_of, merge

NAME = "http-timeouts"
CANDIDATE = f".agents/candidates/{NAME}"
STEPS = 14
COMMANDS = [
    *[("distill", NAME), ("propose", NAME, "--unproven")] * 3,
    ("correct", NAME, "--scene", "Streams", "--wrong", "Adds one", "--right", "Asks"),
    ("correct", NAME, "--section", "Verify", "--text", "Run the tests."),
    ("new", NAME, "--from", ".agents/skills/web"),
    ("rollback", NAME, "--to", "1"),
    ("retire", NAME),
    ("status", "--fetch"),
    ("check", "--fix"),
    ("compress",),
    ("eval", NAME),
    ("install", NAME, "--candidate", "--to", "../installed"),
    ("install", "--to", "../installed", "--force"),
    ("propose", NAME, "--unproven", "--out", "../saved"),
]
EDITED = [
    *[f"{CANDIDATE}/*.md"] * 3,
    f".agents/skills/{NAME}/[wp]*[ka].md",
    ".agents/.local/proposed/*/*/*.yaml",
    ".agents/.local/versions/*/[0-9]*/work.md",
    ".agents/receipts/*/*.yaml",
    ".agents/holdouts/*/*.yaml",
    ".agents/library/README.md",
    "../installed/*/SKILL.md",
    "../saved/*.json",
]
ADDED = [f"{CANDIDATE}/references/notes.md", f"{CANDIDATE}/.env", f"{CANDIDATE}/SKILL.md"]


class Team:
    def __init__(self, repo, seed):
        self.random, self.typed, self.steps = random.Random(seed), {}, []
        repo.commit("Ignore secrets", {".gitignore": ".env\n"})
        with_a_library(repo, ("web", "api"))
        self.origin = repo.add_remote()
        repo.git("worktree", "add", "-q", "-b", "other", "../other")
        self.trees, self.repo, self.reviewer = [repo, Repo(repo.root.with_name("other"))], repo, clone_of(repo)
        for tree in self.trees:
            tree.add_evidence()

    def command(self, args=None):
        args = args or self.random.choice(COMMANDS)
        os.chdir(self.repo.root)
        run = run_skillctl(*args)
        self.steps.append(f"{self.repo.root.name}: {' '.join(args)}: exit {int(run.code)}")
        assert "Traceback" not in run.text

    def edit(self):
        choices = [sorted(self.repo.root.glob(pattern)) for pattern in EDITED]
        choices = [paths for paths in choices if paths] + [[self.repo.root / path for path in ADDED]]
        path = self.random.choice(self.random.choice(choices)).resolve()
        old = path.read_bytes() if path.exists() else b""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(new := old + f"\n# Typed at step {len(self.steps)}\n".encode())
        self.typed.pop(old, None)  # the user's own overwriting
        self.typed[new] = path
        self.steps.append(f"edit {path}")

    def adopt(self):
        """Merge the proposal if it merges cleanly, and pull as `propose` advises."""
        if attempt(self.origin, "merge-tree", "--write-tree", "main", f"skillctl/{NAME}") != self.main_tree():
            try:
                merge(self.reviewer, f"skillctl/{NAME}", delete=self.random.random() < 0.5)
            except AssertionError:
                self.reviewer.git("reset", "-q", "--hard")
        self.repo.git("stash", "-q", "-u")
        if stash := attempt(self.repo, "rev-parse", "-q", "--verify", "stash"):
            self.repo.git("tag", f"stash-{len(self.steps)}", stash)
        self.repo.git("pull", "-q", "origin", "main")
        self.steps.append("merge and pull")
        self.command(("status",))

    def switch(self):
        self.repo = self.random.choice(self.trees)

    def main_tree(self):
        return self.origin.git("rev-parse", "main^{tree}")

    def lost(self):
        files = (path for path in self.repo.root.parent.rglob("*") if ".git" not in str(path) and path.is_file())
        missing = self.typed.keys() - set(map(Path.read_bytes, files))
        objects = self.repo.git("rev-list", "--all", "--objects") if missing else ""
        return [self.typed[data] for data in missing if blob_id(data) not in objects]


def blob_id(data):
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()


def attempt(repo, *args):
    return subprocess.run(["git", *args], cwd=repo.root, capture_output=True, text=True).stdout.strip()


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOST_WORK_SEEDS", "5"))))
def test_no_sequence_loses_what_was_typed(repo, seed):
    team = Team(repo, seed)
    team.command(("distill", NAME))
    for _ in range(STEPS):
        team.edit()
        team.random.choices([team.command, team.adopt, team.switch], [8, 2, 1])[0]()
        assert not team.lost(), "\n".join(team.steps)
    os.chdir(repo.root)
    attempt(repo, "worktree", "remove", "../other")
    team.repo = repo
    assert not team.lost(), "\n".join([*team.steps, "git worktree remove"])
