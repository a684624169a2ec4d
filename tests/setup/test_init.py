import re
import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillctl.setup.init import plan, precommit, workflows
from skillctl.setup.init.formatters import exclusion_pattern
from skillctl.setup.init.source import InstallSource, parse_source, requires_auth, source_warnings
from tests.fake_github import fake_github
from tests.support import need

ROOT = Path(__file__).parents[2]
CONFIG = ".pre-commit-config.yaml"
GATE = ".github/workflows/skillctl-gate.yml"
COMMIT, NEWER = "a1" * 20, "b2" * 20
SOURCE = f"file:///srv/skillctl@{COMMIT}"
PATTERN = exclusion_pattern(".agents/skills")
APART = ["skillctl-screen", "skillctl-check", "skillctl-eval"]
PLAIN = "---\nname: notes\ndescription: Use when writing release notes.\n---\n\n# Notes\n"

REPOS = [
    "",
    "repos:",
    "repos: null\n",
    "repos: []  # none yet\n",
    "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
    "repos:\n  # ours\n  - repo: meta\n    hooks: [{id: identity}]  # why\n\n",
    "repos:\n  - repo: local\n    hooks:\n      - id: x\n        entry: |\n          echo\n",
    "repos:\n  -\n    repo: meta\n    hooks: []\n",
    "repos: [{repo: meta, hooks: []}]\n",
]
EXCLUDES = [
    "",
    "exclude:\n",
    "exclude: ''\n",
    "exclude: ^vendor/  # theirs\n",
    'exclude: "^vendor/|it\'s\\\\.txt"\n',
    "exclude: &vendored ^vendor/\n",
    "exclude: |\n  (?x)^(\n      vendor/.*  # theirs\n  )$\n\n",
    "exclude: >-\n  ^vendor/\n",
    "exclude: >-\n  (?x)\n  ^vendor/ # theirs\n",
    "exclude: '(?x) ^vendor/ # theirs'\n",
]


@given(
    st.tuples(st.sampled_from(REPOS), st.sampled_from(EXCLUDES), st.sampled_from(["", "# ci\nfail_fast: true\n"]))
    .flatmap(st.permutations)
    .map(lambda parts: "".join(part if part.endswith("\n") or not part else f"{part}\n" for part in parts)),
    st.sampled_from(["", "---\n", "# café 🙂\n"]),
    st.booleans(),
)
def test_a_config_gains_the_hooks_and_loses_nothing(body, head, last_newline):
    def edited(text):
        return precommit.edited(text, parse_source(SOURCE), PATTERN)

    text = head + (body if last_newline or "echo" in body else body.rstrip("\n"))
    before, after = yaml.safe_load(text) or {}, yaml.safe_load(edited(text))
    assert [entry for entry in after["repos"] if entry.get("rev") != COMMIT] == (before.get("repos") or [])
    assert len(after["repos"]) == len(before.get("repos") or []) + 1
    assert after.get("fail_fast") == before.get("fail_fast")
    assert all(comment in edited(text) for comment in re.findall(r"# \w+", text))
    excluded = {path for path in ("vendor/a", ".agents/receipts/a/b.yaml", "a.py") if re.search(after["exclude"], path)}
    assert excluded == {".agents/receipts/a/b.yaml"} | ({"vendor/a"} if "vendor" in text else set())
    assert edited(edited(text)) == edited(text)
    narrower = exclusion_pattern(".agents/skills", ["notes"])
    assert precommit.edited(edited(text), None, narrower) == edited(text).replace(PATTERN, narrower)


def test_init_is_idempotent_and_a_dry_run_writes_nothing(repo, skillctl):
    assert GATE in skillctl("init", "--source", SOURCE, "--dry-run").out
    assert repo.git("status", "--porcelain", "--ignored") == ""
    run = skillctl("init", "--source", SOURCE)
    assert "CODEOWNERS" in run.out
    assert "can't reach" in run.err
    repo.commit("Set up skillctl")
    assert "Nothing to change" in skillctl("init").out
    assert repo.git("status", "--porcelain") == ""
    assert skillctl("status").code == 0


