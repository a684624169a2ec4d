"""Who answers for each skill, and when it last changed."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.errors import SkillctlError
from skillctl._core.globs import path_matcher
from skillctl._core.repository import Project


@dataclass(frozen=True)
class SkillHistory:
    added: int
    changed: int
    """Both in seconds since the epoch."""
    author: str
    """Who made most of its commits."""


class CodeOwners:
    def __init__(self, project: Project) -> None:
        file = next(filter(project.tree.is_file, layout.CODEOWNERS), None)
        lines = project.tree.read(file).decode("utf-8-sig", errors="replace").splitlines() if file else []
        self._rules: list[tuple[Callable[[str], bool], str]] = []
        for pattern, *owners in filter(None, (line.partition("#")[0].split() for line in lines)):
            with suppress(SkillctlError):  # GitHub skips such a line too
                matches = path_matcher([pattern], file or "")
                self._rules.append((_not_nested(matches) if pattern.endswith("/*") else matches, " ".join(owners)))

    def of(self, directory: str) -> str:
        """Return the owners of a skill. The last line that matches counts."""
        path = f"{directory}/{layout.SKILL_MD}"
        return next((owners for matches, owners in reversed(self._rules) if matches(path)), "")


def skill_histories(project: Project) -> dict[str, SkillHistory]:
    """Read the history of every skill in one pass, by directory."""
    skills = project.skills()
    if not skills.roots or project.git.resolve("HEAD") is None:
        return {}
    options = ("--no-merges", "--no-renames", "--name-only", "-z", "--format=%x01%ct %aN")
    commits: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for entry in project.git.text("log", *options, "HEAD", "--", *skills.roots).split("\x01")[1:]:
        head, *paths = entry.split("\0")
        time, _, author = head.partition(" ")
        for directory in skills.touched(path.lstrip("\n") for path in paths):
            commits[directory].append((int(time), author))
    return {
        directory: SkillHistory(min(own)[0], max(own)[0], Counter(author for _, author in own).most_common(1)[0][0])
        for directory, own in commits.items()
    }


def _not_nested(matches: Callable[[str], bool]) -> Callable[[str], bool]:
    """Unlike in .gitignore, `docs/*` stands for no file in a directory below `docs`."""
    return lambda path: matches(path) and not matches(path.rpartition("/")[0])
