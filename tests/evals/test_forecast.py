"""The shortcut of `mine --prove`, held to the whole proof."""

import pytest

from skillctl._core.repository import Project
from skillctl.evals.proof import as_examples, forecast_on_repository, prove_on_evidence, prove_on_repository
from skillctl.evals.scope import TrackedFiles
from skillctl.learn.distill.learner import learn
from skillctl.skills.evidence.store import load_evidence
from tests.support import fetcher

NAME = "http-timeouts"
BROKEN = "import requests\nx = requests.get(a b\nclass\n"
# Other files before the fix's commit, after it, and in the work tree; then whether it is safe, and what remains.
STATES = {
    "nothing left": ({}, {}, {}, True, []),
    "a file left": ({"a.py": fetcher("a")}, {}, {}, False, ["a.py"]),
    "a fix that is not staged": ({"a.py": fetcher("a")}, {}, {"a.py": fetcher("a", fixed=True)}, False, ["a.py"]),
    "a file that can't be parsed": ({"a.py": BROKEN}, {}, {}, True, []),
    "a confirmed file": ({}, {"users.py": fetcher("users")}, {}, True, []),
    "more than was confirmed": ({}, {"users.py": fetcher("users") + fetcher("a")}, {}, False, ["users.py"]),
    "a different fix after many alike": (
        {f"f{n:02}.py": fetcher("a") for n in range(22)},
        {f"f{n:02}.py": fetcher("a", fixed=True).replace("10", "10" if n < 21 else "600") for n in range(22)},
        {},
        False,
        [],
    ),
}


@pytest.mark.parametrize("state", STATES)
def test_the_forecast_is_what_the_proof_finds(repo, state):
    before, after, unstaged, *expected = STATES[state]
    repo.commit("Add", {"README.md": "Clients\n", **before})
    commit = repo.commit("Add timeouts", {"README.md": "Patient clients\n", **after})
    for name in ("users", "orders"):
        repo.add_receipt(NAME, name, f"{name}.py", fetcher(name), fetcher(name, fixed=True), source=f"commit {commit}")
    repo.write(unstaged)
    project = Project(repo.root)
    evidence = load_evidence(project.tree, NAME)
    proof = prove_on_evidence(learn(as_examples(evidence)), evidence)
    whole = prove_on_repository(project, NAME, proof, evidence, project.tree)
    assert [all(rule.safe for rule in whole.rules), [change.path for change in whole.remaining]] == expected
    assert list(forecast_on_repository(TrackedFiles(project, project.tree), NAME, proof, evidence)) == expected


@pytest.mark.parametrize("is_first", [True, False], ids=["the first commit", "a commit that the clone lacks"])
def test_a_commit_without_a_parent_at_hand_is_no_conflict(repo, is_first):
    source = f"commit {repo.git('rev-parse', 'HEAD') if is_first else 'a' * 40}"
    for name in ("users", "orders"):
        repo.add_receipt(NAME, name, f"{name}.py", fetcher(name), fetcher(name, fixed=True), source=source)
    project = Project(repo.root)
    evidence = load_evidence(project.tree, NAME)
    proof = prove_on_evidence(learn(as_examples(evidence)), evidence)
    assert forecast_on_repository(TrackedFiles(project, project.tree), NAME, proof, evidence) == (True, [])
