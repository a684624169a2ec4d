"""The commits that wrote a mistake again after the skill against it was adopted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillctl._core.cache import read_cache, write_cache
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.filetree import File, MemoryTree
from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.evals.dry_run import within_reach
from skillctl.evals.scope import tracked_in_scope
from skillctl.skills.fix.engine import fix_texts
from skillctl.skills.fix.files import LAUNCHER
from skillctl.skills.fix.generated import is_generated
from skillctl.skills.fix.rule import FixRule

_MOST_COMMITS = 500
_AT_ONCE = 500


@dataclass(frozen=True)
class _Change:
    commit: str
    path: str
    old_blob: str
    new_blob: str


def relapses_since_adoption(project: Project, name: str, rules: Sequence[FixRule]) -> list[str] | None:
    """List the commits of the default branch that added a match, newest first. None if history can't tell."""
    git, tip = project.git, project.default_commit()
    launcher = f"{project.settings.skill_dir(name)}/{LAUNCHER}"
    adopted = tip and git.ask("log", "-1", "--first-parent", "--diff-filter=A", "--format=%H %P", tip, "--", launcher)
    is_cut_off = adopted and " " not in adopted.strip() and git.ask("rev-parse", "--is-shallow-repository") == "true"
    if not adopted or is_cut_off:
        return None
    commits = git.text("rev-list", "--no-merges", f"-{_MOST_COMMITS}", f"{adopted.split()[0]}..{tip}").split()
    scope = project.settings.section("apply").get(name)
    cache = f"relapses/{digest(str((name, scope, [(rule.digest, rule.spared) for rule in rules])))[:16]}"
    known = read_cache(project.root, cache)
    if fresh := [commit for commit in commits if commit not in known]:
        try:
            relapsed = _relapsed(project, name, rules, list(_changes(project, fresh)))
        except SkillctlError:  # a partial clone that is offline lacks old files
            return None
        known = {commit: bool(known.get(commit, commit in relapsed)) for commit in commits}
        write_cache(project.root, cache, known)
    return [commit for commit in commits if known[commit]]


def _changes(project: Project, commits: Sequence[str]) -> Iterator[_Change]:
    listing = ("diff-tree", "--stdin", "-r", "-z", "--find-renames")
    fields = iter(project.git.text(*listing, stdin="\n".join([*commits, ""]).encode()).split("\0")[:-1])
    commit = ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        old_mode, new_mode, old, new, status = field.removeprefix(":").split()
        path = [next(fields) for _ in range(2 if status.startswith("R") else 1)][-1]
        if old != new and {old_mode[:3], new_mode[:3]} <= {"100", "000"}:  # no symlink or submodule
            yield _Change(commit, path, old, new)


def _relapsed(project: Project, name: str, rules: Sequence[FixRule], changes: Sequence[_Change]) -> set[str]:
    """Find the commits after which the files that they changed have more matches in all, so moved code is none."""
    paths = MemoryTree(dict.fromkeys(within_reach(rules, (change.path for change in changes)), File(b"")))
    wanted = set(tracked_in_scope(project, name, paths))
    changes = [change for change in changes if change.path in wanted]
    growth: dict[str, int] = {}
    for start in range(0, len(changes), _AT_ONCE):
        batch = changes[start : start + _AT_ONCE]
        texts = [(one.path, _text(project, blob, one.path)) for one in batch for blob in (one.old_blob, one.new_blob)]
        counts = [len(result.edits) for result in fix_texts(rules, texts)]
        for change, before, after in zip(batch, counts[::2], counts[1::2], strict=True):
            growth[change.commit] = growth.get(change.commit, 0) + after - before
    return {commit for commit, more in growth.items() if more > 0}


def _text(project: Project, blob: str, path: str) -> str:
    try:
        data = project.git.blob(blob, path) if blob.strip("0") else b""
    except BadInput:  # too large to be written by hand
        return ""
    return "" if b"\0" in data or is_generated(data) else data.decode(errors="surrogateescape")
