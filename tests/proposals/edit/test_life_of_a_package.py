import json
import os
import shutil
import subprocess

import pytest
import skills_ref

from tests.checks.lint.skills import found, package, skill, skill_md

CANDIDATE = ".agents/candidates/deploy"
ADOPTED = ".agents/skills/deploy"
WORK = "# Deploy\n\n## Steps\n\nOld.\n\n```md\n## Verify\n```\n\n### Detail\n\nOld too.\n\n## Verify\n\nLook.\n"
PLAIN = f"---\nname: deploy  # ours\ndescription: >\n  Deploys.\nlicense: MIT\n---\n\n{WORK}"


def files_in(directory):
    found = (path for path in directory.rglob("[!.]*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in found}


def adopt(repo):
    shutil.rmtree(repo.root / ADOPTED, ignore_errors=True)
    shutil.copytree(repo.root / CANDIDATE, repo.root / ADOPTED, ignore=shutil.ignore_patterns(".*"))
    repo.commit("Adopt")


def history(skillctl):
    return [(row["version"], row["state"]) for row in skillctl("log", "deploy", "--format", "json").json["skills"]]


@pytest.fixture
def started(repo, skillctl):
    assert skillctl("new", "deploy", "--description", "Deploys: safely. Use when shipping.").code == 0
    repo.write({f"{CANDIDATE}/work.md": WORK})
    skillctl("check", "--fix", CANDIDATE)


def test_new_starts_a_valid_package_once(repo, skillctl, started):
    assert skills_ref.validate(repo.root / CANDIDATE) == []
    assert skillctl("new", "deploy").code == 1
    assert skillctl("new", "../up").code == 2


def test_a_heading_in_a_fence_is_no_heading(repo, skillctl, started):
    assert skillctl("correct", "deploy", "--section", "verify", "--text", "Run the smoke test.").code == 0
    assert repo.read(f"{CANDIDATE}/work.md") == WORK.replace("Look.", "Run the smoke test.")
    skillctl("correct", "deploy", "--section", "Steps", "--text", "## Steps\n\nNew.")
    assert repo.read(f"{CANDIDATE}/work.md") == "# Deploy\n\n## Steps\n\nNew.\n\n## Verify\n\nRun the smoke test.\n"
    assert "Run the smoke test." in repo.read(f"{CANDIDATE}/SKILL.md")


def test_an_unknown_section_lists_the_known_ones(skillctl, started):
    run = skillctl("correct", "deploy", "--section", "Detail", "--text", "x")
    assert (run.code, "'Steps', 'Verify'" in run.err) == (1, True)


def test_records_gather_under_corrections(repo, skillctl, started):
    for day in ("Friday", "Sunday"):
        skillctl("correct", "deploy", "--scene", day, "--wrong", "Deploys", "--right", "Asks")
    record = "- Scene: {}\n  - Wrong: Deploys\n  - Right: Asks\n".format
    assert repo.read(f"{CANDIDATE}/persona.md").endswith(f"## Corrections\n\n{record('Friday')}{record('Sunday')}")


def test_a_correction_reruns_the_holdouts(repo, skillctl):
    repo.add_evidence("deploy")
    skillctl("distill", "deploy")
    run = skillctl("correct", "deploy", "--scene", "a", "--wrong", "b", "--right", "c", "--format", "json")
    assert (run.json["version"], run.json["skills"][0]["passed"]) == (2, 2)


def test_any_version_comes_back_exactly_even_one_never_proposed(repo, skillctl, started):
    adopt(repo)
    versions = {1: files_in(repo.root / CANDIDATE)}
    for number in (2, 3):
        skillctl("correct", "deploy", "--section", "Verify", "--text", f"Check {number}.")
        versions[number] = files_in(repo.root / CANDIDATE)
    adopt(repo)
    assert history(skillctl) == [(3, "adopted"), (2, "unproposed"), (1, "adopted")]
    for new, old in ((4, 2), (5, 1)):
        assert skillctl("rollback", "deploy", "--to", old).code == 0
        meta = versions[old]["meta.json"].replace(f'"version": {old}'.encode(), f'"version": {new}'.encode())
        assert files_in(repo.root / CANDIDATE) == versions[old] | {"meta.json": meta}
    assert skillctl("rollback", "deploy", "--to", "9").code == 1


def test_a_plain_skill_stays_plain_and_keeps_its_line_endings(repo, skillctl):
    saved = PLAIN.replace("\n", "\r\n")
    repo.commit("Add", {".claude/skills/deploy/SKILL.md": saved})
    skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.")
    assert files_in(repo.root / CANDIDATE) == {"SKILL.md": saved.replace("Look.", "Test.").encode()}
    assert history(skillctl) == [(2, "candidate"), (1, "adopted")]


def test_retiring(repo, skillctl, started):
    assert skillctl("retire", "deploy", "--format", "json").json["discarded"] is True
    assert skillctl("rollback", "deploy", "--to", "1").code == 0
    adopt(repo)
    assert skillctl("retire", "deploy", "--format", "json").json["discarded"] is False
    assert files_in(repo.root / CANDIDATE) == {}
    assert (repo.root / ADOPTED / "SKILL.md").exists()


def test_a_plain_skill_is_imported_under_its_new_name(repo, skillctl):
    repo.write({"elsewhere/SKILL.md": PLAIN.replace("deploy  # ours", "old"), "elsewhere/assets/a.bin": b"\0\xff"})
    assert skillctl("new", "deploy", "--from", "elsewhere").code == 0
    expected = {"SKILL.md": PLAIN.replace("  # ours", "").encode(), "assets/a.bin": b"\0\xff"}
    assert files_in(repo.root / CANDIDATE) == expected


@pytest.mark.parametrize(
    "combined", [None, "---\nname: old_name\ndescription: 发布\nuser-invocable: true\n---\nOwn rules.\n"]
)
def test_a_dot_skill_package_is_imported_whole(repo, skillctl, combined):
    meta = {"name": "发布负责人", "slug": "release_role", "version": "v3", "tags": {"culture": ["careful"]}}
    persona = "# 角色\n\n## Correction 记录\n\n（暂无记录）\n\n---\n\n## 总原则\n\n先问。\n"
    files = {"meta.json": json.dumps(meta), "work.md": WORK, "persona.md": persona, "knowledge/chat.txt": "raw"}
    repo.write({f"old/{path}": text for path, text in (files | ({"SKILL.md": combined} if combined else {})).items()})
    run = skillctl("new", "deploy", "--from", "old", "--format", "json")
    assert run.json["left_out"] == ["knowledge/chat.txt"]
    imported = files_in(repo.root / CANDIDATE)
    assert (imported["work.md"].decode(), imported["persona.md"].decode()) == (WORK, persona)
    assert json.loads(imported["meta.json"])["origin"]["meta"] == meta
    assert imported.get("references/imported/combined.md") == (combined and combined.encode())
    assert skills_ref.validate(repo.root / CANDIDATE) == []

    skillctl("correct", "deploy", "--scene", "周五", "--wrong", "发布", "--right", "先问")
    assert "  - Right: 先问\n\n---\n\n## 总原则" in repo.read(f"{CANDIDATE}/persona.md")


def test_a_new_version_never_undoes_a_direct_edit_in_silence(repo, skillctl, started):
    edited = repo.read(f"{CANDIDATE}/SKILL.md") + "\nTyped into the wrong file.\n"
    repo.write({f"{CANDIDATE}/SKILL.md": edited})
    run = skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.")
    assert (run.code, "edited directly" in run.err) == (1, True)
    assert repo.read(f"{CANDIDATE}/SKILL.md") == edited


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("new", "other", "--description", " "), "1 to 1,024 characters"),
        (("correct", "notes", "--scene", " ", "--wrong", "A", "--right", "B"), "blank"),
        (("correct", "notes", "--section", "Steps", "--text", "```sh\nmake"), "swallow"),
        (("correct", "notes", "--section", "Steps", "--text", "Do.\n\n## Verify\n\nLook."), "already"),
    ],
)
def test_words_that_would_break_a_skill_make_no_version(repo, skillctl, arguments, cause):
    skillctl("new", "notes")
    assert cause in skillctl(*arguments).err
    assert [(row["name"], row["version"]) for row in skillctl("status", "--format", "json").json["skills"]] == [
        ("notes", 1)
    ]


