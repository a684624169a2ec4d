"""A skill that absorbs others answers to their cases."""

import pytest

from skillctl.proposals.eval_plan import Shard, plan_changed
from tests.checks.lint.skills import RUNBOOK, SKILLS, skill

CERTS = "Renews TLS certificates. Use when a certificate is about to expire."
CASES = {
    ".agents/holdouts/rotate-certs/due.yaml": "id: due\nprompt: Our certificate expires.\nshould_trigger: true\n",
    ".agents/holdouts/rotate-certs/cdn.yaml": "id: cdn\nprompt: Pages are stale.\nshould_trigger: false\n",
}


def inherited(repo):
    targets = plan_changed(repo.project, [], Shard(), staged=False, base="main").targets
    return [(target.skill.name, case.id) for target in targets for case in target.suite.triggers]


@pytest.fixture
def removed(repo):
    repo.commit("Add", skill("rotate-certs", RUNBOOK, description=CERTS) | CASES)
    repo.git("switch", "-qc", "topic")
    repo.git("rm", "-qr", f"{SKILLS}/rotate-certs", ".agents/holdouts")
    return repo


@pytest.mark.parametrize(
    "heir",
    [
        skill("edge", "See [more](more.md).\n", files={"more.md": RUNBOOK}),
        skill("edge", description="Purges the CDN, and renews TLS certificates that expire."),
        skill("edge", "This replaces `rotate-certs`.\n"),
    ],
)
def test_the_heir_gets_the_cases_however_it_takes_over(removed, heir):
    removed.commit("Fold", heir)
    assert inherited(removed) == [("edge", "rotate-certs/due")]


def test_review_says_so_and_a_record_excuses_a_case(removed, skillctl):
    removed.commit("Fold", skill("edge", "This replaces `rotate-certs`.\n"))
    assert skillctl("eval", "--base", "main").code == 3  # there is no model
    removed.commit("Excuse", {".agents/loosenings/a.yaml": "item: holdout:rotate-certs/due\nreason: Automated.\n"})
    assert inherited(removed) == []
    review = skillctl("review", "--base", "main")
    assert ("**Absorbs** `rotate-certs`" in review.out, "idle-loosening" in review.out) == (True, False)


def test_an_unrelated_skill_inherits_nothing(removed):
    removed.commit("Retire one, add another", skill("bake", "Knead the dough.\n", description="Use to bake bread."))
    assert inherited(removed) == []
