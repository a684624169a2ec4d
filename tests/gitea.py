"""A real forge on loopback. Its API has nearly GitHub's shape."""

import os
import secrets
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

from tests.support import need

USER = "team"
_NOBODY = 65534
_SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[log]
LEVEL = Error
"""


@dataclass(frozen=True)
class Gitea:
    port: int
    token: str

    @property
    def api(self):
        return f"http://127.0.0.1:{self.port}/api/v1"

    def create(self, name):
        """A new repository's address, with the right to push."""
        self.call("POST", "user/repos", name=name).raise_for_status()
        return f"http://{USER}:{self.token}@127.0.0.1:{self.port}/{USER}/{name}.git"

    def wait_for_first_push(self, name):
        """Gitea processes a push in the background, and until then answers 404 for the repository's pull requests."""
        wait_for(lambda: self.call("GET", f"repos/{USER}/{name}/pulls").is_success)

    def call(self, method, path, **fields):
        headers = {"Authorization": f"token {self.token}"}
        return httpx2.request(method, f"{self.api}/{path}", json=fields or None, headers=headers, timeout=60)


def wait_for(succeeds, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if succeeds():
                return
        time.sleep(0.25)
    raise TimeoutError("Gitea didn't get there")


@contextmanager
def gitea():
    program = need("gitea")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Gitea doesn't run as root, and no other user may enter pytest's directories.
    with tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as directory:
        settings = Path(directory, "app.ini")
        settings.write_text(_SETTINGS.format(port=port))
        options = {
            "cwd": directory,
            "env": {"PATH": os.environ["PATH"], "HOME": directory, "USER": "git"},
            "text": True,
        }
        if os.getuid() == 0:
            for path in (directory, settings):
                os.chown(path, _NOBODY, _NOBODY)
            options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        command = [program, "--work-path", directory, "--config", str(settings)]
        with subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL, **options) as server:
            try:
                wait_for(lambda: httpx2.get(f"http://127.0.0.1:{port}/api/healthz").is_success)
                account = ["--username", USER, "--email", f"{USER}@example.com", "--password", secrets.token_hex()]
                more = ["--must-change-password=false", "--access-token", "--access-token-scopes", "all"]
                said = subprocess.check_output([*command, "admin", "user", "create", *account, *more], **options)
                yield Gitea(port, next(word for word in said.split() if len(word) == 40))
            finally:
                server.kill()
