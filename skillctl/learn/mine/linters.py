"""Which of a repository's own linters seems to enforce a fix. No linter is run, so its history has to show that."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from skillctl._core.git import Git
from skillctl.learn.mine.changes import UnusableFile, diff_entries, read_text
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.sites import Changeset

_LINTERS = {
    "ruff": "py pyi",
    "flake8": "py pyi",
    "pylint": "py",
    "pyupgrade": "py pyi",
    "mypy": "py pyi",
    "eslint": "js jsx cjs mjs ts tsx mts vue",
    "oxlint": "js jsx cjs mjs ts tsx mts vue",
    "biome": "js jsx cjs mjs ts tsx mts",
    "stylelint": "css scss less",
    "golangci": "go",
    "staticcheck": "go",
    "clippy": "rs",
    "rubocop": "rb rake gemspec",
    "checkstyle": "java",
    "errorprone": "java",
    "detekt": "kt",
    "swiftlint": "swift",
    "clang-tidy": "c cc cpp h hpp",
    "phpstan": "php",
    "shellcheck": "sh bash",
    "markdownlint": "md",
    "sphinx-lint": "rst",
}
"""Each with the types of file that it reads."""
_NAME = re.compile("|".join(_LINTERS), re.IGNORECASE)
_CHECK = re.compile(rf"lint|sonar|{_NAME.pattern}|(?-i:\b[A-Z]{{1,5}}\d{{3,4}}\b)", re.IGNORECASE)
_OWN_SETTINGS = re.compile(
    rf"\.?({_NAME.pattern})(rc|\.config)?(\.(toml|ini|cfg|conf|xml|neon|ya?ml|jsonc?|[cm]?[jt]s))?"
)
_SHARED_SETTINGS = re.compile(
    r"pyproject\.toml|setup\.cfg|tox\.ini|package\.json|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?"
    r"|\.pre-commit-config\.yaml"
)
_SECTION = re.compile(r"^(?=\[)", re.MULTILINE)
_VERSION = re.compile(r"\d+(\.\d+)+")
_COMMITS_READ = 3


@lru_cache(maxsize=4096)  # a commit is part of many fixes
def names_a_check(subject: str) -> bool:
    """Say whether a commit's subject speaks of a linter or a rule's code."""
    return bool(_CHECK.search(subject))


def is_linter_settings(name: str) -> bool:
    """Say whether a file of this name configures linters, and nothing else."""
    return bool(_OWN_SETTINGS.fullmatch(name)) or name == ".pre-commit-config.yaml"


class Linters:
    """The linters that HEAD has settings for."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._set_up = {name for path in git.at("HEAD").list() for name in self._settings("HEAD", path)}
        self._changed_by = cache(self._settings_changed)

    def enforcing(self, cluster: Cluster) -> str | None:
        """Name a linter for the fix's files that a commit which made the fix names, or changes the rules of."""
        kinds = cluster.kinds
        fitting = [name for name, read in _LINTERS.items() if name in self._set_up and kinds & set(read.split())]
        largest = sorted(cluster.by_changeset, key=lambda changeset: -len(cluster.by_changeset[changeset]))
        for changeset in largest[:_COMMITS_READ] if fitting else ():
            named = _NAME.findall(changeset.origin.correction.lower())
            if linter := next((name for name in (*named, *self._changed_by(changeset)) if name in fitting), None):
                return linter
        return None

    def _settings_changed(self, changeset: Changeset) -> list[str]:
        origin, changed = changeset.origin, []
        for entry in diff_entries(self._git, origin):
            old, new = self._settings(origin.old, entry.old_path), self._settings(origin.new, entry.path)
            changed += [name for name in new if new[name] != old.get(name)]
        return changed

    def _settings(self, revision: str, path: str) -> dict[str, str]:
        """Read what a file says about each linter, apart from its version."""
        name = path.rpartition("/")[2]
        own = _OWN_SETTINGS.fullmatch(name)
        if not (own or _SHARED_SETTINGS.fullmatch(path)) or path not in self._git.at(revision).list(path):
            return {}
        try:
            text = _VERSION.sub("", read_text(self._git, f"{revision}:{path}", path))
        except UnusableFile:
            return {}
        said: dict[str, str] = {}
        for linter, part in [(own[1], text)] if own else _parts_by_linter(text):
            said[linter] = said.get(linter, "") + part
        return said


def _parts_by_linter(text: str) -> Iterator[tuple[str, str]]:
    """Yield the sections whose heading names a linter, and elsewhere the lines that do."""
    for section in _SECTION.split(text):
        heading = _NAME.search(section.partition("\n")[0]) if section.startswith("[") else None
        for part in [section] if heading else section.splitlines():
            if found := heading or _NAME.search(part):
                yield found[0].lower(), part
