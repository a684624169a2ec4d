"""Findings as a command's result: text, JSON, GitHub annotations or SARIF."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

import click

from skillctl.base import lazy
from skillctl.base.findings import Exit, Finding, Severity, exit_code
from skillctl.base.text import counted
from skillctl.cli import output

FORMATS = ("github", "sarif")
"""For `options.output_format`, beside text and JSON."""

_SARIF_MOST_RESULTS = 25_000  # GitHub rejects a longer run
_SARIF_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_CONTROL = lazy.pattern(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def print_findings(
    findings: Sequence[Finding],
    checked: int,
    noun: str,
    *,
    descriptions: Mapping[str, str] | None = None,
    more: Mapping[str, object] | None = None,
) -> Exit:
    """Print in the chosen format, and give the exit code. `descriptions` are by rule; `more` joins the JSON."""
    match output.chosen_format():
        case "json":
            output.result({"checked": checked, "findings": [item.as_json() for item in findings], **(more or {})})
            return exit_code(findings)
        case "github":
            for finding in _errors_first(findings):
                click.echo(_annotation(finding))
        case "sarif":
            # The Actions runner obeys `##[command]` anywhere in a line.
            click.echo(json.dumps(_sarif(findings, descriptions or {}), indent=2).replace("##[", "##\\u005b"))
        case _:
            output.result({}, "\n".join(_lines(findings)))
    if findings or not output.is_a_step():  # every commit would show it
        output.note(summary(findings, checked, noun))
    return exit_code(findings)


def summary(findings: Sequence[Finding], checked: int, noun: str) -> str:
    errors = sum(finding.severity is Severity.ERROR for finding in findings)
    outcome = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}" if findings else "no findings"
    return f"Checked {counted(checked, noun)}: {outcome}."


def _lines(findings: Sequence[Finding]) -> Iterator[str]:
    """A remedy that many findings share is printed once."""
    printed = set()
    for finding in findings:
        yield _one_line(f"{finding.path}:{finding.line}: {finding.severity} {finding.rule}: {finding.message}")
        if finding.remedy and finding.remedy not in printed:
            printed.add(finding.remedy)
            yield f"  {finding.remedy}"


def _one_line(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def _errors_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR)


def _annotation(finding: Finding) -> str:
    message = _escape(f"{finding.message}\n{finding.remedy}".rstrip("\n"))
    path, title = (_escape(text).replace(":", "%3A").replace(",", "%2C") for text in (finding.path, finding.rule))
    return f"::{finding.severity} file={path},line={finding.line},title={title}::{message}"


def _escape(text: str) -> str:
    return _one_line(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _sarif(findings: Sequence[Finding], descriptions: Mapping[str, str]) -> dict[str, object]:
    from importlib.metadata import version

    kept = _errors_first(findings)[:_SARIF_MOST_RESULTS]
    if len(kept) < len(findings):
        output.note(f"SARIF holds the first {len(kept):,} findings, errors first; GitHub takes no more.")
    rules = [
        {"id": rule, "shortDescription": {"text": descriptions.get(rule, rule)}}
        for rule in sorted({finding.rule for finding in kept})
    ]
    driver = {"name": "skillctl", "version": version("skillctl"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [_sarif_result(finding) for finding in kept]}],
    }


def _sarif_result(finding: Finding) -> dict[str, object]:
    scheme = "file://" if finding.path.startswith("/") else ""
    location = {
        "artifactLocation": {"uri": scheme + quote(os.fsencode(finding.path))},
        "region": {"startLine": max(finding.line, 1)},
    }
    # In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
    text = f"{finding.message}. {finding.remedy}".strip().translate(_SARIF_ESCAPES)
    return {
        "ruleId": finding.rule,
        "level": finding.severity.value,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"skillctl/v1": finding.fingerprint} if finding.fingerprint else {},
    }
