"""Whether a section bears on others as a rule, a gate or a check, which its role alone doesn't settle."""

import re

from skillctl.skills.sections.section import Section
from skillctl.skills.sections.titles import is_step, title_role

_TERMS_TITLE = re.compile(
    r"\b(?:rules?|requirements?|contract|constraints|guardrails|non-negotiable|mandatory|critical|important|safety)\b"
    r"|\(required\)|^(?:required|no|avoid|don['’]t) |^\W*(?:guidelines|security(?: \w+)?|\w+ standards)$"
    r"|^(?:scope|environment) check",
    re.I,
)
_TESTING_TITLE = re.compile(
    r"\b(?:verif(?:y|ying|ication)|validat(?:e|ing|ion)|self-(?:review|critique|check)|sanity|checklist)\b"
    r"|\bquality (?:metrics|standards|criteria|control)|^after |^testing\b"
    r"|^(?:step \d+\W+|\d+\W+)?(?:test|review)(?: (?:and|&|the|it|your)\b|$)",
    re.I,
)
_GATE_TITLE = re.compile(
    r"\b(?:confirm(?:ation)?|approval|sign-off|gate|stop|check|first)\b|^(?:determine|collect|gather|clarify)\b"
    r"|确认|审批",
    re.I,
)
_GATE = re.compile(
    r"(?:not|never|n't) (?:proceed|continue)|[Ww]ait for [^.\n]{0,30}(?:approv|confirm)"
    r"|before (?:proceeding|continuing|running|any)|(?:确认|批准|同意)后再"
)
# Case matters: these words command at the start of a sentence or in capitals, and mostly describe elsewhere.
_HARD_RULE = re.compile(
    r"Never |NEVER|Do not |Do NOT|DO NOT|Don['’]t |[Mm]ust (?:not|never)|MUST|Always |ALWAYS"
    r"|\[!CAUTION|\[!WARNING|IMPORTANT|Important\W{0,2}:|Warning\W{0,2}:|Installation\W{0,2}:|Requires\b"
    r"|禁止|严禁|不得|切勿|绝不|不要|必须|务必"
)


def is_acted_on(section: Section) -> bool:
    """Operations, and whatever else an agent follows to do the work, such as guidance on one topic."""
    if section.role in ("intent", "trigger", "input", "failure"):
        return False
    if section.role == "operation" or section.title[:1].isdigit() or any(map(is_step, section.trail)):
        return True
    return section.role == "resource" and not title_role(section.title)


def sets_terms(section: Section) -> bool:
    if section.role in ("operation", "resource"):
        return _is_titled(section, _TERMS_TITLE)
    return section.role == "precondition"


def verifies(section: Section) -> bool:
    """A step that tests the steps before it counts, though its role is operation."""
    if section.role in ("operation", "resource"):
        return _is_titled(section, _TESTING_TITLE)
    return section.role == "verifier"


def is_gate(section: Section) -> bool:
    """A step that must be passed before those after it."""
    return section.role == "operation" and bool(_GATE_TITLE.search(section.title) or _GATE.search(section.text))


def has_hard_rule(section: Section) -> bool:
    if section.is_frontmatter or section.role in ("trigger", "output", "verifier"):
        return False
    text = section.document.text
    return any(_HARD_RULE.search(text, block.start, block.end) for block in section.blocks if block.kind != "code")


def is_general(section: Section) -> bool:
    """A "never" under "Notes" speaks of the work around it. Under "Caching" it speaks of caching."""
    return section.role == "failure" or title_role(section.title) is not None


def _is_titled(section: Section, cue: re.Pattern[str]) -> bool:
    """By its own heading or the one above, but not by the file's title."""
    titles = section.trail[-min(len(section.scope), 2) :] if section.scope else ()
    return any(cue.search(title[:100]) for title in titles)
