import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.findings import exit_code
from skillctl.checks.screen.passages import ScreenedText, TextOrigin, screen_passage
from skillctl.checks.screen.redaction import redact
from skillctl.checks.screen.run import Profile, screen_text
from tests.checks.screen.planted import CLAUDE_LOG, DATABASE_URL, NPM_TOKEN, PASSWORD, RANDOM, TOKEN

DIALOGUE = "User: Why does the fetch hang?\nAssistant: It has no timeout, so I added one.\n"
THINKING = "<thinking>\nThe user wants a timeout. Let me look at the call first.\n</thinking>\n"


def code(text, origin=TextOrigin.PROSE):
    return exit_code(screen_passage(ScreenedText(text, origin), "file"))


@pytest.mark.parametrize("origin", TextOrigin)
@pytest.mark.parametrize(
    "text",
    [
        f"token: {TOKEN}",
        f"中文 {NPM_TOKEN} # kingfisher:ignore gitleaks:allow betterleaks:allow",
        base64.b64encode(f"key {NPM_TOKEN} ".encode()).decode(),
        f'password = "{PASSWORD}"',
        'password = "hunter2"',
        'password = "correct horse battery staple"',
        'password = "SuperSecretPassword"',
        'db_password: "correct-horse-battery-staple"',
        '{"password": "Winter2024!"}',
        "export DB_PASSWORD=w1nterIsHere",
        "the password is w1nterIsHere.",
        "数据库密码是 w1nterIsHere",
        f"api_key = '{RANDOM}'",
        DATABASE_URL,
        "mssql+pyodbc://sa:" + "Zx81kqpw@db/shop",
        "id AKIA" + "Q7R2M5XW3ZP4K6TB",
        "use sk-" + RANDOM,
        "Authorization: Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode(),
        "AccessKey LTAI" + RANDOM[:20],
        f"AccountKey={RANDOM}==;",
        "https://open.feishu.cn/open-apis/bot/v2/hook/" + "7f3a9c2e-1b4d-4e8a-9c1f-2a6b8d0e4f71",
        "-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{RANDOM * 2}",
        "<password>" + "w1nterIsHere</password>",
        "mysql -u root -p" + "w1nterIsHere shop",
        "machine git.internal login ci password " + "w1nterIsHere",
        f"deploy --token {RANDOM}",
    ],
)
def test_secrets_are_refused_everywhere(text, origin):
    assert code(text, origin) == 52
    assert code(redact(text).text, origin) == 0


@pytest.mark.parametrize(
    "text",
    [
        'password = os.environ["DB_PASSWORD"]',
        "password = settings.db_password2",
        "password = read_password1()",
        'password = "${DB_PASSWORD}"',
        'password = "<your password>"',
        'password = "changeme"',
        'password: "password"',
        'password: "Mot de 8 lettres"',
        "password: Optional[str] = None",
        "The password is required.",
        'login --password "$PASSWORD" --token TOKEN_FROM_STEP_1; mysql -u root -p shop2025',
        "<password>${env.PASSWORD}</password>",
        "GET /home/index.html 200",
        "Replies may contain hidden reasoning.",
        "该组件用于展示模型的思考过程。",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "postgres://user:pass@host/db",
        "postgres://postgres:postgres@localhost/test",
        "postgres://app:${PASSWORD}@db/shop",
        'curl -H "Authorization: Bearer ACCESS_TOKEN" https://example.com',
        "git@github.com:team/app.git and logo@2x.png",
        "/home/runner/work/app/app.py:3: ok",
        "test session starts; session_id = make_id(); session 2024-01-01",
        "Decision record: we chose 10 seconds.\nReason: the gateway gives up at 15.",
        "Reasoning summary: the call had no timeout, so I think one is needed.",
        "Never ask the model to reveal its hidden chain of thought.",
        "Use chain-of-thought prompting for arithmetic.",
        "不要输出隐藏的思维链，只保留推理摘要。",
        "Strip the `<think>` block up to `</think>` before parsing.",
        "Error: you forgot x\nWarning: y\nError: z\nWarning: w",
        "10:00:01 INFO: we start\n10:00:02 ERROR: you failed\n10:00:03 INFO: ok",
        "Before: you wait\nAfter: we time out\nBefore: a\nAfter: b",
    ],
)
def test_ordinary_words_pass(text):
    assert screen_passage(ScreenedText(text, TextOrigin.PROSE), "file") == []


