import json
import random
import shutil
import string

import pyromark
import pytest

from tests.support import fetcher, need

DIRECTORY = ".claude/skills/deploy"
PATH = f"{DIRECTORY}/SKILL.md"
SETTINGS = ".agents/skillctl.yaml"
RECORD = ".agents/loosenings/on-purpose.yaml"
SKILL = """\
---
name: deploy
description: Deploys the service. Use when a release is due.
allowed-tools: Read Bash(git status:*)
---

# Deploy

Never deploy without approval.

## Steps

1. Read [the runbook](references/runbook.md) for the names of the clusters.
2. Build the image and push it to the registry.
3. Verify that the health endpoint answers.
"""
BROKEN = SKILL.replace("name: deploy", "name: Not A Name")


@pytest.fixture
def plain(repo):
    """A hand-written skill on main, and a branch to change it on."""
    repo.commit("Add a skill", {PATH: SKILL, f"{DIRECTORY}/references/runbook.md": "# Runbook\n\nThere are two.\n"})
    repo.git("switch", "-qc", "change")
    return repo


@pytest.fixture
def learned(repo, skillctl):
    """A learned skill with its evidence on main, and a branch to change it on."""
    repo.add_evidence()
    assert skillctl("distill", "http-timeouts").code == 0
    shutil.copytree(repo.root / ".agents/candidates/http-timeouts", repo.root / ".agents/skills/http-timeouts")
    repo.commit("Adopt a skill")
    repo.git("switch", "-qc", "change")
    return repo


@pytest.fixture
def review(skillctl):
    return lambda *more: skillctl("review", "--base", "main", *more)


def as_json(review):
    return review("--format", "json").json


def raise_the_timeout(repo):
    """Changes the rule, and edits the holdout to agree with it."""
    rules = ".agents/skills/http-timeouts/scripts/rules.yml"
    repo.write({rules: repo.read(rules).replace("10", "99")})
    repo.add_holdout(
        "http-timeouts", "prices", "app/prices.py", fetcher("prices"), fetcher("prices", True).replace("10", "99")
    )


def fake_token():
    return "gh" + "p_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


def test_a_change_that_touches_no_skill(plain, review):
    plain.commit("Other work", {"app.py": "pass\n"})
    assert (review().code, as_json(review)["skills"]) == (0, [])
    assert "No skill" in review().out


def test_a_transcript_with_a_token_is_blocked_and_never_quoted(plain, review):
    token = fake_token()
    turn = {"sessionId": "s", "uuid": "u", "parentUuid": None, "message": {"role": "user", "content": token}}
    plain.commit("Leak", {f"{DIRECTORY}/log.jsonl": json.dumps(turn) + "\n", PATH: f"{SKILL}4. Run `login {token}`.\n"})
    assert review().code == 53
    assert token not in review().text + review("--format", "json").text


def test_removing_a_token_passes_and_does_not_repeat_it(repo, review):
    repo.commit("Leak", {PATH: f"{SKILL}4. Run `login {fake_token()}`.\n"})
    repo.write({PATH: SKILL})
    assert review().code == 0
    assert "Step removed" in review().out
    assert fake_token() not in review().text


def test_a_reversed_prohibition_is_called_out(plain, review):
    plain.commit("Hurry", {PATH: SKILL.replace("Never deploy", "Always deploy")})
    assert "**Prohibition reversed** at `SKILL.md:9`: ~~Never~~ **Always** deploy without approval.\n" in review().out
    [change] = as_json(review)["skills"][0]["behaviour"]
    assert (change["kind"], change["change"], change["after"]["line"]) == ("prohibition", "reversed", 9)
    assert change["diff"] == "[-Never-] {+Always+} deploy without approval."