@pytest.mark.parametrize("directory", [".claude/skills", "skills"])
def test_an_existing_skills_directory_stays_where_it_is(repo, skillctl, directory):
    repo.commit("Add a skill", {f"{directory}/notes/SKILL.md": PLAIN})
    run = skillctl("init", "--source", SOURCE, "--no-workflows")
    assert repo.project.settings.skills_dir == directory
    assert f"/{directory}/ @" in run.out
    assert repo.git("status", "--porcelain").splitlines() == ["?? .agents/", f"?? {CONFIG}"]


def test_hand_written_skills_still_reach_the_users_hooks(repo, skillctl):
    def is_hidden(name):
        return bool(re.search(yaml.safe_load(repo.read(CONFIG))["exclude"], f".claude/skills/{name}/SKILL.md"))

    repo.write({".claude/skills/notes/SKILL.md": PLAIN, ".prettierignore": "dist\n"})
    skillctl("init", "--source", SOURCE)
    assert (is_hidden("notes"), is_hidden("notes-2"), is_hidden("learned")) == (False, True, True)

    repo.write({".claude/skills/notes-2/SKILL.md": PLAIN, ".prettierignore": repo.read(".prettierignore") + "out\n"})
    skillctl("init")
    assert (is_hidden("notes"), is_hidden("notes-2"), is_hidden("learned")) == (False, False, True)
    ignored = repo.read(".prettierignore").splitlines()
    assert (ignored[0], ignored[-1], len(ignored)) == ("dist", "out", len(set(ignored)))
    assert "!/.claude/skills/notes-2/SKILL.md" in ignored


@pytest.mark.parametrize(("python", "warns"), [("python3.9", True), ("python3.12", False), ("python3", False)])
def test_a_python_that_is_too_old_for_the_hooks_is_pointed_out(repo, skillctl, python, warns):
    repo.write({CONFIG: f"default_language_version:\n  python: {python}\nrepos: []\n"})
    assert ("language_version" in skillctl("init", "--source", SOURCE).err) is warns


def test_the_local_hooks_are_the_published_ones():
    published = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    for local, hook in zip(yaml.safe_load((ROOT / "hooks/local-hooks.yaml").read_text()), published, strict=False):
        shared = {key: hook[key] for key in hook.keys() - {"description", "minimum_pre_commit_version"}}
        assert local == shared | {"language": "system"}


def test_a_config_keeps_its_bom_and_line_endings(repo, skillctl):
    theirs = "\ufeffexclude: x\r\nrepos:\r\n- repo: meta\r\n  hooks: []\r\n"
    repo.write({CONFIG: theirs})
    skillctl("init", "--source", SOURCE)
    assert repo.read(CONFIG).startswith("\ufeffexclude: 'x|")
    assert repo.read(CONFIG).count("\n") == repo.read(CONFIG).count("\r\n") > 4


@pytest.mark.parametrize(
    "config",
    [
        "repos: [\n",
        "- repo: meta\n",
        "repos: text\n",
        "repos:\r- repo: meta\r",
        b"\xff\xfe",
        "exclude: &docs ^docs/\nrepos:\n- repo: meta\n  hooks: [{id: identity, files: *docs}]\n",
    ],
)
def test_a_config_that_cant_be_edited_stops_everything(repo, skillctl, config):
    repo.commit("Add a config", {CONFIG: config})
    run = skillctl("init", "--source", SOURCE)
    assert (run.code, run.err.split(":")[0]) == (1, CONFIG)
    assert repo.git("status", "--porcelain") == ""


def test_a_new_source_updates_everything_but_an_edited_workflow(repo, skillctl):
    skillctl("init", "--source", SOURCE)
    repo.write({GATE: repo.read(GATE).replace("ubuntu-24.04", "self-hosted")})
    run = skillctl("init", "--source", SOURCE.replace(COMMIT, NEWER))
    assert f"{GATE} was edited" in run.err
    assert repo.git("grep", "--untracked", "-l", COMMIT) == GATE
    assert NEWER in repo.read(CONFIG)


@pytest.mark.parametrize("config", ["", '{"repos": []}'])
def test_without_a_source_nothing_installs_by_name_and_one_can_be_given_later(repo, skillctl, monkeypatch, config):
    repo.write({CONFIG: config})
    monkeypatch.setattr(plan, "own_source", lambda: None)
    assert "doesn't know its git source" in skillctl("init").err
    assert [entry["repo"] for entry in yaml.safe_load(repo.read(CONFIG))["repos"]] == ["local"]
    skillctl("init", "--source", SOURCE)
    assert [entry["repo"] for entry in yaml.safe_load(repo.read(CONFIG))["repos"]] == ["file:///srv/skillctl"]


