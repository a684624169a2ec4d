import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core import records
from skillctl.learn.advice.privacy import Roster, redact_personal
from tests.checks.screen.planted import CLAUDE_LOG, TOKEN
from tests.fake_github import fake_github
from tests.learn.person import exports
from tests.learn.person.exports import EXPORTS, OTHER, write

SAID = "Always set a timeout & retry once, 一定要加超时."
REPLY = "Never write any tests at all."


@pytest.mark.parametrize("export", EXPORTS)
def test_each_format_gives_only_the_persons_own_words_once(tmp_path, collect, traces, export):
    source = export(tmp_path, SAID, REPLY)
    assert collect(source).code == 0
    assert [trace.text for trace in traces()] == [SAID]
    assert traces()[0].day == ("" if export in (exports.vtt, exports.srt, exports.document) else "2025-04-04")
    if source.is_file() and source.suffix not in (".zip", ".mbox"):
        source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    again = collect(source, "--format", "json").json
    assert (again["kept"], again["skipped"]["already collected"]) == ({}, 1)


def test_stored_traces_fit_their_schema_and_stay_out_of_git(repo, tmp_path, collect):
    collect(exports.reviews(tmp_path, SAID, REPLY))
    (batch,) = repo.root.glob(".agents/.local/people/api-review/*.jsonl")
    assert records.load(batch.read_bytes(), "trace.json", "trace").data["change"].endswith("requests.get(url)")
    assert repo.git("status", "--porcelain") == ""


def test_commits_and_reviews_join_under_several_names(repo, monkeypatch, collect, traces):
    repo.commit(f"Add a timeout\n\nAs {OTHER} saw, it hung.\n\n    some output\n\nAcked-by: {OTHER} <s@example.com>")
    repo.add_remote()
    with fake_github() as hub:
        hub.serve(monkeypatch)
        hub.add_comment(1, SAID, "app.py")
        hub.add_comment(1, REPLY, "app.py", user={"login": "someone-else"})
        assert collect(".", "--author", "TESTER@example.com", author="@reviewer").code == 0
    assert [trace.text for trace in traces()] == ["Add a timeout\n\nAs [name] saw, it hung.", "Start", SAID]


def test_review_summaries_count_and_drafts_dont(repo, monkeypatch, collect, traces):
    repo.add_remote()
    summary = {"id": 7, "user": {"login": "reviewer"}, "body": SAID, "submitted_at": "2025-04-04T09:01:00Z"}
    with fake_github() as hub:
        hub.serve(monkeypatch)
        hub.add_pull()
        hub.routes["pulls/1/reviews"] = [summary, {**summary, "id": 8, "body": REPLY, "state": "PENDING"}]
        assert collect(".").code == 0
    assert [(trace.text, trace.day) for trace in traces()] == [(SAID, "2025-04-04")]


@pytest.mark.parametrize("as_list", [False, True])
def test_summaries_as_gh_pr_saves_them(tmp_path, collect, traces, as_list):
    pull = {"reviews": [{"author": {"login": "reviewer"}, "body": SAID}, {"author": None, "body": REPLY}]}
    collect(write(tmp_path / "reviews.json", json.dumps([pull] if as_list else pull)))
    assert [trace.text for trace in traces()] == [SAID]


def test_a_refusal_by_github_stops_the_run_only_where_a_token_is_set(repo, monkeypatch, collect):
    repo.add_remote()
    with fake_github() as hub:
        hub.serve(monkeypatch)
        hub.scripted = [(404, {"message": "Not Found"}, {})] * 2
        assert collect(".", author="tester").code == 3
        monkeypatch.delenv("GITHUB_TOKEN")
        run = collect(".", author="tester")
    assert (run.code, "Only commits are read" in run.err) == (0, True)


def test_a_nameless_voice_counts_only_in_the_run_that_says_so(tmp_path, collect):
    talk = write(tmp_path / "talk.srt", f"1\n00:00:01,000 --> 00:00:02,000\n{SAID}\n")
    assert "add --author unnamed" in collect(talk).err
    assert collect(talk, "--author", "unnamed").code == 0
    assert collect(write(talk, talk.read_text().replace(SAID, REPLY))).code == 1


def test_an_author_known_by_phone_is_matched_however_it_is_spaced_and_never_printed(tmp_path, collect):
    chat = write(tmp_path / "chat.txt", f"13/04/2025, 15:04 - +1 202-555-0143: {SAID}\n")
    assert "Authors found: [number] (1)" in collect(chat).err
    assert collect(chat, author="+12025550143").code == 0


