"""A repository's files now, and what git knows of their past."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core.filetree import DiskTree, Kind
from skillctl._core.git import PATTERNS, Git
from skillctl._core.layout import ancestors
from skillctl.checks.lint.pages import read_page
from skillctl.checks.lint.stale.definitions import Subject, defines
from skillctl.checks.lint.stale.mentions import words_in
from skillctl.checks.lint.stale.removals import OFFLINE, Removal, removed_by_change, removed_by_history

# A name that only prose, a patch or a log still holds is gone all the same.
_PROSE = (".md", ".mdc", ".mdx", ".rst", ".txt", ".adoc", ".patch", ".diff", ".jsonl")
_NOT_CODE = tuple(f":!*{suffix}" for suffix in _PROSE)
_MOST_SEARCHES = 6  # after these, reading all the code once is quicker than another `git grep` for each symbol
_BLAMED_LINE = re.compile(r"^([0-9a-f]{40,64}) \d.*\n(?:[^\t].*\n)*+\t(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Checkout:
    git: Git
    staged: bool = False
    """Whether the files are those of the index, and not of the work tree."""
    start: str | None = None
    """The commit that a change starts from. Without one, all of history is the change."""
    changed: Collection[str] = ()
    _authorship: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict, init=False)
    _renames: dict[str | None, dict[str, str]] = field(default_factory=dict, init=False)
    _had: dict[tuple[str, ...], bool] = field(default_factory=dict, init=False)
    _in_code: dict[str, bool] = field(default_factory=dict, init=False)

    @cached_property
    def files(self) -> Sequence[str]:
        if self.staged:
            return self.git.fields("ls-files", "-z")
        deleted = set(self.git.fields("ls-files", "-z", "--deleted"))
        return [path for path in self.git.project_files() if path not in deleted]

    @cached_property
    def paths(self) -> set[str]:
        """Files and directories."""
        directories = {path.rpartition("/")[0] for path in self.files}
        return {*self.files, *directories, *(above for directory in directories for above in ancestors(directory))}

    @cached_property
    def removals(self) -> list[Removal]:
        """Newest first. What was removed may have come back since."""
        if self.start:
            return removed_by_change(self.git, self._compared, self.changed)
        if self._base is None:
            return []
        uncommitted = self.git.fields("diff", "--name-only", "--no-renames", "-z", "HEAD", "--")
        return [*removed_by_change(self.git, self._compared, uncommitted), *removed_by_history(self.git)]

    def has(self, path: str) -> bool:
        """Whether a path is there, or may be: git doesn't see behind a symlink or into a submodule."""
        return path in self.paths or not self._files.isdisjoint(ancestors(path))

    @cached_property
    def trusts_file_modes(self) -> bool:
        """False on a disk without an executable bit, where only the index knows it."""
        return self.git.ask("config", "--bool", "core.fileMode") != "false"

    def is_executable(self, path: str) -> bool:
        return self.git.text("ls-files", "--stage", "--", path).startswith(Kind.EXECUTABLE)

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a path, which then is an output or a local file."""
        names = os.fsencode(f"./{path}\0./{path}/\0")
        return not self.git.attempt("check-ignore", "--no-index", "-z", "--stdin", stdin=names, env=PATTERNS)[0]

    def is_in_code(self, symbol: str) -> bool:
        if symbol.isidentifier() and len(self._in_code) >= _MOST_SEARCHES:
            return symbol.encode() in self._words_in_code
        if symbol not in self._in_code:
            where = "--cached" if self.staged else "--untracked"
            code, _, _ = self.git.attempt("grep", where, "-qIwF", "-e", symbol, "--", *_NOT_CODE, env=PATTERNS)
            self._in_code[symbol] = code != 1
        return self._in_code[symbol]

    def had(self, revision: str, removal: Removal) -> bool:
        """Whether a commit had what was removed."""
        key = (revision, removal.subject, removal.name, removal.file)
        if key not in self._had:
            self._had[key] = self._look_up(revision, removal)
        return self._had[key]

    def _look_up(self, revision: str, removal: Removal) -> bool:
        name = f"{revision}:{removal.file}"
        if removal.subject is Subject.PATH:
            return self.git.ask(*OFFLINE, "rev-parse", "--verify", "--quiet", name) is not None
        data = self.git.attempt(*OFFLINE, "cat-file", "blob", name)[1]
        if removal.subject is not Subject.SYMBOL:
            return defines(removal.subject, data, removal.name)
        grep = ("grep", "-qIwF", "-e", removal.name, revision, "--", *_NOT_CODE)  # it may have been in another file
        return removal.name.encode() in words_in(data) or not self.git.attempt(*OFFLINE, *grep, env=PATTERNS)[0]

    def before(self, removal: Removal) -> str:
        """Return the revision just before a removal."""
        return f"{removal.commit}^" if removal.commit else self._base or "HEAD"

    def authorship(self, page: str, revision: str) -> dict[str, str]:
        """Return the commit that wrote each line of a page at a revision, by the line's words."""
        if (page, revision) not in self._authorship:
            blame = ("blame", "--porcelain", "-w", "--no-ignore-revs-file", "--no-textconv", revision)
            lines = _BLAMED_LINE.findall(self.git.attempt(*OFFLINE, *blame, "--", page)[1].decode(errors="replace"))
            self._authorship[page, revision] = {bare_line(line): commit for commit, line in lines}
        return self._authorship[page, revision]

    def renames(self, commit: str | None) -> dict[str, str]:
        """Return the new path of each file that a commit, or else the change at hand, moved."""
        if commit not in self._renames:
            compared = (f"{commit}^", commit) if commit else self._compared
            options = ("--find-renames=60%", "-l0", "--diff-filter=R", "--name-status", "--no-relative", "-z")
            fields = os.fsdecode(self.git.attempt(*OFFLINE, "diff", *options, *compared, "--")[1]).split("\0")
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=False))
        return self._renames[commit]

    def culprit(self, removal: Removal) -> str | None:
        """Return the abbreviated id of the commit that made a removal, unless it is yet to be committed."""
        if removal.commit:
            return removal.commit[:10]
        if not self.start or self.had("HEAD", removal):
            return None
        how = "--diff-filter=D" if removal.subject is Subject.PATH else f"-S{removal.name}"
        log = ("log", "-1", "--format=%H", "--no-renames", how, f"{self.start}..HEAD", "--", removal.file)
        return (self.git.ask(*OFFLINE, *log) or "")[:10] or None

    @cached_property
    def _words_in_code(self) -> set[bytes]:
        tree = self.git.index() if self.staged else DiskTree(self.git.root)
        words: set[bytes] = set()
        for path in self.files:
            if not path.endswith(_PROSE) and b"\0" not in (data := read_page(tree, path))[:8000]:
                words.update(words_in(data))
        return words

    @cached_property
    def _base(self) -> str | None:
        return self.start or self.git.resolve("HEAD")

    @cached_property
    def _compared(self) -> list[str]:
        return [*(["--cached"] if self.staged else []), self._base or "HEAD"]

    @cached_property
    def _files(self) -> frozenset[str]:
        return frozenset(self.files)


def bare_line(line: str) -> str:
    """Return a line without its indentation, padding, line end and byte order mark."""
    return " ".join(line.removeprefix("\ufeff").split())