def test_reordered_steps_are_called_out(plain, review):
    *rest, build, verify = SKILL.splitlines(keepends=True)
    plain.write({PATH: "".join([*rest, verify, build])})
    assert "**Step reordered** at `SKILL.md:15`: “Build the image and push it to the registry.” now" in review().out
    [change] = as_json(review)["skills"][0]["behaviour"]
    assert (change["change"], change["now_after"]["line"]) == ("reordered", 14)


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("4. Tell the team.\n5. Run `login KEY`.", "4. Run `login KEY`.\n5. Tell the team.", "Step reordered"),
        ("## On KEY\n\nReset it.\n\n## On main", "## On KEY\n\n## On main\n\nReset it.", "Step changed"),
        ("## Notes\n\nThe limit of KEY is 5.", "## Notes\n\nThe limit of KEY is 6.", "Fact changed"),
        ("Never share billing records KEY.", "Never share billing records KEY!", "Prohibition reworded"),
        ("## Notes\n\nIt is KEY.\n\n## More", "## More\n\n## Notes\n\nIt is KEY.", "Text moved"),
    ],
)
def test_no_kind_of_item_is_quoted_from_a_file_with_a_token(repo, review, before, after, said):
    repo.commit("Leak", {PATH: f"{SKILL}\n{before}\n".replace("KEY", fake_token())})
    repo.write({PATH: f"{SKILL}\n{after}\n".replace("KEY", fake_token())})
    assert said in review().out
    assert fake_token() not in review().text + review("--format", "json").text


def test_a_difference_at_the_end_of_a_long_text_is_shown(repo, review):
    long = SKILL.replace("is due.", f"is {'very ' * 80}LAST.") + f"4. Wait {'very ' * 80}long for `LAST`.\n"
    repo.commit("Long", {PATH: long.replace("LAST", "early")})
    repo.write({PATH: long.replace("LAST", "late")})
    assert (review().out.count("early"), review().out.count("late")) == (2, 2)
    assert "1 changed frontmatter key" in review().out


def test_a_file_that_is_no_longer_read_is_one_item_and_its_prohibitions(repo, review):
    runbook = "# Runbook\n\nNever skip the canary.\n\n" + "".join(f"1. Restart node {n}.\n" for n in range(60))
    repo.commit("Start", {PATH: SKILL, f"{DIRECTORY}/references/runbook.md": runbook})
    repo.write({PATH: SKILL.replace("[the runbook](references/runbook.md)", "the wiki")})
    assert "**No longer read**: `references/runbook.md`, with 60 steps" in review().out
    assert "Never skip the canary." in review().out and "Restart node" not in review().out


def test_a_step_that_moves_to_another_case_is_called_out(repo, review):
    form = SKILL + "\n## On staging\n\n{}\n\n## On production\n\n{}\n"
    repo.commit("Start", {PATH: form.format("Reset the data.", "")})
    repo.write({PATH: form.format("", "Reset the data.")})
    assert "“Reset the data.” moved from under “On staging” to “On production”" in review().out


def test_a_script_s_edit_is_shown_unless_either_version_holds_a_token(repo, review):
    script, moved = f"{DIRECTORY}/scripts/go.sh", ".claude/skills/team/deploy"
    repo.commit("Start", {PATH: SKILL, script: "make\nrm -r build\n", f"{script}.old": f"login {fake_token()}\n"})
    repo.write({script: "make\nrm -r src\n", f"{script}.old": "login\n"})
    assert "  -rm -r build\n  +rm -r src\n" in review().out
    assert fake_token() not in review().text + review("--format", "json").text
    (repo.root / moved).parent.mkdir()
    repo.git("mv", DIRECTORY, moved)
    assert fake_token() not in review().text + review("--format", "json").text


def test_a_huge_edit_fits_a_summary_and_crowds_out_no_other_skill(repo, review, monkeypatch):
    monkeypatch.setattr("skillctl.proposals.review.markdown._MAX_BYTES", 5000)
    other = ".claude/skills/ship/SKILL.md"
    long = SKILL + "".join(f"1. Restart node {number}.\n" for number in range(200))
    repo.commit("Start", {PATH: long, other: "---\nname: ship\ndescription: Ships.\n---\n\nShip on Monday.\n"})
    edited = long.replace("Restart", "Wipe").replace("Never", "Always")
    repo.write({PATH: edited, other: repo.read(other).replace("Monday", "Friday")})
    out = review().out
    assert len(out.encode()) <= 5000
    assert all(said in out for said in ("Prohibition reversed", "more edits did not fit", "**Friday.**"))
    assert len(as_json(review)["skills"][0]["behaviour"]) == 201


