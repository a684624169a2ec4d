"""One chat completion from any OpenAI-compatible server, and the quirks of those servers."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai

from skillctl.model.budget import Usage
from skillctl.model.compatibility import (
    LIMIT_NAMES,
    OLLAMA_FINGERPRINT,
    Dialect,
    check_ollama_truncation,
    ollama_context_window,
)
from skillctl.model.config import ModelConfig
from skillctl.model.failures import BudgetSpent, ContextWindowTooSmall, ModelBlocked, ModelRefused
from skillctl.model.replies import Schema, without_reasoning

Message = Mapping[str, Any]

_RESUME = "Run this again when it is back: finished calls are cached."
_ADDRESS = "Check the model's name and OPENAI_BASE_URL, which usually ends in /v1."
_FINISHED = frozenset(["", "stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete", "tool_calls"])
_CUT_OFF = frozenset(["length", "max_tokens", "model_length"])
_REFUSED = frozenset(["content_filter", "refusal", "safety"])
"""Any other finish reason, such as OpenRouter's "error" or vLLM's "abort", is an outage."""
_NO_CREDIT = "insufficient_quota"
_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 8
_TOO_LONG = re.compile(r"context[ _](length|window|size)|prompt is too long|too many tokens|maximum model length", re.I)
_FILTERED = re.compile("content_filter|content_policy")


@dataclass(frozen=True)
class Completion:
    text: str
    """Without reasoning, whether that came in a field of its own or inline."""
    is_cut_off: bool
    usage: Usage | None
    is_from_ollama: bool


class Transport:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._dialects: dict[str, Dialect] = {}
        self._windows: dict[str, int | None] = {}
        self._client = _client(config)
        self._completions = self._client.chat.completions.with_raw_response

    def complete(
        self, model: str, messages: Sequence[Message], schema: Schema | None, reply_tokens: int, *, deterministic: bool
    ) -> Completion:
        """Request a completion. The SDK waits and retries on 429, 5xx, time-outs and broken connections."""
        dialect, broken = self._dialects.get(model, Dialect()), 0
        while True:
            parameters = dialect.parameters(
                schema, reply_tokens, self._config.reasoning_effort, deterministic=deterministic
            )
            try:
                response = self._completions.create(model=model, messages=list[Any](messages), **parameters)
            except openai.APIStatusError as error:
                blocked = self._explain(error, model)
                may_retry = error.status_code in (400, 422) and type(blocked) is ModelBlocked
                said = f"{error.param} {_error_text(error.body)}"
                if not may_retry or not (other := dialect.after_refusal(said, parameters)):
                    raise blocked from None
                dialect = other
                continue
            except openai.APIConnectionError as error:
                raise self._unreachable(error) from None
            self._dialects[model] = dialect  # only now is it known that those changes were the cure
            if completion := _read(response.http_response, model):
                if completion.is_from_ollama and completion.usage:
                    self._check_window(model, messages, completion.usage)
                return completion
            broken += 1
            if broken >= self._config.limits.attempts:
                cause = _failure_cause(response.http_response)
                raise ModelBlocked(self._answered(response.status_code, model, cause), f"{_ADDRESS} {_RESUME}")
            time.sleep(min(_FIRST_PAUSE_SECONDS * 2 ** (broken - 1), _LONGEST_PAUSE_SECONDS))

    def _check_window(self, model: str, messages: Sequence[Message], usage: Usage) -> None:
        window = self._windows[model] = self._windows.get(model) or ollama_context_window(self._client, model)
        texts = [message["content"] for message in messages if isinstance(message["content"], str)]
        check_ollama_truncation(model, texts, usage.prompt_tokens, window)

    def _answered(self, status: int, model: str, body: object) -> str:
        said = _error_text(body)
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
        said, message = _error_text(error.body), self._answered(error.status_code, model, error.body)
        if error.status_code == 413 or (error.status_code == 400 and _TOO_LONG.search(f"{error.code} {said}")):
            return ContextWindowTooSmall(
                message, "Set model.context_tokens and model.reply_tokens to what this model takes."
            )
        if _FILTERED.search(str(error.code)):
            return ModelRefused(message, "The provider's content filter stopped it. Reword the text, or change model.")
        if error.status_code == 402 or _NO_CREDIT in (error.code, error.type):
            return BudgetSpent(message, "Add credit to the account, and run this again: finished calls are cached.")
        if error.status_code in (400, 422) and LIMIT_NAMES.search(said):
            return ModelBlocked(message, "Set model.reply_tokens to what this model takes.")
        if error.status_code in (400, 422) and "effort" in said:
            return ModelBlocked(message, "Set model.reasoning_effort to a value that this model takes.")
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
            http_client=openai.DefaultHttpxClient(trust_env=not is_direct, event_hooks={"response": [_mark_final]}),
        )
    except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:  # its words may quote a proxy's password
        raise ModelBlocked(
            f"no connection to {config.endpoint} can be set up ({type(error).__name__})",
            "Check OPENAI_BASE_URL, SSL_CERT_FILE and the proxy variables. A SOCKS proxy needs the socksio package.",
        ) from None


def _mark_final(response: httpx2.Response) -> None:
    """Keep the SDK from waiting out an empty account, which OpenAI reports with the status of a rate limit."""
    if response.status_code == 429 and _NO_CREDIT.encode() in response.read():
        response.headers["x-should-retry"] = "false"


def _failure_cause(response: httpx2.Response) -> object:
    """Find the cause in an answer with status 200, which may be a gateway's error, its login page, or half a reply."""
    try:
        body = response.json()
        choice = {} if body.get("error") else body["choices"][0]
        return body.get("error") or choice.get("error") or f"the reply ended with {choice['finish_reason']!r}"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return "that is not a chat completion"


def _error_text(body: object) -> str:
    said = body.get("message", body) if isinstance(body, dict) else body
    return " ".join(str(said or "no reason given").encode(errors="replace").decode().split())


def _read(response: httpx2.Response, model: str) -> Completion | None:
    """Read the answer and the counts, and never a field of reasoning. None unless the server finished its work."""
    try:
        body = response.json()
        choice = body["choices"][0]
        refusal, finish = choice["message"].get("refusal"), (choice.get("finish_reason") or "").lower()
        has_failed = body.get("error") or choice.get("error") or "error" in str(choice.get("native_finish_reason"))
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        text = without_reasoning(content).encode(errors="replace").decode()
        usage = _usage(body.get("usage"))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    if refusal or finish in _REFUSED:
        raise ModelRefused(f"{model} refused to answer", "Reword the text that was sent, or change model.")
    if has_failed or finish not in _FINISHED | _CUT_OFF:
        return None
    return Completion(text, finish in _CUT_OFF, usage, body.get("system_fingerprint") == OLLAMA_FINGERPRINT)


def _usage(counts: Any) -> Usage | None:
    if not counts:
        return None
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens")
    return Usage(0, int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0), int(cached or 0))
