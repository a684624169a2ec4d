"""Ask git which files it ignores, or would ignore. Those go into no branch and no model request."""

import os
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from skillctl._core.atomic import fill_folder
from skillctl._core.filetree import File, Files, Kind, Tree
from skillctl._core.git import Git, GitFailed
from skillctl._core.repository import Project

GITIGNORE = ".gitignore"


def ignored_files(folder: Path) -> set[str]:
    """List the untracked files below `folder` that its own repository ignores; none outside a repository."""
    # Someone else's repository could name a command as its monitor.
    listing = ("-c", "core.fsmonitor=", "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    return set((Git(folder).ask(*listing) or "").split("\0")) - {""}


def is_ignored(project: Project, folder: str) -> bool:
    """Whether git ignores a whole directory, which need not exist."""
    return f"{folder}/" in _check_ignore(project, [f"{folder}/"], {})


def ignored_below(project: Project, folder: str, paths: Collection[str], own_rules: Files) -> set[str]:
    """Return those of `paths` that git would ignore in `folder`, once the .gitignore files `own_rules` lay there."""
    if not paths:
        return set()
    rules = {f"{folder}/{path}": file for path, file in own_rules.items()}
    found = _check_ignore(project, [f"{folder}/", *(f"{folder}/{path}" for path in paths)], rules)
    ignored = {path for path in paths if f"{folder}/{path}" in found}
    if f"{folder}/" in found:
        # The user asked for this directory by name, so only the rules that name its files hold them back.
        ignored = _check_ignore(project, paths, _rules_for(project.tree, folder, paths) | dict(own_rules))
    tracked = tracked_files(project, folder) if ignored else set()
    return {path for path in ignored if f"{folder}/{path}" not in tracked}


def tracked_files(project: Project, folder: str) -> set[str]:
    """List the files below `folder` that the index or the default branch has. No rule ignores those."""
    return {*project.git.fields("ls-files", "-z", "--", folder), *project.default_tree().list(folder)}


def _check_ignore(project: Project, paths: Collection[str], more_rules: Files) -> set[str]:
    """Ask git in a scratch work tree that holds only the rules, as the files may not be in their place yet."""
    rules = _rules_for(project.tree, "", paths)
    for path, file in more_rules.items():
        if file.kind is not Kind.LINK:
            rules[path] = File(rules.get(path, File(b"")).data + b"\n" + file.data)
    git_dir = project.git.text("rev-parse", "--absolute-git-dir")
    with TemporaryDirectory(prefix="skillctl-") as scratch:
        fill_folder(Path(scratch), rules)
        for folder in (path for path in paths if path.endswith("/")):
            Path(scratch, folder).mkdir(parents=True, exist_ok=True)
        # "./" keeps a leading colon from being read as pathspec magic.
        asked = {f"./{path.rstrip('/')}": path for path in paths}
        env = {"GIT_DIR": git_dir, "GIT_WORK_TREE": scratch, "GIT_LITERAL_PATHSPECS": "0"}
        code, output, complaint = Git(Path(scratch)).attempt(
            "check-ignore", "--no-index", "-z", "--stdin", stdin=os.fsencode("\0".join(asked)), env=env
        )
    if code > 1:
        raise GitFailed(f"git check-ignore failed: {complaint.decode(errors='replace').strip()}")
    return {asked[path] for path in os.fsdecode(output).split("\0") if path}


def _rules_for(tree: Tree, folder: str, paths: Collection[str]) -> dict[str, File]:
    """Read the .gitignore files that lie on the way from `folder` to `paths`, by their path from `folder`."""
    names = {str(parent / GITIGNORE) for path in paths for parent in PurePosixPath(path).parents}
    places = {name: str(PurePosixPath(folder, name)) for name in names}
    return {
        name: File(tree.read(place))
        for name, place in places.items()
        if tree.list(place).get(place) in (Kind.FILE, Kind.EXECUTABLE)
    }
