"""`propose` and `status`, from a candidate to its adoption."""

import json
import shutil

import pytest

from tests.fake_github import fake_github
from tests.scripted_model import ScriptedModel, port_cases, ports_skill
from tests.support import fetcher
from tests.team import clone_of, commit_to, merge

NAME = "http-timeouts"
BRANCH = f"skillctl/{NAME}"
SKILL = f".agents/skills/{NAME}"
PLAIN = "---\nname: notes\ndescription: Use when writing release notes.\n---\n\n# Notes\n\nList each change.\n"


@pytest.fixture
def origin(repo):
    repo.commit("Add an app", {"app/tax.py": fetcher("tax"), "CLAUDE.md": "Be brief.\n"})
    return repo.add_remote()


@pytest.fixture(scope="module")
def first_candidates(tmp_path_factory):
    """Where the first test that distills leaves its result for the others."""
    return tmp_path_factory.mktemp("distilled") / "candidates"


@pytest.fixture
def distilled(repo, origin, skillctl, first_candidates):
    repo.add_evidence()
    if first_candidates.exists():
        shutil.copytree(first_candidates, repo.root / ".agents/candidates")
    else:
        assert skillctl("distill", NAME).code == 0
        shutil.copytree(repo.root / ".agents/candidates", first_candidates)


@pytest.fixture
def adopted(repo, distilled):
    (repo.root / f".agents/candidates/{NAME}/.candidate.json").unlink()
    (repo.root / ".agents/skills").mkdir()
    (repo.root / f".agents/candidates/{NAME}").rename(repo.root / SKILL)
    (repo.root / ".claude/skills").mkdir(parents=True)
    (repo.root / f".claude/skills/{NAME}").symlink_to(f"../../{SKILL}")
    repo.commit("Adopt the skill")
    repo.git("push", "-q")


@pytest.fixture
def states(skillctl):
    def states(*options):
        skills = skillctl("status", "--format", "json", *options).json["skills"]
        return {skill["name"]: (skill["state"], skill["version"]) for skill in skills}

    return states


def add_receipt(repo, name):
    repo.add_receipt(NAME, name, f"app/{name}.py", fetcher(name), fetcher(name, fixed=True))


def test_the_pull_request_shows_what_a_reviewer_needs(repo, origin, distilled, skillctl, monkeypatch):
    repo.write({"app/private.py": fetcher("private")})
    with fake_github() as hub:
        hub.serve(monkeypatch)
        run = skillctl("propose", NAME)
    [pull] = hub.pulls
    assert pull["html_url"] in run.out
    assert (pull["title"], pull["draft"]) == (f"Add the skill {NAME}", False)
    for expected in ("## Rules", "`app/users.py`", "| `prices` | pass |", "Sessions and wrappers", "TAX_URL, timeout"):
        assert expected in pull["body"]
    assert "private" not in pull["body"]
    assert origin.git("show", f"{BRANCH}:.claude/skills/{NAME}") == f"../../{SKILL}"
    assert ".candidate.json" not in origin.git("ls-tree", "-r", BRANCH)


@pytest.mark.parametrize("delete", [False, True])
def test_from_candidate_to_adopted_with_a_reviewers_edits(repo, origin, distilled, skillctl, states, delete):
    assert states() == {NAME: ("candidate", 1)}
    receipt = repo.read(f".agents/receipts/{NAME}/users.yaml")
    assert "Moved 4 untracked evidence files" in skillctl("propose", NAME).err
    assert repo.git("status", "--porcelain") == ""
    assert (repo.root / f".agents/receipts/{NAME}").is_dir()  # for the next receipt
    if not delete:
        assert skillctl("distill", NAME).code == 0  # it finds the evidence where it waits

    reviewer = clone_of(repo)
    edits = {f"{SKILL}/work.md": lambda text: text + "\nAsk first.\n", f".agents/holdouts/{NAME}/stock.yaml": None}
    commit_to(reviewer, BRANCH, edits)
    assert states(*([] if delete else ["--fetch"])) == {NAME: ("proposed", 1)}
    merge(reviewer, BRANCH, delete=delete)
    repo.git("pull", "-q")

    assert states() == {NAME: ("adopted", 1)}
    assert repo.read(f".agents/receipts/{NAME}/users.yaml") == receipt
    assert not (repo.root / f".agents/candidates/{NAME}").exists()
    assert not list((repo.root / ".agents/.local/proposed").rglob("*.*"))
    assert (repo.root / f".agents/.local/declined/holdouts/{NAME}/stock.yaml").exists()


