import json
import signal
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.errors import Refused, SkillctlError
from skillctl.model.client import Image, Request
from skillctl.model.config import Role
from skillctl.model.connect import ping
from skillctl.model.failures import BadReply, BudgetSpent, ModelBlocked, ModelRefused, TooLong, blocked_runs
from skillctl.model.replies import TEXT, UnusableReply, object_of, parse_json
from tests.model_server import Raw, completion, failure

HELLO = Request(Role.WRITER, "Be brief.", "Hello")
SCHEMA = object_of(word=TEXT)
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def numbered(count):
    return [Request(Role.WRITER, "Be brief.", f"Question {number}") for number in range(count)]


def stored(repo):
    return "".join(path.read_text() for path in (repo.root / ".agents").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "trouble",
    [
        failure(429),
        failure(500),
        Raw(200, b"<html>A proxy says hello</html>"),
        Raw(200, {"choices": []}),
        completion('{"word": "hal', "length"),
        completion('{"word": '),
        completion('{"word": "half"}', "error"),
        completion('{"word": "half"}', "abort"),
        completion('{"word": "half"}', "insufficient_system_resource"),
        completion('{"word": "half"}', top={"error": {"message": "Upstream closed"}}),
        completion('{"word": 7}'),
        completion(None),
        Raw(200, completion("lost on the way").body, missing=20),
    ],
    ids=[
        *("429", "500", "html", "no choices", "cut off", "invalid", "error", "abort", "overloaded", "error beside"),
        *("wrong type", "empty", "broken connection"),
    ],
)
def test_passing_trouble_loses_nothing(connect, model_server, trouble):
    model_server.replies(trouble, {"word": "whole"})
    assert connect().json(HELLO, SCHEMA, dict) == {"word": "whole"}
    assert connect().json(HELLO, SCHEMA, dict) == {"word": "whole"}
    assert len(model_server.calls) == 2


