"""Finding a skill in an upstream commit, and making it fit to be ours."""

import posixpath

from skillctl._core import layout
from skillctl._core.discovery import discover
from skillctl._core.errors import SkillctlError, refuse_errors
from skillctl._core.filetree import Kind, Tree, placed, read_dir
from skillctl._core.repository import Project
from skillctl.checks.screen.run import screen_files
from skillctl.proposals.edit.new import as_ours
from skillctl.proposals.upstream.remote import Ref, Remote
from skillctl.skills.pin import PIN, Pin, shared_digest, with_pin
from skillctl.skills.skill import SKILL_MD, Skill

_NAMED = 12


def choose_path(tree: Tree, url: str, name: str, path: str | None) -> str:
    """Return the directory that the user gave, or else that of the skill with this name, or of the only one."""
    if path is not None:
        given = posixpath.normpath(path.replace("\\", "/").removesuffix(SKILL_MD)).strip("/")
        given = "" if given == "." else given
        if (not given or layout.stays_inside(given)) and has_skill(tree, given):
            return given
    skills = discover(tree, layout.SKILLS)
    directories = sorted(skills.by_name.values()) or list(skills.parents)
    if path is None and (name in skills.by_name or len(directories) == 1):
        return skills.by_name.get(name, directories[0])
    listed = ", ".join(directories[:_NAMED]) + (", ..." if directories[_NAMED:] else "")
    problem = f"no skill named {name}" if path is None else f"no skill in {path}"
    raise SkillctlError(
        f"{url} has {problem}", f"Give --path one of these: {listed}." if listed else "It has no SKILL.md."
    )


def has_skill(tree: Tree, directory: str) -> bool:
    return bool(tree.list(posixpath.join(directory, SKILL_MD)))


def read_upstream(project: Project, tree: Tree, path: str, name: str, label: str) -> Skill:
    """Read a skill, under our name for it. `label` stands for its directory in messages."""
    files = {file: data for file, data in read_dir(tree, path).items() if file not in (PIN, layout.INSTALL_RECORD)}
    if odd := [file for file, data in files.items() if data.kind is Kind.LINK or not layout.stays_inside(file)]:
        raise SkillctlError(f"{label}/{odd[0]} is a symlink, or leads out of the skill", "Upstream must replace it.")
    return as_ours(project, Skill(name, files, label), None)[0]


def fetch_skill(project: Project, remote: Remote, ref: Ref, path: str, name: str) -> tuple[Skill, Pin]:
    """Fetch and screen a skill, and pin it."""
    tree = require_tree(remote, ref)
    label = posixpath.join(f"upstream@{ref.commit[:8]}", path).rstrip("/")
    skill = read_upstream(project, tree, path, name, label)
    refuse_errors(
        screen_files({file: data.data for file, data in placed(skill.files, label).items()}, project.settings)
    )
    pin = Pin(remote.url, ref.name, ref.kind, path, ref.commit, shared_digest(skill))
    return with_pin(skill, pin), pin


def require_tree(remote: Remote, ref: Ref) -> Tree:
    tree = remote.tree(ref.commit)
    if tree is None:
        raise SkillctlError(f"{ref.name} in {remote.url} is no commit, or has just gone", "Try again.")
    return tree
