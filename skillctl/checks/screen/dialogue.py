"""Conversations: between a person and an AI, or between people in a chat application."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from skillctl.checks.screen.agent_logs import json_pair, one_of
from skillctl.checks.screen.findings import TRANSCRIPT, ScreenMatch

_PERSON = "user|human|you|me|用户|人类|我"
_AI = (
    r"assistant|ai|chatgpt|gpt(?:-[\w.]+)?|claude|codex|gemini|copilot|cursor|deepseek|bot|agent|model"
    r"|(?:AI[ ]?)?助手|助理|模型"
)
_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?"
_DATE = r"\d{1,4}[/.年-]\d{1,2}[/.月-]\d{1,4}日?"
_TIME = rf"(?:{_DATE},?[ T](?:上午|下午)?)?{_CLOCK}Z?"
_MARGIN = r"^[ \t>*_/\#\u200e\u200f-]{0,24}+"
_TURN = re.compile(
    rf"""(?: {_MARGIN} (?:\[?{_TIME}\]?[ ])? | (?<=[.?!:][ ]) | (?<=[。？！：]) )
    [\[【<]? (?P<speaker> (?P<person>{_PERSON}) | {_AI} ) (?: [ ]said | 说 | [ ]\([^)\n]{{1,30}}\) )?
    (?: [*_]{{0,2}}[:：](?!:) | [\]】>] | [*_]{{0,3}}[ \t]*$(?=\s+\w) )
    (?= \s*(?P<said>.{{0,80}}) )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_HOLE = re.compile(r"[*_ ]*(?:$|[{$%<\[|])")
_VALUE = re.compile(r"[*_ ]*(?:[\w./\"'-]+[,;]?$|\w+[(\[]|\w+ [=|])", re.ASCII)
_NAME = r"(?P<name>[^\W\d][\w.'-]{0,24}(?: [^\W\d][\w.'-]{0,24}){0,2})"
_TIMED_MESSAGES = (
    re.compile(rf"{_MARGIN}\[?{_TIME}\]?(?: -)? <?{_NAME}(?:: |：|> )", re.MULTILINE),
    re.compile(rf"{_MARGIN}{_NAME}\**[ \t]+[(\[]?{_TIME}[)\]]?(?:[:：]|[ \t]*$)", re.MULTILINE),
    re.compile(rf"{_MARGIN}{_DATE},? {_CLOCK} {_NAME}$", re.MULTILINE),
)
_MINUTES = re.compile(r"[:.]\d\d")
"""Every timed message has them, and they are far quicker to find."""
_NAMED_MESSAGE = re.compile(rf"{_MARGIN}<?{_NAME}\**(?:: |：|> ).+", re.MULTILINE)
_NOT_A_NAME = re.compile(
    r"[A-Z]+$|[a-z].*[._\d-]|(?i:.*\b(?:info|debug|warn(?:ing)?|error|fatal|trace|note|hint|help|in|out|input|output"
    r"|before|after|good|bad|wrong|right|expected|actual|got|question|answer|problem|fix|reason|why|decision|context"
    r"|option|pros?|cons?|do|don't|start|end|started|finished|time|date|at|on|step|test|example|result)\b)"
    r"|问|答|错误|正确|原因|决定|之前|之后"
)
_SPOKEN = re.compile(r"\b(?:I|[Yy]ou|[Ww]e|[Oo][Kk]|[Tt]hanks|[Yy]es|[Hh]i|[Hh]ey|[Ss]ure|please)\b|\?\s|[我你吗吧？]")
_MESSAGE_LISTS = (
    (json_pair("role|from", one_of("user|human")), json_pair("role|from", one_of("assistant|gpt|model"))),
    (json_pair("ts", r'\\*"\d{10}\.\d{6}'), json_pair("user", r'\\*"[UW][A-Z0-9]+')),
)
_CHAT_TEMPLATE = re.compile(
    r"(?:<\|im_start\|>user|\[INST\])\s+\w.{0,4000}?(?:<\|im_start\|>assistant|\[/INST\])\s+\w", re.DOTALL
)
_EXAMPLE = re.compile(r"example|sample|few.shot|usage|e\.g\.|prompt|template|示例|例如|例子", re.IGNORECASE)


def find_ai_dialogue(text: str, *, is_prose: bool) -> Iterator[ScreenMatch]:
    """Find conversations with an AI.

    In prose one exchange is a transcript. A repository's file may show a short one, or one called an example.
    """
    turns = [turn for turn in _TURN.finditer(text) if _is_speech(turn, is_prose=is_prose)]
    answers = sum(bool(first["person"]) and not second["person"] for first, second in pairwise(turns))
    if answers:
        lead_in = text[: turns[0].start()]
        if is_prose or not lead_in.strip() or (answers > 1 and not _EXAMPLE.search(lead_in[-400:])):
            yield _spanning(turns, "a conversation with an AI")
    if is_prose and (match := _CHAT_TEMPLATE.search(text)):
        yield _spanning([match], "a conversation with an AI")


def find_message_list(text: str) -> Iterator[ScreenMatch]:
    """Find messages as a chat API or Slack stores them."""
    for first, second in _MESSAGE_LISTS:
        start = first.search(text)
        if start and second.search(text):
            yield ScreenMatch(TRANSCRIPT, start.start(), len(text), "a list of chat messages")
            return


def find_chat(text: str, *, is_prose: bool) -> Iterator[ScreenMatch]:
    """Find people taking turns. Without times a chat looks like any list of labels, so that counts only in prose."""
    shapes = [(shape, 2 if is_prose else 3) for shape in _TIMED_MESSAGES] if _MINUTES.search(text) else []
    for shape, fewest in [*shapes, (_NAMED_MESSAGE, 4)] if is_prose else shapes:
        messages = [match for match in shape.finditer(text) if not _NOT_A_NAME.match(match["name"])]
        names = [match["name"] for match in messages]
        changes = sum(first != second for first, second in pairwise(names))
        if changes >= fewest - 1 and (fewest == 2 or len(set(names)) < len(names)):
            hit = _spanning(messages, "a chat between people")
            if _SPOKEN.search(text, hit.start, hit.end + 200):
                yield hit
                return


def _is_speech(turn: re.Match[str], *, is_prose: bool) -> bool:
    """Whether a labelled line is something that was said.

    `User: {question}` is a template, and `user: deploy` is a setting.
    """
    may_be_setting = not is_prose or turn["speaker"].islower()
    return not _HOLE.match(turn["said"]) and not (may_be_setting and _VALUE.match(turn["said"]))


def _spanning(matches: Sequence[re.Match[str]], what: str) -> ScreenMatch:
    return ScreenMatch(TRANSCRIPT, matches[0].start(), matches[-1].end(), what)