def test_an_import_never_undoes_a_direct_edit(repo, skillctl):
    skillctl("new", "notes")
    repo.write({".agents/candidates/notes/SKILL.md": repo.read(".agents/candidates/notes/SKILL.md") + "\nMine.\n"})
    assert "edited directly" in skillctl("new", "copy", "--from", ".agents/candidates/notes").err


def test_an_import_replaces_a_description_of_several_paragraphs_whole(repo, skillctl):
    repo.write({"old/SKILL.md": '---\n"name": old\ndescription: |\n  One.\n\n  Two.\nlicense: MIT\n---\nBody.\n'})
    skillctl("new", "notes", "--from", "old", "--description", "New.")
    assert (
        repo.read(".agents/candidates/notes/SKILL.md")
        == "---\nname: notes\ndescription: New.\nlicense: MIT\n---\nBody.\n"
    )


@pytest.mark.parametrize("command", [("status",), ("log", "notes")])
def test_a_candidate_whose_swap_was_cut_short_is_still_listed(repo, skillctl, command):
    skillctl("new", "notes")
    directory = repo.root / ".agents/candidates"
    (directory / "notes").rename(directory / ".notes.skillctl-new")
    (directory / ".notes.skillctl-old").mkdir()
    assert "candidate" in skillctl(*command).out


