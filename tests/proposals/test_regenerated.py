"""No edit of a candidate's derived files is lost when they are regenerated."""

import re

import pytest

from tests.checks.lint.skills import package
from tests.team import clone_of, merge

CANDIDATE = ".agents/candidates/notes"
TYPED = "Typed into the wrong file.\n"


def type_into(repo, *files):
    repo.write({f"{CANDIDATE}/{file}": repo.read(f"{CANDIDATE}/{file}") + TYPED for file in files})


@pytest.mark.parametrize("is_edited", [True, False])
def test_propose_keeps_the_files_that_it_regenerates_and_says_where(repo, skillctl, is_edited):
    repo.add_remote()
    repo.write(package("notes", under=".agents/candidates"))
    files = ("SKILL.md", "persona_skill.md") if is_edited else ()
    type_into(repo, *files)
    run = skillctl("propose", "notes")
    kept = re.findall(r"\.agents/\.local/overwritten/notes/\w+", run.err)
    assert (run.code, len(kept)) == (0, is_edited)
    assert all(repo.read(f"{kept[0]}/{file}").endswith(TYPED) for file in files)


def test_a_candidate_that_is_made_again_leaves_its_stale_files_behind(repo, skillctl):
    repo.add_evidence("notes")
    skillctl("distill", "notes")
    type_into(repo, "SKILL.md", "persona_skill.md")
    assert skillctl("distill", "notes").code == 0
    [kept] = repo.root.glob(".agents/.local/overwritten/notes/*/SKILL.md")
    assert kept.read_text().endswith(TYPED)


@pytest.mark.parametrize("files", [("SKILL.md",), ("SKILL.md", "persona_skill.md")])
def test_a_new_number_after_a_merge_changes_no_derived_file(repo, skillctl, files):
    repo.add_remote()
    repo.write(package("notes", under=".agents/candidates"))
    skillctl("propose", "notes")
    type_into(repo, *files)
    repo.write({f"{CANDIDATE}/references/more.md": "More.\n", f"{CANDIDATE}/work.md": "All new.\n"})
    repo.write({f"{CANDIDATE}/meta.json": repo.read(f"{CANDIDATE}/meta.json").replace("Use for", "Good for")})
    merge(clone_of(repo), "skillctl/notes")
    repo.git("pull", "-q")
    skillctl("status")
    assert '"version": 2' in repo.read(f"{CANDIDATE}/meta.json")
    assert repo.read(f"{CANDIDATE}/SKILL.md").endswith(TYPED)
