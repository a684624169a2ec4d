"""Find a repository's skills, wherever it keeps them. Every command uses this."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core import layout
from skillctl._core.filetree import Kind, Tree, is_real_folder, named
from skillctl._core.layout import SKILL_MD, ancestors
from skillctl._core.plugins import MANIFEST_NAMES, Plugin, read_plugins

MARKERS = (SKILL_MD, layout.INSTALL_RECORD, *MANIFEST_NAMES)
"""The names of the files that decide where skills are."""

_SKILLS = "skills"
_ROOT_SKILL_PARTS = (SKILL_MD, "references", "scripts", "assets")
_OUR_DATA = (layout.RECEIPTS, layout.HOLDOUTS, layout.LIBRARY, *layout.PRIVATE)
_DEPENDENCIES = frozenset({"node_modules", "site-packages", ".venv", ".tox", "vendor"})
_TESTS = re.compile(r"(?i)(?:.*\.)?tests?|.*[-_]tests|spec|e2e")
_FIXTURES = re.compile(r"(?i)__tests__|[._]*(?:(?:tests?[-_]?)?fixtures?|test[-_]?data)_*")
_SAMPLES = re.compile(r"(?i)[._]*(?:docs?|examples?|samples?|templates?)")
_SET_ASIDE = re.compile(
    r"(?i)[._]*(?:archived?|archives|attic|backups?|deprecated|disabled|drafts?|fixtures|old|retired|trash|versions|wip)"
)


@dataclass(frozen=True)
class SkillFolders:
    """Where one tree has its skills."""

    skills_dir: str = layout.SKILLS
    parents: Mapping[str, str] = field(default_factory=dict)
    """For each skill's directory, the skills directory that holds it. The repository itself, as a skill, is ""."""
    roots: Sequence[str] = ()
    """What to search: the directories of skills, and the skills that stand alone. Never the repository itself."""
    copies: frozenset[str] = frozenset()
    """The skills that `install` copied here."""

    @cached_property
    def namesakes(self) -> dict[str, list[str]]:
        """Return the directories of the skills in use, by name.

        A name means the first: the one in `skills_dir`, then a host's, then the nearest to the root.
        """
        order = (self.skills_dir, *layout.USUAL_SKILLS_DIRS)

        def rank(folder: str) -> tuple[int, int, str]:
            parent = self.parents[folder]
            return order.index(parent) if parent in order else len(order), folder.count("/"), folder

        found: dict[str, list[str]] = {}
        for folder in sorted(filter(self._is_in_use, self.parents), key=rank):
            found.setdefault(posixpath.basename(folder), []).append(folder)
        return dict(sorted(found.items()))

    @cached_property
    def by_name(self) -> dict[str, str]:
        """Return the directory that each skill's name refers to."""
        return {name: folders[0] for name, folders in self.namesakes.items()}

    def skill_of(self, path: str) -> str | None:
        """Return the directory of the skill that a file belongs to."""
        folder = next((folder for folder in ancestors(path) if folder in self.parents), None)
        return None if folder == "" and path.partition("/")[0] not in _ROOT_SKILL_PARTS else folder

    def touched(self, paths: Iterable[str]) -> list[str]:
        """Return the directories of the skills that have files among `paths`."""
        return sorted({folder for path in paths if (folder := self.skill_of(path))})

    def covers(self, path: str) -> bool:
        """Whether a file lies in a skill, or beside skills in their parent directory."""
        folder = self.skill_of(path)
        if folder is not None:
            # A skill that stands alone may be a whole program, whose tests are none of the skill.
            return not (self.stands_alone(folder) and is_fixture(path.removeprefix(f"{folder}/")))
        if any(layout.is_under(path, root) for root in (self.skills_dir, *layout.USUAL_SKILLS_DIRS)):
            return True
        return not self._roots.isdisjoint(ancestors(path)) and not is_fixture(path)

    def stands_alone(self, folder: str) -> bool:
        """Whether a skill lies outside every skills directory."""
        return folder in self.parents and (not folder or self.parents[folder] not in self._roots)

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(self.roots)

    def _is_in_use(self, folder: str) -> bool:
        parent = "" if self.stands_alone(folder) else self.parents[folder]
        *between, name = folder.removeprefix(parent).strip("/").split("/")
        is_copy = folder in self.copies and parent != self.skills_dir
        return bool(name) and not (name.startswith(".") or is_copy or set_aside_by(between))


