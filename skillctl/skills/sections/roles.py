"""The role of a section: by its own heading, else by the headings above it, else by the form of its text."""

import re
from collections.abc import Sequence

from skillctl.skills.markdown import Block
from skillctl.skills.sections.titles import ROLES, Role, is_step, names_a_role, title_role

__all__ = ["ROLES", "Role", "infer_role", "is_command"]

# Everything below such a heading shares its role: "Risks" under "Output format" is part of the output.
_INHERITED = frozenset(["output", "failure", "verifier", "input", "trigger", "precondition"])
_SAMPLE = 700
_DISPLAY_LANGUAGES = frozenset(["", "text", "txt", "markdown", "md", "mermaid", "dot", "plaintext"])

_VERBS = frozenset(
    """add adapt analyze apply ask begin build calculate call capture check choose classify collect commit compare
    compute configure confirm convert copy create decide define delete deploy detect determine download draft edit
    enable execute export extract fetch filter find fix flag follow gather generate get give identify implement import
    initialize inspect install launch list load locate look map merge move navigate open parse pick prepare present
    produce publish pull push query rank rate read record remove replace report resolve review run save scan score
    search select send set show split start summarize sync triage update upload write""".split()  # noqa: SIM905
)
_FIRST_WORD = re.compile(r"^[ \t]{0,3}(?:[-*] |\d{1,2}[.)] )?\**([A-Za-z]{2,12}|.)", re.M)
_CHINESE_VERB = re.compile(r"运行|执行|打开|创建|读取|调用|生成|添加|修改|删除|部署|提交|然后")
_NUMBERED = re.compile(r"^\d{1,2}[.)、]", re.M)
_NEVER = re.compile(r"^[-*\d. ]{0,6}\**(?:Never|NEVER|Do not|Do NOT|DO NOT|Don['’]t|禁止|严禁|不要|不得|绝不)", re.M)
_PROBLEM = re.compile(r"\*\*(?:Problem|Symptoms?|Cause|Fix|Solutions?)\b|\| (?:Root )?Cause \||\| (?:Fix|Solution) \|")
_SHOWS_A_TEMPLATE = re.compile(
    r"[^\n]{0,50}\b(?:[Pp]resent|[Dd]eliver|[Rr]espond|[Ee]nd with|[Rr]eport|[Ff]ormat)\b[^\n]{0,60}:\s{1,4}"
    r"```(?:markdown|md|text)?\r?\n[^`]{0,300}\[[A-Z]"
)
_DIAGRAM = re.compile(r"[├└│┌▼↓]")


def infer_role(text: str, trail: tuple[str, ...], body: Sequence[Block], *, is_opening: bool, is_all: bool) -> Role:
    """`body` is the section's blocks after its headings.

    `is_opening` marks a file's first text, and `is_all` a file with no heading but its title.
    """
    sample = text[body[0].start : min(body[-1].end, body[0].start + _SAMPLE)] if body else ""
    own = title_role(trail[-1]) if trail else None
    if is_opening and len(trail) < 2 and not (trail and names_a_role(trail[0])):
        return _opening_role(sample, body, is_all=is_all)
    if is_all and not (trail and names_a_role(trail[0])):
        return "operation"
    above = [title_role(title) for title in trail[1:-1]]
    if "output" in above:
        return "output"
    in_step = any(is_step(title) for title in trail)
    if own in (None, "operation") and _SHOWS_A_TEMPLATE.match(sample):
        return "output"
    if own and (not in_step or own in ("verifier", "failure", "precondition", "output")):
        return own
    inherited = next((role for role in reversed(above) if role), None)
    if inherited in _INHERITED:
        return inherited
    if in_step or (inherited == "operation" and trail[-1][:1].isdigit()):
        return "operation"
    return _role_by_form(sample, body, trail[-1] if trail else "", inherited)


def _opening_role(sample: str, body: Sequence[Block], *, is_all: bool) -> Role:
    if len(_NUMBERED.findall(sample)) > 1 or any(block.kind == "code" for block in body):
        return "operation"
    if is_all and (len(body) > 1 or "`" in sample or is_command(sample)):
        return "operation"
    if sample.startswith(("Run `", "运行", "执行")):
        return "operation"
    return "resource" if body and body[0].kind == "list" else "intent"


def _role_by_form(sample: str, body: Sequence[Block], title: str, inherited: Role | None) -> Role:
    if _PROBLEM.search(sample):
        return "failure"
    if sample.startswith("- [ ]"):
        return "verifier"
    code = [block for block in body if block.kind == "code"]
    if any(block.label not in _DISPLAY_LANGUAGES for block in code):
        return "operation"
    if code:
        return "resource" if _DIAGRAM.search(sample) or inherited == "resource" else "operation"
    if "```" in sample:
        return "operation"
    return _role_of_prose(sample, body, title, inherited)


def _role_of_prose(sample: str, body: Sequence[Block], title: str, inherited: Role | None) -> Role:
    openers = _FIRST_WORD.findall(sample)
    if len(_NEVER.findall(sample)) * 2 >= max(len(openers), 1):
        return "precondition"
    if title[:1].isdigit() and is_command(title):
        return "operation"
    if inherited == "resource" or any(block.kind == "table" for block in body):
        return "resource"
    commands = sum(word.lower() in _VERBS for word in openers)
    is_procedure = commands * 2 >= len(openers) > 0 or (commands > 1 and bool(_NUMBERED.search(sample)))
    return "operation" if is_procedure or is_command(title) or _CHINESE_VERB.search(sample) else "resource"


def is_command(text: str) -> bool:
    """Whether the text opens with a verb that gives an order."""
    word = _FIRST_WORD.match(text)
    return bool(word and word[1].lower() in _VERBS) or bool(_CHINESE_VERB.search(text, 0, 20))
