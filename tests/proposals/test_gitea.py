import pytest

from tests.gitea import USER, gitea, wait_for
from tests.support import fetcher
from tests.team import clone_of, switch_to

NAME = "http-timeouts"
BRANCH = f"skillctl/{NAME}"
PERSONA = f".agents/skills/{NAME}/persona.md"
PULLS = f"repos/{USER}/app/pulls"


def fix(repo, names):
    return repo.commit("Add timeouts", {f"app/{name}.py": fetcher(name, fixed=True) for name in names})


def record(skillctl, commit):
    assert skillctl("receipt", "add", NAME, "--commit", commit, "--correction", "Requests need a timeout.").code == 0
    assert skillctl("distill", NAME).code == 0


@pytest.mark.service
def test_record_propose_review_squash_pull_and_propose_again(repo, skillctl, monkeypatch):
    names = ["users", "orders", "prices", "carts", "stock", "taxes", "zones"]
    repo.commit("Add an app", {f"app/{name}.py": fetcher(name) for name in names})
    first, second = fix(repo, names[:3]), fix(repo, names[3:])
    with gitea() as forge:
        repo.git("remote", "add", "origin", forge.create("app"))
        repo.git("push", "-q", "-u", "origin", "main")
        forge.wait_for_first_push("app")
        monkeypatch.setenv("GITHUB_API_URL", forge.api)
        monkeypatch.setenv("GITHUB_TOKEN", forge.token)

        record(skillctl, first)
        run = skillctl("propose", NAME)
        assert "opened the pull request" in run.out, run.text
        assert forge.token not in run.text

        reviewer = clone_of(repo)
        switch_to(reviewer, BRANCH)
        reviewer.write({PERSONA: reviewer.read(PERSONA) + "\nAsk before changing a stream.\n"})
        with monkeypatch.context() as there:
            there.chdir(reviewer.root)
            assert skillctl("check", "--fix").code == 0
        reviewer.commit("Address the review")
        reviewer.git("push", "-q")
        again = skillctl("propose", NAME, "--format", "json").json
        assert (again["outcome"], again["commit"]) == ("updated", reviewer.git("rev-parse", "HEAD"))

        # Gitea works out in the background whether a pull request can be merged.
        wait_for(lambda: forge.call("POST", f"{PULLS}/1/merge", Do="squash").is_success)
        repo.git("pull", "-q")
        [skill] = skillctl("status", "--format", "json").json["skills"]
        assert (skill["state"], skill["version"]) == ("adopted", 1)

        record(skillctl, second)
        assert skillctl("propose", NAME).code == 0
        [pull] = forge.call("GET", f"{PULLS}?state=open").json()
        assert (pull["number"], pull["title"]) == (2, f"Update the skill {NAME} to version 2")
        assert repo.git("rev-list", "--count", f"origin/main..origin/{BRANCH}") == "1"
        assert "Ask before changing a stream." in repo.git("show", f"origin/{BRANCH}:{PERSONA}")