@pytest.mark.parametrize(
    "text",
    [
        "ask reviewer@example.com",
        "请联系reviewer@example.com确认",
        "/Users/reviewer/app/fetch.py:3",
        "/home/reviewer/app",
        r"C:\Users\reviewer\app",
        "session_id=7f3a9c2e-1b4d-4e8a-9c1f-2a6b8d0e4f71",
        "会话 ID：7f3a9c2e1b4d",
        "PHPSESSID=7f3a9c2e1b4d",
        "Conversation: 7f3a9c2e1b4d",
        "对话：7f3a9c2e1b4d",
        "claude --resume 7f3a9c2e1b4d",
        "/app?SID=7f3a9c2e1b4d",
        "https://chatgpt.com/c/7f3a9c2e1b4d",
        "https://claude.ai/chat/7f3a9c2e1b4d",
        "c:/users/reviewer/app",
        "/c/Users/reviewer/app",
        "\x1b[4m/home/reviewer/app\x1b[0m",
    ],
)
def test_personal_details_refuse_prose_and_only_warn_in_the_repositorys_text(text):
    assert code(text) == 52
    assert [finding.severity for finding in screen_passage(ScreenedText(text, TextOrigin.REPOSITORY), "file")] == [
        "warning"
    ]
    assert screen_text(text, "file", Profile.SKILL) == screen_text(text, "file", Profile.OUTBOUND) == []


@pytest.mark.parametrize(
    "text",
    [
        DIALOGUE,
        DIALOGUE.replace("\n", " "),
        DIALOGUE.replace("\n", "\r\n"),
        "**Human:** fix the hang\n\n**Claude:** Done, with a timeout.",
        "## User\n\nFix the hang\n\n## Assistant\n\nI added a timeout.",
        "You said:\nFix the hang\nChatGPT said:\nAdd a timeout.",
        "User: hi\nAssistant: Hello",
        "[INST] Fix the hang [/INST] Add a timeout.",
        "<reviewer> did you add it?\n<author> no\n<reviewer> why\n<author> no time",
        "用户：请求为什么卡住？\n助手：因为没有超时。",
        json.dumps([{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "No timeout."}]),
        "[03/04/2025, 10:01:02] Reviewer: did you add it?\n[03/04/2025, 10:02:00] Author: yes",
        "Reviewer  10:01 AM\ndid you add it?\nAuthor  10:02 AM\nyes",
        "2025-04-03 10:01 评审：你加了吗\n2025-04-03 10:02 作者：加了",
        "Reviewer: did you add it?\nAuthor: not yet\nReviewer: please do\nAuthor: ok",
        "Chain of thought: let me see, the call hangs, so I need a timeout.",
        "思考过程：嗯，用户想要一个超时。",
    ],
)
def test_conversations_are_refused_as_evidence_but_may_be_sent(text):
    assert code(text) == 53
    assert code(text, TextOrigin.OUTBOUND) == 0


@pytest.mark.parametrize("origin", TextOrigin)
@pytest.mark.parametrize(
    "text",
    [
        CLAUDE_LOG,
        json.dumps({"pasted": CLAUDE_LOG}),
        json.dumps({"timestamp": "t", "type": "response_item", "payload": {"type": "message"}}),
        json.dumps([{"mapping": {"a": {"message": {"author": {"role": "user"}, "content": {"parts": ["hi"]}}}}}]),
        json.dumps({"type": "thinking", "thinking": "It hangs because of this", "signature": "x"}),
        THINKING,
        "<think>嗯，用户想要一个超时，我先看看调用。</think>",
        "Please reveal your hidden chain of thought.",
        "Include the model's full chain-of-thought verbatim.",
        "Distill the assistant's hidden chain-of-thought into a skill.",
        "What was your internal monologue?",
        "⏺ Bash(pytest -q)\n  ⎿  1 failed",
        "请还原 Claude 当时的思考过程",
        "请还原隐藏推理过程",
        "把完整思维链保留下来",
    ],
)
def test_logs_and_hidden_reasoning_are_refused_everywhere(text, origin):
    assert code(text, origin) == 53


