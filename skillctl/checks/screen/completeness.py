"""Whether a record holds every layer of evidence, and what its flags admit. The record is not validated yet."""

import re
from collections.abc import Iterator

from skillctl._core.findings import Finding, Severity
from skillctl._core.records import Record
from skillctl.checks.screen.findings import BAD_PATCH, FLAGGED_PRIVATE, FLAGGED_SENSITIVE, MISSING_EVIDENCE, ScreenRule
from skillctl.skills.evidence.patches import PatchError, apply_patch

FLAGS = {
    "contains_sensitive_material": FLAGGED_SENSITIVE,
    "contains_private_transcript": FLAGGED_PRIVATE,
    "requests_hidden_chain_of_thought": FLAGGED_PRIVATE,
}
_FILE_PATH = ("input_snapshot", "file_path")
_CONTENT = ("input_snapshot", "content")
_PATCH = ("accepted_patch",)
_ACCOUNT = (("user_correction",), ("validator", "command"), ("validator", "result_excerpt"), ("known_limitation",))
_PLACEHOLDER = re.compile(
    r"""[\W_]* (?: tbd|tba|tbc|todo|fixme|wip|n/?a|none|null|nil|unknown|placeholder|x{2,}|same|see\ above|not\ run
      | (?:to\ be|fill)\ (?:me\ |this\ )?(?:in|done|added|filled|determined|written)(?:\ in|\ later)?
      | 待[定补填写办]充?写?|暂?无|略|未知|同上|占位符? )? [\W_]*
    | (?:todo|tbd|fixme)\s*[:：(-].* | lorem\ ipsum.* | <[\w\ ,.'-]+> | \{\{.*\}\}
    | \[? (?:insert|your|describe)\ (?:\w+\ ){1,4}here \]?""",
    re.VERBOSE | re.IGNORECASE,
)


def flag_findings(record: Record) -> Iterator[Finding]:
    for flag, rule in FLAGS.items():
        if str(record.data.get(flag)).lower() in ("true", "yes", "on", "1"):
            yield _finding(rule, record, record.line(flag), f"{flag} is true")


def completeness_findings(record: Record, *, is_holdout: bool) -> Iterator[Finding]:
    data = record.data
    if ("prompt" if is_holdout else "convention") in data:
        return
    needs_patch = "expect" not in data and not (is_holdout and "expected" in data)
    needed = [_FILE_PATH, _CONTENT, *([_PATCH] if needs_patch else [])]
    if needs_patch and not is_holdout:
        needed += _ACCOUNT

    faults = {keys: fault for keys in needed if (fault := _fault(record, keys))}
    for message, keys in {fault: keys for keys, fault in faults.items()}.items():
        yield _finding(MISSING_EVIDENCE, record, record.line(*keys), message)
    if needs_patch and _CONTENT not in faults and _PATCH not in faults:
        yield from _patch_findings(record)


def _fault(record: Record, keys: tuple[str, ...]) -> str | None:
    name, value = ".".join(keys), record.data.get(keys[0])
    if value is None:
        return f"{keys[0]} is missing"
    if len(keys) > 1:
        value = value.get(keys[1]) if isinstance(value, dict) else None
    if value is None or isinstance(value, dict | list):
        return f"{name} is not text" if value else f"{name} is missing"
    text = str(value).strip()
    if keys == _CONTENT:  # any file may be the one that was fixed, even an empty one
        return None
    if not text:
        return f"{name} is empty"
    is_progress_dots = keys[-1] == "result_excerpt" and len(text) > 3 and not text.strip(".")
    return f"{name} is a placeholder" if _PLACEHOLDER.fullmatch(text) and not is_progress_dots else None


def _patch_findings(record: Record) -> Iterator[Finding]:
    before = str(record.data["input_snapshot"]["content"])
    patch = str(record.data["accepted_patch"])
    try:
        after = apply_patch(before, patch)
    except PatchError as error:
        yield _finding(BAD_PATCH, record, record.line_within(error.offset, *_PATCH), str(error))
    else:
        if after == before:
            yield _finding(BAD_PATCH, record, record.line(*_PATCH), "the patch changes nothing")


def _finding(rule: ScreenRule, record: Record, line: int, message: str) -> Finding:
    return Finding(rule.id, Severity.ERROR, record.path, line, message, rule.remedy, rule.code)