def discover(tree: Tree, skills_dir: str) -> SkillFolders:
    """Find the directories with a SKILL.md, except fixtures, dependencies, samples and parts of other skills."""
    markers = [path for path in tree.find(MARKERS) if not _is_our_data(path)]
    folders = sorted(posixpath.dirname(path) for path in markers if posixpath.basename(path) == SKILL_MD)
    unlikely = {folder for folder in folders if not is_skill_place(folder, skills_dir)}
    if unlikely:  # what a host is pointed to is a skill, whatever its path looks like
        pointed_to = {*_link_targets(tree, skills_dir), *(p for it in _plugins(tree, markers) for p in it.skill_paths)}
        unlikely = {folder for folder in unlikely if pointed_to.isdisjoint((folder, posixpath.dirname(folder)))}

    parents: dict[str, str] = {}
    usual = [root for root in (skills_dir, *layout.USUAL_SKILLS_DIRS) if is_real_folder(tree, root)]
    roots, grouped, alone = dict.fromkeys(usual), set[str](), set[str]()
    for folder in (folder for folder in folders if folder not in unlikely):
        root = _root_of(folder, skills_dir)
        if folder == skills_dir or not (alone if root is None else grouped).isdisjoint(ancestors(folder)):
            continue
        parents[folder] = posixpath.dirname(folder) if root is None else root
        if folder:
            (alone if root is None else grouped).add(folder)
            roots[root or folder] = None
    # `check` must get to see a skill.md, to say that hosts miss it.
    miscased = (posixpath.dirname(path) for path in markers if path.lower().endswith("/skill.md"))
    for folder in set(miscased).difference(folders):
        if (root := _root_of(folder, skills_dir)) and is_skill_place(folder, skills_dir):
            roots[root] = None
    copies = (posixpath.dirname(path) for path in markers if path.endswith(layout.INSTALL_RECORD))
    return SkillFolders(skills_dir, parents, tuple(roots), frozenset(copies))


def may_hold_skills(tree: Tree, paths: Collection[str]) -> bool:
    """Whether any of these files may concern a skill. It spares most commits the validating of the settings."""
    if any(layout.is_under(path, root) for path in paths for root in (layout.AGENTS, *layout.USUAL_SKILLS_DIRS)):
        return True
    if named(paths, MARKERS) or any(f"/{_SKILLS}/" in f"/{path}" for path in paths):
        return True
    skills = {posixpath.dirname(path) for path in named(tree.find(MARKERS), [SKILL_MD])}
    if any(not skills.isdisjoint(ancestors(path)) for path in paths):
        return True
    # Without NULs, the key is found in UTF-16 too.
    return bool(tree.list(layout.SETTINGS)) and b"skills_dir" in tree.read(layout.SETTINGS).replace(b"\0", b"")


def discover_plugins(tree: Tree) -> list[Plugin]:
    """Read the repository's plugin and marketplace manifests."""
    return _plugins(tree, tree.find(MARKERS))


def is_skill_place(folder: str, skills_dir: str) -> bool:
    """Whether a SKILL.md in this directory is a skill, going by its path alone."""
    if _is_our_data(folder) or "node_modules" in folder.split("/"):
        return False
    if any(layout.is_under(folder, root) for root in (skills_dir, *layout.USUAL_SKILLS_DIRS)):
        return True
    root = _root_of(folder, skills_dir)
    above = (root or folder).split("/")
    is_sample = root is None and any(map(_SAMPLES.fullmatch, above))
    return not is_sample and _DEPENDENCIES.isdisjoint(above) and not is_fixture(folder)


def is_fixture(path: str) -> bool:
    """Whether a path lies among tests. A skill, a group of skills or a plugin may itself be named `test`."""
    parts = path.split("/")[:-1]
    for position, name in enumerate(parts):
        if name == _SKILLS:
            is_a_hosts = position > 0 and parts[position - 1].startswith(".")
            return not is_a_hosts and any(map(_FIXTURES.fullmatch, parts[position:]))
        if _FIXTURES.fullmatch(name) or (_TESTS.fullmatch(name) and parts[position - 1 : position] != ["plugins"]):
            return True
    return False


def set_aside_by(folders: Iterable[str]) -> str | None:
    """Return the first of these directory names, such as `archive`, that is meant to keep skills out of use."""
    return next(filter(_SET_ASIDE.fullmatch, folders), None)


def _root_of(folder: str, skills_dir: str) -> str | None:
    if folder.startswith(f"{skills_dir}/"):
        return skills_dir
    return next((above for above in ancestors(folder) if posixpath.basename(above) == _SKILLS), None)


def _is_our_data(path: str) -> bool:
    return f"{layout.AGENTS}/" in path and any(f"/{folder}/" in f"/{path}" for folder in _OUR_DATA)


def _plugins(tree: Tree, markers: Iterable[str]) -> list[Plugin]:
    manifests = (path for path in markers if posixpath.basename(path) in MANIFEST_NAMES)
    ours = (path for path in manifests if _DEPENDENCIES.isdisjoint(path.split("/")) and not is_fixture(path))
    return list(read_plugins(tree, ours))


def _link_targets(tree: Tree, skills_dir: str) -> Iterator[str]:
    for root in dict.fromkeys((skills_dir, *layout.USUAL_SKILLS_DIRS)):
        if "/" not in root or is_real_folder(tree, posixpath.dirname(root)):
            for link in (path for path, kind in tree.list(root).items() if kind is Kind.LINK):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(tree.read(link))))
