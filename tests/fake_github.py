"""A small GitHub on loopback, with the paging and errors of the real one."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

REPOSITORY = "team/app"
TOKEN = "a-token-for-tests"


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: object


@dataclass
class FakeGitHub:
    url: str = ""
    page_size: int = 100
    pulls: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    routes: dict = field(default_factory=dict)
    """Further GET answers, by the path below the repository. A list is paged."""
    scripted: list = field(default_factory=list)
    """(status, body, headers), which answer the next requests in turn."""

    def serve(self, monkeypatch):
        """Point skillctl here, whatever the repository's remote is."""
        monkeypatch.setenv("GITHUB_API_URL", self.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", REPOSITORY)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)

    def add_pull(self, branch="topic", head_commit="", base_commit="", **fields):
        number = len(self.pulls) + 1
        pull = {
            "number": number,
            "node_id": f"PR_{number}",
            "html_url": f"{self.url}/{REPOSITORY}/pull/{number}",
            "title": "A change",
            "body": None,
            "state": "closed" if fields.get("merged_at") else "open",
            "draft": False,
            "merged_at": None,
            "updated_at": "2026-01-01T00:00:00Z",
            "user": {"login": "author", "type": "User"},
            "head": {"ref": branch, "sha": head_commit, "repo": {"full_name": REPOSITORY}},
            "base": {"ref": "main", "sha": base_commit, "repo": {"full_name": REPOSITORY}},
        }
        self.pulls.append(pull | fields)
        return self.pulls[-1]

    def add_comment(self, pull, body, path, commit="", line=1, **fields):
        number = len(self.comments) + 1
        comment = {
            "id": number,
            "pull_request_url": f"{self.url}/repos/{REPOSITORY}/pulls/{pull}",
            "html_url": f"{self.url}/{REPOSITORY}/pull/{pull}#discussion_r{number}",
            "body": body,
            "path": path,
            "diff_hunk": "",
            "commit_id": commit,
            "original_commit_id": commit,
            "line": None,
            "original_line": line,
            "side": "RIGHT",
            "user": {"login": "reviewer", "type": "User"},
            "author_association": "MEMBER",
            "created_at": "2026-01-01T00:00:00Z",
            "updated_at": "2026-01-01T00:00:00Z",
        }
        self.comments.append(comment | fields)
        return self.comments[-1]

    def answer(self, request):
        self.requests.append(request)
        if self.scripted:
            return self.scripted.pop(0)
        path = request.path.removeprefix(f"/repos/{REPOSITORY}").lstrip("/")
        if request.method != "GET":
            authorised = request.headers.get("Authorization") == f"Bearer {TOKEN}"
            return self._write(path, request.body) if authorised else (401, {"message": "Bad credentials"}, {})
        found = self._read(path, request.query)
        if found is None:
            return 404, {"message": "Not Found"}, {}
        return self._page(found, request) if isinstance(found, list) else (200, found, {})

    def _read(self, path, query):
        if path in self.routes:
            return self.routes[path]
        if path == "":
            return {"full_name": REPOSITORY, "default_branch": "main", "permissions": {"push": True}}
        if path == "pulls":
            state, branch = query.get("state", "open"), query.get("head", "").partition(":")[2]
            pulls = [pull for pull in reversed(self.pulls) if state in ("all", pull["state"])]
            return [pull for pull in pulls if branch in ("", pull["head"]["ref"])]
        if match := re.fullmatch(r"pulls(/\d+)?/comments", path):
            comments = [c for c in self.comments if c["pull_request_url"].endswith(match[1] or "")]
            comments = [c for c in comments if c["updated_at"] >= query.get("since", "")]
            return comments[::-1] if query.get("direction") == "desc" else comments
        return next((pull for pull in self.pulls if path == f"pulls/{pull['number']}"), None)

    def _write(self, path, body):
        if len(body.get("body", "")) > 65_536:
            return 422, {"message": "Validation Failed", "errors": [{"message": "body is too long"}]}, {}
        if path == "pulls":
            if self._read("pulls", {"head": f"team:{body['head']}"}):
                return 422, {"message": "Validation Failed", "errors": [{"message": "already exists"}]}, {}
            return 201, self.add_pull(body["head"], title=body["title"], body=body["body"], draft=body["draft"]), {}
        if path == "graphql":
            pull = next(pull for pull in self.pulls if pull["node_id"] == body["variables"]["id"])
            pull["draft"] = "convertPullRequestToDraft" in body["query"]
            return 200, {"data": {}}, {}
        if path.endswith("/dispatches"):
            return 204, None, {}
        pull = self._read(path, {})
        pull.update(body)
        return 200, pull, {}

    def _page(self, items, request):
        size = min(int(request.query.get("per_page", 30)), self.page_size)
        page = int(request.query.get("page", 1))
        following = f"{self.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        return 200, items[(page - 1) * size : page * size], headers


@contextmanager
def fake_github():
    github = FakeGitHub()

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            address = urlsplit(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query = dict(parse_qsl(address.query))
            request = Request(self.command, address.path, query, dict(self.headers), json.loads(sent or "null"))
            status, body, headers = github.answer(request)
            data = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(data)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PATCH = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        github.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield github
        finally:
            server.shutdown()
