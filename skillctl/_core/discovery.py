"""Find a repository's skills, wherever it keeps them. Every command uses this."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core import layout
from skillctl._core.filetree import Kind, Tree, is_real_dir, named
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
class SkillDirs:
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

        def rank(directory: str) -> tuple[int, int, str]:
            parent = self.parents[directory]
            return order.index(parent) if parent in order else len(order), directory.count("/"), directory

        found: dict[str, list[str]] = {}
        for directory in sorted(filter(self._is_in_use, self.parents), key=rank):
            found.setdefault(posixpath.basename(directory), []).append(directory)
        return dict(sorted(found.items()))

    @cached_property
    def by_name(self) -> dict[str, str]:
        """Return the directory that each skill's name refers to."""
        return {name: directories[0] for name, directories in self.namesakes.items()}

    def skill_of(self, path: str) -> str | None:
        """Return the directory of the skill that a file belongs to."""
        directory = next((directory for directory in ancestors(path) if directory in self.parents), None)
        return None if directory == "" and path.partition("/")[0] not in _ROOT_SKILL_PARTS else directory

    def touched(self, paths: Iterable[str]) -> list[str]:
        """Return the directories of the skills that have files among `paths`."""
        return sorted({directory for path in paths if (directory := self.skill_of(path))})

    def covers(self, path: str) -> bool:
        """Whether a file lies in a skill, or beside skills in their parent directory."""
        directory = self.skill_of(path)
        if directory is not None:
            # A skill that stands alone may be a whole program, whose tests are none of the skill.
            return not (self.stands_alone(directory) and is_fixture(path.removeprefix(f"{directory}/")))
        if any(layout.is_under(path, root) for root in (self.skills_dir, *layout.USUAL_SKILLS_DIRS)):
            return True
        return not self._roots.isdisjoint(ancestors(path)) and not is_fixture(path)

    def stands_alone(self, directory: str) -> bool:
        """Whether a skill lies outside every skills directory."""
        return directory in self.parents and (not directory or self.parents[directory] not in self._roots)

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(self.roots)

    def _is_in_use(self, directory: str) -> bool:
        parent = "" if self.stands_alone(directory) else self.parents[directory]
        *between, name = directory.removeprefix(parent).strip("/").split("/")
        is_copy = directory in self.copies and parent != self.skills_dir
        return bool(name) and not (name.startswith(".") or is_copy or set_aside_by(between))


def discover(tree: Tree, skills_dir: str) -> SkillDirs:
    """Find the directories with a SKILL.md, except fixtures, dependencies, samples and parts of other skills."""
    markers = [path for path in tree.find(MARKERS) if not _is_our_data(path)]
    directories = sorted(posixpath.dirname(path) for path in markers if posixpath.basename(path) == SKILL_MD)
    unlikely = {directory for directory in directories if not is_skill_place(directory, skills_dir)}
    if unlikely:  # what a host is pointed to is a skill, whatever its path looks like
        pointed_to = {*_link_targets(tree, skills_dir), *(p for it in _plugins(tree, markers) for p in it.skill_paths)}
        unlikely = {
            directory for directory in unlikely if pointed_to.isdisjoint((directory, posixpath.dirname(directory)))
        }

    parents: dict[str, str] = {}
    usual = [root for root in (skills_dir, *layout.USUAL_SKILLS_DIRS) if is_real_dir(tree, root)]
    roots, grouped, alone = dict.fromkeys(usual), set[str](), set[str]()
    for directory in (directory for directory in directories if directory not in unlikely):
        root = _root_of(directory, skills_dir)
        if directory == skills_dir or not (alone if root is None else grouped).isdisjoint(ancestors(directory)):
            continue
        parents[directory] = posixpath.dirname(directory) if root is None else root
        if directory:
            (alone if root is None else grouped).add(directory)
            roots[root or directory] = None
    # `check` must get to see a skill.md, to say that hosts miss it.
    miscased = (posixpath.dirname(path) for path in markers if path.lower().endswith("/skill.md"))
    for directory in set(miscased).difference(directories):
        if (root := _root_of(directory, skills_dir)) and is_skill_place(directory, skills_dir):
            roots[root] = None
    copies = (posixpath.dirname(path) for path in markers if path.endswith(layout.INSTALL_RECORD))
    return SkillDirs(skills_dir, parents, tuple(roots), frozenset(copies))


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


def is_skill_place(directory: str, skills_dir: str) -> bool:
    """Whether a SKILL.md in this directory is a skill, going by its path alone."""
    if _is_our_data(directory) or "node_modules" in directory.split("/"):
        return False
    if any(layout.is_under(directory, root) for root in (skills_dir, *layout.USUAL_SKILLS_DIRS)):
        return True
    root = _root_of(directory, skills_dir)
    above = (root or directory).split("/")
    is_sample = root is None and any(map(_SAMPLES.fullmatch, above))
    return not is_sample and _DEPENDENCIES.isdisjoint(above) and not is_fixture(directory)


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


def set_aside_by(directories: Iterable[str]) -> str | None:
    """Return the first of these directory names, such as `archive`, that is meant to keep skills out of use."""
    return next(filter(_SET_ASIDE.fullmatch, directories), None)


def _root_of(directory: str, skills_dir: str) -> str | None:
    if directory.startswith(f"{skills_dir}/"):
        return skills_dir
    return next((above for above in ancestors(directory) if posixpath.basename(above) == _SKILLS), None)


def _is_our_data(path: str) -> bool:
    return f"{layout.AGENTS}/" in path and any(f"/{directory}/" in f"/{path}" for directory in _OUR_DATA)


def _plugins(tree: Tree, markers: Iterable[str]) -> list[Plugin]:
    manifests = (path for path in markers if posixpath.basename(path) in MANIFEST_NAMES)
    ours = (path for path in manifests if _DEPENDENCIES.isdisjoint(path.split("/")) and not is_fixture(path))
    return list(read_plugins(tree, ours))


def _link_targets(tree: Tree, skills_dir: str) -> Iterator[str]:
    for root in dict.fromkeys((skills_dir, *layout.USUAL_SKILLS_DIRS)):
        if "/" not in root or is_real_dir(tree, posixpath.dirname(root)):
            for link in (path for path, kind in tree.list(root).items() if kind is Kind.LINK):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(tree.read(link))))
