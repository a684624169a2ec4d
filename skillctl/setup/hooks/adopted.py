"""The default branch's skills, as far as a hook needs them. Reading hundreds takes too long, so they are cached."""

import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from skillctl._core import layout
from skillctl._core.atomic import write_file
from skillctl._core.discovery import MARKERS
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import Tree, named
from skillctl._core.repository import Project
from skillctl.skills.agent_index import offered_description
from skillctl.skills.fix.files import LAUNCHER, PROOF, SYNTAX_RULES, TEXT_RULES

if TYPE_CHECKING:
    from skillctl.setup.hooks.prefilter import Needs


@dataclass(frozen=True)
class AdoptedSkill:
    """A skill on the default branch."""

    name: str
    directory: str
    description: str
    """Empty if the agent is not to pick the skill by itself."""
    rule_files: Mapping[str, str] = field(default_factory=dict)
    """The texts of its rules and their proof, if the engine can run them."""
    needs: Sequence["Needs"] = ()
    """For each rule, what a file must hold for it to match."""


def adopted_skills(project: Project) -> list[AdoptedSkill]:
    """Read the adopted skills. Neither the agent's edits nor a branch under review can add to them."""
    commit = project.default_commit()
    if commit is None:
        return []
    # In git's directory, where no branch can bring a cache of its own making.
    path = Path(project.git.text("rev-parse", "--absolute-git-dir")) / "skillctl-hook.json"
    release = Path(__file__).stat().st_mtime_ns  # the version number takes longer to look up than the cache saves
    untouched: dict[str, AdoptedSkill] = {}
    with suppress(OSError, ValueError, KeyError, TypeError, SkillctlError):
        cached = json.loads(path.read_bytes())
        if cached["release"] == release:
            skills, touched = (
                [AdoptedSkill(**skill) for skill in cached["skills"]],
                _touched(project, cached["commit"], commit),
            )
            untouched = {skill.directory: skill for skill in skills if skill.directory not in touched}
            moves_skills = named(touched, MARKERS) or touched & {layout.SETTINGS, *layout.USUAL_SKILLS_DIRS}
            if len(untouched) == len(skills) and not moves_skills:
                return skills
    skills = list(_read(project, project.git.at(commit), untouched))
    with suppress(OSError):  # a read-only checkout only loses time
        write_file(path, json.dumps({"release": release, "commit": commit, "skills": [*map(vars, skills)]}).encode())
    return skills


def _touched(project: Project, older: str, newer: str) -> set[str]:
    """Return the files and directories that differ between two commits."""
    difference = ("diff-tree", "-r", "-t", "--name-only", "-z", "--end-of-options", older, newer)
    return set(project.git.fields(*difference)) if older != newer else set()


def _read(project: Project, tree: Tree, known: Mapping[str, AdoptedSkill]) -> Iterator[AdoptedSkill]:
    for name, directory in project.skills(tree).by_name.items():
        with suppress(SkillctlError):  # one broken skill must not silence the others
            yield known.get(directory) or _read_skill(tree, name, directory)


def _read_skill(tree: Tree, name: str, directory: str) -> AdoptedSkill:
    tree.list(posixpath.dirname(directory))  # one listing serves all the skills there
    skill = AdoptedSkill(name, directory, offered_description(tree.read(f"{directory}/{layout.SKILL_MD}")))
    with suppress(SkillctlError, UnicodeError):  # broken rules still leave a skill to name
        return _with_rules(skill, tree) if tree.list(f"{directory}/{LAUNCHER}") else skill
    return skill


def _with_rules(adopted: AdoptedSkill, tree: Tree) -> AdoptedSkill:
    from skillctl.setup.hooks.prefilter import needs_of
    from skillctl.skills.fix.storage import engine_rules
    from skillctl.skills.skill import read_skill

    skill = read_skill(tree, adopted.directory)
    if skill is None or not (rules := engine_rules(skill)):
        return adopted
    files = {path: skill.files[path].data.decode() for path in (SYNTAX_RULES, TEXT_RULES, PROOF) if path in skill.files}
    return AdoptedSkill(adopted.name, adopted.directory, adopted.description, files, [*map(needs_of, rules)])