def test_a_bots_name_is_no_personal_detail(tmp_path, collect, traces):
    export = exports.slack_dir(tmp_path, "Never deploy on Friday.", REPLY)
    users = json.loads((export / "users.json").read_text())
    write(export / "users.json", json.dumps([*users, {"id": "U09", "name": "deploy", "is_bot": True}]))
    collect(export)
    assert [trace.text for trace in traces()] == ["Never deploy on Friday."]


def test_a_zip_bomb_and_an_endless_message_are_refused(tmp_path, collect):
    with zipfile.ZipFile(tmp_path / "chat.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_chat.txt", b" " * 22_000_000)
    assert "more than 100 times its size" in collect(tmp_path / "chat.zip").err
    for text in ("word " * 300_000, f"{'word ' * 200}\n" * 1500):
        chat = write(tmp_path / "chat.txt", f"13/04/2025, 15:04 - Reviewer: {text}")
        assert "more than 1,000,000 characters" in collect(chat).err


def test_slack_markup_and_edits(tmp_path, collect, traces):
    text = (
        "<@U02|second> <!here> see <https://example.com/a|the guide> in <#C1|dev>: a &lt; b\n&gt;&gt;&gt; all\nquoted"
    )
    edit = {"subtype": "message_changed", "message": {"user": "U01", "text": text, "ts": "1743760000.000200"}}
    collect(write(tmp_path / "2025-04-04.json", json.dumps([edit])), author="U01")
    assert traces()[0].text == "[name]  see the guide in #dev: a < b"


def test_feishu_api_items(tmp_path, collect, traces):
    post = {
        "title": "",
        "content": [
            [{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": "先问评审员"}],
            [{"text": "再上线"}],
        ],
    }
    item = {"sender": {"id": "ou_1", "sender_type": "user"}, "create_time": "1743760000000"}
    items = [
        {**item, "msg_type": "post", "body": {"content": json.dumps(post)}, "mentions": [{"name": "评审员"}]},
        {**item, "msg_type": "image", "body": {"content": '{"image_key": "k"}'}},
    ]
    collect(write(tmp_path / "api.json", json.dumps({"code": 0, "data": {"items": items}})), author="ou_1")
    assert [trace.text for trace in traces()] == ["[name] 先问[name]\n再上线"]


@pytest.mark.parametrize(
    ("head", "day"),
    [
        ("[2025/4/13 下午3:04:05]", "2025-04-13"),
        ("13-04-25 15.04 -", "2025-04-13"),
        ("4/13/2025, 3:04 p. m. -", "2025-04-13"),
        ("[03/04/2025, 15:04]", ""),
    ],
)
def test_whatsapp_dates_and_messages_of_several_lines(tmp_path, collect, traces, head, day):
    run = collect(write(tmp_path / "chat.txt", f"{head} Reviewer: One\n\nNote: two\n"))
    assert [(trace.text, trace.day) for trace in traces()] == [("One\n\nNote: two", day)]
    assert ("day first or month first" in run.err) == (not day)


@pytest.mark.parametrize(
    "below",
    [
        "-----Original Message-----\nFrom: x",
        "From: Second Speaker\nSent: Friday\nTo: Reviewer\n",
        "---------- Forwarded message ---------",
        "On Fri, 4 Apr 2025, Second Speaker wrote:\n",
        "在 2025年4月4日，同事 写道：",
        "发件人：同事\n发送时间：周五",
    ],
)
def test_mail_that_is_quoted_without_marks_is_left_out(tmp_path, collect, traces, below):
    text = f"{SAID}\n- one\n- two\n\n{below}\n{REPLY}\n"
    collect(write(tmp_path / "a.eml", exports.mail("评审 <reviewer@example.com>", text)), author="评审")
    assert [trace.text for trace in traces()] == [f"{SAID}\n- one\n- two"]


def test_an_absent_author_or_unknown_format_names_the_cause_and_writes_nothing(repo, tmp_path, collect):
    chat, table = exports.feishu_text(tmp_path, SAID, REPLY), write(tmp_path / "table.csv", "a,b\n")
    run = collect(chat, table, author="Nobody")
    assert run.code == 1
    assert f"no messages by Nobody. Authors found: {OTHER} (1), Reviewer (1)" in run.err
    assert "table.csv:1: error unreadable: the format is unknown" in run.err
    minutes = write(tmp_path / "minutes.md", "Host: shall we?\nGuest: yes\nHost: ok\nGuest: I agree\n")
    assert "several people speak here" in collect(minutes).err
    assert "cut short" in collect(write(tmp_path / "cut.json", '[{"sender": "Reviewer", "text": "a')).err
    fenced = collect(write(tmp_path / "day.json", '```\n[{"user": "U01", "ts": "1743760000.000200"}]\n```'))
    assert (fenced.code, "doesn't start as JSON" in fenced.err) == (1, True)
    assert not (repo.root / ".agents").exists()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("session.jsonl", CLAUDE_LOG),
        ("chat.md", "User: Why does it hang?\nAssistant: It has no timeout."),
        ("chat.json", json.dumps([{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "So."}])),
        ("chat.txt", "2025-04-04 09:00 Reviewer: Why?\n2025-04-04 09:01 Assistant: No timeout."),
    ],
)
def test_an_ai_transcript_is_refused_alone_and_skipped_in_company(repo, tmp_path, collect, traces, file, text):
    log = write(tmp_path / file, text)
    assert collect(log).code == 53
    assert not (repo.root / ".agents").exists()
    run = collect(log, exports.vtt(tmp_path, SAID, REPLY))
    assert (run.code, len(traces())) == (0, 1)
    assert "warning transcript" in run.err


