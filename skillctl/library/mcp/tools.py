"""The server's tools, as `tools.json` declares them to the agent: `context`, `expand` and `feedback`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator

from skillctl._core.errors import WrongUsage
from skillctl.library.compress.expand import expand_one, find_skill
from skillctl.library.compress.feedback import Event
from skillctl.library.compress.levels import Level
from skillctl.library.mcp.watch import Watcher

Answer = tuple[str, Mapping[str, object]]
"""The text for a model, and the same as data for a program."""


@dataclass(frozen=True)
class Tools:
    watcher: Watcher

    def call(self, declaration: Mapping[str, Any], arguments: Mapping[str, object]) -> Answer:
        schema = declaration["inputSchema"]
        # Models send null for an argument that they leave out.
        given = {name: value for name, value in arguments.items() if name in schema["properties"] and value is not None}
        if error := next(Draft202012Validator(schema).iter_errors(given), None):
            raise WrongUsage(": ".join([*map(str, error.path), error.message]))
        self.watcher.before_request()
        answer: Answer = getattr(self, declaration["name"])(**given)
        return answer

    def context(self, task: str, budget: int | None = None, kind: str | None = None) -> Answer:
        library = self.watcher.library
        found = library.context(task, budget, kind)
        if not self.watcher.confirm({*found.ranking, *(section.skill for section in found.sections)}):
            found = library.context(task, budget, kind)
        return found.text, found.as_json()

    def expand(self, macro: str = "", skill: str = "", level: str = "source") -> Answer:
        library = self.watcher.library
        directory = library.read(lambda database: find_skill(database, skill)) if skill else None
        self.watcher.confirm([directory] if directory else [])
        text = library.read(lambda database: expand_one(database, macro or None, directory, Level[level.upper()]))
        return text, {"text": text}

    def feedback(
        self,
        macro: str,
        task: str | None = None,
        kind: str = "",
        expanded: bool = False,
        verifier_failed: bool = False,
        repair_cost: int = 0,
    ) -> Answer:
        event = Event(macro, kind, expanded, verifier_failed, int(repair_cost))
        recorded = self.watcher.library.record_feedback(event, task)
        return str(recorded), recorded.as_json()