def states(skillctl):
    return [(row["state"], row["version"]) for row in skillctl("status", "--format", "json").json["skills"]]


@pytest.fixture
def reverted(repo):
    """Version 1, an edit of it by hand, version 2, and a return to the first. Each commit, by its work.md."""
    steps = {"One.\n": 1, "By hand.\n": 1, "Two.\n": 2}
    commits = {work: repo.commit(work, package("deploy", work=work, version=n)) for work, n in steps.items()}
    repo.commit("Revert", package("deploy", work="One.\n"))
    return commits


def test_a_packages_number_is_the_one_in_its_meta_json(repo, skillctl, reverted):
    assert history(skillctl) == [(2, "adopted"), (1, "adopted")]
    assert states(skillctl) == [("adopted", 1)]
    for number, work in ((1, "One.\n"), (2, "Two.\n")):
        assert skillctl("rollback", "deploy", "--to", number, "--format", "json").json["version"] == 2 + number
        assert repo.read(f"{CANDIDATE}/work.md") == work


def test_earlier_states_of_a_number_are_listed_and_come_back_by_commit(repo, skillctl, reverted):
    two, one = skillctl("log", "deploy", "--format", "json").json["skills"]
    assert (two["earlier"], one["note"]) == ([], "Revert")
    assert [state["commit"] for state in one["earlier"]] == [reverted["By hand.\n"], reverted["One.\n"]]
    lines = skillctl("log", "deploy").out.splitlines()
    assert [line[:3].strip() for line in lines] == ["2", "1", "", ""]
    assert skillctl("rollback", "deploy", "--commit", lines[2].split()[2], "--format", "json").json["version"] == 3
    assert repo.read(f"{CANDIDATE}/work.md") == "By hand.\n"


def test_a_version_whose_number_a_retirement_took_is_still_listed(repo, skillctl, reverted):
    shutil.rmtree(repo.root / ADOPTED)
    repo.commit("Retire")
    row = skillctl("log", "deploy", "--format", "json").json["skills"][0]
    assert (row["version"], row["state"], row["earlier"][0]["commit"]) == (2, "retired", reverted["Two.\n"])


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ((), 2),
        (("--to", "1", "--commit", "HEAD"), 2),
        (("--commit", "HEAD", "--unproposed"), 2),
        (("--commit", "--all"), 1),
        (("--commit", "HEAD~4"), 1),
    ],
)
def test_a_rollback_to_nothing_makes_no_candidate(repo, skillctl, reverted, options, code):
    assert skillctl("rollback", "deploy", *options).code == code
    assert not (repo.root / CANDIDATE).exists()


def test_an_edit_by_hand_is_proposed_and_adopted_under_its_packages_number(repo, skillctl):
    repo.commit("Add", package("deploy"))
    repo.add_remote()
    repo.write(package("deploy", work="Another way.\n"))
    skillctl("propose", "deploy")
    assert states(skillctl) == [("proposed", 1)]
    repo.git("reset", "--hard", "origin/skillctl/deploy")
    assert states(skillctl) == [("adopted", 1)]


