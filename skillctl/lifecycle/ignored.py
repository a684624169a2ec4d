"""Leaving out git-ignored files, which go into no branch and no model request."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from skillctl.base import layout
from skillctl.base.trees import File, Files, Kind, Tree
from skillctl.base.writes import fill_folder
from skillctl.outside.git import Git, GitFailed
from skillctl.outside.project import Project
from skillctl.skills.package import DERIVED, SOURCES
from skillctl.skills.skill import Skill

_RULES = ".gitignore"
# What skillctl generates is the skill itself, whatever a broad rule such as `*.json` or `scripts/` says.
_GENERATED = ("scripts/fix.py", "scripts/rules.json", "scripts/rules.yml", *SOURCES, *DERIVED)
_GENERATED_FOLDERS = ("references/studied/", "references/imported/")


def without_ignored(project: Project, skill: Skill) -> Skill:
    """Return the skill without the files that git ignores, or would ignore once it is in the skills folder."""
    return skill.with_files(dict.fromkeys(ignored_in_skill(project, skill.name, skill.files)))


def ignored_in_skill(project: Project, name: str, files: Files) -> set[str]:
    """Return the paths among a skill's files that git would ignore in the skills folder."""
    folder = project.settings.skill_folder(name)
    paths = [path for path in files if path not in _GENERATED and not path.startswith(_GENERATED_FOLDERS)]
    own_rules = {path: file for path, file in files.items() if PurePosixPath(path).name == _RULES}
    return _ignored_below(project, folder, paths, own_rules)


def ignored_evidence(project: Project, folder: str, paths: Collection[str]) -> set[str]:
    """Return those of `paths`, which lie in the evidence folder `folder`, that must not be pushed."""
    if paths and is_ignored(project, folder) and not is_ignored(project, layout.AGENTS):
        return set(paths) - _tracked(project, folder)
    return _ignored_by_name(project, folder, paths)


def is_ignored(project: Project, folder: str) -> bool:
    """Whether git ignores a whole folder, which need not exist."""
    return f"{folder}/" in _check_ignore(project, [f"{folder}/"], {})


@dataclass(frozen=True)
class EvidenceTree:
    """The work tree, without the holdouts that git ignores by name. The private ones are there to be run."""

    project: Project

    def list(self, under: str = "") -> dict[str, Kind]:
        kinds = self.project.tree.list(under)
        ignored = _ignored_by_name(self.project, under, kinds) if under.startswith(f"{layout.HOLDOUTS}/") else set()
        return {path: kind for path, kind in kinds.items() if path not in ignored}

    def read(self, path: str) -> bytes:
        return self.project.tree.read(path)

    def is_folder(self, path: str) -> bool:
        return self.project.tree.is_folder(path)


def _ignored_by_name(project: Project, folder: str, paths: Collection[str]) -> set[str]:
    below = [path.removeprefix(f"{folder}/") for path in paths if path != folder]
    return {f"{folder}/{path}" for path in _ignored_below(project, folder, below, {})}


def _ignored_below(project: Project, folder: str, paths: Collection[str], own_rules: Files) -> set[str]:
    if not paths:
        return set()
    rules = {f"{folder}/{path}": file for path, file in own_rules.items()}
    found = _check_ignore(project, [f"{folder}/", *(f"{folder}/{path}" for path in paths)], rules)
    ignored = {path for path in paths if f"{folder}/{path}" in found}
    if f"{folder}/" in found:
        # The user asked for this folder by name, so only the rules that name its files hold them back.
        ignored = _check_ignore(project, paths, _rules_for(project.tree, folder, paths) | dict(own_rules))
    tracked = _tracked(project, folder) if ignored else set()
    return {path for path in ignored if f"{folder}/{path}" not in tracked}


def _tracked(project: Project, folder: str) -> set[str]:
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
    names = {str(parent / _RULES) for path in paths for parent in PurePosixPath(path).parents}
    places = {name: str(PurePosixPath(folder, name)) for name in names}
    return {
        name: File(tree.read(place))
        for name, place in places.items()
        if tree.list(place).get(place) in (Kind.FILE, Kind.EXECUTABLE)
    }
