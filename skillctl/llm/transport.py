"""One chat completion from any OpenAI-compatible server, and the quirks of those servers."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai

from skillctl.llm.budget import Usage
from skillctl.llm.config import ModelConfig
from skillctl.llm.failures import ModelBlocked, ModelRefused, WindowSmaller
from skillctl.llm.replies import Schema, without_reasoning

Message = Mapping[str, Any]

_RESUME = "Run this again when it is back: finished calls are cached."
_ADDRESS = "Check the model's name and OPENAI_BASE_URL, which usually ends in /v1."
_OPTIONAL = {
    "max_tokens": re.compile("max_completion_tokens"),
    "temperature": re.compile("temperature"),
    "response_format": re.compile("response_format|json_schema"),
}
"""Parameters that we can do without, each with the words by which a server turns it down."""
_TOO_LONG = re.compile(r"context[ _](length|window|size)|prompt is too long|too many tokens|maximum model length", re.I)
_FILTERED = re.compile("content_filter|content_policy")
_MOST_BYTES_PER_TOKEN = 7


@dataclass(frozen=True)
class Completion:
    text: str
    """Without reasoning, whether that came in a field of its own or inline."""
    is_cut_off: bool
    usage: Usage | None


class Transport:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._turned_down: defaultdict[str, set[str]] = defaultdict(set)
        self._completions = _client(config).chat.completions.with_raw_response

    def complete(
        self, model: str, messages: Sequence[Message], schema: Schema | None, reply_tokens: int, *, steady: bool
    ) -> Completion:
        """The SDK waits and retries on 429, 5xx, time-outs and broken connections."""
        garbled = 0
        while True:
            parameters = _parameters(schema, reply_tokens, steady, self._turned_down[model])
            try:
                response = self._completions.create(model=model, messages=list[Any](messages), **parameters)
            except openai.APIStatusError as error:
                if unwanted := _unwanted(error, parameters):
                    self._turned_down[model].add(unwanted)
                    continue
                raise self._explain(error, model) from None
            except openai.APIConnectionError as error:
                raise self._unreachable(error) from None
            if completion := _read(response.http_response, model, messages):
                return completion
            garbled += 1
            if garbled >= self._config.limits.attempts:
                raise self._not_a_completion(response.http_response, model)

    def _not_a_completion(self, response: httpx2.Response, model: str) -> ModelBlocked:
        """A gateway may give its error, or its login page, with status 200."""
        try:
            said = response.json()["error"]
        except (ValueError, LookupError, TypeError, RecursionError):
            said = "that is not a chat completion"
        return ModelBlocked(self._answered(response.status_code, model, said), f"{_ADDRESS} {_RESUME}")

    def _answered(self, status: int, model: str, body: object) -> str:
        said = _complaint(body)
        # Some servers repeat the key that they reject.
        said = said.replace(self._config.key, "[key]") if len(self._config.key) > 7 else said
        return f"{self._config.endpoint} answered {status} for {model}: {said[:300]}"

    def _unreachable(self, error: openai.APIConnectionError) -> ModelBlocked:
        where = f"the model server at {self._config.endpoint}"
        if isinstance(error, openai.APITimeoutError):
            waited = self._config.limits.timeout_seconds
            return ModelBlocked(f"{where} timed out after {waited} s", f"Raise model.timeout_seconds. {_RESUME}")
        return ModelBlocked(f"{where} can't be reached", f"Check OPENAI_BASE_URL and the server. {_RESUME}")

    def _explain(self, error: openai.APIStatusError, model: str) -> ModelBlocked:
        said, message = _complaint(error.body), self._answered(error.status_code, model, error.body)
        if error.status_code == 413 or (error.status_code == 400 and _TOO_LONG.search(f"{error.code} {said}")):
            return WindowSmaller(message, "Set model.context_tokens and model.reply_tokens to what this model takes.")
        if _FILTERED.search(str(error.code)):
            return ModelRefused(message, "The provider's content filter stopped it. Reword the text, or change model.")
        if error.status_code in (401, 403):
            return ModelBlocked(message, "Check OPENAI_API_KEY, and that it belongs to this server.")
        if error.status_code in (400, 404, 405, 410, 422):
            return ModelBlocked(message, _ADDRESS)
        return ModelBlocked(message, _RESUME)


def _client(config: ModelConfig) -> openai.OpenAI:
    # The SDK would send even a request for loopback through HTTP_PROXY, and so off this machine.
    is_direct = config.is_on_this_machine and config.endpoint.startswith("http:")
    address, _, query = config.base_url.partition("?")  # the SDK would append its path to the query
    try:
        return openai.OpenAI(
            api_key=config.key or "unused",  # the SDK insists on one
            base_url=address,
            default_query=dict(parse_qsl(query)),
            timeout=openai.Timeout(config.limits.timeout_seconds, connect=10),
            max_retries=config.limits.attempts - 1,
            http_client=openai.DefaultHttpxClient(trust_env=not is_direct),
        )
    except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:  # its words may quote a proxy's password
        raise ModelBlocked(
            f"no connection to {config.endpoint} can be set up ({type(error).__name__})",
            "Check OPENAI_BASE_URL, SSL_CERT_FILE and the proxy variables. A SOCKS proxy needs the socksio package.",
        ) from None


def _parameters(schema: Schema | None, reply_tokens: int, steady: bool, turned_down: set[str]) -> dict[str, Any]:
    # Ollama ignores the new name in silence, while reasoning models refuse the old one aloud: so the old goes first.
    parameters: dict[str, Any] = {
        "max_completion_tokens" if "max_tokens" in turned_down else "max_tokens": reply_tokens
    }
    if steady and "temperature" not in turned_down:
        parameters["temperature"] = 0
    if schema is not None and "response_format" not in turned_down:
        shape = {"name": "reply", "strict": True, "schema": schema}
        parameters["response_format"] = {"type": "json_schema", "json_schema": shape}
    return parameters


def _unwanted(error: openai.APIStatusError, parameters: Mapping[str, Any]) -> str | None:
    said = f"{error.param} {_complaint(error.body)}"
    if error.status_code not in (400, 422) or _TOO_LONG.search(said):
        return None
    return next((name for name, words in _OPTIONAL.items() if name in parameters and words.search(said)), None)


def _complaint(body: object) -> str:
    said = body.get("message", body) if isinstance(body, dict) else body
    return " ".join(str(said or "no reason given").encode(errors="replace").decode().split())


def _read(response: httpx2.Response, model: str, messages: Sequence[Message]) -> Completion | None:
    """Reads only the answer and the counts. Fields such as `reasoning` and `reasoning_content` are never touched."""
    try:
        body = response.json()
        choice = body["choices"][0]
        refusal, finish = choice["message"].get("refusal"), choice.get("finish_reason")
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        text = without_reasoning(content).encode(errors="replace").decode()
        usage = _usage(body.get("usage"))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    if refusal or finish in ("content_filter", "refusal"):
        raise ModelRefused(f"{model} refused to answer", "Reword the text that was sent, or change model.")
    if usage and body.get("system_fingerprint") == "fp_ollama":
        _check_all_was_read(usage, model, messages)
    return Completion(text, finish == "length", usage)


def _usage(counts: Any) -> Usage | None:
    if not counts:
        return None
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens")
    return Usage(0, int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0), int(cached or 0))


def _check_all_was_read(usage: Usage, model: str, messages: Sequence[Message]) -> None:
    """Ollama cuts a prompt down to its context size without a word; only the count gives it away."""
    texts = [message["content"] for message in messages if isinstance(message["content"], str)]
    size = sum(len(word.encode()) + 1 for text in texts for word in re.findall(r"\w+", text))
    if size > usage.prompt_tokens * _MOST_BYTES_PER_TOKEN:
        raise WindowSmaller(
            f"Ollama gave {model} only {usage.prompt_tokens:,} tokens of a longer prompt",
            "Raise OLLAMA_CONTEXT_LENGTH on the server, and set model.context_tokens to the same number.",
        )
