"""Paths, settings, the baseline, candidates and output formats."""

import json

import pytest

from skillctl._core.filetree import File
from skillctl.checks.lint.run import check_candidate
from skillctl.skills.skill import Skill
from tests.checks.lint.skills import RUNBOOK, SETTINGS, SKILLS, check, found, only_finding, skill, skill_md
from tests.support import Repo

BROKEN = "[a](a.md)\n"


@pytest.mark.parametrize("path", ["", "lib", "lib/a/b/deploy", "lib/a/b/deploy/SKILL.md", "lib/a/b/deploy/docs/x.txt"])
def test_any_path_outside_a_repository(tmp_path, monkeypatch, path):
    Repo(tmp_path).write(skill("deploy", BROKEN, files={"docs/x.txt": ""}, under="lib/a/b"))
    monkeypatch.chdir(tmp_path)
    assert only_finding(*path.split())["path"] == "lib/a/b/deploy/SKILL.md"
    monkeypatch.chdir(tmp_path / "lib/a/b/deploy/docs")
    assert only_finding(tmp_path / path)["path"] == f"{tmp_path}/lib/a/b/deploy/SKILL.md"


def test_from_a_subdirectory_and_for_one_skill_of_many(repo, monkeypatch):
    repo.write(skill("deploy", BROKEN) | skill("other", BROKEN))
    monkeypatch.chdir(repo.root / SKILLS)
    assert check().json["checked"] == 2
    assert only_finding("deploy")["path"] == f"{SKILLS}/deploy/SKILL.md"


def test_a_repository_that_is_one_skill(repo):
    repo.write({"SKILL.md": skill_md("any-name", BROKEN + "[r](README.md)")})
    assert found() == found(".") == ["error missing-reference"]


@pytest.mark.parametrize("target", ["skills", "../../elsewhere"])
def test_a_skills_directory_that_links_to_no_directory_of_the_repository(repo, skillctl, target):
    Repo(repo.root.parent).write(skill("deploy", under="elsewhere"))
    (repo.root / ".agents").mkdir()
    (repo.root / SKILLS).symlink_to(target)
    assert found() == ["error unreadable"]
    assert skillctl("install").code == 1


def test_no_skills_and_wrong_usage(repo):
    assert "No SKILL.md was found" in check().err
    assert [check(*args).code for args in ([], ["README.md"], ["nowhere"], ["--staged", "."])] == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("rules: {missing-reference: off, unknown-key: error}", ["error unknown-key"]),
        ("rules: , ignore: , keys: ", ["warning unknown-key", "error missing-reference"]),
        ("rules: {missing-reference: warning}, keys: [owner]", ["warning missing-reference"]),
        ("ignore: [{paths: [deploy/], rules: [unknown-key]}]", ["error missing-reference"]),
        (f"ignore: [{{paths: [{SKILLS}/deploy]}}]", []),
    ],
)
def test_settings(repo, settings, expected):
    repo.write(skill("deploy", BROKEN, header="owner: web\n") | {SETTINGS: f"check: {{{settings}}}\n"})
    assert found() == expected


def test_a_misspelt_rule_in_the_settings(repo):
    repo.write({SETTINGS: "check: {rules: {near-copies: off}}\n"})
    assert "near-copy" in check().json["error"]["remedy"]


def test_comments_silence_warnings_where_they_stand_and_never_errors(repo):
    body = (
        "<!-- skillctl-ignore: runs-on-load -->\n\n!`date`\n\n!`id`\n<!-- skillctl-ignore-file: missing-reference -->\n"
    )
    repo.write(skill("deploy", body + BROKEN, header="owner: web  # skillctl-ignore: unknown-key\n"))
    assert found() == ["warning runs-on-load", "error missing-reference"]


def test_a_baseline_excuses_old_findings_wherever_they_move(repo):
    repo.write(skill("deploy", BROKEN))
    assert check("--update-baseline").json["baselined"] == 1
    repo.commit("Adopt the hook")
    repo.write(skill("deploy", f"A new line.\n\n{BROKEN}\n[b](b.md)\n"))
    repo.git("add", "-A")
    assert "b.md" in only_finding("--staged")["message"]


def test_a_candidate_that_copies_an_adopted_skill_points_to_it(repo):
    repo.write(skill("release", RUNBOOK))
    project = repo.project

    def findings(name):
        candidate = Skill(name, {"SKILL.md": File(skill_md(name, RUNBOOK + "Thank everyone.\n").encode())})
        return check_candidate(candidate, project.tree, project.settings)

    [finding] = findings("notes")
    assert finding.path == ".agents/candidates/notes/SKILL.md"
    assert f"{SKILLS}/release" in finding.message
    assert finding.remedy.startswith("Edit the existing skill")
    assert findings("release") == []
    repo.write(skill("release", RUNBOOK + BROKEN, under=".agents/candidates"))
    assert found() == ["error missing-reference"]


def test_annotations_keep_a_hostile_name_as_text(repo, skillctl):
    repo.write({f"{SKILLS}/a,b%\n::notice::x/SKILL.md": "no frontmatter"})
    [line] = skillctl("check", "--format", "github").out.splitlines()
    assert line.startswith(f"::error file={SKILLS}/a%2Cb%25%0A%3A%3Anotice%3A%3Ax/SKILL.md,line=1,title=frontmatter::")


def test_sarif_and_text(repo, skillctl):
    repo.write(skill("deploy", BROKEN))
    [run] = json.loads(skillctl("check", "--format", "sarif").out)["runs"]
    [result] = run["results"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]] == ["missing-reference"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 6}
    assert skillctl("check").out.startswith(f"{SKILLS}/deploy/SKILL.md:6: error missing-reference: `a.md` is not in")


@pytest.mark.parametrize("command", ["check", "screen"])
def test_sarif_has_what_github_requires_and_alerts_outlast_edits_above_them(repo, skillctl, command):
    faults = (
        f"See [a](b.md).\n\nLog in with {'ghp_' + 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}.\n\nSee [c](d.md).\n\n" * 2
    )
    hashes = []
    for above in ("", "A new paragraph.\n\n"):
        repo.write(skill("deploy", above + faults))
        [run] = json.loads(skillctl(command, "--format", "sarif").out)["runs"]
        for rule in run["tool"]["driver"]["rules"]:
            assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help"))
        hashes.append([result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]])
    assert hashes[0] == hashes[1]
    assert len(set(hashes[0])) == len(hashes[0]) > 1


def test_a_skill_can_be_given_by_its_name(repo):
    repo.write({**skill("sound"), **skill("broken", "See [the guide](guide.md).\n")})
    assert (check("sound").code, check("broken").code) == (0, 1)
    assert check("sound").json["checked"] == 1
