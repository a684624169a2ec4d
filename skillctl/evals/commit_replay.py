"""Holding rules to the whole commits that their receipts came from."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.git import Git, GitFailed
from skillctl._core.text import plain
from skillctl.evals.dry_run import dry_run_rules, within_reach
from skillctl.skills.evidence.receipts import Receipt
from skillctl.skills.fix.compare import changed_lines
from skillctl.skills.fix.engine import Depth, Result
from skillctl.skills.fix.replay import Example, Replay, culprits, replay
from skillctl.skills.fix.rule import FixRule

_COMMIT = re.compile(r"commit ([0-9a-f]{7,64})\b")
_FILES_AT_ONCE = 20
"""Few, since one conflict may be all that is asked for, and so that their syntax trees stay cached."""


def conflicts_with_commits(
    git: Git, rules: Sequence[FixRule], receipts: Sequence[Receipt], tree: Tree, paths: Collection[str]
) -> Iterator[tuple[list[str], str]]:
    """Replay every file of the commits, and name the rules that edit one differently, with the reason."""
    commits = sorted({found[1] for receipt in receipts if (found := _COMMIT.match(receipt.source))})
    for commit in commits if rules else ():
        for unchecked in _unchecked_edits(git, commit, rules):
            if _was_finished_later(unchecked, tree, paths) or not unchecked.is_mis_edit:
                continue
            # The engine's checks can only give an edit up, so only one that looks wrong needs them.
            [done] = replay(rules, [unchecked.example])
            if done.is_mis_edit:
                reason = f"commit {commit[:10]} fixed {done.example.path} differently"
                yield [rule.id for rule in culprits(rules, done)], reason


def _unchecked_edits(git: Git, commit: str, rules: Sequence[FixRule]) -> Iterator[Replay]:
    """Run the rules on the files of a commit, and yield those they edit. A shallow clone may not have the commit."""
    with suppress(GitFailed, BadInput):
        changed = git.fields("diff", "--name-only", "--no-renames", "--diff-filter=M", "-z", f"{commit}^", commit, "--")
        parent = git.at(f"{commit}^")
        paths = sorted(within_reach(rules, changed)) if parent.list() else []
        for start in range(0, len(paths), _FILES_AT_ONCE):
            for change in dry_run_rules(rules, parent, paths[start : start + _FILES_AT_ONCE], Depth.UNCHECKED):
                if change.after != change.before:
                    fixed = git.blob(f"{commit}:{change.path}", change.path)
                    old, new, got = (data.decode(errors="replace") for data in (change.before, fixed, change.after))
                    yield Replay(Example(commit, change.path, old, new), Result(got, change.edits))


def _was_finished_later(done: Replay, tree: Tree, paths: Collection[str]) -> bool:
    """Whether the commit only overlooked a place: the file is gone or confirmed, or has the rule's lines by now."""
    path = done.example.path
    if path not in paths:
        return path in tree.list(path)
    today = changed_lines("", plain(tree.read(path).decode(errors="replace"))).added
    return all(line in today for line in changed_lines(plain(done.example.before), plain(done.result.text)).added)
