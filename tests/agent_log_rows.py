"""Logs in the shapes that the hosts write, for quick tests and the benchmark. `tests/hosts` reads the real ones."""

import json
import sqlite3
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime

from skillctl._core.diffs import unified_diff
from skillctl._core.text import digest

_OPENCODE_TABLES = """PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS session (id, parent_id, directory, time_created);
CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, data);
CREATE TABLE IF NOT EXISTS part (id, message_id, data);
CREATE INDEX IF NOT EXISTS by_session ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS by_message ON part (message_id, id);"""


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


class GeminiSession(Session):
    def start(self):
        self.rows.append({"sessionId": self.id, "projectHash": digest(str(self.cwd)), "startTime": self.stamp()})

    def add(self, kind, **more):
        self.rows.append({"id": str(uuid.uuid4()), "timestamp": self.stamp(), "type": kind, **more})
        return self

    def say(self, text):
        return self.add("user", content=[{"text": text}])

    def use(self, tool, given, shown):
        call = {"id": str(uuid.uuid4()), "name": tool, "args": given, "status": "success", "resultDisplay": shown}
        return self.add("gemini", toolCalls=[call])

    def change(self, name, before, after):
        shown = {"filePath": str(self.cwd / name), "originalContent": before or "", "newContent": after}
        return self.use("write_file", {"file_path": name, "content": after}, shown)

    def run(self, command, output):
        return self.use("run_shell_command", {"command": command}, output)


class OpenCodeSession(Session):
    def add(self, role, **part):
        self.stamp()
        self.rows.append({"info": {"role": role, "time": {"created": int(self.time * 1000)}}, "parts": [part]})
        return self

    def say(self, text):
        return self.add("user", type="text", text=text)

    def use(self, tool, given, output):
        state = {"status": "completed", "input": given, "output": output}
        return self.add("assistant", type="tool", tool=tool, state=state)

    def change(self, name, _before, after):
        return self.use("write", {"filePath": name, "content": after}, "Done.")

    def run(self, command, output):
        return self.use("bash", {"command": command}, output)

    def save(self, directory):
        directory.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(directory / "opencode.db")) as database, database:
            database.executescript(_OPENCODE_TABLES)
            database.execute("INSERT INTO session VALUES (?, NULL, ?, 0)", (self.id, str(self.cwd)))
            for number, row in enumerate(self.rows):
                key, (part,) = f"{self.id}-{number}", row["parts"]
                database.execute(
                    "INSERT INTO message VALUES (?, ?, ?, ?)", (key, self.id, number, json.dumps(row["info"]))
                )
                database.execute("INSERT INTO part VALUES (?, ?, ?)", (key, key, json.dumps(part)))
        return directory / "opencode.db"


SESSIONS = (ClaudeCodeSession, CodexSession, GeminiSession, OpenCodeSession)
