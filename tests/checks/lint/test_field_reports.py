"""Faults that users of other tools reported about writing and checking skills."""

import pytest
import skills_ref

from skillctl.skills import frontmatter
from tests.checks.lint.skills import SETTINGS, SKILLS, check, found, only_finding, package, skill, skill_md

PATH = f"{SKILLS}/deploy/SKILL.md"


def test_a_bom_is_read_reported_and_fixed(repo):
    repo.write({PATH: "\ufeff" + skill_md("deploy")})
    finding = only_finding()
    assert finding["rule"] == "byte-order-mark"
    assert "drop the skill" in finding["message"]
    repo.write({SETTINGS: "hosts: [codex]\n"})
    assert found() == ["error byte-order-mark"]
    assert found("--fix") == []
    assert repo.read(PATH) == skill_md("deploy")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_colon_in_the_description_is_quoted_and_nothing_else_changes(repo, newline):
    text = "---\n# keep me\nname:   deploy\ndescription: Lints SQL. Trigger: any query\nlicense: 'MIT'\n---\nBody  \n"
    text = text.replace("\n", newline)
    repo.write({PATH: text})
    finding = only_finding()
    assert (finding["rule"], finding["severity"], finding["line"]) == ("invalid-yaml", "error", 4)
    assert check("--fix").code == 0
    assert repo.read(PATH) == text.replace("Lints SQL. Trigger: any query", '"Lints SQL. Trigger: any query"')


def test_a_broken_argument_hint_hides_no_other_skill(repo):
    repo.write(skill("deploy", header='argument-hint: [env] such as "prod"\n') | skill("a") | skill("z", "[x](x.md)"))
    result = check().json
    assert result["checked"] == 3
    assert [(item["rule"], item["line"]) for item in result["findings"]] == [
        ("invalid-yaml", 4),
        ("missing-reference", 6),
    ]
    check("--fix")
    assert frontmatter.read(repo.read(PATH))["argument-hint"] == '[env] such as "prod"'


def test_a_hosts_key_is_accepted_a_misspelt_one_flagged_and_none_stripped(repo):
    files = skill("deploy", header="disable-model-invocation: true\nuser-invokable: false\n")
    repo.write(files)
    finding = only_finding("--fix")
    assert finding["rule"] == "misspelt-key"
    assert "`user-invocable`" in finding["message"]
    assert repo.read(PATH) == files[PATH]
    repo.write({SETTINGS: "hosts: [gemini]\n"})
    assert found() == ["warning unknown-key", "warning misspelt-key"]


def test_the_skill_file_in_lower_case(repo):
    repo.write({f"{SKILLS}/deploy/skill.md": skill_md("deploy")})
    finding = only_finding()
    assert finding["severity"] == "error"
    assert "letter case" in finding["message"]
    assert found("--fix") == []
    assert [path.name for path in (repo.root / SKILLS / "deploy").iterdir()] == ["SKILL.md"]


def test_a_case_blind_disk_hides_no_lower_case_name_in_the_index(repo):
    repo.write(skill("deploy"))
    blob = repo.git("hash-object", "-w", PATH)
    repo.git("update-index", "--add", "--cacheinfo", f"100644,{blob},{SKILLS}/deploy/skill.md")
    assert found("--staged") == ["error skill-file-case"]


def test_prose_names_a_file_in_another_case(repo):
    repo.write(skill("deploy", "For the first run, see SETUP.md.\n", files={"setup.md": "Log in.\n"}))
    message = only_finding()["message"]
    assert "SETUP.md" in message
    assert "setup.md" in message
    assert found("--fix") == []
    assert repo.read(PATH).endswith("see setup.md.\n")


def test_awk_fields_matter_only_where_claude_code_is_a_target(repo):
    repo.write(skill("deploy", "```sh\nps | awk '{print $1}'\n```\n"))
    assert found() == ["warning argument-substitution"]
    repo.write({SETTINGS: "hosts: [codex]\n"})
    assert found() == []