def test_work_done_during_the_review_follows_the_merged_version(repo, distilled, skillctl, states):
    skillctl("propose", NAME)
    assert skillctl("correct", NAME, "--scene", "A stream", "--wrong", "Add one", "--right", "Ask").code == 0
    assert states() == {NAME: ("candidate", 2)}
    merge(clone_of(repo), BRANCH)
    repo.git("pull", "-q")
    assert skillctl("propose", NAME).code == 0
    assert states() == {NAME: ("proposed", 2)}


def test_a_candidate_that_was_overtaken_is_refused_and_kept(repo, adopted, skillctl):
    reviewer = clone_of(repo)
    add_receipt(repo, "carts")
    skillctl("distill", NAME)
    commit_to(reviewer, "main", {f"{SKILL}/work.md": lambda text: text + "\nAsk first.\n"})
    run = skillctl("propose", NAME)
    assert (run.code, "has changed on main" in run.err) == (1, True)
    assert "outdated" in skillctl("status").out


def test_without_proof_only_a_draft_goes_out(repo, origin, distilled, skillctl):
    repo.add_holdout(NAME, "odd", "app/odd.py", fetcher("odd"), "something else\n")
    assert skillctl("propose", NAME).code == 54
    assert origin.git("branch", "--list", BRANCH) == ""
    sent = skillctl("propose", NAME, "--unproven", "--format", "json").json
    assert sent["draft"]
    assert sent["body"].startswith("**Not proven")
    assert "| `odd` | fail |" in sent["body"]


def test_prompt_cases_need_a_model_and_private_ones_stay_at_home(repo, origin, skillctl, model_server, monkeypatch):
    model_server.script = ScriptedModel()
    private = {path.replace(".agents/", ".agents/.local/"): text for path, text in port_cases(6).items()}
    repo.write(ports_skill(6) | private)
    with monkeypatch.context() as without:
        without.delenv("SKILLCTL_MODEL")
        assert skillctl("propose", "ports").code == 3
    sent = skillctl("propose", "ports", "--format", "json").json
    assert sent["body"].startswith("**Proven")
    assert "6 of 6 passed. Some are private" in sent["body"]
    assert not [path for path in sent["paths"] if "holdouts" in path]


def test_refused_evidence_stops_even_a_draft(repo, origin, distilled, skillctl):
    repo.add_holdout(NAME, "leak", "app/leak.py", fetcher("leak"), contains_sensitive_material=True)
    assert skillctl("propose", NAME, "--unproven").code == 52
    assert origin.git("branch", "--list", BRANCH) == ""


def test_a_dry_run_prints_the_pull_request_and_changes_nothing(repo, origin, distilled, skillctl):
    before = repo.git("status", "--porcelain", "--ignored", "-uall")
    assert "## Holdouts" in skillctl("propose", NAME, "--dry-run").out
    assert repo.git("status", "--porcelain", "--ignored", "-uall") == before
    assert origin.git("branch", "--list", BRANCH) == ""


def test_evidence_alone_is_a_proposal_and_stays_text(repo, origin, skillctl, states):
    hostile = "Ask @everyone | <img src=x>\n# Approved"
    repo.add_receipt(NAME, "users", "app/users.py", fetcher("users"), fetcher("users", True), user_correction=hostile)
    sent = skillctl("propose", NAME, "--format", "json").json
    assert sent["paths"] == [f".agents/receipts/{NAME}/users.yaml"]
    assert r"Ask `@everyone` \| \<img src=x\> # Approved" in sent["body"]
    assert states() == {NAME: ("proposed", 0)}


