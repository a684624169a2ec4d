"""The role of a section, from its heading and the way its text opens."""

import re
from functools import lru_cache
from typing import Literal, get_args

Role = Literal["intent", "trigger", "input", "precondition", "operation", "resource", "failure", "verifier", "output"]
ROLES: tuple[Role, ...] = get_args(Role)

_TITLES: dict[Role, str] = {
    "trigger": r"\b(when (not )?to use|use when|triggers?|use cases)\b|何时|触发|适用",
    "failure": r"\b(troubleshoot\w*|errors?|pitfalls?|fail\w*|mistakes|rollback|recovery)\b|失败|故障|错误|回滚",
    "precondition": r"\b(prerequisites?|requirements|before|rules|constraints|setup|safety|never)\b|前置|前提|禁止",
    "verifier": r"\b(verif\w+|validat\w+|checklist|success criteria)\b|验证|校验|验收",
    "input": r"\b(inputs?|parameters|arguments)\b|输入|参数",
    "output": r"\b(outputs?|deliverables?)\b|输出|产出",
    "intent": r"\b(overview|purpose|goals?)\b|概述|目标|简介",
    "resource": r"\b(references?|resources|related|concepts|best practices|tips)\b|参考|资源",
    "operation": r"\b(steps?|workflows?|process|instructions|usage|phase)\b|步骤|流程",
}
_TITLE_CUES = {role: re.compile(pattern) for role, pattern in _TITLES.items()}


@lru_cache(maxsize=8192)
def title_role(title: str) -> Role | None:
    lowered = title[:120].lower()
    return next((role for role, cue in _TITLE_CUES.items() if cue.search(lowered)), None)


def opening_role(text: str) -> Role | None:
    """The role that a block announces by a label such as `**Verify:**`."""
    label = re.match(r"\*\*([^*\n]{2,40})\*\*:?\s*(\n|$)|([^:：\n]{2,30})[:：]", text)
    role = title_role(label[1] or label[3]) if label else None
    return role if role in ("precondition", "verifier", "failure") else None


def infer_role(trail: tuple[str, ...], body: str, *, first: bool) -> Role:
    role = opening_role(body) or next(filter(None, map(title_role, reversed(trail[1:] or trail))), None)
    return "intent" if first and len(body) < 600 and "```" not in body else role or "operation"
