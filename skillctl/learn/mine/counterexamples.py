"""Files that a fix left alone, and rightly so."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from posixpath import dirname

from skillctl._core.filetree import Kind
from skillctl._core.git import Git, GitTree
from skillctl._core.layout import ancestors
from skillctl.learn.mine.changes import (
    FileFix,
    FixOrigin,
    UnusableFile,
    diff_entries,
    file_type,
    is_evidence_path,
    read_text,
)
from skillctl.learn.mine.needs_fix import signatures_of
from skillctl.learn.mine.split import shuffle_key
from skillctl.learn.mine.validator import passing_files
from skillctl.skills.fix.generated import is_generated

_FILES_READ = 300
_SUSPECTS_VALIDATED = 6
_COMFORTABLE_SIZE = 20_000


@dataclass(frozen=True)
class Sibling:
    path: str
    content: str
    origin: FixOrigin


@dataclass(frozen=True)
class Siblings:
    clear: list[Sibling]
    """Those that don't need the fix, near misses first."""
    suspects: list[Sibling]
    """Those that look as if they do. A sweep often misses some, so they prove nothing either way."""


def find_siblings(git: Git, changes: Sequence[FileFix], fixed_elsewhere: Collection[str] = ()) -> Siblings:
    """Look among the files of the same kind that the commit with most of the changes didn't touch."""
    [(origin, _)] = Counter(change.origin for change in changes).most_common(1)
    signatures = signatures_of(changes)
    if not signatures:  # a rewrite, or a change of white space: nothing tells which files need it
        return Siblings([], [])
    avoided = {touched.path for touched in diff_entries(git, origin)} | set(fixed_elsewhere)
    tree = GitTree(git, origin.new)
    candidates = [path for path in files_like(tree, changes) if path not in avoided]
    similarity, clear, suspects = {}, [], []
    for path in candidates[:_FILES_READ]:
        try:
            content = read_text(git, tree.blob_id(path), path)
        except UnusableFile:
            continue
        if not content.strip() or is_generated(content):
            continue
        if any(signature.occurs_in(content) for signature in signatures):
            suspects.append(Sibling(path, content, origin))
        else:
            similarity[path] = max(signature.similarity(content) for signature in signatures)
            clear.append(Sibling(path, content, origin))
    clear.sort(key=lambda sibling: (-round(similarity[sibling.path], 1), len(sibling.content) > _COMFORTABLE_SIZE))
    return Siblings(clear, suspects)


def validate_suspects(git: Git, siblings: Siblings, validator: str, changes: Sequence[FileFix]) -> Siblings:
    """Clear the suspects that pass the user's validator. They are the best near misses that there can be."""
    asked = siblings.suspects[:_SUSPECTS_VALIDATED]
    if not asked:
        return siblings
    control = next(change for change in changes if change.origin == asked[0].origin)
    passing = passing_files(git, validator, control, [sibling.path for sibling in asked])
    cleared = [sibling for sibling in asked if sibling.path in passing]
    return Siblings(cleared + siblings.clear, [sibling for sibling in siblings.suspects if sibling not in cleared])


def files_like(tree: GitTree, changes: Sequence[FileFix]) -> list[str]:
    """List handwritten files with the suffix of a changed file, the closest to one first."""
    kinds = {file_type(change.path) for change in changes}
    homes = {_lineage(dirname(change.path)) for change in changes}

    @cache
    def steps_to(directory: str) -> int:
        lineage = _lineage(directory)
        return min(len(lineage ^ home) for home in homes)

    paths = [path for path, kind in tree.list().items() if kind is not Kind.LINK and file_type(path) in kinds]
    return sorted(
        (path for path in paths if is_evidence_path(path)),
        key=lambda path: (steps_to(dirname(path)), shuffle_key(path)),
    )


def _lineage(directory: str) -> frozenset[str]:
    return frozenset((directory, *ancestors(directory)))