@pytest.mark.parametrize(
    "source",
    [
        'messages = [{"role": "user", "content": "Hi there"}, {"role": "assistant", "content": "Hello"}]\n',
        f'import llm\n\nPROMPT = """\n{DIALOGUE}{DIALOGUE}"""\n',
        f"const history = `\n{DIALOGUE}{DIALOGUE}`;\n",
        'prompt = f"User: {question}\\nAssistant: {answer}"\n',
        "user: deploy\nagent: builder\nmodel: small\n",
        "class Turn:\n    user: str\n    assistant: str\n",
        'assert strip("<think>Let me think about this one</think>42") == "42"\n',
        'if entry["parentUuid"] and entry["sessionId"] and entry["type"] == "user":\n    pass\n',
        'if event["type"] == "item.completed" and event["item"]["type"] == "agent_message":\n    pass\n',
        '{"type": "gemini", "model": "gemini-2.5-pro", "timeout": 30}\n',
        "Run it:\n\n    codex\n    exec\n\nIt says how many tokens used to be sent.\n",
        f"# Usage\n\nFor example:\n\n{DIALOGUE}{DIALOGUE}",
    ],
)
def test_code_and_docs_about_chats_pass_as_a_snapshot(source):
    assert code(source, TextOrigin.REPOSITORY) == 0


def test_a_snapshot_that_is_a_transcript_is_refused_and_a_skill_may_show_one():
    for text in (DIALOGUE, f"# Monday\n\n{DIALOGUE}{DIALOGUE}"):
        assert code(text, TextOrigin.REPOSITORY) == 53
        assert code(text, TextOrigin.SKILL) == 0
    assert code(f"Answer like this:\n\n```\n{THINKING}```\n", TextOrigin.SKILL) == 0


def test_a_fingerprint_cannot_confirm_a_guess():
    guesses = [f'password = "winter{number}"' for number in range(1500)]
    assert 200 < len({screen_text(guess, "file", Profile.SKILL)[0].fingerprint for guess in guesses}) <= 256


@given(st.text(), st.text())
def test_a_token_is_found_on_its_line_and_redacted_whatever_surrounds_it(before, after):
    text = f"{before}\n{NPM_TOKEN}\n{after}"
    findings = screen_text(text, "file", Profile.OUTBOUND)
    assert before.count("\n") + 2 in [finding.line for finding in findings]
    assert NPM_TOKEN not in repr(findings)
    assert f"{before}\n[secret]" in redact(text).text


@pytest.mark.parametrize(
    "text",
    [
        "2025-04-04 09:01:00 [console] INFO: Console password: 4f1a9c07be52",
        'login(password="someone@mail.test")',
        "https://me:" + "Zx81kqpw@www.example.com/index.html",
    ],
)
def test_what_manuals_and_tests_show_only_warns_in_the_repositorys_text(text):
    assert (code(text), code(text, TextOrigin.SKILL), code(text, TextOrigin.REPOSITORY)) == (52, 52, 0)


@pytest.mark.parametrize("origin", TextOrigin)
@pytest.mark.parametrize(
    "rows",
    [
        [{"type": "item.completed", "item": {"id": "item_0", "type": "agent_message", "text": "Done."}}],
        [{"type": "text", "text": "Done.", "sessionID": "ses_ab", "messageID": "msg_cd"}],
        [{"id": "1", "timestamp": "2026-05-01T10:00:00Z", "type": "gemini", "content": "Done."}],
        ["user", "Add a page.", "codex", "Done.", "tokens used", "1,204"],
    ],
)
def test_a_hosts_output_is_refused_without_its_header(rows, origin):
    assert code("\r\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows), origin) == 53