def test_a_plain_skill_counts_its_changes_and_local_versions_keep_their_numbers(repo, skillctl):
    repo.commit("Add", {f"{ADOPTED}/SKILL.md": PLAIN})
    for text in ("Two.", "Three."):
        skillctl("correct", "deploy", "--section", "Verify", "--text", text)
    adopt(repo)
    assert history(skillctl) == [(3, "candidate"), (2, "unproposed"), (2, "adopted"), (1, "adopted")]
    for options, text in (((), "Three."), (("--unproposed",), "Two.")):
        skillctl("rollback", "deploy", "--to", "2", *options)
        assert text in repo.read(f"{CANDIDATE}/SKILL.md")


def test_a_restored_version_keeps_the_direct_edit_that_hosts_loaded(repo, skillctl):
    files = package("deploy")
    repo.commit("Add", files | {f"{ADOPTED}/SKILL.md": files[f"{ADOPTED}/SKILL.md"] + b"Typed here.\n"})
    repo.commit("Regenerate", package("deploy", version=2))
    skillctl("rollback", "deploy", "--to", "1")
    assert "Typed here." in repo.read(f"{CANDIDATE}/SKILL.md")
    assert found(CANDIDATE) == ["error edited-derived"]


@pytest.mark.parametrize("file", ["SKILL.md", "work_skill.md"])
@pytest.mark.parametrize("typed", ["- Ship.\n- Test.\n", "- Test.\n  - Ship.\n", "- Test.\n- Ship.\n- Test.\n"])
def test_moving_indenting_or_repeating_a_line_is_a_direct_edit(repo, skillctl, file, typed):
    repo.write(package("deploy", work="- Test.\n- Ship.\n", under=".agents/candidates"))
    repo.write({f"{CANDIDATE}/{file}": repo.read(f"{CANDIDATE}/{file}").replace("- Test.\n- Ship.\n", typed)})
    assert found() == ["error edited-derived"]
    assert skillctl("propose", "deploy").code == 1
    assert typed in repo.read(f"{CANDIDATE}/{file}")
    assert f"This edit of {CANDIDATE}/{file} was undone" in skillctl("check", "--fix").err


def test_moving_a_line_in_a_source_is_no_direct_edit(repo, skillctl):
    repo.write(package("deploy", work="- Test.\n- Ship.\n") | {f"{ADOPTED}/work.md": "- Ship.\n- Test.\n"})
    assert found() == ["error stale-derived"] * 2
    assert skillctl("correct", "deploy", "--scene", "a", "--wrong", "b", "--right", "c").code == 0


def test_a_new_version_never_drops_an_edit_of_the_manifest(repo, skillctl, started):
    manifest = repo.read(f"{CANDIDATE}/manifest.json")
    repo.write({f"{CANDIDATE}/manifest.json": manifest.replace("{", '{\n  "fix": "make fix",', 1)})
    assert "manifest.json:2" in skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.").err


@pytest.mark.parametrize("kind", [package, skill])
def test_no_version_is_made_of_a_merge_conflict(repo, skillctl, kind):
    repo.commit("Add", kind("deploy", WORK))
    repo.git("switch", "-c", "topic")
    repo.commit("Theirs", kind("deploy", WORK.replace("Old.", "Theirs.")))
    repo.git("switch", "main")
    repo.commit("Ours", kind("deploy", WORK.replace("Old.", "Ours.")))
    subprocess.run(["git", "merge", "topic"], capture_output=True)
    assert "merge conflict" in skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.").err


def test_what_git_ignores_never_enters_a_candidate(repo, skillctl):
    repo.commit("Add", {f"{ADOPTED}/SKILL.md": PLAIN, ".gitignore": ".env\nnode_modules/\n"})
    repo.write({f"{ADOPTED}/.env": "A=1\n", f"{ADOPTED}/node_modules/tool.js": ""})
    (repo.root / ADOPTED / "node_modules/tool").symlink_to("tool.js")
    skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.")
    assert ".env, node_modules/" in skillctl("new", "copy", "--from", ADOPTED).err
    skillctl("new", "again", "--from", CANDIDATE)
    for name in ("deploy", "copy", "again"):
        assert list(repo.project.tree.list(f".agents/candidates/{name}"))[1:] == [f".agents/candidates/{name}/SKILL.md"]


def test_an_installed_copy_is_imported_without_its_record(repo, skillctl, tmp_path):
    repo.commit("Add", skill("deploy"))
    skillctl("install", "--to", tmp_path / "mine")
    skillctl("new", "copy", "--from", tmp_path / "mine/deploy")
    assert not (repo.root / ".agents/candidates/copy/.skillctl-install.json").exists()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("saved", ["\ufeffDo the work.\n", "\n" + skill_md("old"), "\ufeff \n" + skill_md("old")])
