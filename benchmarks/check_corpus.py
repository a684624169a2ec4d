"""What `check` says about real skills: its findings by rule, where it disagrees with skills-ref, and a sample to label.

python benchmarks/check_corpus.py SKILLS                findings by rule, and disagreements by kind
python benchmarks/check_corpus.py LIBRARY... --sample   100 findings drawn with a fixed seed, each with its source line

check-labels.tsv has model-made labels, for clones in directories named OWNER+NAME. docs/benchmarks.md has the commits.
"""

import csv
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import skills_ref

from skillctl._core.findings import Finding, Severity
from skillctl.checks.lint.run import check_paths

LABELS = Path(__file__).with_name("check-labels.tsv")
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


def sample(libraries: list[Path]) -> None:
    """Draw from the findings of all the libraries, and tally the labels that the drawn ones have."""
    findings = [(root, finding) for root in libraries for finding in check_paths([root])[0].report.findings]
    rows = csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    labels = {(row["place"], row["rule"]): row["label"] for row in rows}
    tally: Counter[str] = Counter()
    for root, finding in random.Random(2).sample(findings, min(100, len(findings))):
        path = Path(finding.path).absolute()
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        source = text.split("\n")[finding.line - 1].strip()
        place = f"{path.relative_to(root.parent)}:{finding.line}"
        label = labels.get((place, finding.rule), "unlabelled")
        tally[f"{finding.severity} {label}"] += 1
        print(place, finding.severity, finding.rule, label, finding.message, source[:200], sep="\t")
    print(f"{tally.total()} of {len(findings):,} findings:", dict(sorted(tally.items())))


def main() -> None:
    directory, *more = (Path(argument).resolve() for argument in sys.argv[1:] if argument != "--sample")
    if "--sample" in sys.argv:
        sample([directory, *more])
        return
    [outcome] = check_paths([directory])
    findings = outcome.report.findings
    print(f"{outcome.report.checked:,} skills, {len(findings):,} findings")
    by_rule = Counter(f"{finding.severity} {finding.rule}" for finding in findings)
    for label, count in [*by_rule.most_common(), *sorted(disagreements(directory, findings).items())]:
        print(f"{count:6,} {label}")


if __name__ == "__main__":
    main()
