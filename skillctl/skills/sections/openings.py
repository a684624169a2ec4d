"""Roles that a paragraph announces by its first words."""

import re
from typing import cast

from skillctl.skills.sections.titles import Role

_LABELS: dict[Role, str] = {
    "precondition": r"pre-?requisites?|pre-?conditions?|before (?:you )?(?:start|begin)(?:n?ing)?|前置条件"
    r"|前提(?:条件)?",
    "verifier": r"verif(?:y|ication)|validat(?:e|ion)|(?:success|acceptance|exit) criteria|done when|验证|校验"
    r"|验收(?:标准)?",
    "failure": r"(?:common |known )?(?:pitfalls|mistakes|errors|issues)|troubleshooting|on (?:failure|error)|rollback"
    r"|error handling|故障排查|常见错误|回滚|失败时",
}
_SENTENCES: dict[Role, str] = {
    "trigger": r"(?:use|invoke|apply|activate) (?:this|it)(?: skill)? (?:only )?(?:when|whenever|for|if)\b|use when\b"
    r"|当用户|适用于|在.{1,30}时使用",
    "failure": r"(?:if|when|should) [^.\n]{0,60}\b(?:fails?|errors? out|goes wrong|times out|breaks)\b"
    r"|(?:如果|若|一旦).{0,30}(?:失败|出错|报错|超时)",
    "precondition": r"before (?:you|any|start|begin|running|doing)|(?:first,? )?make sure\b|never\b|do not\b|don['’]t\b"
    r"|you (?:will |must )?(?:need|have)\b|requires\b|.{0,12}(?:之前|前)，|禁止|严禁|不要|不得|切勿|绝不|确保",
    "verifier": r"(?:(?:then|finally|afterwards?|after that|when done),? )?"
    r"(?:verify|validate|confirm that|check that)\b"
    r"|(?:最后|然后|完成后)?，?(?:验证|校验|核对|检查|确认)",
    "output": r"(?:(?:finally|then),? )?(?:report|reply with|respond with|return)\b|the (?:output|result) is\b"
    r"|(?:最后，?)?输出",
    "input": r"ask the user for\b|the (?:user (?:provides|supplies|gives)|inputs? (?:is|are))\b|用户提供|输入",
}


def _any_of(cues: dict[Role, str]) -> str:
    return "|".join(f"(?P<{role}>{cue})" for role, cue in cues.items())


_LABEL = re.compile(rf"[>*_ ]{{0,6}}(?:{_any_of(_LABELS)})(?:[:：]|\*\*(?:[:：]|\s*$))", re.I)
_SENTENCE = re.compile(rf"[>*_ ]{{0,6}}(?:{_any_of(_SENTENCES)})", re.I)


def label_role(opening: str) -> Role | None:
    """The role that a paragraph announces by a label, such as `**Verify:**`."""
    match = _LABEL.match(opening)
    return cast(Role, match.lastgroup) if match else None


def sentence_role(opening: str) -> Role | None:
    """The role that a paragraph shows by its first words, such as "If the upload fails"."""
    match = _SENTENCE.match(opening)
    return cast(Role, match.lastgroup) if match else None