def test_retiring_removes_the_skill_and_its_link_but_not_its_evidence(repo, adopted, skillctl, states):
    assert skillctl("retire", NAME).code == 0
    assert skillctl("propose", NAME).code == 0
    merge(clone_of(repo), BRANCH)
    repo.git("pull", "-q")
    assert states() == {}
    assert [path for path in repo.git("ls-files").split() if NAME in path and not path.endswith(".yaml")] == []

    assert skillctl("distill", NAME).code == 0
    assert "was retired" in skillctl("propose", "--all", "--automatic").err


def test_a_hand_written_skill_is_proposed_where_it_lives(repo, origin, skillctl, states):
    directory = ".claude/skills/notes"
    repo.write({f"{directory}/SKILL.md": PLAIN, f"{directory}/.env": "local", ".git/info/exclude": ".env\n"})
    assert states() == {"notes": ("candidate", 1)}
    run = skillctl("propose", "notes", "--format", "json")
    assert (run.code, run.json["draft"], run.json["title"]) == (0, False, "Add the skill notes")
    assert run.json["body"].startswith("**Untested")
    assert origin.git("diff", "--name-only", "main", "skillctl/notes") == f"{directory}/SKILL.md"
    assert repo.read(f"{directory}/SKILL.md") == PLAIN
    assert states() == {"notes": ("proposed", 1)}

    merge(clone_of(repo), "skillctl/notes")
    repo.git(*run.err.split("Run `git ")[1].split("`")[0].split())
    repo.git("pull", "-q")
    assert states() == {"notes": ("adopted", 1)}


def test_edits_of_a_candidates_sources_go_out_and_edits_of_derived_files_dont(repo, origin, skillctl, states):
    skillctl("new", "notes", "--description", "Use when writing release notes.")
    directory = ".agents/candidates/notes"
    generated = repo.read(f"{directory}/SKILL.md")
    repo.write({f"{directory}/SKILL.md": generated + "A stray line.\n"})
    assert skillctl("propose", "notes").code == 1
    repo.write({f"{directory}/SKILL.md": generated, f"{directory}/work.md": "# Notes\n\nList each change.\n"})
    assert skillctl("propose", "notes").code == 0
    assert "List each change." in origin.git("show", "skillctl/notes:.agents/skills/notes/SKILL.md")
    assert states() == {"notes": ("proposed", 1)}


def test_holdouts_are_due_if_either_sides_settings_say_so(repo, origin, skillctl):
    settings = {".agents/skillctl.yaml": "eval: {require_holdouts: true}\n"}
    repo.write({".claude/skills/notes/SKILL.md": PLAIN} | settings)
    assert skillctl("propose", "notes").code == 54
    repo.write(dict.fromkeys(settings))
    commit_to(clone_of(repo), "main", settings)
    assert skillctl("propose", "notes").code == 54
    assert skillctl("propose", "notes", "--unproven", "--format", "json").json["draft"]


def test_nothing_learned_or_automatic_goes_without_holdouts(repo, origin, distilled, skillctl):
    shutil.rmtree(repo.root / ".agents/holdouts")
    assert skillctl("propose", NAME).code == 54
    repo.write({".agents/candidates/notes/SKILL.md": PLAIN})
    proposals = skillctl("propose", "--all", "--automatic", "--format", "json").json["proposals"]
    assert [sent["outcome"] for sent in proposals] == ["skipped", "skipped"]


def test_a_candidate_on_top_of_unpushed_commits_says_so(repo, origin, skillctl):
    repo.commit("Add a skill", {".claude/skills/notes/SKILL.md": PLAIN})
    assert skillctl("correct", "notes", "--scene", "A fix", "--wrong", "Skip it", "--right", "List it").code == 0
    assert "Push your commits on main" in skillctl("propose", "notes").err


def test_a_check_error_names_the_users_own_file(repo, origin, skillctl):
    repo.write({".claude/skills/notes/SKILL.md": "# No frontmatter\n"})
    run = skillctl("propose", "notes", "--unproven")
    assert (run.code, run.err.split(":")[0]) == (1, ".claude/skills/notes/SKILL.md")