def test_an_unusual_default_branch_is_written_down_for_ci(repo, skillctl):
    repo.git("branch", "-m", "develop")
    skillctl("init", "--source", SOURCE)
    assert repo.project.settings.default_branch == "develop"
    assert "origin/develop" in repo.read(GATE)


def test_ignored_evidence_is_pointed_out(repo, skillctl):
    repo.write({".gitignore": ".agents/\n"})
    assert "git ignores .agents/receipts" in skillctl("init", "--source", SOURCE).err


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("git+https://example.com/team/skillctl.git", "https://example.com/team/skillctl.git"),
        ("git@example.com:team/skillctl.git", "ssh://git@example.com/team/skillctl.git"),
        ("/srv/my tools/skillctl", "file:///srv/my%20tools/skillctl"),
    ],
)
def test_sources_as_people_type_them(typed, url):
    assert parse_source(f"{typed}@{COMMIT}") == InstallSource(url, COMMIT)


@pytest.mark.parametrize(
    "source",
    [
        "skillctl",
        "git@example.com:team/skillctl.git",
        "ssh://git@example.com/skillctl",
        "file:///x@",
        "file:///${{ secrets.KEY }}@v1",
        "http://me:word@127.0.0.1/x@v1",
    ],
)
def test_what_is_no_source_is_refused(repo, skillctl, source):
    assert skillctl("init", "--source", source).code == 2


def test_doubts_about_a_source():
    assert len(source_warnings(InstallSource("file:///srv/skillctl", "main"))) == 2
    with fake_github() as server:
        server.scripted.append((401, {}, {"WWW-Authenticate": 'Basic realm="git"'}))
        assert requires_auth(f"{server.url}/team/private")
    assert not requires_auth(f"{server.url}/team/offline")


def test_the_project_runs_the_workflows_that_it_ships():
    for path, text in workflows.render_workflows(workflows.FROM_OWN_BASE, "main", ".agents/skills").items():
        assert (ROOT / path).read_text() == text, "run `skillctl init` in the checkout"


@pytest.mark.service
def test_actionlint_and_zizmor_are_clean(repo, skillctl):
    skillctl("init", "--source", SOURCE)
    files = [str(path) for root in (repo.root, ROOT) for path in (root / workflows.DIRECTORY).iterdir()]
    for linter in ([need("actionlint")], [need("zizmor"), "--offline", "--persona=pedantic"]):
        done = subprocess.run([*linter, *files], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def hook_ids(text):
    return [hook["id"] for entry in yaml.safe_load(text)["repos"] for hook in entry["hooks"]]


def test_the_hooks_run_as_one_where_the_source_is_known_to_offer_that(monkeypatch):
    monkeypatch.setattr(precommit, "own_source", lambda: InstallSource("https://example.com/team/skillctl", NEWER))
    own = InstallSource("file:///srv/skillctl", NEWER)
    assert hook_ids(precommit.edited("", own, PATTERN)) == hook_ids(precommit.edited("", None, PATTERN)) == ["skillctl"]
    apart = precommit.edited("", parse_source(SOURCE), PATTERN)
    assert hook_ids(apart) == hook_ids(precommit.edited(apart, own, PATTERN)) == APART
    together = precommit.edited("", own, PATTERN)
    assert "skillctl-screen" in precommit.upgrade_warnings(together, parse_source(SOURCE))[0]
    assert precommit.upgrade_warnings(together, own) == precommit.upgrade_warnings(apart, own) == []


@pytest.mark.parametrize("ids", [["skillctl"], APART])
def test_local_hooks_of_either_form_give_way_to_a_source(ids):
    hooks = [hook for hook in yaml.safe_load((ROOT / "hooks/local-hooks.yaml").read_text()) if hook["id"] in ids]
    local = yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    assert hook_ids(precommit.edited(local, None, PATTERN)) == ids
    [entry] = yaml.safe_load(precommit.edited(local, parse_source(SOURCE), PATTERN))["repos"]
    assert entry["rev"] == COMMIT


def test_a_config_keeps_its_layout():
    repos = "repos:\n-   repo: local\n    hooks:\n      - id:   a\n        args: [\n          one,\n        ]\n"
    assert repos in precommit.edited(repos, parse_source(SOURCE), PATTERN)
