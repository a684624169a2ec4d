"""The optional parameters of a request, and how they yield when a server refuses them."""

import re
from dataclasses import dataclass, replace
from typing import Any

from skillctl.model.replies import Schema, without_bounds

LIMIT_NAMES = re.compile(r"max_?(?:completion_|output_?|new_)?tokens", re.IGNORECASE)
_LEAST_LIMIT = 256  # a smaller number in a refusal is a version, or the start of a range


@dataclass(frozen=True)
class Dialect:
    """What one model is known to accept."""

    # Ollama ignores the new name in silence, while reasoning models refuse the old one aloud: so the old goes first.
    limit_name: str = "max_tokens"
    most_tokens: int | None = None
    temperature: bool = True
    effort: bool = True
    bounds: bool = True
    response_format: bool = True

    def parameters(self, schema: Schema | None, reply_tokens: int, effort: str, *, steady: bool) -> dict[str, Any]:
        parameters: dict[str, Any] = {self.limit_name: min(reply_tokens, self.most_tokens or reply_tokens)}
        if steady and self.temperature:
            parameters["temperature"] = 0
        if effort and self.effort:
            parameters["reasoning_effort"] = effort
        if schema is not None and self.response_format:
            shape = {"name": "reply", "strict": True, "schema": schema if self.bounds else without_bounds(schema)}
            parameters["response_format"] = {"type": "json_schema", "json_schema": shape}
        return parameters

    def after_refusal(self, said: str, sent: dict[str, Any]) -> "Dialect | None":
        """Return what to try next, or None if no parameter is left that could be the cause."""
        figures = (int(figure.replace(",", "")) for figure in re.findall(r"\b(?:\d{1,3},\d{3}|\d{1,7})\b", said))
        lower = [figure for figure in figures if _LEAST_LIMIT <= figure < sent[self.limit_name]]
        if "max_tokens" in sent and "max_completion_tokens" in said:
            return replace(self, limit_name="max_completion_tokens")
        if LIMIT_NAMES.search(said):
            return replace(self, most_tokens=max(lower)) if lower else None
        if "temperature" in sent and "temperature" in said:
            return replace(self, temperature=False)
        if "reasoning_effort" in sent and re.search("reasoning.effort|support thinking", said):
            # A model that doesn't reason needs no effort. One that knows other values is for the user to settle.
            return None if "value" in said.lower() else replace(self, effort=False)
        # A gateway may pass on no more than "Provider returned error", so the schema is suspected without being named.
        if schema := sent.get("response_format", {}).get("json_schema", {}).get("schema"):
            has_bounds = schema != without_bounds(schema)
            return replace(self, bounds=False) if has_bounds else replace(self, response_format=False)
        return None