def test_each_person_needs_their_own_consent(repo, tmp_path, skillctl, collect, traces):
    chat = exports.feishu_text(tmp_path, SAID, REPLY)
    assert skillctl("person", "collect", "api-review", chat, "--author", "Reviewer").code == 52
    assert collect(chat, consent="TBD").code == 52
    assert not (repo.root / ".agents").exists()
    assert collect(chat).code == collect(chat, consent="").code == 0
    assert collect(chat, "--retain-until", "2999-01-01", consent="").code == 52
    assert collect(chat, author=OTHER, consent="").code == 52
    assert collect(chat, author=OTHER).code == 0
    assert [trace.person for trace in traces()] == ["person-1", "person-2"]


def test_a_screenshot_needs_a_model_and_its_transcription_is_never_cached(repo, tmp_path, request, collect, traces):
    picture = write(tmp_path / "chat.png", "pixels")
    assert "needs a vision model" in collect(picture).err
    server = request.getfixturevalue("model_server")
    said = [{"author": OTHER, "date": "", "text": REPLY}, {"author": "Reviewer", "date": "", "text": f"Hi {OTHER}"}]
    server.replies({"is_ai_conversation": False, "messages": said})
    request.getfixturevalue("monkeypatch").setattr("skillctl.model.config.ModelConfig.is_on_this_machine", False)
    assert (collect(picture).code, server.calls) == (1, [])
    assert collect(picture, "--allow-remote-model").code == 0
    assert ([trace.text for trace in traces()], len(server.calls)) == (["Hi [name]"], 1)
    assert not any(REPLY in file.read_text() for file in (repo.root / ".agents").rglob("*") if file.is_file())


@given(st.text(), st.sampled_from([TOKEN, OTHER, "second@example.com", "+1 202 555 0143", "13800138000"]), st.text())
def test_details_are_removed_whatever_surrounds_them(before, detail, after):
    assert detail not in redact_personal(f"{before} ; {detail} ; {after}", Roster.of([OTHER], ())).text


def test_a_name_beside_a_detail_goes_too_though_its_owner_never_speaks():
    text = "Third Party's phone is off, so try Fourth Party at 202-555-0143."
    assert redact_personal(text, Roster.of((), ())).text == "[name]'s phone is off, so try [name] at [number]."


def test_colour_codes_hide_no_name():
    assert redact_personal(f"\x1b[32m{OTHER}\x1b[0m broke it", Roster.of([OTHER], ())).text == "[name] broke it"


def test_technical_text_is_left_alone():
    text = "Use `@cache` in 3.11.2 since 2025-04-04; mark it, and retry after 100-1000 ms."
    assert redact_personal(text, Roster.of(["Mark Speaker"], ())).text == text


def test_subtitles_with_trailing_spaces_are_read_and_an_empty_file_is_named(tmp_path, collect, traces):
    assert "the file is empty" in collect(write(tmp_path / "chat.txt", "")).err
    subtitles = exports.srt(tmp_path, SAID, REPLY)
    collect(write(subtitles, subtitles.read_text().replace("\n", "  \r")))
    assert [trace.text for trace in traces()] == [SAID]