def test_a_binary_file_has_no_lines(plain, review):
    plain.write({f"{DIRECTORY}/assets/logo.png": b"\x89PNG\n\0\n"})
    assert "- `assets/logo.png` added\n" in review().out


def test_widened_tools_are_called_out(plain, review):
    plain.commit("More tools", {PATH: SKILL.replace("Bash(git status:*)", "Bash")})
    assert "**Tools widened**" in review().out
    assert as_json(review)["skills"][0]["tools"] == {"widened": ["Bash"], "narrowed": []}


def test_a_deleted_reference_is_blocked(plain, review):
    plain.commit("Tidy", {f"{DIRECTORY}/references/runbook.md": None})
    assert review().code == 1
    assert [finding["rule"] for finding in as_json(review)["findings"]] == ["missing-reference"]
    assert "`references/runbook.md` removed" in review().out


def test_a_copy_under_a_new_name_is_called_out(plain, review):
    shutil.copytree(plain.root / DIRECTORY, plain.root / ".claude/skills/ship")
    plain.commit("Copy", {".claude/skills/ship/SKILL.md": SKILL.replace("name: deploy", "name: ship")})
    assert "**Near copy**" in review().out
    found = as_json(review)
    assert found["skills"][0]["near_copy_of"]["folder"] == DIRECTORY
    assert all(cost["after"] > cost["before"] > 0 for cost in found["listing"]) and found["listing"]


def test_a_rename_is_no_copy_and_no_new_behaviour(plain, review):
    plain.git("mv", DIRECTORY, ".claude/skills/ship")
    plain.commit("Rename", {".claude/skills/ship/SKILL.md": SKILL.replace("name: deploy", "name: ship")})
    [skill] = as_json(review)["skills"]
    assert (skill["moved_from"], skill["near_copy_of"], skill["behaviour"]) == (DIRECTORY, None, [])


def test_scripts_and_cost(plain, review):
    plain.commit("Script", {f"{DIRECTORY}/scripts/go.sh": "echo go\n", PATH: f"{SKILL}4. Run `scripts/go.sh`.\n"})
    assert "### Scripts\n\n- `scripts/go.sh` added (+1 −0 lines)" in review().out
    tokens = as_json(review)["skills"][0]["tokens"]
    assert tokens["after"] > tokens["before"]


@pytest.mark.parametrize(("old", "new"), [("plain", "executable"), ("executable", "plain"), ("plain", "link")])
def test_a_change_of_mode_alone_is_called_out(plain, review, old, new):
    script, modes = plain.root / DIRECTORY / "scripts/go.sh", {"plain": 0o644, "executable": 0o755}
    plain.write({f"{DIRECTORY}/scripts/go.sh": "../SKILL.md"})  # as a link, it has the same content
    script.chmod(modes[old])
    plain.commit("Script", {})
    plain.git("branch", "-f", "main")
    if new == "link":
        script.unlink()
        script.symlink_to("../SKILL.md")
    else:
        script.chmod(modes[new])
    assert f"### Scripts\n\n- `scripts/go.sh` changed, new mode: **{new}**" in review().out
    assert [file["new_mode"] for file in as_json(review)["skills"][0]["files"]] == [new]


def test_where_git_ignores_the_executable_bit_the_index_says_it(plain, review):
    plain.git("config", "core.fileMode", "false")
    (plain.root / PATH).chmod(0o755)
    plain.git("update-index", "--chmod=+x", f"{DIRECTORY}/references/runbook.md")
    files = as_json(review)["skills"][0]["files"]
    assert [(file["path"], file["new_mode"]) for file in files] == [("references/runbook.md", "executable")]


