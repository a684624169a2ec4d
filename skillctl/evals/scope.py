"""Which files a skill's fix may touch."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache

from skillctl.base import layout
from skillctl.base.errors import SkillctlError
from skillctl.base.patterns import path_matcher
from skillctl.base.trees import Kind, Tree
from skillctl.outside.project import Project
from skillctl.skills.fix.generated import is_vendored_or_built
from skillctl.skills.skill import META, WORK

_ATTRIBUTES = ("linguist-generated", "linguist-vendored")


def files_in_scope(project: Project, name: str, paths: Sequence[str] = ("",)) -> list[str]:
    """List the regular files at or below `paths` that the skill may touch. Folders honour .gitignore."""
    folders = [path or "." for path in paths if project.tree.is_folder(path)]
    found = {*paths, *(project.git.project_files(*folders) if folders else ())}
    is_real_folder = cache(lambda folder: os.path.realpath(project.root / folder) == str(project.root / folder))
    allowed = _allowed(project, name, sorted(found))
    return [path for path in allowed if project.tree.is_file(path) and is_real_folder(posixpath.dirname(path))]


def tracked_in_scope(project: Project, name: str, tree: Tree) -> list[str]:
    """List the tracked files of the work tree, or of a commit, that the skill may touch."""
    if tree is project.tree:
        tracked = set(project.git.fields("ls-files", "-z"))
        return [path for path in files_in_scope(project, name) if path in tracked]
    return _allowed(project, name, [path for path, kind in tree.list().items() if kind is not Kind.LINK])


def check_scopes(project: Project, name: str) -> None:
    """Refuse a scope that names no skill, and this skill's if it can match nothing. Either would be ignored."""
    scopes = project.settings.section("apply")
    if not scopes:
        return
    homes = (layout.CANDIDATES, layout.RECEIPTS, f"{layout.PROPOSED}/receipts")
    known = {folder.name for home in homes for folder in (project.root / home).glob("*/")}
    known |= {name, *project.skills().by_name}
    for unknown in sorted(scopes.keys() - known):
        close = get_close_matches(unknown, sorted(known), 1)
        remedy = f"Did you mean {close[0]}?" if close else "Correct the name, or remove the entry."
        raise SkillctlError(f"{layout.SETTINGS}: apply.{unknown} names no skill", remedy)
    scope, files = scopes.get(name, {}), project.git.project_files()
    # A wildcard may well wait for files that don't exist yet; a plain path that isn't there is mistyped.
    lists = [("paths", scope["paths"])] if "paths" in scope else []
    lists += [(key, [pattern]) for key in scope for pattern in scope[key] if not re.search(r"[*?\[]|^!", pattern)]
    for key, patterns in lists:
        is_there = any(layout.stays_inside(path) and (project.root / path).exists() for path in patterns)
        if not is_there and not any(map(path_matcher(patterns, f"apply.{name}"), files)):
            message = f"{layout.SETTINGS}: apply.{name}.{key}: {', '.join(patterns) or '[]'} matches no file"
            raise SkillctlError(message, "Write it as in .gitignore, from the repository's root.")


def _allowed(project: Project, name: str, paths: Iterable[str]) -> list[str]:
    scope = project.settings.section("apply").get(name, {})
    is_wanted = path_matcher(scope["paths"], f"apply.{name}") if "paths" in scope else bool
    is_excepted, is_ours = path_matcher(scope.get("except", []), f"apply.{name}"), _own_files(project, name)
    paths = [path for path in paths if is_wanted(path) and not is_excepted(path) and not is_ours(path)]
    marked = _marked_by_attributes(project, paths)
    return [path for path in paths if not marked.get(path, is_vendored_or_built(path))]


def _own_files(project: Project, name: str) -> Callable[[str], bool]:
    """Evidence and the examples in packages show the mistake on purpose."""
    folders = (layout.RECEIPTS, layout.HOLDOUTS, layout.LIBRARY, *layout.PRIVATE, project.settings.skill_folder(name))

    @cache
    def is_ours(folder: str) -> bool:
        is_package = project.tree.is_file(f"{folder}/{META}") and project.tree.is_file(f"{folder}/{WORK}")
        return bool(folder) and (is_package or folder in (*folders, ".git") or is_ours(posixpath.dirname(folder)))

    return lambda path: is_ours(posixpath.dirname(path))


def _marked_by_attributes(project: Project, paths: Sequence[str]) -> dict[str, bool]:
    """Ask .gitattributes which files are generated or vendored, and which aren't although they look it."""
    names = b"\0".join(map(os.fsencode, paths))
    fields = os.fsdecode(project.git.attempt("check-attr", "--stdin", "-z", *_ATTRIBUTES, stdin=names)[1]).split("\0")
    marked: dict[str, bool] = {}
    for path, value in zip(fields[::3], fields[2::3], strict=False):
        if value != "unspecified":
            marked[path] = marked.get(path, False) or value not in ("unset", "false")
    return marked
