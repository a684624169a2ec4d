"""What `check` says about real skills: its findings by rule, where it disagrees with skills-ref, and a sample to label.

python benchmarks/check_corpus.py SKILLS            findings by rule, and disagreements by kind
python benchmarks/check_corpus.py SKILLS --sample   100 findings drawn with a fixed seed, each with its source line
"""

import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import skills_ref

from skillctl._core.findings import Finding, Severity
from skillctl.checks.lint.run import check_paths

_DETAIL = re.compile(r"'.*?'|\(.*?\)|\d+|(?<=in frontmatter).*", re.DOTALL)


def disagreements(directory: Path, findings: list[Finding]) -> Counter[str]:
    """Skills that one tool passes and the other fails, by what the failing one says. A skill can count twice."""
    errors = defaultdict(set)
    pages = {page.parent for page in directory.rglob("SKILL.md")}
    for finding in findings:
        if finding.severity is Severity.ERROR:
            errors[next((skill for skill in Path(finding.path).resolve().parents if skill in pages), None)].add(
                finding.rule
            )
    kinds: Counter[str] = Counter()
    for skill in pages:
        complaints = {_kind(complaint) for complaint in skills_ref.validate(skill)}
        if bool(complaints) == bool(errors[skill]):
            kinds["both fail" if complaints else "both pass"] += 1
        else:
            who = "only skills-ref fails" if complaints else "only check fails"
            kinds.update([who, *(f"{who}: {kind}" for kind in complaints or errors[skill])])
    return kinds


def _kind(complaint: str) -> str:
    return "flow-style YAML" if "flow" in complaint else _DETAIL.sub("", complaint)


def main() -> None:
    directory = Path(sys.argv[1]).resolve()
    [outcome] = check_paths([directory])
    findings = outcome.report.findings
    if "--sample" in sys.argv:
        for finding in random.Random(2).sample(findings, 100):
            source = Path(finding.path).read_text(encoding="utf-8").split("\n")[finding.line - 1].strip()
            place = f"{Path(finding.path).resolve().relative_to(directory)}:{finding.line}"
            print(place, finding.severity, finding.rule, finding.message, source[:200], sep="\t")
        return
    print(f"{outcome.report.checked:,} skills, {len(findings):,} findings")
    by_rule = Counter(f"{finding.severity} {finding.rule}" for finding in findings)
    for label, count in [*by_rule.most_common(), *sorted(disagreements(directory, findings).items())]:
        print(f"{count:6,} {label}")


if __name__ == "__main__":
    main()
