import json

import pytest

from skillctl._core.layout import shipped
from skillctl.checks.lint.rules.registry import RULES
from tests.checks.lint.skills import RUNBOOK, SETTINGS, SKILLS, check, found, only_finding, skill, skill_md

PATH = f"{SKILLS}/deploy/SKILL.md"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "error frontmatter"),
        ("# Deploy\n", "error frontmatter"),
        ("---\nname: deploy\n", "error frontmatter"),
        ("\n" + skill_md("deploy"), "error frontmatter"),
        (skill_md("deploy").encode("utf-16"), "error unreadable"),
        (skill_md("deploy").replace("\n", "\r"), "error frontmatter"),
        ("---\n- a\n---\n", "error invalid-yaml"),
        (skill_md("deploy", header="description: again\n"), "error invalid-yaml"),
        (skill_md("deploy", header="  license: MIT\n"), "error invalid-yaml"),
        ("---\nname: deploy\n---\n", "error missing-field"),
        ("---\nname: deploy\ndescription: ''\n---\n", "error missing-field"),
        (skill_md("Deploy"), "error invalid-name"),
        (skill_md("de--ploy"), "error invalid-name"),
        (skill_md("ship"), "error name-mismatch"),
        (skill_md("deploy", description="x" * 1025), "error field-length"),
        (skill_md("deploy", description="[draft]"), "error field-type"),
        (skill_md("deploy", header="metadata: none\n"), "error field-type"),
        (skill_md("deploy", header="user-invocable: maybe\n"), "warning field-type"),
        (skill_md("deploy", description="Closes issue #12 and others"), "error lost-text"),
        (skill_md("deploy", description="&more things"), "error lost-text"),
        (skill_md("deploy", description="Use the # sign"), "warning lost-text"),
        (skill_md("deploy", description='"Reads C:\\bin"'), "warning lost-text"),
        (skill_md("deploy", header="metadata:\n  version: 1.10\n"), "warning lost-text"),
        (skill_md("deploy", header="owner: web\n"), "warning unknown-key"),
        (skill_md("deploy", header=f"when_to_use: {'x' * 1600}\n"), "warning cut-description"),
        (skill_md("deploy", "Status: !`git status`\n"), "warning runs-on-load"),
        (skill_md("deploy", "```!\nmake\n```\n"), "warning runs-on-load"),
        (skill_md("deploy", header="hooks:\n  Stop: []\n"), "warning runs-on-load"),
        (skill_md("deploy", header="allowed-tools: Read Bash\n"), "warning unrestricted-shell"),
        (skill_md("deploy", "It costs $0.25 a run.\n"), "warning argument-substitution"),
        (skill_md("deploy", "Be\u200b kind.\n"), "warning invisible-character"),
        (skill_md("deploy", "Be kind.\U000e0068\U000e0069\n"), "error invisible-character"),
        (skill_md("deploy", "Be \u202ekind.\n"), "error invisible-character"),
        (skill_md("deploy", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"), "error merge-conflict"),
        (skill_md("deploy", description="Lays out a <shop-grid> element."), "warning description-tag"),
        (skill_md("deploy", description="General helper for various tasks."), "warning overlap"),
        (skill_md("deploy", header="argument-hint: [ticket id]\n"), "warning field-type"),
        (skill_md("deploy", "[Guide](guide.md#top)\n"), "error missing-reference"),
        (skill_md("deploy", "[Guide][g]\n\n[g]: guide.md\n"), "error missing-reference"),
        (skill_md("deploy", "See `references/api.md`.\n"), "error missing-reference"),
        (skill_md("deploy", "详见references/api.md。\n"), "error missing-reference"),
        (skill_md("deploy", "[Keys](../../../../keys.txt)\n"), "error missing-reference"),
        (skill_md("deploy", "Use `scripts/ship.sh`.\n"), "warning missing-reference"),
        (skill_md("deploy", "[Project](../../../README.md)\n"), "warning outside-reference"),
        (skill_md("deploy", "[Notes](/home/user/notes.md)\n"), "warning outside-reference"),
    ],
)
def test_one_fault_gives_one_finding(repo, text, expected):
    repo.write({PATH: text})
    assert found() == [expected]


