"""Findings that a library had when it adopted `check`, which stop no commit."""

from collections import Counter
from collections.abc import Iterable, Mapping

from skillctl._core import layout, records
from skillctl._core.filetree import Tree
from skillctl._core.findings import Finding

BASELINE = f"{layout.AGENTS}/check-baseline.json"
Baseline = Mapping[str, int]
"""How often each fingerprint is excused."""


def load_baseline(tree: Tree) -> Baseline:
    if BASELINE not in tree.list(BASELINE):
        return {}
    record = records.load(tree.read(BASELINE), BASELINE, "check-baseline")
    by_rule = (rules for rules in record.data["findings"].values())
    return Counter(mark for rules in by_rule for marks in rules.values() for mark in marks.split())


def dump_baseline(findings: Iterable[Finding]) -> bytes:
    """Serialise findings, sorted by path and rule so that a diff shows what is newly excused."""
    marks: dict[str, dict[str, list[str]]] = {}
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.rule, finding.fingerprint)):
        path = finding.path.encode(errors="replace").decode()
        marks.setdefault(path, {}).setdefault(finding.rule, []).append(finding.fingerprint)
    # One string for each rule keeps validation quick, which every run of the hook pays for.
    joined = {path: {rule: " ".join(found) for rule, found in rules.items()} for path, rules in marks.items()}
    return records.dump_json({"format": 1, "findings": joined})


def without_baseline(findings: Iterable[Finding], baseline: Baseline) -> list[Finding]:
    excuses = Counter(baseline)
    kept = []
    for finding in findings:
        excuses[finding.fingerprint] -= 1
        if excuses[finding.fingerprint] < 0:
            kept.append(finding)
    return kept