def test_a_generated_description_with_a_colon_is_serialized(repo):
    description = 'Lints SQL. Trigger: any "query" #1 --- or view'
    repo.write(package("deploy", description=description))
    assert found() == []
    assert skills_ref.validate(repo.root / SKILLS / "deploy") == []
    assert frontmatter.read(repo.read(PATH))["description"] == description


def test_two_directories_with_one_name_when_only_one_is_staged(repo):
    repo.commit("Add a skill", skill("deploy", under=f"{SKILLS}/web"))
    repo.write(skill("deploy"))
    repo.git("add", PATH)
    finding = only_finding("--staged")
    assert (finding["rule"], finding["severity"]) == ("name-collision", "error")
    assert f"{SKILLS}/deploy and {SKILLS}/web/deploy" in finding["message"]


def test_the_listing_budget_and_a_changes_share_of_it(repo):
    for number in range(24):
        repo.write(skill(f"s{number:02}", description=chr(ord("a") + number) * 992))
    repo.commit("Add skills")
    assert "24,000 characters, over the budget of Claude Code (23,500)" in only_finding()["message"]
    repo.git("switch", "-c", "topic")
    repo.commit("Add one more", skill("s9", description="x" * 98))
    assert only_finding("--base", "main")["message"].endswith("this change adds 100")
    repo.commit("Shorten one", skill("s00"))
    assert found("--base", "main") == []


def test_an_argument_hint_that_is_a_list_matters_to_copilot_alone(repo):
    repo.write(skill("deploy", header="argument-hint: [ticket id]\n") | {SETTINGS: "hosts: [claude-code]\n"})
    assert found() == []
    repo.write({SETTINGS: "hosts: [copilot]\n"})
    assert found() == ["error field-type"]
    assert found("--fix") == []
    assert frontmatter.read(repo.read(PATH))["argument-hint"] == "[ticket id]"


def test_a_built_in_name_matters_in_a_project_and_not_in_a_plugin(repo):
    repo.write(skill("code-review") | skill("simplify", under="plugins/tidy/skills"))
    assert found() == ["warning built-in-name"]
    repo.write({SETTINGS: "hosts: [codex]\n"})
    assert found() == []


def test_a_script_that_is_run_by_its_path_is_made_executable(repo):
    body = "```sh\n./scripts/pack.sh --out dist\nbash scripts/other.sh\n```\n\nSee `scripts/other.sh`.\n"
    repo.commit(
        "Add", skill("deploy", body, files=dict.fromkeys(["scripts/pack.sh", "scripts/other.sh"], "#!/bin/sh\n"))
    )
    assert "`scripts/pack.sh`" in only_finding()["message"]
    assert found("--fix") == []
    repo.commit("Fix")
    # As on Windows, where only the index knows the bit.
    repo.git("config", "core.fileMode", "false")
    (repo.root / SKILLS / "deploy/scripts/pack.sh").chmod(0o644)
    assert found() == []


def test_a_comment_above_the_frontmatter_is_named_and_moved(repo):
    repo.write({PATH: f"<!-- Licensed\nunder MIT -->\n{skill_md('deploy')}"})
    assert only_finding()["message"].startswith("a comment stands above the frontmatter, which starts on line 3")
    assert found("--fix") == []
    assert "---\n<!-- Licensed\nunder MIT -->\n\nDo the work." in repo.read(PATH)


def test_an_unknown_key_is_one_warning_and_the_baseline_still_knows_each_skill(repo):
    for name in ("a", "b", "c"):
        repo.write(skill(name, header="owner: web\n"))
    assert only_finding()["message"].endswith("`owner`; likewise in 2 other places")
    assert check("--update-baseline").json["baselined"] == 3
    repo.write(skill("d", header="owner: web\n"))
    assert only_finding()["path"] == f"{SKILLS}/d/SKILL.md"


def test_settings_that_name_a_deleted_rule_still_load(repo):
    settings = "check:\n  rules: {unverified-change: error}\n  ignore: [{paths: [x], rules: [unverified-change]}]\n"
    repo.write(skill("deploy", "<!-- skillctl-ignore: unverified-change -->\nRun it.\n") | {SETTINGS: settings})
    assert found() == []
