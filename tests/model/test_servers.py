"""The quirks of each server that docs/reference/models.md has a recipe for."""

from contextlib import nullcontext

import pytest

from skillctl.model.client import Request
from skillctl.model.config import Role
from skillctl.model.failures import BudgetSpent, ContextWindowTooSmall, ModelBlocked, ModelRefused
from skillctl.model.replies import TEXT, list_of, object_of
from tests.model_server import Raw, completion, failure, serving

SCHEMA = object_of(word=TEXT)


def ask(model, text="Hello", role=Role.JUDGE):
    return model.json(Request(role, "Be brief.", text), SCHEMA, lambda reply: reply["word"])


def test_openai_reasoning_models_refuse_two_parameters_once(connect, model_server):
    def script(call):
        if "max_tokens" in call.body:
            message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            return failure(400, message, param="max_tokens", code="unsupported_parameter")
        if "temperature" in call.body:
            return failure(400, "Only the default (1) is supported.", param="temperature", code="unsupported_value")
        return {"word": "fine"}

    model_server.script = script
    model = connect()
    assert ask(model, "One") == ask(model, "Two") == "fine"
    assert len(model_server.calls) == 4
    assert model_server.calls[-1].body["max_completion_tokens"] == 8000


def test_openai_reports_what_it_had_cached(connect, model_server):
    usage = {"prompt_tokens": 2000, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 1024}}
    model_server.replies(completion('{"word": "x"}', top={"usage": usage}))
    ask(model := connect())
    assert (model.budget.total.tokens, model.budget.total.provider_cached_tokens) == (2005, 1024)


def test_a_rejected_key_is_not_repeated(connect, model_server):
    model_server.replies(failure(401, "Incorrect API key provided: key-for-tests"))
    with pytest.raises(ModelBlocked, match="401") as raised:
        ask(connect())
    assert "key-for-tests" not in raised.value.message
    assert len(model_server.calls) == 1


