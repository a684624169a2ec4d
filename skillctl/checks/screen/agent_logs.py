"""Session logs of AI agents, by the keys and values that each product writes.

Patterns are used and not a JSON parser, as a pasted log is often cut short or escaped inside another string.
Code that reads such logs names the keys too, but doesn't give them all literal values.
"""

import re
from collections.abc import Iterator

from skillctl.checks.screen.findings import AGENT_LOG, ScreenMatch

_NEARBY = 4000


def json_pair(key: str, value: str = r'\\*"') -> re.Pattern[str]:
    """Make a pattern for a JSON key, and how its value starts."""
    return re.compile(rf'"(?:{key})\\*"\s*:\s*(?:{value})')


def one_of(words: str) -> str:
    return rf'\\*"(?:{words})\\*"'


_SPEAKER = json_pair("role|type", one_of("user|assistant"))
_SIGNATURES = (
    # As copied from the terminal: a tool call, and its result.
    ("a Claude Code session", re.compile(r"[⏺●] [A-Z]\w+\("), re.compile(r"\n[ \t]+⎿")),
    (
        "a Claude Code log",
        json_pair("parentUuid|isSidechain", r'null|true|false|\\*"'),
        json_pair("sessionId|uuid"),
        _SPEAKER,
    ),
    ("a Claude Code log", json_pair("sessionId|session_id"), json_pair("message", r"\{"), _SPEAKER),
    (
        "a Codex log",
        json_pair("type", one_of("session_meta|response_item|event_msg|turn_context|compacted")),
        json_pair("payload", r"\{"),
    ),
    (
        "the output of `codex exec`",
        re.compile(r"OpenAI Codex v\d"),
        re.compile(r"\bworkdir: \S"),
        re.compile(r"(?m)^\W*user\r?$|\\nuser\\n|User instructions:"),
    ),
    (
        "the output of `codex exec`",
        re.compile(r"(?m)^[ \t>]*(?:user|codex|thinking|exec|apply patch)\r?\n(?=.)"),
        re.compile(r"(?m)^[ \t>]*(?:tokens used\s+\d|(?:succeeded|exited \d+) in \d+ms:|patch: completed)"),
    ),
    (
        "the output of `codex exec --json`",
        json_pair("type", one_of(r"item\.completed")),
        json_pair("item", r"\{"),
        json_pair("type", one_of("agent_message|reasoning|command_execution|file_change|mcp_tool_call")),
    ),
    (
        "an OpenCode session",
        json_pair("sessionID", r'\\*"ses_\w'),
        json_pair("messageID", r'\\*"msg_\w'),
        json_pair("type", one_of("text|tool|reasoning")),
    ),
    ("a ChatGPT export", json_pair("mapping", r"\{"), json_pair("author", r"\{"), json_pair("parts", r"\[")),
    ("a Claude export", json_pair("chat_messages", r"\["), json_pair("sender", one_of("human|assistant"))),
    ("a Gemini CLI log", json_pair("projectHash"), json_pair("sessionId"), json_pair("type", one_of("user|gemini"))),
    (
        "a Gemini CLI log",
        json_pair("type", one_of("gemini")),
        json_pair("timestamp"),
        json_pair("content|toolCalls", ""),
    ),
    ("a Gemini CLI log", json_pair(r"\$set", r"\{"), json_pair("lastUpdated"), json_pair("type", one_of("user"))),
    (
        "the output of `gemini --output-format stream-json`",
        json_pair("type", one_of("init")),
        json_pair("session_id"),
        json_pair("role", one_of("user|assistant")),
    ),
)


def find_agent_logs(text: str) -> Iterator[ScreenMatch]:
    for what, first, *others in _SIGNATURES:
        matches = list(first.finditer(text)) if all(pattern.search(text) for pattern in (first, *others)) else []
        for match in matches:
            window = (max(match.start() - _NEARBY, 0), match.end() + _NEARBY)
            if all(other.search(text, *window) for other in others):
                yield ScreenMatch(AGENT_LOG, match.start(), matches[-1].end(), what)
                return
