"""A rule is not safe merely because something kept the proof from seeing its match in a tracked file."""

import pytest

from skillctl._core.repository import Project
from skillctl.evals.proof import forecast_on_repository, prove, prove_on_evidence
from skillctl.evals.scope import TrackedFiles
from skillctl.learn.apply import plan_rules
from skillctl.skills.evidence.store import load_evidence
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.syntax import Lookup, TextRule
from tests.fixes import syntax_rule

NAME = "renames"
CALLS = syntax_rule("python", "old($A)", "new($A)", id="calls")
WORDS = FixRule(TextRule("words", "legacy", "modern"))
BROKEN = "x = old(a b\nclass\n"


def judged(repo, rules, receipts):
    for number, (before, after) in enumerate(receipts):
        repo.add_receipt(NAME, f"r{number}", f"r{number}.py", before, after)
    project = Project(repo.root)
    evidence = load_evidence(project.tree, NAME)
    proof = prove(project, NAME, rules, evidence)
    forecast = forecast_on_repository(
        TrackedFiles(project, project.tree), NAME, prove_on_evidence(rules, evidence), evidence
    )
    assert forecast == (all(rule.safe for rule in proof.rules), [change.path for change in proof.remaining])
    assert all(change.edits for change in proof.remaining)
    return proof.rules


def calls_and_words(repo):
    return judged(repo, [CALLS, WORDS], [("old(1)\n", "new(1)\n"), ("legacy = 1\n", "modern = 1\n")])


def test_apply_edits_no_file_that_another_rule_gave_up_on(repo):
    repo.commit("Add", {"kept.py": "legacy = 2\n" + BROKEN, "left.py": "old(3)\n"})
    rules = calls_and_words(repo)
    assert not plan_rules(rules, Project(repo.root).tree, ["kept.py"], unsafe=False).changes


def test_a_match_beside_a_syntax_error_counts(repo):
    repo.commit("Add", {"kept.py": "old(2)\n" + BROKEN})
    assert [rule.safe for rule in calls_and_words(repo)] == [False, True]


def test_a_match_counts_although_its_edit_cannot_be_written(repo):
    repo.commit("Add", {"kept.py": "legacy = 2\n"})
    rule = FixRule(TextRule("named", "legacy", "«found»", values=(Lookup("found", "use «found:word»", "first"),)))
    [rule] = judged(repo, [rule], [("# use modern\nlegacy = 1\n", "# use modern\nmodern = 1\n")])
    assert rule.reason == "it also matches in 1 tracked file that nobody has confirmed"


@pytest.mark.parametrize("is_sparse", [True, False], ids=["a sparse checkout", "an unstaged deletion"])
def test_no_rule_that_could_match_in_an_absent_file_is_safe(repo, is_sparse):
    repo.commit("Add", {"docs/kept.md": "legacy\n"})
    if is_sparse:
        repo.git("sparse-checkout", "set", ".agents")
    else:
        (repo.root / "docs/kept.md").unlink()
    calls, words = calls_and_words(repo)
    assert (calls.safe, words.safe) == (True, False)
    assert "docs/kept.md" in words.reason