@pytest.mark.parametrize(
    "text",
    [
        skill_md("deploy").replace("\n", "\r\n"),
        skill_md("deploy", description="x" * 1024),
        skill_md("deploy", description="Ships C# and F#.  # by the web team"),
        skill_md("deploy", description=">\n  Two lines: both\n  are #text"),
        skill_md("deploy", description="Before --- after"),
        skill_md("deploy", header="argument-hint: '[env]'\nallowed-tools: [Read, 'Bash(git status:*)']\n"),
        skill_md("deploy", "Deploy-check `$0` for $ARGUMENTS.\n"),
        skill_md("deploy", "`awk '{print \\$1}'` and KEY=!`cmd`\n"),
        skill_md("deploy", "👩\u200d💻 ⚠\ufe0f 1\ufe0f\u20e3 می\u200cخواهم\n"),
        skill_md("deploy", "[a](https://example.com/a.md) [b](#top) [title](url) [c]({path}/c.md)\n"),
        skill_md("deploy", "```md\n[Guide](guide.md)\n```\n\nCreate `scripts/new.py`, and update README.md.\n"),
        skill_md("deploy", "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n"),
        skill_md("deploy", "## Steps\n\n1. Run `kubectl apply -f app.yaml`.\n2. Verify that the pods are ready.\n"),
    ],
)
def test_what_is_fine_gives_none(repo, text):
    repo.write({PATH: text})
    assert found() == []


def test_references_resolve_in_every_usual_spelling(repo):
    body = "[a](my%20notes.md) [b](./scripts/) `${CLAUDE_SKILL_DIR}/scripts/run.py`. Run scripts/test.sh at the root.\n"
    repo.write(skill("deploy", body, files={"my notes.md": "", "scripts/run.py": ""}) | {"scripts/test.sh": ""})
    assert found() == []


def test_a_path_in_a_named_neighbour_or_in_an_example(repo):
    body = "See the `auth` skill's `references/keys.md`.\n\nA `scripts/tidy.py` would help.\n"
    repo.write(skill("deploy", body) | skill("auth", files={"references/keys.md": ""}))
    assert found() == []


def test_references_are_followed_into_other_files(repo):
    files = {"references/a.md": "See [b](B.md).\n", "references/b.md": "[a](a.md)\n"}
    repo.write(skill("deploy", "See references/a.md.\n", files=files))
    assert only_finding()["path"] == f"{SKILLS}/deploy/references/a.md"
    assert found("--fix") == []


def test_a_link_out_of_the_repository_is_not_read(repo, tmp_path):
    (tmp_path / "private.md").write_text("\u202e")
    repo.write(skill("deploy", "[a](a.md)\n"))
    (repo.root / SKILLS / "deploy/a.md").symlink_to(tmp_path / "private.md")
    assert "error missing-reference" in found()
    assert "error invisible-character" not in found()


@pytest.mark.parametrize("place", ["deploy/examples/demo", "_archive/demo"])
def test_a_skill_that_would_go_live_by_accident(repo, place):
    repo.write(skill("deploy") | {f"{SKILLS}/{place}/SKILL.md": skill_md("demo")})
    assert found() == ["error nested-skill"]
    repo.write({SETTINGS: "hosts: [claude-code]\n"})
    assert found() == []


def test_a_directory_that_cannot_be_listed_hides_no_other_skill(repo):
    repo.write(skill("deep", files={"x/" * 50 + "file": ""}) | skill("other", "[a](a.md)"))
    assert (check().json["checked"], found()) == (2, ["error unreadable", "error missing-reference"])


def test_another_tools_package_still_works_as_a_skill(repo):
    repo.write(skill("deploy", files={"work.md": "", "meta.json": '{"slug": "deploy"}'}))
    assert found("--fix") == ["warning package-schema"]


def test_directories_that_hosts_skip(repo):
    repo.write(skill("a", under=f"{SKILLS}/web") | skill("b", under=f"{SKILLS}/web") | {f"{SKILLS}/z/notes.md": ""})
    assert found() == ["warning too-deep", "warning not-a-skill"]


def test_a_linked_skill_is_checked_once(repo):
    repo.write(skill("deploy", "[a](a.md)\n"))
    (repo.root / ".claude/skills").mkdir(parents=True)
    (repo.root / ".claude/skills/deploy").symlink_to(f"../../{SKILLS}/deploy")
    assert found() == found(".claude/skills") == found(".claude/skills/deploy") == ["error missing-reference"]


def test_a_copy_under_a_new_name(repo):
    repo.write(skill("release", RUNBOOK) | skill("release-two", RUNBOOK.replace("customer", "user")) | skill("other"))
    finding = only_finding()
    assert (finding["rule"], finding["path"]) == ("near-copy", f"{SKILLS}/release-two/SKILL.md")
    assert finding["message"].endswith(f"{SKILLS}/release")