def test_an_import_ends_with_one_frontmatter_at_the_top(repo, skillctl, saved, newline):
    repo.write({"old/SKILL.md": saved.replace("\n", newline)})
    skillctl("new", "deploy", "--from", "old", "--description", "Use for deploy.")
    assert repo.read(f"{CANDIDATE}/SKILL.md") == skill_md("deploy").replace("\n", newline)


def test_a_dot_skill_package_in_the_skills_directory_asks_to_be_imported(repo, skillctl):
    repo.commit("Add", skill("deploy", files={"meta.json": '{"slug": "d"}', "work.md": WORK, "persona.md": ""}))
    for command in (("correct", "deploy", "Ask first"), ("rollback", "deploy", "--to", "1")):
        assert "skillctl new deploy --from" in skillctl(*command).err
    assert skillctl("new", "deploy", "--from", ADOPTED, "--format", "json").json["version"] == 2


def test_a_replaced_section_leaves_the_link_definitions_that_are_still_used(repo, skillctl):
    body = "## Steps\n\nSee [the guide][Guide].\n\n## Verify\n\n{}\n\n[guide]: https://example.com/guide\n"
    repo.write(skill("deploy", body.format("Open [the board].\n\n[the board]: https://example.com/board")))
    skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.")
    assert repo.read(f"{CANDIDATE}/SKILL.md") == skill_md("deploy", body.format("Test."))


def test_a_scene_of_several_lines_takes_one_row_of_the_log(skillctl, started):
    skillctl("correct", "deploy", "--scene", "On\nFridays", "--wrong", "b", "--right", "c")
    assert len(skillctl("log", "deploy").out.splitlines()) == 2


@pytest.mark.parametrize("command", [("log",), ("retire",), ("correct", "--section", "Steps", "--text", "x")])
def test_a_skill_behind_a_link_has_versions_and_an_archived_one_is_not_said_to_be_missing(repo, skillctl, command):
    repo.write(skill("lint", under=".agents/skills/archive") | skill("shared", "## Steps\n\nGo.\n", under="vendor"))
    (repo.root / ".agents/skills/shared").symlink_to("../../vendor/shared")
    repo.commit("Add")
    assert "archive/lint is set aside" in skillctl(command[0], "lint", *command[1:]).err
    assert skillctl(command[0], "shared", *command[1:]).code == 0


def test_status_tells_of_edits_beside_a_candidate(repo, skillctl):
    repo.commit("Add", skill("deploy", WORK))
    skillctl("correct", "deploy", "--section", "Verify", "--text", "Test.")
    repo.write(skill("deploy", "Edited in place.\n"))
    assert f"also edited in {ADOPTED}" in skillctl("status").out


def test_old_overwritten_files_go_only_if_git_holds_them(repo, skillctl):
    repo.commit("Add", package("deploy", work="Committed.\n"))
    for work in ("Never committed.\n", "Last.\n"):
        repo.write({f"{ADOPTED}/work.md": work})
        skillctl("check", "--fix")
    kept = repo.root / ".agents/.local/overwritten/deploy"
    assert "Removed" not in skillctl("status").err
    for path in kept.glob("*/*"):
        os.utime(path, (0, 0))
    assert "Removed 2 old copies" in skillctl("status").err
    [directory] = kept.iterdir()
    assert ["Never committed." in path.read_text() for path in directory.iterdir()] == [True, True]


@pytest.mark.parametrize("command", ["log", "retire"])
def test_a_skill_that_is_only_in_the_work_tree_has_no_version_yet(repo, skillctl, command):
    repo.write(skill("deploy"))
    assert "never adopted" in skillctl(command, "deploy").err


def test_a_partial_clone_lists_versions_without_its_remote(repo, skillctl, tmp_path, monkeypatch):
    for step, version in enumerate((1, 1, 2, 5)):
        repo.commit("Edit", package("deploy", work=f"Step {step}.\n", version=version))
    remote = repo.add_remote()
    remote.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", remote.root.as_uri(), tmp_path / "partial")
    shutil.rmtree(remote.root)
    monkeypatch.chdir(tmp_path / "partial")
    assert states(skillctl) == [("adopted", 5)]
    assert history(skillctl) == [(5, "adopted"), (2, "adopted"), (1, "adopted")]
