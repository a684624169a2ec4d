"""Findings as SARIF, with every property that GitHub's code scanning requires."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from urllib.parse import quote

from skillctl._core.findings import Finding
from skillctl._core.text import digest
from skillctl.cli._shared import output

_MOST_RESULTS = 25_000  # GitHub rejects a longer run
_LONGEST_DESCRIPTION = 1024
# In a message, `[text](target)` is a link and `{0}` a placeholder.
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif_log(
    findings: Sequence[Finding], descriptions: Mapping[str, str], remedies: Mapping[str, str]
) -> dict[str, object]:
    """Build the log. A rule that the mappings lack is described by its id and its finding's remedy."""
    kept = findings[:_MOST_RESULTS]
    if len(kept) < len(findings):
        output.note(f"SARIF holds the first {len(kept):,} findings, errors first; GitHub takes no more.")
    advice = {finding.rule: remedies.get(finding.rule) or finding.remedy for finding in reversed(kept)}
    rules = [_rule(rule, descriptions.get(rule, rule), advice[rule]) for rule in sorted(advice)]
    seen: Counter[str] = Counter()
    results = []
    for finding in kept:
        # Not the line's number or text: an alert outlasts edits above it, and its hash confirms no guess of a secret.
        name = digest(ascii((finding.rule, finding.path, finding.fingerprint or finding.message)))[:16]
        seen[name] += 1
        results.append(_result(finding, f"{name}:{seen[name]}"))
    driver = {"name": "skillctl", "version": version("skillctl"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _rule(rule: str, summary: str, remedy: str) -> dict[str, object]:
    return {
        "id": rule,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": f"{summary.rstrip('.')}. {remedy}".strip()[:_LONGEST_DESCRIPTION]},
        "help": {"text": remedy or summary},
    }


def _result(finding: Finding, line_hash: str) -> dict[str, object]:
    scheme = "file://" if finding.path.startswith("/") else ""
    location = {
        "artifactLocation": {"uri": scheme + quote(os.fsencode(finding.path))},
        "region": {"startLine": max(finding.line, 1)},
    }
    own = {"skillctl/v1": finding.fingerprint} if finding.fingerprint else {}
    return {
        "ruleId": finding.rule,
        "level": finding.severity.value,
        "message": {"text": f"{finding.message}. {finding.remedy}".strip().translate(_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": line_hash, **own},
    }
