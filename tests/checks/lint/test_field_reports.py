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
    for number in range(9):
        repo.write(skill(f"s{number}", description="abcdefghi"[number] * 998))
    repo.commit("Add skills")
    assert "9,000 characters, over the budget of Claude Code (8,000)" in only_finding()["message"]
    repo.git("switch", "-c", "topic")
    repo.commit("Add one more", skill("s9", description="x" * 98))
    assert only_finding("--base", "main")["message"].endswith("this change adds 100")
    repo.commit("Shorten one", skill("s0"))
    assert found("--base", "main") == []
