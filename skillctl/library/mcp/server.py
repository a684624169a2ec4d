"""MCP on stdio, as far as a server of tools needs it.

Codex gives a server one second to list its tools, and the MCP SDK takes longer than that to import. So this module
speaks the protocol itself, and loads the library only once the tools are listed. The tests use the SDK's client.
"""

import gc
import json
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from importlib.metadata import version
from typing import IO, TYPE_CHECKING, Any

from skillctl._core.errors import SkillctlError
from skillctl._core.templates import fill

if TYPE_CHECKING:
    from skillctl.library.mcp.tools import Tools

Message = dict[str, Any]

_HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS_VERSION = "2026-07-28"
"""It has no handshake: each request names its version and its client under `_meta`."""
_META = "io.modelcontextprotocol/"
_SHOW_THEIR_MODEL_THE_DATA = ("claude-code", "codex-mcp-client")
"""Given structured content, these clients drop the text, which says the same in fewer tokens."""
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_INTERNAL_ERROR, _UNSUPPORTED_VERSION = -32603, -32022


class Server:
    """Answers one client. Tools run one at a time on a second thread, so that a ping never waits for a build."""

    def __init__(self, open_tools: Callable[[], "Tools"], replies: IO[bytes]) -> None:
        self._open_tools, self._replies = open_tools, replies
        self._declared = {tool["name"]: tool for tool in json.loads(fill(__package__, "tools.json"))}
        self._about = {"capabilities": {"tools": {}}, "instructions": fill(__package__, "instructions.md")}
        self._worker, self._writing = ThreadPoolExecutor(1), threading.Lock()
        self._client: object = None

    def run(self, requests: IO[bytes]) -> None:
        """Serve until the client closes its end. If the library could not be opened, raise the cause then."""
        with self._worker:
            for line in filter(bytes.strip, requests):
                try:
                    message = json.loads(line)
                except (ValueError, RecursionError):
                    self._fail(None, _PARSE_ERROR, "Parse error")
                else:
                    self._receive(message)
            self._tools.result()

    @cached_property
    def _tools(self) -> "Future[Tools]":
        return self._worker.submit(self._load)

    def _load(self) -> "Tools":
        tools = self._open_tools()
        gc.freeze()  # or a request would now and then pay for a walk over all that was imported
        return tools

    def _receive(self, message: object) -> None:
        match message:
            case {"method": str(method), "id": str() | int() as key, **rest}:
                if isinstance(params := rest.get("params") or {}, dict):
                    self._answer(key, method, params)
                else:
                    self._fail(key, _INVALID_PARAMS, "The parameters are not an object")
            case {"method": str()} | {"result": _} | {"error": _}:
                pass  # a notification or a response, which gets no reply
            case _:
                self._fail(None, _INVALID_REQUEST, "Invalid request")

    def _answer(self, key: str | int, method: str, params: Message) -> None:
        meta = params["_meta"] if isinstance(params.get("_meta"), dict) else {}
        self._client = params.get("clientInfo") or meta.get(f"{_META}clientInfo") or self._client
        spoken = meta.get(f"{_META}protocolVersion")
        complete = {"resultType": "complete", "_meta": {f"{_META}serverInfo": self._identity}} if spoken else {}
        listing = complete | {"cacheScope": "private", "ttlMs": 0} if spoken else {}
        if method == "initialize":
            wanted = params.get("protocolVersion")
            agreed = wanted if wanted in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[-1]
            self._send(key, result=self._about | {"protocolVersion": agreed, "serverInfo": self._identity})
        elif spoken not in (None, _STATELESS_VERSION):
            versions = {"supported": [_STATELESS_VERSION], "requested": spoken}
            self._fail(key, _UNSUPPORTED_VERSION, "Unsupported protocol version", data=versions)
        elif method == "server/discover":
            self._send(key, result=listing | self._about | {"supportedVersions": [_STATELESS_VERSION]})
        elif method == "ping":
            self._send(key, result=complete)
        elif method == "tools/list":
            self._send(key, result=listing | {"tools": list(self._declared.values())})
            _ = self._tools
        elif method == "tools/call":
            self._worker.submit(self._call, self._tools, key, params, complete)
        else:
            self._fail(key, _NO_SUCH_METHOD, "Method not found")

    def _call(self, tools: "Future[Tools]", key: str | int, params: Message, result: Message) -> None:
        declaration, arguments = self._declared.get(str(params.get("name"))), params.get("arguments") or {}
        if declaration is None or not isinstance(arguments, dict):
            self._fail(key, _INVALID_PARAMS, "Unknown tool, or arguments that are not an object")
            return
        try:
            text, data = tools.result().call(declaration, arguments)
        except SkillctlError as error:
            text, result = f"{error.message}. {error.remedy}".strip(), result | {"isError": True}
        except (OSError, UnicodeError) as error:
            text, result = str(error), result | {"isError": True}
        except BaseException as error:  # a panic in a Rust extension is no `Exception`, and the client must not hang
            self._fail(key, _INTERNAL_ERROR, f"skillctl crashed with {type(error).__name__}")
            return
        else:
            if not (isinstance(self._client, dict) and self._client.get("name") in _SHOW_THEIR_MODEL_THE_DATA):
                result = result | {"structuredContent": dict(data)}
        self._send(key, result={"isError": False, **result, "content": [{"type": "text", "text": text}]})

    @cached_property
    def _identity(self) -> Message:
        return {"name": "skillctl", "version": version("skillctl")}

    def _fail(self, key: str | int | None, code: int, message: str, **more: object) -> None:
        self._send(key, error={"code": code, "message": message, **more})

    def _send(self, key: str | int | None, **outcome: object) -> None:
        with self._writing:
            self._replies.write(json.dumps({"jsonrpc": "2.0", "id": key, **outcome}).encode() + b"\n")
            self._replies.flush()
