"""Where hooks and workflows install skillctl from: always git, as its name on PyPI is another project's."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from skillctl._core.errors import WrongUsage
from skillctl._core.git import Git, GitFailed
from skillctl._core.github import split_address

_URL = re.compile(r"(https?|ssh|git|file)://[\w.~%+:@/\[\]-]+", re.ASCII)
_REVISION = re.compile(r"\w[\w./+-]*", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_CREDENTIALS = re.compile(r"^(https?://)[^/]*@")
_THIS_MACHINE = ("", "localhost", "127.0.0.1", "::1")
_PROBE_SECONDS = 8


@dataclass(frozen=True)
class InstallSource:
    """A git URL and a revision of skillctl."""

    url: str
    revision: str

    def __str__(self) -> str:
        return f"{self.url}@{self.revision}"


def parse_source(text: str) -> InstallSource:
    """Parse the URL@SHA that the user typed."""
    address, _, revision = text.strip().removeprefix("git+").rpartition("@")
    if _CREDENTIALS.match(address):
        raise WrongUsage("the source holds credentials, and it is going to be committed", "Leave them out of the URL.")
    source = source_at(address, revision) if address else None
    if source is None:
        raise WrongUsage("the source is not URL@SHA", "Give skillctl's git address, then @ and a commit of it.")
    return source


def source_at(address: str, revision: str) -> InstallSource | None:
    """Normalise a source for both pip and pre-commit. Return None if it is unsafe to write into a workflow."""
    url = _CREDENTIALS.sub(r"\1", address).replace("file://localhost/", "file:///", 1)
    if "://" not in url:
        is_dir = not split_address(url)[0]
        url = Path(url).expanduser().resolve().as_uri() if is_dir else "ssh://" + re.sub(":/?", "/", url, count=1)
    has_path = _URL.fullmatch(url) and "/" in url.partition("://")[2]
    return InstallSource(url, revision) if has_path and _REVISION.fullmatch(revision) else None


def own_source() -> InstallSource | None:
    """Return the git source of the running skillctl, or None: a wheel doesn't record one."""
    record = _install_record()
    if record.get("vcs_info", {}).get("vcs") == "git":
        return source_at(record["url"], record["vcs_info"]["commit_id"])
    checkout = own_checkout()
    commit = Git(checkout).resolve("HEAD") if checkout else None
    if checkout is None or commit is None:
        return None
    # The checkout's origin is of use only if the commit was pushed there.
    git = Git(checkout)
    is_pushed = git.ask("for-each-ref", "--contains", commit, "refs/remotes/origin/")
    return source_at((is_pushed and git.ask("remote", "get-url", "origin")) or str(checkout), commit)


def own_checkout() -> Path | None:
    """Return the git checkout that the running skillctl was installed from, or None."""
    record = _install_record()
    if "dir_info" not in record:
        return None
    directory = Path(url2pathname(urlsplit(record["url"]).path)).resolve()
    return directory if (directory / ".git").exists() else None


def source_warnings(source: InstallSource) -> list[str]:
    """List why CI or a teammate might not get this source, or not always the same code."""
    warnings = []
    remedy = "Run `skillctl init --source URL@SHA` with a public https address."
    if split_address(source.url)[0] in _THIS_MACHINE:
        warnings.append(f"CI and teammates can't reach {source.url}, which is on this machine. {remedy}")
    elif source.url.startswith("ssh://"):
        warnings.append(f"CI can't reach {source.url} without an SSH key. {remedy}")
    elif requires_auth(source.url):
        warnings.append(f"CI can't reach {source.url}: it is private, or doesn't exist. {remedy}")
    if not _COMMIT.fullmatch(source.revision):
        warnings.append(f"{source.revision} is not a full commit id, so what it installs can change without a review.")
    return warnings


def requires_auth(url: str) -> bool:
    """Whether the URL refuses a client without credentials, such as CI. False when offline."""
    anonymous = ("-c", "credential.helper=", "-c", "core.askPass=")
    env = {"GIT_ASKPASS": "", "SSH_ASKPASS": ""}
    try:
        stderr = Git(Path.cwd()).attempt(*anonymous, "ls-remote", "--", url, "HEAD", env=env, timeout=_PROBE_SECONDS)[2]
    except GitFailed:
        return False
    return bool(re.search(rb"could not read Username|Authentication failed|' not found", stderr))


def _install_record() -> dict[str, Any]:
    """Read PEP 610's record of where the installer got the package."""
    try:
        return dict(json.loads(distribution("skillctl").read_text("direct_url.json") or "{}"))
    except PackageNotFoundError:
        return {}