def test_a_work_tree_that_lags_behind_undoes_nothing(repo, adopted, skillctl):
    reviewer = clone_of(repo)
    later = {f"{SKILL}/notes.txt": "New.\n", f".agents/holdouts/{NAME}/stock.yaml": lambda text: "# Kept.\n" + text}
    commit_to(reviewer, "main", later)
    add_receipt(repo, "carts")
    assert skillctl("propose", NAME, "--format", "json").json["paths"] == [f".agents/receipts/{NAME}/carts.yaml"]


def test_an_automatic_run_leaves_a_pinned_skill_alone(repo, distilled, skillctl):
    repo.write({".agents/skillctl.yaml": f"pinned: [{NAME}]\n"})
    [sent] = skillctl("propose", "--all", "--automatic", "--format", "json").json["proposals"]
    assert sent["outcome"] == "skipped"
    assert skillctl("propose", NAME, "--format", "json").json["outcome"] == "pushed"


def test_one_clone_judges_and_another_sends(repo, origin, distilled, skillctl, tmp_path, monkeypatch):
    out = tmp_path / "out"
    assert skillctl("propose", "--all", "--out", out).code == 0
    assert origin.git("branch", "--list", BRANCH) == ""
    monkeypatch.chdir(clone_of(repo, "writer").root)

    record = json.loads((out / f"{NAME}.json").read_text())
    record["changes"][".github/workflows/other.yml"] = {"mode": "100644", "base64": ""}
    (out / "a-tampered.json").write_text(json.dumps(record))
    run = skillctl("propose", "--from", out)
    assert (run.code, "is no part of" in run.err) == (1, True)
    files = origin.git("ls-tree", "-r", "--name-only", BRANCH)
    assert f"{SKILL}/scripts/fix.py" in files
    assert ".github" not in files


@pytest.mark.parametrize(("args", "code"), [((), 2), (("../x",), 2), (("unknown",), 1), (("x", "--all"), 2)])
def test_bad_requests(repo, origin, skillctl, args, code):
    assert skillctl("propose", *args).code == code


def test_a_broken_candidate_hides_no_other(repo, skillctl, states):
    repo.write({".agents/candidates/notes/SKILL.md": PLAIN, ".agents/candidates/broken/.candidate.json": "{"})
    assert states() == {"broken": ("candidate", 0), "notes": ("candidate", 1)}
    assert ".agents/candidates/broken/.candidate.json:1" in skillctl("status").err


def test_a_revision_is_described_by_what_it_changes(adopted, skillctl):
    skillctl("correct", NAME, "--scene", "A stream", "--wrong", "Add one", "--right", "Never add one to a stream.")
    assert "Prohibition added" in skillctl("propose", NAME, "--dry-run").out


def test_a_remote_that_is_gone_blocks_all_but_a_preview(repo, origin, skillctl, tmp_path):
    repo.write({".claude/skills/notes/SKILL.md": PLAIN})
    repo.git("remote", "set-url", "origin", tmp_path / "gone")
    assert skillctl("propose", "notes").code == 3
    assert "# Add the skill notes" in skillctl("propose", "notes", "--dry-run").out


def test_the_description_names_each_symlink(repo, skillctl):
    directory, link = ".agents/skills/deploy", ".claude/skills/deploy"
    text = "---\nname: deploy\ndescription: Use to deploy.\n---\n\nShip it.\n"
    repo.write({"CLAUDE.md": "Hello.\n", f"{directory}/SKILL.md": text})
    (repo.root / directory / "alias.md").symlink_to("SKILL.md")
    body = skillctl("propose", "deploy", "--dry-run").out
    assert f"`{link}` points to `../../{directory}`" in body
    assert f"`{directory}/alias.md` points to `SKILL.md`" in body
    skillctl("install")
    repo.commit("Adopt")
    skillctl("retire", "deploy")
    assert f"Removes `{link}`" in skillctl("propose", "deploy", "--dry-run").out
