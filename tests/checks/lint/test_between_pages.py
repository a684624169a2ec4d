"""`contradiction` and `overlap`."""

import pytest

from skillctl._core.filetree import File, MemoryTree
from skillctl._core.settings import Settings
from skillctl.checks.lint.run import check_tree
from tests.checks.lint.skills import RUNBOOK, SKILLS, found, only_finding, skill


def findings(files):
    return check_tree(MemoryTree({path: File(text.encode()) for path, text in files.items()}), Settings()).findings


def rules(files):
    return [finding.rule for finding in findings(files)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Always use npm.", "Never use npm."),
        ("- **Always** use `npm` to install packages.\r\n", "Don’t use npm in this repository; use pnpm."),
        ("Use tabs for indentation.", "Do not use tabs for indentation."),
        ("Use pnpm, not npm.", "Use npm instead of pnpm."),
        ("Check first. You must squash\ncommits before merging.", "IMPORTANT: NEVER squash commits."),
        ("Always run `npm install`.", "Never run `yarn` or `npm install`."),
        ("Always push to main.", "Never push directly to main."),
        ("必须使用 npm。", "禁止使用npm。"),
    ],
)
def test_opposite_orders_are_quoted_from_both_skills(first, second):
    [finding] = findings(skill("build", first) | skill("setup", second))
    assert (finding.rule, finding.path) == ("contradiction", f"{SKILLS}/setup/SKILL.md")
    assert f"contradicts {SKILLS}/build/SKILL.md:6: " in finding.message


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Always use npm in web/.", "Never use npm in api/."),
        ("For the frontend, always use npm.", "For the backend, never use npm."),
        ("Always run migrations.", "Never run migrations without a backup."),
        ("Always use `npm ci`.", "Never use `npm install`."),
        ("Use pnpm, not npm.", "Never use npm."),
        ("```text\nAlways use npm.\n```", "Never use npm."),
        ("## Common mistakes\n\n- Use npm.", "Never use npm."),
        ('Some say "always use npm".', "Never use npm."),
        ("Use the wizard.", "Do not use the wizard here."),
        ("Always use it.", "Never use it."),
        ("Send the email.", "Never send emails."),
    ],
)
def test_orders_that_can_both_be_followed(first, second):
    assert rules(skill("build", first) | skill("setup", second)) == []


def test_instruction_files_bind_their_own_project_and_plugins_stand_apart():
    ban = "Never commit the lockfile.\n"
    [finding] = findings(skill("build", "1. Commit the lockfile.") | {"AGENTS.md": ban})
    assert finding.message == '"Commit the lockfile." contradicts AGENTS.md:1: "Never commit the lockfile."'
    assert rules({"AGENTS.md": ban, "CLAUDE.md": "Commit the lockfile.\n"}) == ["contradiction"]
    assert rules({"AGENTS.md": ban, "web/AGENTS.md": "Always commit the lockfile.\n"}) == []
    plugins = skill("a", ban, under="one/skills") | skill("b", "Always commit the lockfile.", under="two/skills")
    assert rules(plugins) == []


def test_a_change_hears_of_the_order_that_it_brings_even_in_an_instruction_file(repo):
    repo.commit("Add", skill("build", "Always use npm.\n"))
    repo.write({"AGENTS.md": "Never use npm.\n"})
    repo.git("add", "-A")
    assert only_finding("--staged")["path"] == "AGENTS.md"
    repo.commit("Forbid it")
    repo.write(skill("build", "Always use npm.\n\nBe quick.\n"))
    repo.git("add", "-A")
    assert found("--staged") == []


def test_descriptions_compete_unless_something_sets_them_apart():
    def pair(**descriptions):
        return findings({k: v for name, text in descriptions.items() for k, v in skill(name, description=text).items()})

    tables = "text and tables from PDF files. Use when someone needs the content of a PDF."
    finding = pair(extract=f"Extracts {tables}", read=f"Reads {tables}")[-1]
    assert (finding.rule, "Extracts text" in finding.message, "Reads text" in finding.message) == (
        "overlap",
        True,
        True,
    )
    deploys = "Builds, tags and deploys the app to {0}. Use when a {0} deploy is due."
    traces = "Instruments a {} application with tracing, metrics and logs. Use when adding observability to a service."
    assert [each.rule for each in pair(java=traces.format("Java"), go=traces.format("Go"))] == ["near-copy"]
    assert pair(staging=deploys.format("staging"), production=deploys.format("production")) == []


def test_copies_that_differ_in_more_than_their_host():
    def copies(text, script="echo 1\n"):
        one = skill("notes", f"{RUNBOOK}Run .agents/skills/notes/a.sh.\n", files={"a.sh": "echo 1\n"})
        other = f"{text}Run .claude/skills/notes/a.sh.\n".replace("\n", "\r\n")
        return findings(one | skill("notes", other, "model: opus\n", files={"a.sh": script}, under=".claude/skills"))

    assert copies(RUNBOOK) == []
    [finding] = copies(RUNBOOK, "echo 2\n")
    assert finding.message.endswith(f'it says "echo 2" where {SKILLS}/notes/a.sh:1 says "echo 1"')
    assert [finding.rule for finding in copies(RUNBOOK.replace("first", "last"))] == ["overlap"]
    assert rules({"AGENTS.md": f"# AGENTS.md\n{RUNBOOK}", "CLAUDE.md": f"# CLAUDE.md\n{RUNBOOK}"}) == []
    assert rules({"AGENTS.md": RUNBOOK, "CLAUDE.md": f"{RUNBOOK}Sign the tag.\n"}) == ["overlap"]