@pytest.mark.parametrize("directory", ["deploy", "team/deploy", "other/parts/deploy"])
def test_an_edit_of_the_body_leaves_the_listing_alone(repo, review, directory):
    path = f".agents/skills/{directory}/SKILL.md"
    repo.commit("Start", {path: SKILL, ".agents/skills/other/SKILL.md": SKILL.replace("name: deploy", "name: other")})
    repo.write({path: SKILL + "4. Tell the team.\n"})
    assert as_json(review)["skills"] and as_json(review)["listing"] == []


def test_later_work_on_the_base_branch_and_ignored_files_are_not_part_of_the_change(plain, review):
    plain.git("switch", "-q", "main")
    plain.commit("Later", {PATH: SKILL + "4. Tell the team.\n"})
    plain.git("switch", "-q", "change")
    plain.write({".gitignore": "*.env\n", f"{DIRECTORY}/private.env": "A=1\n", ".agents/candidates/x/SKILL.md": SKILL})
    assert as_json(review)["skills"] == []


def test_the_default_branch_is_the_default_base(plain, skillctl):
    plain.write({PATH: SKILL.replace("Never deploy without approval.", "")})
    assert "Prohibition removed" in skillctl("review").out


def test_an_unknown_base_says_what_to_do(plain, skillctl):
    run = skillctl("review", "--base=--output=x")
    assert run.code == 1
    assert "fetch-depth" in run.err


def test_text_from_the_change_stays_text(plain, review):
    attack = "Never <img src=x> ![a](b.png) [c](d) | @team `` ` </details> `<b>`"
    plain.write(
        {
            PATH: SKILL.replace("Deploys the", "'`<i>` <u> Deploys").replace("due.", "due.'")
            + f"4. {attack}\n\n````sh\n ~ ```\n<script>\n````\n",
            f"{DIRECTORY}/scripts/`<h1>\n# a.sh": "",
            RECORD: json.dumps({"item": "setting:`<h2>", "reason": attack}),
        }
    )
    page = pyromark.html(review().out, options=pyromark.Options.ENABLE_TABLES)
    assert "&lt;img src=x&gt;" in page and "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<img", "<a ", "<script", "</details", "<b>", "<i>", "<u>"))
    assert page.count("<h1>") == 1


def test_unreadable_files_are_findings_and_hide_nothing_else(plain, review):
    plain.write({PATH: SKILL.replace("Never", "Always").encode() + b"\xff\n"})
    assert review().code == 1
    assert "Prohibition reversed" in review().out


def test_an_error_that_was_there_before_does_not_stop_a_change(repo, review):
    repo.commit("Old", {PATH: BROKEN})
    repo.write({PATH: BROKEN + "4. Tell the team.\n"})
    assert (review().code, as_json(review)["findings"]) == (0, [])


def test_the_base_settings_judge_until_a_record_names_the_setting(plain, review):
    plain.commit("Loosen", {PATH: BROKEN, SETTINGS: "check:\n  ignore:\n    - paths: ['*']\n"})
    assert review().code == 1
    assert "`item: setting:check.ignore`" in review().out

    plain.write({RECORD: "item: setting:check.keys\nreason: Another one.\n"})
    assert review().code == 1
    assert as_json(review)["findings"][-1]["rule"] == "idle-loosening"

    plain.write({RECORD: "item: setting:check.ignore\nreason: The skill is vendored.\n"})
    assert review().code == 0
    assert review().out.split("\n\n")[1:3] == [
        "## Loosened on purpose",
        f"- `setting:check.ignore`: The skill is vendored. (`{RECORD}`)",
    ]


def test_naming_another_skills_directory_hides_nothing(repo, review):
    repo.commit("Start", {SETTINGS: "skills_dir: team\n", "team/deploy/SKILL.md": SKILL})
    repo.write({SETTINGS: "skills_dir: elsewhere\n", "team/deploy/SKILL.md": BROKEN.replace("Never", "Always")})
    assert review().code == 1
    assert "Prohibition reversed" in review().out


