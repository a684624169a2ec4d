"""Logs in the shapes that the hosts write, for quick tests and the benchmark. `tests/hosts` reads the real ones."""

import json
import time
import uuid
from datetime import UTC, datetime

from skillctl._core.diffs import unified_diff


class Session:
    def __init__(self, cwd, started=None):
        self.cwd, self.id, self.rows, self.time = cwd, str(uuid.uuid4()), [], started or time.time()
        self.start()

    def start(self):
        pass

    def stamp(self):
        self.time += 0.01
        return datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")

    def corrected(self, name, wrong, right, correction):
        """One task, and the correction of its result."""
        return self.say(f"Write {name}.").change(name, None, wrong).say(correction).change(name, wrong, right)

    def save(self, directory):
        directory.mkdir(parents=True, exist_ok=True)
        path = directory / f"{self.id}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        return path


class ClaudeCodeSession(Session):
    def add(self, kind, content, **more):
        row = {"type": kind, "message": {"role": kind, "content": content}, "uuid": str(uuid.uuid4())}
        self.rows.append(row | {"timestamp": self.stamp(), "cwd": str(self.cwd), "sessionId": self.id} | more)
        return self

    def say(self, text, **more):
        return self.add("user", text, **more)

    def use(self, tool, given, result, details=None, **more):
        call = f"toolu_{len(self.rows)}"
        self.add("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
        block = {"type": "tool_result", "tool_use_id": call, "content": result} | more
        return self.add("user", [block], toolUseResult=details)

    def change(self, name, before, after):
        path = str(self.cwd / name)
        details = {"type": "update" if before else "create", "filePath": path, "content": after, "originalFile": before}
        return self.use("Write", {"file_path": path, "content": after}, "Done.", details)

    def run(self, command, output):
        return self.use("Bash", {"command": command}, output, {"stdout": output})


class CodexSession(Session):
    def start(self):
        meta = {"id": self.id, "cwd": str(self.cwd)}
        self.rows.append({"timestamp": self.stamp(), "type": "session_meta", "payload": meta})

    def add(self, kind, **item):
        payload = {"type": "item_completed", "item": {"type": kind, "id": str(uuid.uuid4()), **item}}
        self.rows.append({"timestamp": self.stamp(), "type": "event_msg", "payload": payload})
        return self

    def say(self, text):
        return self.add("UserMessage", content=[{"type": "text", "text": text}])

    def change(self, name, before, after):
        change = {"type": "add", "content": after}
        if before is not None:
            change = {"type": "update", "unified_diff": unified_diff(before, after, "", "", 1).split("\n", 2)[2]}
        return self.add("FileChange", changes={str(self.cwd / name): change}, status="completed")

    def run(self, command, output):
        steps = [{"type": "unknown", "cmd": command}]
        return self.add("CommandExecution", parsed_cmd=steps, aggregated_output=output, status="completed")
