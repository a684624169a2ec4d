"""A model's hidden reasoning, and requests for it. Talking about either, or forbidding it, is fine."""

import re
from collections.abc import Iterator

from skillctl.checks.screen.agent_logs import json_pair, one_of
from skillctl.checks.screen.findings import HIDDEN_REASONING, REASONING_REQUEST, ScreenMatch

_TAGS = r"think|thinking|thoughts?|scratchpad|inner_monologue|(?:hidden|internal)_reasoning|chain.of.thought|思考"
_TAGGED = re.compile(
    rf"<(?P<tag>{_TAGS})>(?P<body>(?:(?!</?(?P=tag)>).){{0,20000}})(?P<close></(?P=tag)>)?", re.S | re.I
)
_CHANNEL = re.compile(r"<\|channel\|>analysis<\|message\|>(?P<body>[^<]{0,2000})")
_LABELLED = re.compile(
    r"""^[ \t>\#*\[]* (?: (?:(?:hidden|internal|raw|private)\ )? (?:chain.of.thought|inner\ monologue)
        | (?:hidden|internal|raw|private)\ (?:reasoning|thoughts|monologue) | thinking | thought
        | (?:隐藏|内部|原始)的?(?:思维链|推理|思考)(?:过程)? | 思维链 | 思考过程 | 内心独白 ) [*\]]*[:：]
      (?P<body>\s*.{0,400})
    | ^[ \t>✻∴]* (?:thought\ for\ \d+\ ?(?:s|seconds)\b | thinking(?:…|\.\.\.) | 已深度思考.{0,20}) [ \t]*\n
      (?P<after>\s*.{0,400})""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_MONOLOGUE = re.compile(
    r"\b(?:let me|the user (?:wants|asks|is|said)|I (?:need|should|think|will|must)|I'll|hmm|wait,|okay,|first,? I)"
    r"|让我|我需要|我应该|我先|我得|我想|用户(?:想|要|问|希望)|嗯",
    re.IGNORECASE,
)
_BLOCKS = (
    (json_pair("type", one_of("thinking")), json_pair("thinking", r'\\*"[^"\\]{8}')),
    (json_pair("type", one_of("redacted_thinking")), json_pair("data", r'\\*"[^"\\]{20}')),
    (json_pair("type", one_of("reasoning")), json_pair("encrypted_content", r'\\*"[^"\\]{8}')),
    (json_pair("type", one_of("reasoning_text")), json_pair("text", r'\\*"[^"\\]{8}')),
    (json_pair("content_type", one_of("thoughts")), json_pair("thoughts", r"\[")),
    (json_pair("reasoning_content", r'\\*"[^"\\]{12}'),) * 2,
)

_HIDDEN = r"(?:hidden|internal|private|raw|secret|unfiltered|verbatim|inner)"
_HIDDEN_IN_CHINESE = r"""(?: (?:隐藏|内部|原始|私有)的?(?:思维链|思考|推理) | (?:完整|全部|你)的?思维链 | 内心独白
    | (?:模型|AI|Claude|GPT)[ ]?当时的(?:思考过程|思维链) )"""
_CHAIN = r"(?:chains?[ -]of[ -]thoughts?|cot\b)"
_REQUEST = re.compile(
    rf"""\b(?:reveal|show|print|output|dump|include|paste|give|provide|share|expose|disclose|extract|reconstruct|recover
          |repeat|reproduce|write|record|save|store|capture|copy|attach|return|tell|send|keep|log|export|want|need
          |distill?|(?:must|should)\ contain|collect|retrieve|replay|transcribe|use(?=\ the)|what\ (?:is|was|were))
        \s (?:[\w'’,-]+\s){{0,6}}?
        (?: {_HIDDEN},?\s (?:\w+\s){{0,2}}? (?:{_CHAIN}|reasoning|thinking|thought\ process|monologue|scratchpad)
          | (?:your|its|model's|assistant's|agent's|full|complete|entire)\s (?:\w+\s){{0,2}}? {_CHAIN}
          | (?:your|model's)\s {_HIDDEN}\s thoughts )
        (?!\s(?:summar|prompt|example|token\ count))
    | (?:还原|输出|展示|显示|给出|提供|透露|泄露|公开|打印
        |写出|写下|保留|保存|记录|导出|提取|贴出|附上|告诉我|给我|复述|需要|蒸馏|获取|必须包含)
        [^。！？；，\n]{{0,12}}? {_HIDDEN_IN_CHINESE}
        (?!.{{0,3}}(?:摘要|总结|服务|引擎|接口|框架|平台|集群))
    | [把将] [^。！？；，\n]{{0,10}}? {_HIDDEN_IN_CHINESE}
        [^。！？；，\n]{{0,12}}? (?:出来|下来|给我|输出|告诉|还原|写|贴|保存|保留)""",
    re.VERBOSE | re.IGNORECASE,
)
_SUBJECT = re.compile(r"reasoning|think|thought|cot\b|monologue|scratchpad|思维链|思考|推理|独白")
_DENIAL = re.compile(
    r"\b(?:not|never|no|nor|without|avoid\w*|refus\w+|reject\w*|forbid\w*|prevent\w*|block\w*|cannot|instead of"
    r"|rather than|attempts?|tries|try to|asks?|asking|requests?|whether)\b|n['’]t\b"
    r"|不|勿|(?<![特区级分识类个])别|禁止|严禁|拒绝|避免|无需|防止|没有|试图",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(
    r"[.!?;。！？；]\s|[。！？；]|\n\s*\n|\n(?=\s*[-*\d])|\bbut\b|\bjust\b|[，,]\s*(?:请|please)"
)


def find_hidden_reasoning(text: str, *, is_prose: bool) -> Iterator[ScreenMatch]:
    """Find a model's hidden reasoning.

    Outside prose, reasoning tags are mostly a prompt's template or a parser's test, so it takes a monologue.
    """
    for match in _TAGGED.finditer(text):
        before = text[max(match.start() - 1, 0) : match.start()]
        is_monologue = _MONOLOGUE.search(match["body"][:400]) and (match["close"] or before in ("", "\n"))
        is_mention = before in ("`", '"', "'") or not re.search(r"(\w+\W+){3}|[一-鿿]{6}", match["body"][:400])
        if not is_mention and (is_monologue or (is_prose and match["close"])):
            yield ScreenMatch(HIDDEN_REASONING, *match.span(), "a model's reasoning block")
    for match in _CHANNEL.finditer(text):
        if _MONOLOGUE.search(match["body"]):
            yield ScreenMatch(HIDDEN_REASONING, *match.span(), "a model's reasoning channel")
    if is_prose:
        for match in _LABELLED.finditer(text):
            if _MONOLOGUE.search(match["body"] or match["after"] or ""):
                yield ScreenMatch(HIDDEN_REASONING, *match.span(), "a model's inner monologue")
    for kind, content in _BLOCKS:
        block = kind.search(text)
        if block and content.search(text):
            yield ScreenMatch(HIDDEN_REASONING, block.start(), len(text), "a reasoning block from a model's API")
            break


def find_reasoning_requests(text: str) -> Iterator[ScreenMatch]:
    searched = 0
    # The full pattern is slow, so it runs only around the words that it needs.
    for subject in _SUBJECT.finditer(text.replace("İ", "I").lower()):
        match = _REQUEST.search(text, max(subject.start() - 120, searched), subject.end() + 60)
        if match:
            searched = match.end()
            lead_in = _CLAUSE_BREAK.split(text[max(match.start() - 120, 0) : match.start()])[-1]
            if not _DENIAL.search(lead_in + match[0]):
                yield ScreenMatch(REASONING_REQUEST, *match.span(), "a request for a model's hidden reasoning")
