import shutil

import pytest

from tests.learn.mine.evidence import NAME, habit, stored, sweep

NAMES = ["users", "orders", "prices", "stock"]


@pytest.fixture
def two_fixes(repo):
    habit(repo, NAMES)
    for names in (NAMES[:2], NAMES[2:]):
        repo.commit("Add", {f"ci/{name}.yml": f"name: {name}\njava: adopt\n" for name in names})
        repo.commit("Use temurin", {f"ci/{name}.yml": f"name: {name}\njava: temurin\n" for name in names})
    return repo.add_remote()


def taken(listing):
    return [entry["name"] for entry in listing["taken"]]


def test_proven_fixes_are_taken_once(repo, two_fixes, hub, mine, skillctl):
    names = taken(mine("--auto"))
    assert sorted(name[:-9] for name in names) == ["add-timeout-10", "adopt-to-temurin"]
    assert skillctl("distill", names[0]).code == 0
    assert taken(mine("--auto")) == []


def test_open_proposals_use_up_the_cap(repo, two_fixes, hub, mine):
    hub.add_pull("skillctl/another")
    hub.add_pull("a-persons-branch")
    assert (taken(mine("--auto", "--max-open", "1")), stored(repo)) == ([], {})
    repo.write({".agents/skillctl.yaml": "mine:\n  max_open: 2\n"})
    assert (len(taken(mine("--auto", "--dry-run"))), list(stored(repo))) == (1, [".agents/skillctl.yaml"])


def test_what_people_closed_is_not_taken_again_when_history_grows(repo, two_fixes, hub, mine):
    for fix in mine()["fixes"]:
        hub.add_pull(f"skillctl/{fix['name']}", state="closed")
    sweep(repo, [f"later{number}" for number in range(6)], "More timeouts")
    assert taken(mine("--auto")) == []


def test_a_closed_proposal_under_a_chosen_name_counts_too(repo, two_fixes, hub, mine, skillctl):
    timeouts = next(fix for fix in mine()["fixes"] if "timeout" in fix["summary"])
    mine("--take", timeouts["id"], "--as", NAME)
    skillctl("distill", NAME)
    assert skillctl("propose", NAME).code == 0
    hub.pulls[0]["state"] = "closed"
    hub.pulls[0]["head"]["sha"] = two_fixes.git("rev-parse", f"skillctl/{NAME}")
    shutil.rmtree(repo.root / ".agents")
    assert [name[:-9] for name in taken(mine("--auto"))] == ["adopt-to-temurin"]


def test_without_github_the_remotes_branches_are_the_open_proposals(repo, two_fixes, mine):
    [name] = taken(mine("--auto", "--max-open", "1"))
    repo.git("switch", "-c", f"skillctl/{name}")
    repo.commit("Propose")
    repo.git("push", "origin", "HEAD")
    repo.git("switch", "main")
    assert taken(mine("--auto", "--max-open", "1")) == []


def test_a_fix_that_cannot_be_proven_is_passed_over(repo, hub, mine):
    titles = dict(zip(NAMES, ["People", "Purchases", "Costs", "Shelves"], strict=True))
    for names in (NAMES[:2], NAMES[2:]):
        repo.commit("Add", {f"{name}.md": f"About {name}.\n" for name in names})
        repo.commit("Add a title", {f"{name}.md": f"title: {titles[name]}\nAbout {name}.\n" for name in names})
    repo.add_remote()
    listing = mine("--auto")
    assert [(fix["provable"], fix["occasions"]) for fix in listing["fixes"]] == [(False, 2)]
    assert (listing["taken"], stored(repo)) == ([], {})
