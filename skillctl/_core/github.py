"""GitHub's REST API, for one repository: paging, rate limits, and pull requests."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from skillctl._core.errors import Blocked
from skillctl._core.github_models import Pull, ReviewComment, parse_access, parse_pull, parse_review_comment
from skillctl._core.repository import Project

if TYPE_CHECKING:
    import httpx2

PUBLIC_API = "https://api.github.com"
TOKEN_REMEDY = "Set GITHUB_TOKEN or GH_TOKEN, or run `gh auth login`."

_PUBLIC_HOSTS = ("github.com", "www.github.com", "ssh.github.com")
_ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 300
_SCP_ADDRESS = re.compile(r"(?:[^@/]+@)?(?P<host>[^/:]{2,}):(?!//)(?P<path>.*)")
_OWNER_AND_NAME = re.compile(r"(?:^|/)(?P<repository>\w[\w.-]*/(?!\.+$)[\w.-]+?)(?:\.git)?/?$", re.ASCII)


class GitHubRefused(Blocked):
    """An error response from GitHub."""

    def __init__(self, message: str, remedy: str = "", status: int = 0, *, is_outage: bool = False) -> None:
        super().__init__(message, remedy)
        self.status = status
        self.is_outage = is_outage


@dataclass(frozen=True)
class GitHub:
    """A client for one repository."""

    api: str
    repository: str
    """OWNER/NAME."""
    token: str | None = field(default=None, repr=False)
    wait: Callable[[float], None] = time.sleep
    """Called with the seconds to sit out a rate limit or an outage."""

    def pulls(self, state: str = "all", branch: str | None = None) -> Iterator[Pull]:
        """Yield pull requests, most recently updated first. `branch` is one of this repository, not of a fork."""
        query = {"state": state, "sort": "updated", "direction": "desc"}
        if branch:
            query["head"] = f"{self.repository.split('/')[0]}:{branch}"
        for pull in map(parse_pull, self.pages("pulls", **query)):
            # Compatible forges ignore the filter.
            if branch is None or (pull.branch == branch and not pull.from_fork):
                yield pull

    def pull(self, number: int) -> Pull:
        return parse_pull(self.call("GET", f"pulls/{number}"))

    def review_comments(self, number: int | None = None, since: str | None = None) -> Iterator[ReviewComment]:
        """Yield the review comments of one pull request or of all, newest first. `since` is an ISO 8601 time."""
        query = {"sort": "created", "direction": "desc", **({"since": since} if since else {})}
        path = "pulls/comments" if number is None else f"pulls/{number}/comments"
        return map(parse_review_comment, self.pages(path, **query))

    def is_collaborator(self, login: str) -> bool | None:
        """Whether someone was given a role in the repository. None if the token may not ask."""
        try:
            access = self.call("GET", f"collaborators/{quote(login, safe='')}/permission")
        except GitHubRefused as error:
            if error.is_outage:
                raise
            return False if error.status == 404 else None
        level, role = parse_access(access)
        # Everyone may read a public repository.
        return level in ("admin", "write") or role == "triage" or (level == "read" and self._is_private)

    def open_pull(self, *, branch: str, base: str, title: str, body: str, draft: bool) -> Pull:
        fields = {"head": branch, "base": base, "title": title, "body": body, "draft": draft}
        return parse_pull(self.call("POST", "pulls", fields))

    def edit_pull(self, number: int, *, title: str, body: str) -> Pull:
        return parse_pull(self.call("PATCH", f"pulls/{number}", {"title": title, "body": body}))

    def set_draft(self, pull: Pull, *, draft: bool) -> None:
        """Mark a pull request as a draft or as ready, which only the GraphQL API can do."""
        mutation = "convertPullRequestToDraft" if draft else "markPullRequestReadyForReview"
        query = f"mutation($id: ID!) {{ {mutation}(input: {{pullRequestId: $id}}) {{ clientMutationId }} }}"
        address = f"{self.api.removesuffix('/v3')}/graphql"
        answer = _decoded(self._send("POST", address, {"query": query, "variables": {"id": pull.node_id}}))
        if answer.get("errors"):
            raise GitHubRefused(f"GitHub refused: {_reasons(answer)}")

    def dispatch(self, workflow: str, branch: str) -> None:
        """Start a workflow on a branch."""
        self._send("POST", self._address(f"actions/workflows/{quote(workflow, safe='')}/dispatches"), {"ref": branch})

    def call(self, method: str, path: str = "", body: object = None) -> Any:
        """Send one request to a path below the repository, such as `pulls/7`, and return its JSON."""
        return _decoded(self._send(method, self._address(path), body))

    def pages(self, path: str, **query: str) -> Iterator[Any]:
        """Yield every item of a paginated listing below the repository."""
        import httpx2

        address = httpx2.URL(self._address(path), params={"per_page": "100", **query})
        seen = set()
        while address not in seen:
            seen.add(address)
            response = self._send("GET", str(address))
            items = _decoded(response)
            if not isinstance(items, list):
                raise Blocked(f"GitHub's answer for {path} is not a list", "Check GITHUB_API_URL.")
            yield from items
            if "next" not in response.links:
                return
            following = address.join(response.links["next"]["url"])
            if (following.scheme, following.netloc) != (address.scheme, address.netloc):
                raise Blocked(f"the next page of {path} is on another host, {following.host}", "Check GITHUB_API_URL.")
            address = following

    def _address(self, path: str) -> str:
        return f"{self.api}/repos/{self.repository}/{path}".removesuffix("/")

    def _send(self, method: str, address: str, body: object = None) -> "httpx2.Response":
        import httpx2

        for attempt in range(1, _ATTEMPTS + 1):
            try:
                response = self._client.request(method, address, json=body)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                raise Blocked(f"can't reach {self.api}: {error}", "Check the network and GITHUB_API_URL.") from None
            if response.is_success:
                return response
            seconds = _seconds_to_wait(response, attempt)
            if seconds is None or seconds > _LONGEST_WAIT_SECONDS or attempt == _ATTEMPTS:
                break
            self.wait(seconds)
        raise self._refusal(response, seconds)

    def _refusal(self, response: "httpx2.Response", seconds: float | None) -> GitHubRefused:
        status = response.status_code
        try:
            reasons = _reasons(response.json())
        except ValueError:
            reasons = ""
        if status >= 500:
            remedy = "Try again later."
        elif seconds is not None:
            remedy = f"This is a rate limit; try again in {seconds / 60:.0f} min. {'' if self.token else TOKEN_REMEDY}"
        elif "not permitted to create or approve" in reasons:
            remedy = "In Settings > Actions > General, allow GitHub Actions to create pull requests."
        elif status == 401 or not self.token:
            remedy = TOKEN_REMEDY
        else:
            remedy = f"Check that the token has access to {self.repository}." if status in (403, 404) else ""
        message = f"GitHub answered {status}: {reasons or response.reason_phrase}"
        message = message.replace(self.token, "***") if self.token else message
        return GitHubRefused(message, remedy.strip(), status, is_outage=status >= 500 or seconds is not None)

    @cached_property
    def _is_private(self) -> bool:
        repository = self.call("GET")
        return isinstance(repository, dict) and repository.get("private") is True

    @cached_property
    def _client(self) -> "httpx2.Client":
        import httpx2

        headers = {"Accept": "application/vnd.github+json", "User-Agent": "skillctl"}
        if self.token:
            # The client's own complaint about such a header would quote it.
            if not re.fullmatch(r"[!-~]+", self.token):
                raise Blocked("the GitHub token holds a space or a character that no token has", TOKEN_REMEDY)
            headers["Authorization"] = f"Bearer {self.token}"
        # A renamed repository redirects. The client drops the token if a redirect leaves the host.
        return httpx2.Client(headers=headers, timeout=30, follow_redirects=True)


def connect(project: Project, wait: Callable[[float], None] = time.sleep) -> GitHub | None:
    """Return a client for the project's repository on GitHub, or None if it is hosted elsewhere.

    A token goes only to github.com or to GITHUB_API_URL: whoever wrote a remote's address may not choose its receiver.
    """
    if project.remote is None:
        return None
    api = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or PUBLIC_API
    # As typed, then as `insteadOf` rewrites it: either may be the one that names GitHub.
    typed = project.git.ask("config", f"remote.{project.remote}.url") or ""
    for address in (typed, project.git.ask("remote", "get-url", "--", project.remote) or ""):
        host, path = split_address(address)
        if api == PUBLIC_API and host not in _PUBLIC_HOSTS:
            continue
        named = _OWNER_AND_NAME.search(path if host else os.environ.get("GITHUB_REPOSITORY", path))
        if named:
            return GitHub(api, named["repository"], _find_token(api), wait)
    return None


def require(project: Project, wait: Callable[[float], None] = time.sleep) -> GitHub:
    """Return a client as `connect` does, or raise."""
    github = connect(project, wait)
    if github is None:
        raise Blocked("this repository has no remote on GitHub", "For GitHub Enterprise, set GITHUB_API_URL.")
    return github


def split_address(address: str) -> tuple[str, str]:
    """Split a git URL into its host and path. The host is empty for a local directory."""
    if scp := _SCP_ADDRESS.fullmatch(address):
        return scp["host"].lower(), scp["path"]
    try:
        parts = urlsplit(address)
    except ValueError:
        return "", address
    return parts.hostname or "", parts.path


def _find_token(api: str) -> str | None:
    for name in ("GITHUB_TOKEN", "GH_TOKEN"):
        if token := os.environ.get(name, "").strip():
            return token
    command = ["gh", "auth", "token", "--hostname", split_address(api)[0].removeprefix("api.")]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip() or None


def _seconds_to_wait(response: "httpx2.Response", attempt: int) -> float | None:
    """Return the delay before a retry, as GitHub's guide to rate limits says; None if a retry won't help."""
    headers = response.headers
    if response.status_code >= 500:
        return float(attempt) if response.request.method == "GET" else None  # a write may have gone through
    if response.status_code not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(0.0, int(headers["x-ratelimit-reset"]) - time.time()) + 1
    return 60.0 * attempt if response.status_code == 429 or "rate limit" in response.text.lower() else None


def _decoded(response: "httpx2.Response") -> Any:
    try:
        return response.json()
    except ValueError:
        raise Blocked(f"{response.url.host} didn't answer in JSON", "Check GITHUB_API_URL and any proxy.") from None


def _reasons(answer: object) -> str:
    if not isinstance(answer, dict):
        return ""
    errors = answer.get("errors") or []
    details = [error.get("message") or error.get("code") if isinstance(error, dict) else error for error in errors]
    return "; ".join(str(reason) for reason in (answer.get("message"), *details) if reason)
