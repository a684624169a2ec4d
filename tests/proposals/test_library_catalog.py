import pytest

from tests.fake_github import fake_github
from tests.library.samples import PHOTOS, ROUTINE, deployer, sample_files

SKILLS = ".agents/skills"
CATALOG = ".agents/library/README.md"


@pytest.fixture
def team(repo):
    drifted = {f"{SKILLS}/deploy-search/SKILL.md": deployer("search", 300, ROUTINE.replace("Never", "Rarely"))}
    script = {f"{SKILLS}/resize-photos/scripts/shrink.sh": "true\n"}
    repo.commit("Add skills", sample_files(f"{SKILLS}/") | drifted | script)
    return repo


def test_compress_writes_only_the_catalog_and_only_for_real_changes(team, skillctl):
    assert skillctl("compress", "--check").code == 1
    assert team.git("status", "--porcelain") == ""
    assert skillctl("compress").code == 0
    assert team.git("status", "--porcelain", "-uall") == f"?? {CATALOG}"
    assert "+- Rarely deploy" in team.read(CATALOG) and "resize-photos" not in team.read(CATALOG)
    team.commit("Unrelated", {f"{SKILLS}/resize-photos/SKILL.md": PHOTOS + "3. Strip the metadata.\n"})
    assert skillctl("compress", "--check").code == 0
    team.write({f"{SKILLS}/deploy-mailer/SKILL.md": deployer("mailer")})
    assert skillctl("compress", "--check").code == 1


def test_one_pull_request_from_adopted_skills_and_none_once_it_is_merged(team, skillctl, monkeypatch):
    origin = team.add_remote()
    team.write({f"{SKILLS}/deploy-mailer/SKILL.md": deployer("mailer")})
    with fake_github() as hub:
        hub.serve(monkeypatch)
        outcomes = [skillctl("compress", "--propose", "--format", "json").json["proposal"]["outcome"] for _ in range(2)]
        assert outcomes == ["opened", "updated"] and len(hub.pulls) == 1
        assert origin.git("diff", "--name-only", "main", "skillctl/_library") == CATALOG
        assert "mailer" not in origin.git("show", f"skillctl/_library:{CATALOG}")
        assert not (team.root / CATALOG).exists()
        origin.git("update-ref", "refs/heads/main", "skillctl/_library")
        assert skillctl("compress", "--propose", "--format", "json").json["proposal"]["outcome"] == "unchanged"


def test_a_library_whose_copies_agree_proposes_nothing(repo, skillctl):
    repo.commit("Add skills", sample_files(f"{SKILLS}/"))
    assert skillctl("compress", "--propose").code == 0
    assert repo.git("branch", "--list", "skillctl/*") == ""


def test_the_catalog_never_quotes_an_ignored_skill(team, skillctl):
    skillctl("compress")
    shared = team.read(CATALOG)
    team.write({f"{SKILLS}/deploy-mailer/SKILL.md": deployer("mailer")})
    skillctl("compress")
    assert "mailer" in team.read(CATALOG)
    team.write({".gitignore": "deploy-mailer/\n"})
    assert (skillctl("compress").code, team.read(CATALOG)) == (0, shared)
