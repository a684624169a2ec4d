"""Which files a skill's fix may touch."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property

from rapidfuzz.distance import OSA

from skillctl._core import layout
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import Kind, Tree
from skillctl._core.globs import path_matcher
from skillctl._core.limits import MEGABYTE
from skillctl._core.repository import Project
from skillctl.skills.fix.generated import is_vendored_or_built
from skillctl.skills.skill import META, WORK

_AS_IN_GITIGNORE = "Write it as in .gitignore: from the repository's root, with forward slashes, one path to an entry."
_ATTRIBUTES = ("linguist-generated", "linguist-vendored")
_BYTES_KEPT = 32 * MEGABYTE


class TrackedFiles:
    """The tracked files of the work tree, or of a commit. They are listed and read once, however many skills ask."""

    def __init__(self, project: Project, tree: Tree) -> None:
        self.project, self.tree = project, tree
        self._contents: dict[str, bytes] = {}
        self._room = _BYTES_KEPT

    def read(self, path: str) -> bytes:
        """Read a file as the tree does. Of a very large repository, the first files are kept."""
        if (data := self._contents.get(path)) is None:
            data = self.tree.read(path)
            if len(data) <= self._room:
                self._contents[path], self._room = data, self._room - len(data)
        return data

    def in_scope(self, name: str) -> list[str]:
        """List those that the skill may touch."""
        return _in_scope_of(self.project, name, self._present)

    def absent(self, name: str) -> list[str]:
        """List those that it may touch in another checkout, but that this one lacks or can't read."""
        return _in_scope_of(self.project, name, sorted({*self._paths} - {*self._present}))

    @cached_property
    def unstaged(self) -> set[str]:
        """Those with edits that the index lacks."""
        command = ("diff", "--name-only", "--diff-filter=M", "-z")
        return set(self.project.git.fields(*command) if self._is_work_tree else ())

    @property
    def _is_work_tree(self) -> bool:
        return self.tree is self.project.tree

    @cached_property
    def _paths(self) -> list[str]:
        listing = (self.project.git.index() if self._is_work_tree else self.tree).list()
        return _handwritten(self.project, (path for path, kind in listing.items() if kind is not Kind.LINK))

    @cached_property
    def _present(self) -> list[str]:
        if not self._is_work_tree:
            return self._paths
        root = self.project.root
        return [path for path in _regular_files(self.project, self._paths) if os.access(f"{root}/{path}", os.R_OK)]


def files_in_scope(project: Project, name: str, paths: Sequence[str] = ("",)) -> list[str]:
    """List the regular files at or below `paths` that the skill may touch. Directories honour .gitignore."""
    directories = [path or "." for path in paths if project.tree.is_dir(path)]
    found = {*paths, *(project.git.project_files(*directories) if directories else ())}
    return _regular_files(project, _handwritten(project, _in_scope_of(project, name, sorted(found))))


def tracked_in_scope(project: Project, name: str, tree: Tree) -> list[str]:
    """List the tracked files of the work tree, or of a commit, that the skill may touch."""
    return TrackedFiles(project, tree).in_scope(name)


def check_scopes(project: Project, name: str, *, is_applying: bool) -> None:
    """Refuse a scope that names no skill, and this skill's if it can match nothing. Either would be ignored."""
    scopes = project.settings.section("apply")
    if not scopes:
        return
    homes = (layout.CANDIDATES, layout.RECEIPTS, f"{layout.PROPOSED}/receipts")
    known = {directory.name for home in homes for directory in (project.root / home).glob("*/")}
    known |= {name, *project.skills().by_name}
    for unknown in sorted(scopes.keys() - known):
        close = get_close_matches(unknown, sorted(known), 1)
        remedy = f"Did you mean {close[0]}?" if close else "Correct the name, or remove the entry."
        raise SkillctlError(f"{layout.SETTINGS}: apply.{unknown} names no skill", remedy)
    scope, files = scopes.get(name, {}), project.git.project_files()
    for key, pattern in [(list_name, item) for list_name, items in scope.items() for item in items]:
        is_used = any(map(path_matcher([pattern.removeprefix("!")], f"apply.{name}"), files))
        if not is_used and (remedy := _slip_in(pattern, project, files)):
            raise SkillctlError(f"{layout.SETTINGS}: apply.{name}.{key}: {pattern!r} matches no file", remedy)
    if is_applying and "paths" in scope and not any(map(path_matcher(scope["paths"], f"apply.{name}"), files)):
        raise SkillctlError(f"{layout.SETTINGS}: apply.{name}.paths matches no file", _AS_IN_GITIGNORE)


