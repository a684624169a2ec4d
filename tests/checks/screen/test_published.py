"""A proposal is screened for what it adds."""

import pytest

from tests.checks.screen.planted import TOKEN

SKILL = "---\nname: notes\ndescription: Use when writing release notes.\n---\n\n# Notes\n\nSee [this](manual.md).\n"
DIRECTORY = ".agents/skills/notes"


@pytest.fixture
def adopted(repo):
    repo.commit(
        "Add a skill", {f"{DIRECTORY}/SKILL.md": SKILL, f"{DIRECTORY}/manual.md": f"Run `tool --token={TOKEN}`.\n"}
    )
    repo.add_remote()


def test_an_untouched_file_blocks_no_proposal(repo, skillctl, adopted):
    repo.write({f"{DIRECTORY}/SKILL.md": f"{SKILL}\nList each change.\n"})
    run = skillctl("propose", "notes", "--unproven")
    assert run.code == 0, run.text


def test_an_untouched_file_blocks_no_candidate(skillctl, adopted):
    run = skillctl("correct", "notes", "List each change.")
    assert run.code == 0, run.text
    assert skillctl("propose", "notes", "--unproven").code == 0


def test_a_copy_of_that_file_is_refused(repo, skillctl, adopted):
    repo.write({f"{DIRECTORY}/copy.md": repo.read(f"{DIRECTORY}/manual.md")})
    assert skillctl("propose", "notes", "--unproven").code == 52