def test_a_time_out_is_tried_again(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_TIMEOUT_SECONDS", "1")
    answered = threading.Event()
    model_server.script = lambda call: "late" if len(model_server.calls) == 1 and answered.wait(30) else "in time"
    assert connect().text(HELLO) == "in time"
    answered.set()


def test_repair_says_what_is_wrong_and_is_bounded(connect, model_server):
    model_server.replies({"other": "x"})
    with pytest.raises(BadReply):
        connect().json(HELLO, SCHEMA, dict)
    assert len(model_server.calls) == 3
    assert "could not be used" in model_server.calls[-1].text
    model_server.replies({"word": "fine"})
    assert connect().json(HELLO, SCHEMA, dict) == {"word": "fine"}


@pytest.mark.parametrize(
    ("reply", "error", "kind"),
    [
        (failure(503), ModelBlocked, "outage"),
        (completion(None, refusal="I can't help."), ModelRefused, "refusal"),
        (completion("", "content_filter"), ModelRefused, "refusal"),
    ],
)
def test_a_blocked_run_stays_on_record_after_a_success(repo, connect, model_server, reply, error, kind):
    model_server.replies(reply)
    with pytest.raises(error) as raised:
        connect().text(HELLO)
    assert raised.value.code == 3
    model_server.replies("Back again")
    assert connect().text(HELLO) == "Back again"
    assert [(run.command, run.outcome, run.kind) for run in blocked_runs(repo.root)] == [("a test", "blocked", kind)]
    assert repo.git("status", "--porcelain") == ""


def test_the_cap_holds_under_concurrency_and_the_next_run_carries_on(repo, connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_MAX_CALLS", "7")
    model_server.script = lambda call: call.user
    with pytest.raises(BudgetSpent):
        (model := connect()).map(model.text, numbered(12))
    assert len(model_server.calls) == 7
    model = connect()
    assert model.map(model.text, numbered(12)) == [request.message for request in numbered(12)]
    assert len(model_server.calls) == 12
    assert model.budget.as_json()["roles"]["writer"]["cache_hits"] == 7
    assert [run.kind for run in blocked_runs(repo.root)] == ["budget"]


def test_the_cap_on_tokens(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_MAX_TOKENS", "200")
    model = connect()
    with pytest.raises(BudgetSpent, match="200 tokens"):
        for request in numbered(5):
            model.text(request)
    assert model.budget.total.tokens == 220
    assert "over the cap" in model.budget.forecast(1, 100)


def test_calls_overlap_up_to_the_limit(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_CONCURRENCY", "3")
    together, under_way, peaks = threading.Barrier(3, timeout=30), [], []

    def script(call):
        under_way.append(call)
        peaks.append(len(under_way))
        together.wait()
        under_way.remove(call)
        return "OK"

    model_server.script = script
    model = connect()
    model.map(lambda half: model.map(model.text, half), [numbered(6)[:3], numbered(6)[3:]])
    assert max(peaks) == 3


def test_equal_requests_made_at_once_are_paid_for_once(connect, model_server):
    model_server.script = lambda call: str(time.monotonic())
    model = connect()
    assert len(set(model.map(model.text, [HELLO] * 5))) == len(model_server.calls) == 1


def test_a_lasting_outage_is_not_retried_by_every_waiting_call(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_ATTEMPTS", "1")
    model_server.replies(failure(503))
    model = connect()
    for request in numbered(20):
        with pytest.raises(ModelBlocked):
            model.text(request)
    assert len(model_server.calls) == 4


def test_ctrl_c_does_not_wait_for_a_slow_reply(connect, model_server):
    released, answered = threading.Event(), threading.Event()

    def script(call):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait(60)
        answered.set()
        return "Late"

    model_server.script = script
    model, before = connect(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            model.map(model.text, [HELLO])
        assert not answered.is_set()
    finally:
        signal.signal(signal.SIGINT, before)
        released.set()


def test_a_secret_is_never_sent(repo, connect, model_server):
    with pytest.raises(Refused) as raised:
        connect().text(Request(Role.WRITER, "Be brief.", f"Deploy with {TOKEN}"))
    assert raised.value.code == 52
    assert not model_server.calls
    assert not (repo.root / ".agents").exists()


def test_a_secret_in_a_reply_is_neither_kept_nor_sent_back(repo, connect, model_server):
    model_server.replies(f"Use {TOKEN}", "Use $TOKEN")
    assert connect().text(HELLO) == "Use $TOKEN"
    assert TOKEN not in stored(repo) + model_server.calls[1].text


@pytest.mark.parametrize(
    "reply",
    [
        completion("Hi", reasoning="private musing"),
        completion("Hi", reasoning_content="private musing"),
        completion("<think>private musing</think>\n\nHi"),
        completion("private musing</think>Hi"),
        completion("<seed:think >private musing</seed:think >Hi"),
        completion("[THINK]private musing[/THINK]Hi"),
        completion("<|channel|>analysis<|message|>private musing<|end|><|channel|>final<|message|>Hi"),
        completion([{"type": "thinking", "thinking": "private musing"}, {"type": "text", "text": "Hi"}]),
    ],
)
def test_reasoning_is_dropped(repo, connect, model_server, reply):
    model_server.replies(reply)
    assert connect().text(HELLO) == "Hi"
    assert "musing" not in stored(repo)
    assert not {"reasoning", "reasoning_effort"} & set(model_server.calls[0].body)


@pytest.mark.parametrize(
    "answer",
    [
        "Open the prompt with a `<reasoning>` tag, then list the steps.",
        "Strip <think> and </think> before you log it.",
        "The parser splits at `</think>`, so escape it.",
        "<scratchpad> tags are optional here.",
        "Mistral writes [THINK] first.",
        "Use this:\n\n```xml\n<thinking>\n...\n</thinking>\n```\n\nThen answer.",
        "It ends like this:\n\n```\n</think>\n```",
    ],
)
@pytest.mark.parametrize("reasoning", ["", "<think>private musing</think>\n"])
def test_an_answer_that_mentions_a_reasoning_tag_is_whole(connect, model_server, answer, reasoning):
    model_server.replies(reasoning + answer)
    assert connect().text(HELLO) == answer


def test_reasoning_after_the_answer_has_begun_is_not_stored(repo, connect, model_server):
    model_server.replies("Hi\n<think>Hmm, the user wants a private musing.</think>", "Hi")
    assert (connect().text(HELLO), "musing" in stored(repo)) == ("Hi", False)


@pytest.mark.parametrize(
    "reply",
    [
        completion("", "length"),
        completion("<think>On and on", "length"),
        completion("The", "length", top={"usage": {"prompt_tokens": 9, "completion_tokens": 8000}}),
    ],
)
def test_a_limit_that_reasoning_used_up_is_paid_for_once(connect, model_server, reply):
    model_server.replies(reply)
    model = connect()
    for request in numbered(5):
        with pytest.raises(BudgetSpent) as raised:
            model.text(request)
    assert (len(model_server.calls), "model.reasoning_effort" in raised.value.remedy) == (1, True)


def test_a_long_answer_is_asked_once_to_be_shorter(connect, model_server):
    model_server.replies(completion("And so on", "length"))
    with pytest.raises(BadReply, match="cut off twice"):
        connect().text(HELLO)
    assert ["shorter" in call.text for call in model_server.calls] == [False, True]


def test_reasoning_effort_is_sent_and_has_its_own_replies(repo, connect, model_server, monkeypatch):
    model_server.script = lambda call: call.body.get("reasoning_effort", "default")
    assert connect().text(HELLO) == "default"
    repo.write({".agents/skillctl.yaml": "model: {reasoning_effort: none}\n"})
    assert connect().text(HELLO) == "none"
    monkeypatch.setenv("SKILLCTL_REASONING_EFFORT", "high")
    assert connect().text(HELLO) == "high"
    monkeypatch.setenv("SKILLCTL_REASONING_EFFORT", "hihg")
    with pytest.raises(SkillctlError, match="no known effort"):
        connect()


def test_prose_around_json_is_not_stored(repo, connect, model_server):
    model_server.replies('Some private musing first.\n{"word": "fine"}\nMore musing.')
    assert [connect().json(HELLO, SCHEMA, dict) for _ in range(2)] == [{"word": "fine"}] * 2
    assert ("musing" in stored(repo), len(model_server.calls)) == (False, 1)


def test_a_prompt_beyond_the_window_is_never_cut(connect, model_server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_CONTEXT_TOKENS", "100")
    with pytest.raises(TooLong):
        connect().text(Request(Role.WRITER, "word " * 100, "Hello"))
    assert not model_server.calls


def test_images_go_inline(connect, model_server):
    connect().text(Request(Role.WRITER, "Read it.", "A chart", images=[Image(b"PNG", "image/png")]))
    assert model_server.calls[0].body["messages"][1]["content"][1]["image_url"] == {"url": "data:image/png;base64,UE5H"}


def test_a_damaged_cache_entry_is_asked_again(repo, connect, model_server):
    connect().text(HELLO)
    next((repo.root / ".agents").rglob("*.json")).write_text('{"te')
    assert connect().text(HELLO) == "OK"
    assert len(model_server.calls) == 2


def test_a_branch_cannot_bring_its_own_replies(repo, connect, model_server, monkeypatch, tmp_path):
    connect().text(HELLO)
    repo.git("add", "--force", ".agents/.local")
    with pytest.raises(SkillctlError, match="can't be trusted"):
        connect()
    monkeypatch.setenv("SKILLCTL_MODEL_CACHE", str(tmp_path / "elsewhere"))
    connect().text(HELLO)
    assert len(model_server.calls) == 2


def test_ping_is_never_answered_from_the_cache(connect, model_server):
    model_server.replies({"ok": True})
    ping(connect())
    ping(connect())
    assert len(model_server.calls) == 2


@given(
    st.text(), st.sampled_from(["", "Sure:\n", "```json\n", "With {braces} first: "]), st.sampled_from(["", "\n```"])
)
def test_json_is_found_whatever_is_around_it(word, before, after):
    assert parse_json(before + json.dumps({"word": word}) + after, SCHEMA) == {"word": word}


@pytest.mark.parametrize("text", ['{"word": "\\ud800"}', '{"word":' * 100_000, "[]", ""], ids=range(4))
def test_hostile_json_is_only_unusable(text):
    with pytest.raises(UnusableReply):
        parse_json(text, SCHEMA)
