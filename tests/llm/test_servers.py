"""The quirks of each server that docs/models.md has a recipe for."""

import pytest

from skillctl.llm.client import Request
from skillctl.llm.config import Role
from skillctl.llm.failures import ModelBlocked, ModelRefused, WindowSmaller
from skillctl.llm.replies import TEXT, object_of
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


def test_ollama_needs_no_key_and_honours_only_max_tokens(connect, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    model_server.replies(completion('{"word": "fine"}', reasoning="Hmm."))
    assert ask(connect()) == "fine"
    assert model_server.calls[0].body["max_tokens"] == 8000


def test_ollama_cutting_the_prompt_is_noticed(connect, model_server):
    top = {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 4096, "completion_tokens": 5}}
    model_server.replies(completion('{"word": "fine"}', top=top))
    assert ask(connect(), "some words " * 1500) == "fine"
    with pytest.raises(WindowSmaller, match="only 4,096 tokens"):
        ask(connect(), "some words " * 4000)


def test_vllm_leaves_reasoning_inline_without_a_parser(connect, model_server):
    model_server.replies('<think>Perhaps {"word": "draft"}</think>{"word": "final"}')
    assert ask(connect()) == "final"


def test_vllm_refuses_a_long_prompt_with_a_bare_error(connect, model_server):
    message = "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 4096 tokens"
    model_server.replies(Raw(400, {"object": "error", "message": message, "code": 400}))
    with pytest.raises(WindowSmaller):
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