def _slip_in(pattern: str, project: Project, files: Sequence[str]) -> str:
    """Tell a mistyped pattern from one that waits for files which don't exist yet. Returns the remedy."""
    if re.search(r"^\s*(#|$)|\\\w|(^|/)\.\./|//|^~|^\w:[/\\]|[{,]", pattern) or pattern.startswith(str(project.root)):
        return _AS_IN_GITIGNORE
    path = pattern.removeprefix("./").strip("/")
    directory, name = posixpath.split(path)
    siblings = {
        file.removeprefix(f"{directory}/").partition("/")[0] for file in files if layout.is_under(file, directory)
    }
    close = [other for other in sorted(siblings) if len(name) > 3 and OSA.distance(name.lower(), other.lower()) <= 1]
    return f"Did you mean {posixpath.join(directory, close[0])}?" if close and "*" not in path else ""


def _in_scope_of(project: Project, name: str, paths: Iterable[str]) -> list[str]:
    """Keep what the settings allow the skill, apart from its own files."""
    scope, paths = project.settings.section("apply").get(name, {}), list(paths)
    if any(f"{name}/" in path for path in paths):  # a skill's directory has its name, and locating it reads history
        own = f"{project.settings.skill_dir(name)}/"
        paths = [path for path in paths if not path.startswith(own)]
    is_wanted = path_matcher(scope["paths"], f"apply.{name}") if "paths" in scope else bool
    is_excepted = path_matcher(scope.get("except", []), f"apply.{name}")
    return [path for path in paths if is_wanted(path) and not is_excepted(path)]


def _handwritten(project: Project, paths: Iterable[str]) -> list[str]:
    """Leave out what is generated or vendored, and evidence and packages, whose examples show mistakes on purpose."""
    directories = (layout.RECEIPTS, layout.HOLDOUTS, layout.LIBRARY, *layout.PRIVATE, ".git")

    @cache
    def is_ours(directory: str) -> bool:
        is_package = project.tree.is_file(f"{directory}/{META}") and project.tree.is_file(f"{directory}/{WORK}")
        return bool(directory) and (is_package or directory in directories or is_ours(posixpath.dirname(directory)))

    paths = [path for path in paths if not is_ours(posixpath.dirname(path))]
    marked = _marked_by_attributes(project, paths)
    return [path for path in paths if not marked.get(path, is_vendored_or_built(path))]


def _regular_files(project: Project, paths: Iterable[str]) -> list[str]:
    """Keep the work tree's files that are no symlinks, and are reached through none."""

    @cache
    def is_real_dir(directory: str) -> bool:
        return not directory or (is_real_dir(posixpath.dirname(directory)) and project.tree.is_dir(directory))

    return [path for path in paths if project.tree.is_file(path) and is_real_dir(posixpath.dirname(path))]


def _marked_by_attributes(project: Project, paths: Sequence[str]) -> dict[str, bool]:
    """Ask .gitattributes which files are generated or vendored, and which aren't although they look it."""
    names = b"\0".join(map(os.fsencode, paths))
    fields = os.fsdecode(project.git.attempt("check-attr", "--stdin", "-z", *_ATTRIBUTES, stdin=names)[1]).split("\0")
    marked: dict[str, bool] = {}
    for path, value in zip(fields[::3], fields[2::3], strict=False):
        if value != "unspecified":
            marked[path] = marked.get(path, False) or value not in ("unset", "false")
    return marked