def test_a_family_from_one_template_is_one_finding(repo):
    for number in range(9):
        repo.write(skill(f"release{number}", RUNBOOK))
    assert "7 others" in only_finding()["message"]


def test_plugins_may_share_a_name(repo):
    repo.write(skill("deploy", RUNBOOK, under="plugins/a/skills") | skill("deploy", RUNBOOK, under="plugins/b/skills"))
    assert (check("plugins").json["checked"], found("plugins")) == (2, [])


def test_the_schema_and_the_docs_know_every_rule():
    ids = sorted(rule.id for rule in RULES)
    settings = json.loads((shipped("schemas") / "settings-check.v1.json").read_text())["properties"]
    known = settings["rules"]["properties"]
    assert [name for name, entry in known.items() if not entry.get("deprecated")] == ids
    assert settings["ignore"]["items"]["properties"]["rules"]["items"]["enum"] == list(known)
    page = (shipped("schemas").parent / "docs/reference/check.md").read_text(encoding="utf-8")
    assert [rule for rule in ids if f"| `{rule}` |" not in page] == []


def test_metadata_holds_text_except_under_a_hosts_name(repo):
    repo.write(skill("tagged", header="metadata:\n  owner: platform\n  openclaw: {emoji: x}\n  tags: [sql]\n"))
    finding = only_finding()
    assert (finding["severity"], finding["rule"]) == ("warning", "field-type")
    assert "metadata.tags" in finding["message"]


def test_a_path_out_of_the_skill_is_noticed_in_words_too(repo):
    repo.write(skill("climbs", "Read `../../notes.md` first. The build writes to `../dist/app.js`.\n"))
    finding = only_finding()
    assert (finding["rule"], finding["message"]) == ("outside-reference", "`../../notes.md` is outside the skill")


def test_a_nested_skill_is_no_error_where_the_host_never_looks(repo):
    repo.write({SETTINGS: "hosts: [hermes]\n", **skill("maker", files={"templates/x/SKILL.md": skill_md("x")})})
    assert found() == []
    repo.write({SETTINGS: "hosts: [hermes, codex]\n"})
    assert only_finding()["message"].endswith("of its own in Codex")


def test_broken_yaml_names_its_own_remedy(repo):
    repo.write(skill("tabbed", header="metadata:\n\towner: platform\n"))
    assert "no tabs" in only_finding()["remedy"]


def test_a_script_that_is_said_to_be_the_projects_is_no_error(repo):
    body = "Run `./scripts/test.sh` in the project.\n\nRun `scripts/gone.py`.\n"
    repo.write(skill("tester", body, files={"scripts/own.py": ""}))
    assert found() == ["warning missing-reference", "error missing-reference"]


def test_a_hub_that_links_to_its_nested_skills_is_only_warned(repo):
    repo.write(skill("hub", "For a site, read [web](web/SKILL.md).\n", files={"web/SKILL.md": skill_md("web")}))
    assert found() == ["warning nested-skill"]


def test_a_plugin_s_skill_may_reach_into_its_plugin_and_a_sample_names_the_user_s_scripts(repo):
    body = "[Agent](../../agents/a.md), then `references/lint.md`.\n\n```yaml\nrun: scripts/ci.sh\n```\n"
    body += "\n```sh\ncd their-tool && python scripts/train.py\n```\n"
    repo.write(skill("deploy", body, under="kit/skills") | {"kit/agents/a.md": "", "kit/references/lint.md": ""})
    assert found() == ["warning missing-reference", "warning outside-reference"]
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    assert found() == []


def test_placeholders_sample_pages_and_copied_pages_miss_nothing(repo):
    pages = {"references/paper.md": "[de](de.md) [fr](fr.md) [ja](ja.md)\n", "references/sample-readme.md": "[a](a.md)"}
    body = "Read `references/xxx.md`, `references/paper.md` and `references/sample-readme.md`.\n"
    body += "\n```markdown\n- [Topic](references/topic.md)\n```\n"
    repo.write(skill("deploy", body, files=pages))
    assert found() == []


def test_a_skill_at_the_root_may_link_to_the_repository_s_other_skills(repo):
    repo.write({"SKILL.md": skill_md("repo", "[Deploy](skills/deploy/SKILL.md)\n")} | skill("deploy", under="skills"))
    assert found() == []


def test_a_contained_plugin_matters_once_it_can_start_something(repo):
    repo.write(skill("deploy", files={".claude-plugin/plugin.json": '{"name": "deploy"}'}))
    assert found() == []
    repo.write({f"{SKILLS}/deploy/hooks/hooks.json": "{}"})
    assert found() == ["warning runs-on-load"]
