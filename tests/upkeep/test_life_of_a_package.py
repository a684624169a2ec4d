import json
import shutil

import pytest
import skills_ref

CANDIDATE = ".agents/candidates/deploy"
ADOPTED = ".agents/skills/deploy"
WORK = "# Deploy\n\n## Steps\n\nOld.\n\n```md\n## Verify\n```\n\n### Detail\n\nOld too.\n\n## Verify\n\nLook.\n"
PLAIN = f"---\nname: deploy  # ours\ndescription: >\n  Deploys.\nlicense: MIT\n---\n\n{WORK}"


def files_in(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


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
    folder = repo.root / ".agents/candidates"
    (folder / "notes").rename(folder / ".notes.skillctl-new")
    (folder / ".notes.skillctl-old").mkdir()
    assert "candidate" in skillctl(*command).out