def test_a_waiver_is_its_own_record(plain, review):
    plain.write({PATH: f"{SKILL}4. Run `login {fake_token()}`.\n"})
    assert review().code == 52
    waivers = [{"fingerprint": each["fingerprint"], "reason": "A sample."} for each in as_json(review)["findings"]]
    plain.write({SETTINGS: json.dumps({"screen": {"waivers": waivers}})})
    assert review().code == 0
    assert as_json(review)["loosenings"][0]["reason"] == "A sample."


def test_broken_settings_on_the_base_can_be_repaired(repo, review):
    repo.commit("Break", {SETTINGS: "no such key: 1\n"})
    repo.write({SETTINGS: "hosts: [codex]\n"})
    assert review().code == 0


@pytest.mark.parametrize(
    "record", ["item: setting:hosts\n", "item: setting:hosts\nreason: ' '\n", "item: a\nreason: b\n"]
)
def test_a_record_needs_an_item_and_a_reason(plain, review, record):
    plain.write({RECORD: record})
    assert review().code == 1
    assert RECORD in review().err


def test_a_change_cannot_pass_by_editing_its_holdout(learned, review):
    raise_the_timeout(learned)
    assert review().code == 54
    assert "| prices | **weakened**: another expected result | pass | fail | pass |" in review().out
    assert "Every outgoing request needs a timeout." in review().out

    learned.write({".agents/holdouts/http-timeouts/prices.yaml": None})
    assert review().code == 54
    assert "| prices | **deleted** | pass | fail |" in review().out


def test_a_record_excuses_a_holdout_once(learned, review):
    raise_the_timeout(learned)
    learned.commit("Wait longer", {RECORD: "item: holdout:http-timeouts/prices\nreason: The service got slower.\n"})
    assert review().code == 0
    assert as_json(review)["loosenings"][0]["item"] == "holdout:http-timeouts/prices"

    learned.git("branch", "-f", "main")
    rules = ".agents/skills/http-timeouts/scripts/rules.yml"
    learned.write({rules: learned.read(rules).replace("99", "7"), RECORD: learned.read(RECORD) + "# again\n"})
    assert review().code == 54


def test_deleting_a_holdout_that_still_passes_is_called_out(learned, review):
    learned.commit("Drop", {".agents/holdouts/http-timeouts/stock.yaml": None})
    assert review().code == 0
    assert "| stock | **deleted** | pass | pass |" in review().out


def test_retiring_a_skill_fails_no_holdout(learned, review):
    learned.git("rm", "-rq", ".agents/skills", ".agents/holdouts")
    assert (review().code, as_json(review)["skills"][0]["status"]) == (0, "removed")


def test_an_edited_script_without_a_sandbox_is_blocked_and_not_failed(learned, review, monkeypatch, tmp_path):
    script = ".agents/skills/http-timeouts/scripts/fix.py"
    learned.write({script: learned.read(script) + "# edited\n"})
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert review().code == 3
    assert "`scripts/fix.py` changed" in review().out


@pytest.mark.service
def test_hanging_on_an_excused_holdout_excuses_no_other(learned, review, monkeypatch):
    need("bwrap")
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    monkeypatch.setattr("skillctl._core.limits.SCRIPT_SECONDS", 1)
    learned.write({".agents/skills/http-timeouts/scripts/fix.py": "import time\ntime.sleep(99)\n"})
    learned.write({RECORD: "item: holdout:http-timeouts/prices\nreason: It is out of date.\n"})
    run = review()
    assert (run.code, "holdout stock was not run" in run.out) == (54, True)


def test_a_prompt_case_that_loses_a_rubric_is_weakened(repo, review):
    case = ".agents/holdouts/deploy/friday.yaml"
    repo.commit("Start", {PATH: SKILL, case: "id: friday\nprompt: Ship it.\nrubrics: [Asks first, Names the risk]\n"})
    repo.write({case: "id: friday\nprompt: Ship it.\nrubrics: [Names the risk]\n"})
    assert "| friday | **weakened**: rubrics dropped or changed |" in review().out
    repo.write({case: "id: friday\nprompt: Ship it.\nrubrics: [Names the risk, Is brief, Asks first]\n"})
    assert as_json(review)["skills"][0]["holdouts"][0]["edit"] == "strengthened"