def test_azure_has_its_own_path_and_a_content_filter(connect, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{model_server.server_port}/openai/v1/")
    model_server.replies(failure(400, "The response was filtered.", param="prompt", code="content_filter"))
    with pytest.raises(ModelRefused):
        ask(connect())
    (call,) = model_server.calls
    assert (call.path, call.headers["authorization"]) == ("/openai/v1/chat/completions", "Bearer key-for-tests")


def test_azure_may_have_a_version_in_the_address(connect, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{model_server.server_port}/openai/v1/?api-version=preview")
    model_server.replies({"word": "fine"})
    ask(connect())
    assert model_server.calls[0].path == "/openai/v1/chat/completions?api-version=preview"


def test_anthropic_ignores_response_format(connect, model_server):
    model_server.script = lambda call: 'Here:\n```json\n{"word": "fine"}\n```' if '"word"' in call.text else "Hello!"
    assert ask(connect()) == "fine"


def test_a_server_that_refuses_response_format(connect, model_server):
    refusal = failure(400, "This response_format type is unavailable now")
    model_server.script = lambda call: refusal if "response_format" in call.body else {"word": "fine"}
    assert ask(connect()) == "fine"


@pytest.mark.parametrize("said", ["For 'integer' type, property 'minimum' is not supported", "Provider returned error"])
def test_claude_behind_a_gateway_gets_no_bounds_and_is_still_held_to_them(connect, model_server, said):
    schema = object_of(maxima=list_of({"type": "integer", "minimum": 1}, 2, 2))
    replies = [{"maxima": [1]}, {"maxima": [1, 2]}]
    model_server.script = lambda call: failure(400, said) if "minimum" in str(call.schema) else replies.pop(0)
    assert connect().json(Request(Role.JUDGE, "Be brief.", "Two"), schema, dict) == {"maxima": [1, 2]}
    assert model_server.calls[-1].schema == object_of(maxima={"type": "array", "items": {"type": "integer"}})
    assert len(model_server.calls) == 3


def test_a_refusal_with_another_cause_costs_later_calls_no_parameter(connect, model_server):
    model_server.script = lambda call: failure(400, "Bad image") if call.user == "One" else {"word": "fine"}
    model = connect()
    with pytest.raises(ModelBlocked, match="Bad image"):
        ask(model, "One")
    assert (ask(model, "Two"), model_server.calls[-1].schema) == ("fine", SCHEMA)


@pytest.mark.parametrize(
    "said",
    [
        "max_tokens is too large: 8000. This model supports at most 2,048 completion tokens.",
        "max_tokens: 8000 > 2048, which is the most for small-3-20240307",
        "Range of max_tokens should be [1, 2048]",
    ],
)
def test_a_model_s_lower_limit_for_a_reply_is_learned(connect, model_server, said):
    model_server.script = lambda call: failure(400, said) if call.body["max_tokens"] > 2048 else {"word": "fine"}
    model = connect()
    assert ask(model, "One") == ask(model, "Two") == "fine"
    assert [call.body["max_tokens"] for call in model_server.calls] == [8000, 2048, 2048]


def test_effort_is_dropped_for_a_model_without_any_but_not_for_a_wrong_value(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_REASONING_EFFORT", "minimal")
    model_server.replies(failure(400, "Unrecognized request argument supplied: reasoning_effort"), {"word": "fine"})
    assert (ask(connect()), "reasoning_effort" in model_server.calls[-1].body) == ("fine", False)
    model_server.replies(failure(400, "Unsupported value: 'reasoning_effort' does not support 'minimal'."))
    with pytest.raises(ModelBlocked) as raised:
        ask(connect(), "Another")
    assert "model.reasoning_effort" in raised.value.remedy


@pytest.mark.parametrize("reply", [failure(429, code="insufficient_quota"), failure(402, "Insufficient credits")])
def test_an_empty_account_is_not_waited_out(connect, model_server, reply):
    model_server.replies(reply)
    with pytest.raises(BudgetSpent) as raised:
        ask(connect())
    assert (len(model_server.calls), "Add credit" in raised.value.remedy) == (1, True)


def test_openrouter_s_half_reply_is_an_outage_and_is_not_cached(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_ATTEMPTS", "2")
    half = completion('{"word": "half"}', "error")
    half.body["choices"][0]["error"] = {"code": 502, "message": "The provider went away"}
    model_server.replies(half, half, {"word": "whole"})
    with pytest.raises(ModelBlocked, match="went away") as raised:
        ask(connect())
    assert (raised.value.kind, ask(connect())) == ("outage", "whole")


def test_ollama_needs_no_key_and_honours_only_max_tokens(connect, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    model_server.replies(completion('{"word": "fine"}', reasoning="Hmm."))
    assert ask(connect()) == "fine"
    assert model_server.calls[0].body["max_tokens"] == 8000


def test_ollama_cutting_the_prompt_is_noticed(connect, model_server):
    top = {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 4096, "completion_tokens": 5}}
    model_server.replies(completion('{"word": "fine"}', top=top))
    assert ask(connect(), "some words " * 1500) == "fine"
    with pytest.raises(ContextWindowTooSmall, match="only 4,096 tokens"):
        ask(connect(), "some words " * 4000)


@pytest.mark.parametrize(("text", "read"), [("some words " * 1800, 2050), ("1 2 " * 1100, 4095)], ids=["long", "dense"])
def test_a_slight_cut_is_known_from_the_window_that_ollama_reports(connect, model_server, text, read):
    windows = {"other:latest": 512, "scripted:latest": 4096}
    model_server.pages["/api/ps"] = {"models": [{"name": name, "context_length": n} for name, n in windows.items()]}
    for count, prompt in ((900, "some words " * 400), (read, text)):
        top = {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": count, "completion_tokens": 5}}
        model_server.replies(completion('{"word": "fine"}', top=top))
        with pytest.raises(ContextWindowTooSmall, match="context of 4,096") if prompt is text else nullcontext():
            ask(connect(), prompt)


def test_vllm_leaves_reasoning_inline_without_a_parser(connect, model_server):
    model_server.replies('<think>Perhaps {"word": "draft"}</think>{"word": "final"}')
    assert ask(connect()) == "final"


def test_vllm_refuses_a_long_prompt_with_a_bare_error(connect, model_server):
    message = "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 4096 tokens"
    model_server.replies(Raw(400, {"object": "error", "message": message, "code": 400}))
    with pytest.raises(ContextWindowTooSmall):
        ask(connect())
    assert len(model_server.calls) == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"error": {"message": "No provider is up"}}, "No provider is up"), (b"<html>", "not a chat completion")],
)
def test_a_gateway_fails_with_status_200(connect, model_server, body, cause):
    model_server.replies(Raw(200, body))
    with pytest.raises(ModelBlocked, match=cause):
        ask(connect())
    assert {len(call.body["messages"]) for call in model_server.calls} == {2}


def test_a_request_for_loopback_goes_through_no_proxy(connect, model_server, monkeypatch):
    model_server.replies({"word": "fine"})
    with serving() as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "example.com")
        assert (ask(connect()), proxy.calls) == ("fine", [])


def test_a_mistyped_proxy_is_named(connect, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"https://127.0.0.1:{model_server.server_port}/v1")
    monkeypatch.setenv("https_proxy", f"htp://127.0.0.1:{model_server.server_port}")
    monkeypatch.setenv("no_proxy", "example.com")
    with pytest.raises(ModelBlocked, match="can be set up"):
        ask(connect())
