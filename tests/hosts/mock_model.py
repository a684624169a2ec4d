"""A model server that plays a plan, in the protocols of Anthropic, OpenAI (Responses and Chat) and Gemini.

    python mock_model.py PLAN.json REQUESTS.jsonl COMMAND...

serves on loopback while COMMAND runs, and exits with its code. A plan is a list of replies: a string is an answer, and
`{"tool": NAME, "input": ...}` calls a tool. It starts again after its last reply.
"""

import itertools
import json
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8471  # always free, since each run has its own network namespace


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:20]}"


def event_stream(events):
    names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    return "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))


def anthropic(reply, streamed):
    if isinstance(reply, str):
        block, stop = {"type": "text", "text": reply}, "end_turn"
        empty, delta = block | {"text": ""}, {"type": "text_delta", "text": reply}
    else:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": reply["tool"], "input": reply["input"]}
        empty, stop = block | {"input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "mock", "usage": usage}
    if not streamed:
        return message | {"content": [block], "stop_reason": stop}
    return event_stream(
        [
            {"type": "message_start", "message": message | {"content": []}},
            {"type": "content_block_start", "index": 0, "content_block": empty},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]
    )


def openai_responses(reply, _streamed):
    if isinstance(reply, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    elif isinstance(reply["input"], str):
        item = {"type": "custom_tool_call", "call_id": new_id("call"), "name": reply["tool"], "input": reply["input"]}
    else:
        namespace, _, name = reply["tool"].rpartition(".")
        item = {"type": "function_call", "call_id": new_id("call"), "name": name}
        item |= {"arguments": json.dumps(reply["input"])} | ({"namespace": namespace} if namespace else {})
    response = {"id": new_id("resp"), "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
    return event_stream(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]
    )


def openai_chat(reply, streamed):
    if isinstance(reply, str):
        message, stop = {"content": reply}, "stop"
    else:
        function = {"name": reply["tool"], "arguments": json.dumps(reply["input"])}
        call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        message, stop = {"tool_calls": [call]}, "tool_calls"
    choice = {"index": 0, "finish_reason": stop, "delta" if streamed else "message": message | {"role": "assistant"}}
    completion = {"id": new_id("chat"), "created": 0, "model": "mock", "choices": [choice]}
    return event_stream([completion]) + "data: [DONE]\n\n" if streamed else completion


def gemini(reply, streamed):
    part = (
        {"text": reply} if isinstance(reply, str) else {"functionCall": {"name": reply["tool"], "args": reply["input"]}}
    )
    response = {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    return event_stream([response]) if streamed else response


PROTOCOLS = {
    "/messages": anthropic,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":generateContent": gemini,
    ":streamGenerateContent": gemini,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        protocol = next((speak for ending, speak in PROTOCOLS.items() if path.endswith(ending)), None)
        if protocol is None:
            self.send_error(404)
            return
        request = json.loads(body)
        answer = protocol(self.server.reply_to(request), request.get("stream") or ":stream" in path)
        kind, text = (
            ("text/event-stream", answer) if isinstance(answer, str) else ("application/json", json.dumps(answer))
        )
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        """Keep the host's stderr its own."""


class MockModel(ThreadingHTTPServer):
    def __init__(self, plan, requests):
        super().__init__(("127.0.0.1", PORT), Handler)
        self.replies, self.requests, self.lock = itertools.cycle(plan), requests, threading.Lock()

    def reply_to(self, request):
        # A request without tools is the host's own business, such as a title for the session.
        if not (request.get("tools") or "input" in request):
            return "A title"
        with self.lock, self.requests.open("a", encoding="utf-8") as saved:
            saved.write(json.dumps(request, ensure_ascii=False) + "\n")
            return next(self.replies)


if __name__ == "__main__":
    plan, requests, *command = sys.argv[1:]
    server = MockModel(json.loads(Path(plan).read_bytes()), Path(requests))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.run(command).returncode)
