"""Reading another git repository through a scratch one, so that nothing of it enters ours or is checked out."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from skillctl._core.errors import Blocked, SkillctlError
from skillctl._core.git import Git, GitFailed, GitTree
from skillctl._core.repository import Project
from skillctl.skills.pin import RefKind

_ADDRESS = re.compile(r"(?P<url>(?:[a-z][a-z\d+.-]*://[^/]*|[^/:]{2,}:)?.*?)(?:(?<!/)@(?P<ref>.+))?", re.DOTALL)
_SCHEME_OR_HOST = re.compile(r"[^/:]{2,}:")
_PASSWORD = re.compile(r"(?<=^http://)[^/]*@|(?<=^https://)[^/]*@|(?<=://)([^/:@]*):[^/]*(?=@)")
_VERSION = re.compile(r"(?P<prefix>.*?)(?P<numbers>\d+(?:\.\d+)*)")
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_ACCESS_SETTINGS = r"^(credential\..*|url\..*|core\.sshcommand|http\.(.*\.)?(proxy|ssl.*))$"
_PROTOCOLS = "file:git:http:https:ssh"
"""A pin may come from a pull request, and the other transports run commands."""


@dataclass(frozen=True)
class Ref:
    name: str
    kind: RefKind
    commit: str


@dataclass(frozen=True)
class _ScratchGit(Git):
    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Any:
        # By name, since a hook or an alias may have set GIT_DIR to the user's repository.
        return super().start(*args, env={"GIT_DIR": str(self.root), "GIT_ALLOW_PROTOCOL": _PROTOCOLS, **(env or {})})


def split_source(source: str) -> tuple[str, str | None]:
    """Split URL@REF. A user's name before the host is no ref, and a tag may itself hold an @."""
    found = _ADDRESS.fullmatch(source)
    assert found is not None
    return found["url"], found["ref"]


def is_remote(source: str) -> bool:
    """Tell a URL, an scp-like address or PATH@REF from a ref or a mistyped path."""
    url, ref = split_source(source)
    return bool(_SCHEME_OR_HOST.match(url)) or (ref is not None and Path(url).is_dir())


def without_credentials(url: str) -> str:
    return _PASSWORD.sub(lambda found: found[1] or "", url)


class Remote:
    """One upstream repository. Commits are fetched as they are asked for."""

    def __init__(self, project: Project, url: str, scratch: Path) -> None:
        self.url = without_credentials(url)
        self._address = url if _SCHEME_OR_HOST.match(url) else str(project.root / url)
        self.git: Git = _ScratchGit(scratch)
        self._project = project
        self._is_complete = False

    def resolve(self, name: str | None) -> Ref:
        """Look up a tag, a branch or a commit, in git's own order. None is the default branch."""
        name = name or self._refs.get("default branch", "HEAD")
        kinds: dict[RefKind, str] = {"tag": "refs/tags/", "branch": "refs/heads/"}
        for kind, prefix in kinds.items():
            if ref := self.find(name.removeprefix(prefix), kind):
                return ref
        if _COMMIT.fullmatch(name) and (tree := self.tree(name)) and tree.commit:
            return Ref(tree.commit, "commit", tree.commit)
        raise SkillctlError(f"{self.url} has no branch, tag or commit {name!r}", "`git ls-remote URL` lists them.")

    def find(self, name: str, kind: RefKind) -> Ref | None:
        full = f"refs/{'tags' if kind == 'tag' else 'heads'}/{name}"
        commit = self._refs.get(f"{full}^{{}}") or self._refs.get(full)
        return Ref(name, kind, commit) if commit else None

    def newest_tag(self, tag: str) -> str:
        """Return the highest release that is spelled like this tag, as v1.10.0 is like v1.2.0 and v2.0.0-rc1 is not."""
        own = _VERSION.fullmatch(tag)
        if own is None:
            return tag
        tags = (
            _VERSION.fullmatch(ref.removeprefix("refs/tags/")) for ref in self._refs if ref.startswith("refs/tags/")
        )
        dots = own["numbers"].count(".")
        alike = [
            found for found in tags if found and (found["prefix"], found["numbers"].count(".")) == (own["prefix"], dots)
        ]
        return max([own, *alike], key=lambda found: [int(number) for number in found["numbers"].split(".")])[0]

    def tree(self, commit: str) -> GitTree | None:
        """Fetch a commit's files. None if upstream no longer has it."""
        fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        self._prepare()
        if not self.git.resolve(commit) and self.git.ask(*fetch, "--depth=1", "--", self._address, commit) is None:
            # Some servers give no commit by its id, and none does by a short one.
            deepen = ["--unshallow"] * (self.git.root / "shallow").exists()
            if not self._is_complete:
                self._reach(
                    *fetch, *deepen, "--", self._address, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"
                )
            self._is_complete = True
        return self.git.at(commit) if self.git.resolve(commit) else None

    @cached_property
    def _refs(self) -> dict[str, str]:
        self._init("sha1")
        refs = {}
        for line in self._reach(
            "ls-remote", "--symref", "--", self._address, "HEAD", "refs/heads/*", "refs/tags/*"
        ).splitlines():
            value, name = line.split("\t")
            refs["default branch" if value.startswith("ref: ") else name] = value.removeprefix("ref: ")
        return refs

    def _prepare(self) -> None:
        is_sha256 = any(len(commit) == 64 for name, commit in self._refs.items() if name.startswith("refs/"))
        if is_sha256 and self.git.text("rev-parse", "--show-object-format") != "sha256":
            (self.git.root / "config").unlink()
            self._init("sha256")

    def _init(self, object_format: str) -> None:
        """Make the scratch repository, with what this repository's own settings say about reaching remotes."""
        self.git.run("init", "--quiet", "--bare", "--template=", f"--object-format={object_format}")
        listed = self._project.git.ask("config", "--local", "--null", "--get-regexp", _ACCESS_SETTINGS) or ""
        for entry in filter(None, listed.split("\0")):
            key, _, value = entry.partition("\n")
            self.git.run("config", "--add", key, value)

    def _reach(self, *args: str) -> str:
        try:
            return self.git.text(*args)
        except GitFailed as error:
            cause = error.message.partition("failed: ")[2].splitlines()[:1]
            remedy = "Check the address, and that `git ls-remote URL` works with your credentials. Nothing was changed."
            raise Blocked(f"can't reach {self.url}: {''.join(cause).removeprefix('fatal: ')}", remedy) from None


@contextmanager
def open_remote(project: Project, url: str) -> Iterator[Remote]:
    with TemporaryDirectory(prefix="skillctl-", ignore_cleanup_errors=True) as scratch:
        yield Remote(project, url, Path(scratch))
