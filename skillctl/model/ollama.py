"""Noticing that Ollama cut a prompt down to its context window, which it does without saying so."""

import re
from collections.abc import Sequence

import openai

from skillctl.model.budget import estimate_tokens
from skillctl.model.failures import WindowSmaller

FINGERPRINT = "fp_ollama"
_MOST_BYTES_PER_TOKEN = 7


def loaded_window(client: openai.OpenAI, model: str) -> int | None:
    """Ask for the context window of a model that has just answered. None if the server doesn't tell."""
    address = str(client.base_url.join("../api/ps"))
    try:
        loaded = client.with_options(max_retries=0).get(address, cast_to=object)
        names = (model.lower(), f"{model.lower()}:latest")
        entries = loaded["models"] if isinstance(loaded, dict) else []
        return next((int(entry["context_length"]) for entry in entries if entry["name"].lower() in names), None)
    except (openai.APIError, LookupError, TypeError, ValueError, AttributeError):
        return None


def check_all_was_read(model: str, texts: Sequence[str], tokens_read: int, window: int | None) -> None:
    """Raise `WindowSmaller` if the prompt may not fit the window, or far fewer tokens were read than it has."""
    remedy = "Raise OLLAMA_CONTEXT_LENGTH on the server, and set model.context_tokens to the same number."
    if window and max(tokens_read + 1, sum(map(estimate_tokens, texts))) >= window:
        raise WindowSmaller(f"Ollama gives {model} a context of {window:,} tokens, too few for this prompt", remedy)
    size = sum(len(word.encode()) + 1 for text in texts for word in re.findall(r"\w+", text))
    if size > tokens_read * _MOST_BYTES_PER_TOKEN:
        raise WindowSmaller(f"Ollama gave {model} only {tokens_read:,} tokens of a longer prompt", remedy)
