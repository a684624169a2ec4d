"""The trees that a review reads, and the skills that differ between them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.discovery import discover
from skillctl._core.filetree import DiskTree, Kind, Tree, named
from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl.checks.lint.stale.checkout import Checkout
from skillctl.proposals.review.extract import markdown_of
from skillctl.skills.evidence.store import skills_touched
from skillctl.skills.similarity import THRESHOLD, similarity
from skillctl.skills.skill import Skill, read_skill

_MAX_RENAMES_TRIED = 2500


@dataclass(frozen=True)
class _UnignoredTree:
    """The work tree without what git ignores, which is no part of a change and may be private."""

    disk: DiskTree
    paths: frozenset[str]
    recorded: Mapping[str, Kind]
    """What the index says of each file, where git is told not to trust the disk's executable bit."""

    def list(self, under: str = "") -> dict[str, Kind]:
        kinds = ((path, kind, self.recorded.get(path, kind)) for path, kind in self.disk.list(under).items())
        return {
            path: kind if Kind.LINK in (kind, other) else other for path, kind, other in kinds if path in self.paths
        }

    def read(self, path: str) -> bytes:
        if path not in self.paths:
            raise FileNotFoundError(path)
        return self.disk.read(path)

    def is_dir(self, path: str) -> bool:
        return self.disk.is_dir(path) and bool(self.list(path))

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        return [path for path in named(self.paths, names) if self.disk.list(path)]


@dataclass(frozen=True)
class ComparedTrees:
    base_commit: str
    base: Tree
    """The base branch as it is now, whose settings and holdouts judge."""
    before: Tree
    """Where the change left that branch, so that others' later work is not taken for part of it."""
    after: Tree
    changed: tuple[str, ...]
    checkout: Checkout


@dataclass(frozen=True)
class SkillPair:
    """A skill's two versions. Both are None where only its evidence exists."""

    name: str
    before: Skill | None
    after: Skill | None

    @property
    def old_name(self) -> str:
        return self.before.name if self.before else self.name

    @property
    def differs(self) -> bool:
        old, new = (
            skill and (skill.directory, skill.digest, {path: file.kind for path, file in skill.files.items()})
            for skill in (self.before, self.after)
        )
        return old != new


def open_trees(project: Project, revision: str) -> ComparedTrees:
    git = project.git
    commit = git.commit_of(revision)
    paths = frozenset(path for path in git.project_files() if not _is_private(path))
    untracked = git.fields("ls-files", "-z", "--others", "--exclude-standard")
    changed = sorted(path for path in {*git.changed_since(commit), *untracked} if not _is_private(path))
    recorded = git.index().list() if git.ask("config", "--bool", "core.fileMode") == "false" else {}
    after = _UnignoredTree(project.tree, paths, recorded)
    start = git.fork_point(commit)
    checkout = Checkout(git, start=start, changed=changed)
    return ComparedTrees(commit, git.at(commit), git.at(start), after, tuple(changed), checkout)


def changed_skills(trees: ComparedTrees, old: Settings, new: Settings) -> list[SkillPair]:
    """Pair the two versions of each skill whose files or evidence changed."""
    found = (discover(trees.before, old.skills_dir), discover(trees.after, new.skills_dir))
    directories = sorted({directory for skills in found for directory in skills.touched(trees.changed)})
    versions = [(read_skill(trees.before, directory), read_skill(trees.after, directory)) for directory in directories]
    pairs = [SkillPair(after.name, before, after) for before, after in versions if before and after]
    removed = [before for before, after in versions if before and not after]
    pairs += _match_moves(removed, [after for before, after in versions if after and not before])
    pairs = [pair for pair in pairs if pair.differs]

    known = {name for pair in pairs for name in (pair.name, pair.old_name)}
    evidence = [path for path in trees.changed if path.startswith((f"{layout.RECEIPTS}/", f"{layout.HOLDOUTS}/"))]
    for name in set(skills_touched(evidence, new.skills_dir)) - known:
        before, after = (
            read_skill(trees.before, old.skill_dir(name)),
            read_skill(trees.after, new.skill_dir(name)),
        )
        pairs.append(SkillPair(name, before, after))
    return sorted(pairs, key=lambda pair: pair.name)


def _is_private(path: str) -> bool:
    return any(layout.is_under(path, directory) for directory in layout.PRIVATE)


def _match_moves(removed: list[Skill], added: list[Skill]) -> Iterator[SkillPair]:
    """Pair removed skills with added ones.

    A moved or renamed skill is the same skill, and still answers to its old holdouts.
    """
    compare_texts = len(removed) * len(added) <= _MAX_RENAMES_TRIED
    for after in added:
        origin = next((before for before in removed if before.name == after.name), None)
        if origin is None and compare_texts:
            origin = next((before for before in removed if _is_renamed(before, after)), None)
        removed = [before for before in removed if before is not origin]
        yield SkillPair(after.name, origin, after)
    yield from (SkillPair(before.name, before, None) for before in removed)


def _is_renamed(before: Skill, after: Skill) -> bool:
    old, new = (markdown_of(before) or "").replace(before.name, after.name), markdown_of(after) or ""
    return similarity(old, new) >= THRESHOLD
