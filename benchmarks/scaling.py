"""CPU time and peak memory of each reader at a usual size, and at 10 and 100 times that.

    python benchmarks/scaling.py [NAME...]

Work that is linear grows about tenfold from one column to the next. Memory is what Python allocates.
"""

import sys
import time
import tracemalloc

from skillctl._core import records
from skillctl._core.filetree import File, MemoryTree
from skillctl._core.settings import Settings
from skillctl.checks.lint.run import check_tree
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.proposals.merge_edits import block_digests, merge_manual_edits
from skillctl.proposals.review.compare import compare_skill
from skillctl.skills.evidence.patches import apply_patch, make_patch
from skillctl.skills.evidence.receipts import Receipt, Validator, dump_receipt, parse_receipt
from skillctl.skills.fix.engine import fix_text
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.storage import load_rules
from skillctl.skills.skill import Skill

RULE = b'{"rules": [{"id": "a", "match": "get(\\u00abu:word\\u00bb)", "replace": "get(\\u00abu\\u00bb, timeout=10)"}]}'


def source(scale, fixed=False):
    """300 lines, of which the fix changes every fifth."""
    timeout = ", timeout=10" if fixed else ""
    return "".join(
        f"def load_{n}():\n    reply = get(URL_{n}{timeout})\n    return reply\n\n\n" for n in range(60 * scale)
    )


def guide(scale, verb="Run"):
    """A SKILL.md of 8 KB."""
    sections = (
        f"## Stage {n}\n\nNever start stage {n} while an incident is open, or before a reviewer has approved it.\n\n"
        f"1. {verb} `make stage-{n}` and wait for it.\n2. Verify that `make smoke-{n}` passes.\n\n"
        for n in range(45 * scale)
    )
    return "---\nname: a\ndescription: Releases. Use when releasing.\n---\n\n" + "".join(sections)


def diff(scale):
    before, after = source(scale), source(scale, fixed=True)
    return lambda: make_patch("a.py", before, after)


def patch(scale):
    before = source(scale)
    lines = make_patch("a.py", before, source(scale, fixed=True), context=1).splitlines(keepends=True)
    bare = "".join("@@\n" if line.startswith("@@") else line for line in lines)
    return lambda: apply_patch(before, bare)


def receipt(scale):
    stored = dump_receipt(Receipt("a", "a.py", source(scale), source(scale, True), "Fix.", Validator("t", "ok"), "No."))
    return lambda: parse_receipt(records.parse(stored, "a.yaml"))


def rule(scale):
    rules, text = [FixRule(rule) for rule in load_rules(RULE, "rules.json")], source(scale)
    assert fix_text(rules, "a.py", text).text == source(scale, fixed=True)
    return lambda: fix_text(rules, "a.py", text)


def screen(scale):
    text = guide(scale)
    return lambda: screen_text(text, "SKILL.md", Profile.EVIDENCE)


def check(scale):
    tree = MemoryTree({".agents/skills/a/SKILL.md": File(guide(scale).encode())})
    return lambda: check_tree(tree, Settings())


def review(scale):
    before, after = (Skill("a", {"SKILL.md": File(guide(scale, verb).encode())}) for verb in ("Run", "Never run"))
    return lambda: compare_skill(before, after)


def weave(scale):
    last, generated = guide(scale), guide(scale, "Start")
    current, marks = last.replace("passes.\n", "passes.\n\nA note.\n"), block_digests(last)
    return lambda: merge_manual_edits(generated, current, marks)


def measure(work):
    """The mean time of as many runs as fill a third of a second. Tracing is slow, so the peak has a run of its own."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start, runs = time.process_time(), 0
    while (seconds := time.process_time() - start) < 0.33:
        work()
        runs += 1
    return f"{seconds / runs * 1000:,.1f} ms, {peak / 1e6:.2f} MB"


def main():
    print("| Work | Usual | 10 times | 100 times |\n|---|---|---|---|")
    for prepare in (diff, patch, receipt, rule, screen, check, review, weave):
        if prepare.__name__ in sys.argv[1:] or not sys.argv[1:]:
            prepare(1)()  # imports and compiled patterns are not part of the work
            print(
                f"| {prepare.__name__} |",
                " | ".join(measure(prepare(scale)) for scale in (1, 10, 100)),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
