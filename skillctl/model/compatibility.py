"""The optional parameters of a request, and how they yield when a server refuses them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import openai

from skillctl.model.budget import estimate_tokens
from skillctl.model.failures import ContextWindowTooSmall
from skillctl.model.replies import Schema, without_bounds

LIMIT_NAMES = re.compile(r"max_?(?:completion_|output_?|new_)?tokens", re.IGNORECASE)
_MIN_LIMIT = 256  # a smaller number in a refusal is a version, or the start of a range


OLLAMA_FINGERPRINT = "fp_ollama"
_MAX_BYTES_PER_TOKEN = 7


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

    def parameters(
        self, schema: Schema | None, reply_tokens: int, effort: str, *, deterministic: bool
    ) -> dict[str, Any]:
        parameters: dict[str, Any] = {self.limit_name: min(reply_tokens, self.most_tokens or reply_tokens)}
        if deterministic and self.temperature:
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
        lower = [figure for figure in figures if _MIN_LIMIT <= figure < sent[self.limit_name]]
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


def ollama_context_window(client: openai.OpenAI, model: str) -> int | None:
    """Ask for the context window of a model that has just answered. None if the server doesn't tell."""
    address = str(client.base_url.join("../api/ps"))
    try:
        loaded = client.with_options(max_retries=0).get(address, cast_to=object)
        names = (model.lower(), f"{model.lower()}:latest")
        entries = loaded["models"] if isinstance(loaded, dict) else []
        return next((int(entry["context_length"]) for entry in entries if entry["name"].lower() in names), None)
    except (openai.APIError, LookupError, TypeError, ValueError, AttributeError):
        return None


def check_ollama_truncation(model: str, texts: Sequence[str], tokens_read: int, window: int | None) -> None:
    """Raise `ContextWindowTooSmall` if the prompt may not fit the window, or far fewer tokens were read than it has."""
    remedy = "Raise OLLAMA_CONTEXT_LENGTH on the server, and set model.context_tokens to the same number."
    if window and max(tokens_read + 1, sum(map(estimate_tokens, texts))) >= window:
        raise ContextWindowTooSmall(
            f"Ollama gives {model} a context of {window:,} tokens, too few for this prompt", remedy
        )
    size = sum(len(word.encode()) + 1 for text in texts for word in re.findall(r"\w+", text))
    if size > tokens_read * _MAX_BYTES_PER_TOKEN:
        raise ContextWindowTooSmall(f"Ollama gave {model} only {tokens_read:,} tokens of a longer prompt", remedy)
