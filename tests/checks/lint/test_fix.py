import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.filetree import File, MemoryTree
from skillctl._core.settings import Settings
from skillctl.checks.lint.frontmatter import read_frontmatter
from skillctl.checks.lint.run import check_tree
from skillctl.skills import frontmatter
from tests.checks.lint.skills import SETTINGS, SKILLS, check, found, package, skill, skill_md

DIRECTORY = f"{SKILLS}/on-call"
PATH = f"{DIRECTORY}/SKILL.md"
PIECES = ["a", "b c", " ", ": ", "#", "'", '"', "\\", "[", "]", "{", "*", "&", "!", "|", ">", "%", "@", "`", "中", "- "]


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write({path: repo.read(path).replace(old, new)})


@pytest.mark.parametrize(
    "value",
    ['Ships: it\'s "done"', "@team ships", "*Always* ship", "`ship` it", "Closes #12 now", "[draft]", "404", '"open'],
)
def test_quoting_keeps_the_text_and_is_idempotent(repo, value):
    repo.write({PATH: "\ufeff\n" + skill_md("on-call", description=value)})
    assert found("--fix") == []
    fixed = repo.read(PATH)
    assert frontmatter.read(fixed)["description"] == value
    assert check("--fix").json["fixed"] == []
    assert repo.read(PATH) == fixed


def test_no_break_spaces_from_a_web_page(repo):
    repo.write({PATH: skill_md("on-call").replace(": ", ":\xa0")})
    assert "no-break space" in check().json["findings"][0]["message"]
    assert found("--fix") == []
    assert repo.read(PATH) == skill_md("on-call")


def test_a_value_over_several_lines_and_a_nested_one(repo):
    header = "metadata:\n  note: also: this\n"
    repo.write(skill("on-call", description="Pages you.\n  Trigger: an alert", header=header))
    assert found("--fix") == []
    fields = frontmatter.read(repo.read(PATH))
    assert (fields["description"], fields["metadata"]) == ("Pages you. Trigger: an alert", {"note": "also: this"})


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_any_value_that_breaks_the_yaml_is_read_as_typed(value):
    header = read_frontmatter(skill_md("a", description=value))
    assert header.text("name") == "a" or header.error
    if header.unquoted:
        assert header.text("description") == value.strip()


@given(
    st.lists(st.sampled_from([*PIECES, "\n", "\r\n", "---\n", "name: ", "metadata:", "](../", "\0", "? "])).map("".join)
)
def test_no_text_crashes_a_rule(text):
    tree = MemoryTree({PATH: File(f"---\n{text}\n---\n{text}".encode())})
    report = check_tree(tree, Settings())
    assert report.checked == 1
    assert all(finding.line >= 1 for finding in report.findings)


@pytest.mark.parametrize("settings", ["pinned: [on-call]", "check: {rules: {invalid-yaml: off}}"])
def test_what_is_pinned_or_turned_off_is_not_changed(repo, settings):
    files = skill("on-call", description="Pages: you")
    repo.write(files | {SETTINGS: settings})
    check("--fix")
    assert repo.read(PATH) == files[PATH]


def test_edited_sources_are_regenerated_time_after_time(repo):
    repo.write(package("on-call"))
    for old, new in (("the alert", "the page"), ("the page", "the ticket")):
        edit(repo, f"{DIRECTORY}/work.md", old, new)
        assert found() == ["error stale-derived"] * 2
        assert found("--fix") == []
        assert new in repo.read(PATH)
    edit(repo, f"{DIRECTORY}/meta.json", "Use for", "Only for")
    repo.write(
        {f"{DIRECTORY}/manifest.json": None, f"{DIRECTORY}/work.md": "Be brief.\n", f"{DIRECTORY}/persona.md": ""}
    )
    assert found("--fix") == []


def test_a_fault_is_fixed_in_the_source(repo):
    repo.write(package("on-call", work="See SETUP.md.\n") | {f"{DIRECTORY}/setup.md": ""})
    assert found("--fix") == []
    assert repo.read(f"{DIRECTORY}/work.md") == "See setup.md.\n"


@pytest.mark.parametrize("file", ["SKILL.md", "work_skill.md"])
@pytest.mark.parametrize("typed", ["Read the alert.\nNever mute it.\n", ""])
def test_a_direct_edit_is_shown_and_kept(repo, file, typed):
    repo.write(package("on-call"))
    edit(repo, f"{DIRECTORY}/{file}", "Read the alert.\n", typed)
    edited = repo.read(f"{DIRECTORY}/{file}")
    edit(repo, f"{DIRECTORY}/persona.md", "brief", "calm")
    assert "error edited-derived" in found()
    result = check("--fix")
    assert result.code == 1
    assert ("+ Never mute it." if typed else "- Read the alert.") in result.err
    assert repo.read(result.json["findings"][0]["message"].split()[-1]) == edited
    assert found() == []


def test_a_merge_conflict_in_derived_files(repo):
    repo.commit("Add", package("on-call"))
    repo.git("switch", "-c", "topic")
    repo.commit("Theirs", package("on-call", work="## Steps\n\nRead the page.\n"))
    repo.git("switch", "main")
    repo.commit("Ours", package("on-call", work="## Steps\n\nRead the ticket.\n"))
    assert subprocess.run(["git", "merge", "topic"], capture_output=True).returncode == 1
    assert found("--fix") == ["error merge-conflict"]
    repo.write({f"{DIRECTORY}/work.md": "## Steps\n\nRead both.\n"})
    assert found("--fix") == []
    assert repo.read(PATH).encode() == package("on-call", work="## Steps\n\nRead both.\n")[PATH]


def test_a_learned_package_may_quote_a_projects_scripts(repo):
    files = {f"{DIRECTORY}/scripts/fix.py": ""}
    repo.write(package("on-call", work="Run `node scripts/lint.mjs`.\n", origin={"kind": "receipts"}) | files)
    assert found() == []


def test_a_packages_records(repo):
    repo.write(package("on-call", fix="python scripts/fix.py"))
    assert found() == ["error missing-reference"]
    edit(repo, f"{DIRECTORY}/meta.json", '"version": 1', '"version": "one"')
    assert found("--fix") == ["error package-schema"]


def test_a_persons_package_without_consent_cannot_be_excused(repo):
    repo.write(package("on-call", origin={"kind": "person"}) | {SETTINGS: "check: {ignore: [{paths: ['*']}]}"})
    check("--update-baseline")
    assert "error person-consent" in found()


def test_a_fix_that_stopped_between_two_files_is_no_direct_edit(repo):
    repo.write(package("on-call"))
    edit(repo, f"{DIRECTORY}/work.md", "Read the alert.\n", "Read the alert.\nNever mute it.\n")
    obstacle = repo.root / DIRECTORY / ".work_skill.md.skillctl-new"
    obstacle.mkdir()
    assert check("--fix").code == 1
    assert "Never mute it." in repo.read(f"{DIRECTORY}/SKILL.md")
    obstacle.rmdir()
    assert check("--fix").code == 0
    assert found() == []


def test_a_description_that_starts_like_a_comment_is_quoted(repo):
    repo.write(skill("best", description="#1 tool for SQL"))
    assert "error lost-text" in found()
    assert found("--fix") == []
    assert repo.read(f"{SKILLS}/best/SKILL.md") == skill_md("best", description='"#1 tool for SQL"')
