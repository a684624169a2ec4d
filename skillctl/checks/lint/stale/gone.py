"""Decides whether what a page names is something that the repository had and no longer has."""

import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from skillctl._core import layout
from skillctl._core.filetree import Tree
from skillctl._core.layout import ancestors
from skillctl.checks.lint.pages import Page, read_page
from skillctl.checks.lint.stale.checkout import Checkout
from skillctl.checks.lint.stale.definitions import (
    SOURCE_SUFFIXES,
    Subject,
    defines,
    is_included,
    may_generate,
    package_section,
    subject_of,
)
from skillctl.checks.lint.stale.mentions import Mention, is_distinctive
from skillctl.checks.lint.stale.removals import Removal

_MOST_RENAMES = 8
_MOVED_TOGETHER = 0.7  # of its files, for a directory to count as renamed
_AUTHORED = (*SOURCE_SUFFIXES, ".md", ".mdx", ".rst")


class Loss(NamedTuple):
    removal: Removal
    is_exact: bool
    """The mention can mean nothing else."""
    anchor: str = ""
    """The directory that a path is written from."""


@dataclass(frozen=True)
class Gone:
    checkout: Checkout
    tree: Tree

    @cached_property
    def traces(self) -> dict[Subject, set[str]]:
        """Text that a line must hold to name something that is gone. The longer it is, the fewer lines are read."""
        found: dict[Subject, set[str]] = defaultdict(set)
        for (subject, name), removals in self._removals.items():
            if subject is Subject.SYMBOL:
                found[subject].add(name if is_distinctive(name) else f"{name}(")
            elif subject is not Subject.PATH:
                found[subject] |= {f" {each.name}" for each in removals}
            elif name in self._by_last_part:  # alone, it may mean the other file of that name
                found[subject] |= {f"./{name}", f"({name}", *("/".join(each.file.split("/")[-2:]) for each in removals)}
            else:
                found[subject] |= {name} if "." in name else {f"{name}/", f"/{name}", f"({name}"}
        return found

    def loss_of(self, page: Page, mention: Mention, *, is_link: bool) -> Loss | None:
        if mention.subject is Subject.PATH:
            return self._path(page, mention.name, is_link=is_link)
        removals = self._removals.get((mention.subject, mention.name))
        if not removals:
            return None
        if mention.subject is Subject.SYMBOL:
            return next((Loss(each, False) for each in removals if not _is_another_skills(each, page)), None)
        return self._command(page, mention, removals)

    def knows(self, page: Page, written: str) -> bool:
        """Whether the repository has or had a path. A published skill's must be written from the root to count."""
        name = posixpath.normpath(
            posixpath.join(posixpath.dirname(page.path), written) if "../" in written else written
        )
        last = posixpath.basename(name)
        removed = (each.file for each in self._removals.get((Subject.PATH, last), ()))
        paths = (*self._by_last_part.get(last, ()), *removed)
        return written in paths if page.is_published else any(_ends_in(path, name.lstrip("/")) for path in paths)

    def may_be_gone(self, mention: Mention) -> bool:
        return (mention.subject, mention.name.rstrip("/").rpartition("/")[2]) in self._removals

    def successor(self, removal: Removal) -> str | None:
        """Follow renames to the name or path that is there today."""
        for _ in range(_MOST_RENAMES):
            new = self._moved_to(removal) if removal.subject is Subject.PATH else removal.successor
            if new is None or self._is_there(removal, new):
                return new
            later = (each for each in self._removals.get((removal.subject, posixpath.basename(new)), ()))
            if (following := next((each for each in later if each.name == new), None)) is None:
                break
            removal = following
        return None

    def is_made_at_run_time(self, removal: Removal) -> bool:
        """Whether a path is an output or local state: git ignores it, or it held only data and code still names it."""
        is_data = not any(path.endswith(_AUTHORED) for path in self._files_of(removal))
        name = posixpath.basename(removal.file)
        is_named = is_data and self.checkout.is_in_code(name if "." in name else removal.file)
        return is_named or self.checkout.is_ignored(removal.file)

    def _files_of(self, removal: Removal) -> list[str]:
        """List the files that went with a path."""
        return [path for path in self._deleted[removal.commit] if layout.is_under(path, removal.file)]

    def _is_there(self, removal: Removal, name: str) -> bool:
        if removal.subject is Subject.PATH:
            return name in self.checkout.paths
        if removal.subject is Subject.SYMBOL:
            return self.checkout.is_in_code(name)
        return defines(removal.subject, read_page(self.tree, removal.file), name)

    def _moved_to(self, removal: Removal) -> str | None:
        renames = self.checkout.renames(removal.commit)
        if removal.file in renames:
            return renames[removal.file]
        inside = self._files_of(removal)
        tails = {renames[path]: path.removeprefix(removal.file) for path in inside if path in renames}
        places = Counter(new.removesuffix(tail) for new, tail in tails.items() if new.endswith(tail))
        return next((place for place, count in places.items() if count >= _MOVED_TOGETHER * len(inside)), None)

    def _path(self, page: Page, written: str, *, is_link: bool) -> Loss | None:
        name = posixpath.normpath(written).lstrip("/")
        removals = self._removals.get((Subject.PATH, posixpath.basename(name)), [])
        # Authors write a path from the page, from its skill, from its project or from the root.
        anchors = [""] if written.startswith("/") else list(ancestors(page.path))
        meant = {posixpath.normpath(posixpath.join(anchor, name)): anchor for anchor in anchors}
        if any(path in self.checkout.paths for path in meant):
            return None
        namesakes = [path for path in self._by_last_part.get(posixpath.basename(name), ()) if _ends_in(path, name)]
        is_anchored = is_link or written.startswith(("./", "../"))
        if removal := next((each for each in removals if each.file in meant), None):
            if page.skill is not None and self._is_a_skills_own(removal, page.skill, is_link=is_link):
                return None
            if self.checkout.has(removal.file) or (namesakes and "/" not in name and not is_anchored):
                return None
            is_clear = not namesakes or is_link or self.successor(removal) in namesakes
            if not is_clear and "." not in posixpath.basename(name):  # such as lib/tasks, which every package has
                return None
            return Loss(removal, is_clear and ("/" in name or is_anchored), meant[removal.file])
        endings = (each for each in removals if _ends_in(each.file, name) and not _is_another_skills(each, page))
        removal = next(endings, None)
        if removal is None or namesakes or is_anchored or written.startswith("/"):
            return None
        return Loss(removal, False, removal.file.removesuffix(name).rstrip("/"))

    def _is_a_skills_own(self, removal: Removal, skill: str, *, is_link: bool) -> bool:
        """Whether `missing-reference` has this: a file of the skill, or a link to a neighbour that is deleted."""
        if not skill:  # the repository is the skill
            return removal.file.startswith(("references/", "scripts/", "assets/"))
        is_beside = is_link and "/" in skill and layout.is_under(removal.file, posixpath.dirname(skill))
        return layout.is_under(removal.file, skill) or (is_beside and not self.successor(removal))

    def _command(self, page: Page, mention: Mention, removals: list[Removal]) -> Loss | None:
        subject, name = mention.subject, mention.name
        manifests = self._manifests[subject]
        if any(self._provides(data, mention) for data in manifests.values()):
            return None
        holders = [path for path, data in manifests.items() if defines(subject, data, name)]
        place = posixpath.normpath(mention.place or ".").strip("./\"'")
        homes = {place, posixpath.join(page.home, place)} if mention.place else {page.home, *ancestors(page.home)}
        if any(is_included(path) or posixpath.dirname(path) in homes for path in holders):
            return None
        real = (each for each in removals if self.checkout.had(self.checkout.before(each), each))
        if holders:  # another package still has it, and the page may mean that one
            removal = next((each for each in real if posixpath.dirname(each.file) in homes), None)
            return removal and Loss(removal, is_exact=False)
        removal = next(real, None)
        return removal and Loss(removal, is_included(removal.file) or posixpath.dirname(removal.file) in homes)

    def _provides(self, manifest: bytes, mention: Mention) -> bool:
        """Whether a command would run even without a definition of its own."""
        if mention.subject is Subject.TARGET:
            return may_generate(manifest, mention.name)
        sections = ("dependencies", "devDependencies") if mention.is_shorthand else ()
        return any(mention.name in package_section(manifest, section) for section in sections)

    @cached_property
    def _removals(self) -> dict[tuple[Subject, str], list[Removal]]:
        """By subject and name, which for a path is its last part. A directory goes with its last file."""
        found: dict[tuple[Subject, str], list[Removal]] = defaultdict(list)
        seen: set[str] = set()
        for removal in self.checkout.removals:
            if removal.subject is not Subject.PATH:
                found[removal.subject, removal.name.rpartition("/")[2]].append(removal)
                continue
            for path in (removal.file, *ancestors(removal.file)):
                if path in seen or not path or path in self.checkout.paths:
                    break
                seen.add(path)
                found[Subject.PATH, posixpath.basename(path)].append(removal._replace(name=path, file=path))
        return dict(found)

    @cached_property
    def _deleted(self) -> dict[str | None, list[str]]:
        """By commit."""
        found = defaultdict(list)
        for removal in self.checkout.removals:
            if removal.subject is Subject.PATH:
                found[removal.commit].append(removal.file)
        return found

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.checkout.paths:
            found[path.rpartition("/")[2]].append(path)
        return found

    @cached_property
    def _manifests(self) -> dict[Subject, dict[str, bytes]]:
        found: dict[Subject, dict[str, bytes]] = defaultdict(dict)
        for path in self.checkout.files:
            if (subject := subject_of(path)) and subject is not Subject.SYMBOL:
                found[subject][path] = read_page(self.tree, path)
        return found


def _is_another_skills(removal: Removal, page: Page) -> bool:
    """Whether something lay in a skill other than the page's, whose loose mentions then match it only by chance."""
    if not page.skill or layout.is_under(removal.file, page.skill):
        return False
    places = (*layout.USUAL_SKILLS_DIRS, posixpath.dirname(page.skill))
    return any(f"/{directory}/" in f"/{removal.file}" for directory in places)


def _ends_in(path: str, tail: str) -> bool:
    return f"/{path}".endswith(f"/{tail}")
