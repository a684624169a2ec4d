"""A scripted OpenAI-compatible server on loopback, for the real client to talk to."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass(frozen=True)
class Call:
    body: dict
    headers: dict
    path: str

    @property
    def model(self):
        return self.body["model"]

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        """The text of the first user message."""
        content = self.body["messages"][1]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    @property
    def text(self):
        """Everything that the model is shown, repairs included."""
        return "\n".join([self.system, self.user, *(message["content"] for message in self.body["messages"][2:])])

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema", {})

    @property
    def wants(self):
        """The top-level keys of the JSON that is asked for; empty for a plain answer."""
        return set(self.schema.get("properties", ()))


@dataclass(frozen=True)
class Raw:
    """An HTTP answer as it is. With `missing`, the connection breaks that many bytes before the end."""

    status: int
    body: object
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})
    missing: int = 0


def failure(status, message="Something went wrong", **more):
    return Raw(status, {"error": {"message": message, **more}})


def completion(content, finish_reason="stop", top=None, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return Raw(200, {"object": "chat.completion", "choices": [choice], "usage": usage, **(top or {})})


class ModelServer(ThreadingHTTPServer):
    """`script(call)` returns text, a dict to send as the model's JSON, or a `Raw`. `calls` has every request."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = lambda call: "OK"
        self.latency = 0
        self.calls = []
        self.pages = {}

    @property
    def environment(self):
        url = f"http://127.0.0.1:{self.server_port}/v1"
        return {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "key-for-tests", "SKILLCTL_MODEL": "scripted"}

    def replies(self, *replies):
        """Answer with these in turn, and with the last one from then on."""
        waiting = list(replies)
        self.script = lambda call: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self._send(failure(404) if page is None else Raw(200, page))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        self.server.calls.append(call)
        time.sleep(self.server.latency)
        reply = self.server.script(call)
        if not isinstance(reply, Raw):
            reply = completion(reply if isinstance(reply, str) else json.dumps(reply))
        self._send(reply)

    def _send(self, reply):
        data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):  # the client may have timed out, or been killed
            self.send_response(reply.status)
            for name, value in {
                "content-type": "application/json",
                "content-length": len(data),
                **reply.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data[: len(data) - reply.missing])

    def log_message(self, *args):
        pass


@contextmanager
def serving():
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def model_server(monkeypatch):
    """A running server, with the environment pointing at it."""
    with serving() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
