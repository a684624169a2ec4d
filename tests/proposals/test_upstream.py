import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.filetree import File
from skillctl.proposals.upstream.merge import merge_files
from skillctl.proposals.upstream.remote import split_source, without_credentials
from tests.gitea import USER, gitea
from tests.support import Repo, fetcher

SKILL = """---
name: release
description: Cuts a release of a service. Use when asked to release or tag.
---

# Release

1. Run the tests.

2. Write the changelog.

3. Push the tag.
"""
NOTES = "".join(f"Note {number} about releases.\n" for number in range(12))
THERE, HERE, CANDIDATE = "skills/release", ".agents/skills/release", ".agents/candidates/release"
TOKEN = "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"


@pytest.fixture
def upstream(tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit("Add", {f"{THERE}/SKILL.md": SKILL, f"{THERE}/notes.md": NOTES})
    library.git("tag", "-a", "v1.2.0", "-m", "A release")
    return library


def adopt(repo, name="release"):
    (repo.root / f".agents/candidates/{name}/.candidate.json").unlink()
    shutil.rmtree(repo.root / f".agents/skills/{name}", ignore_errors=True)
    (repo.root / ".agents/skills").mkdir(exist_ok=True)
    shutil.move(repo.root / f".agents/candidates/{name}", repo.root / ".agents/skills")
    repo.commit("Adopt")


@pytest.fixture
def follow(repo, upstream, skillctl):
    def run(ref="main"):
        done = skillctl("new", "release", "--from", f"{upstream.root.as_uri()}@{ref}")
        assert done.code == 0, done.text
        adopt(repo)

    return run


def pin(repo, directory=CANDIDATE):
    return json.loads(repo.read(f"{directory}/.skillctl-upstream.json"))


def snapshot(repo):
    return {path: path.read_bytes() for path in (repo.root / ".agents").rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("source", "url", "ref"),
    [
        ("git@host:team/skills.git@release/1.x", "git@host:team/skills.git", "release/1.x"),
        ("git@host:team/skills.git", "git@host:team/skills.git", None),
        ("https://me:word@host/@team/skills@pdf@1.0", "https://host/@team/skills", "pdf@1.0"),
        ("ssh://git:word@host/skills@v1", "ssh://git@host/skills", "v1"),
    ],
)
def test_a_source_splits_into_an_address_without_a_password_and_a_ref(source, url, ref):
    assert (without_credentials(split_source(source)[0]), split_source(source)[1]) == (url, ref)


def test_upstream_changes_merge_with_ours_across_renames(repo, upstream, follow, skillctl):
    follow()
    assert pin(repo, HERE)["commit"] == upstream.git("rev-parse", "HEAD")
    repo.commit(
        "Ours", {f"{HERE}/SKILL.md": SKILL.replace("tests", "smoke tests"), f"{HERE}/notes.md": f"Ours.\n{NOTES}"}
    )
    upstream.commit("Elsewhere", {"README.md": "Changed.\n"})
    assert skillctl("update", "--check").code == 0

    upstream.git("mv", f"{THERE}/notes.md", f"{THERE}/faq.md")
    upstream.git("mv", THERE, "skills/ship")
    upstream.commit(
        "Move", {"skills/ship/SKILL.md": SKILL.replace("the tag", "a signed tag").replace(": release", ": ship")}
    )
    assert (skillctl("update", "--check").code, (repo.root / CANDIDATE).exists()) == (1, False)
    status = skillctl("status")
    assert ("behind its upstream" in status.out, "skillctl update release" in status.text) == (True, True)
    done = skillctl("update")
    assert (done.code, "signed" in done.out, pin(repo)["path"]) == (0, True, "skills/ship")
    assert "moved it from skills/release to skills/ship" in done.out
    skillctl("report", "--out", "page.html")
    for part in ("adopted</dt><dd>1", "candidate</dt><dd>1", "skillctl propose NAME", ">update waits"):
        assert part in repo.read("page.html")
    assert repo.read(f"{CANDIDATE}/SKILL.md") == SKILL.replace("tests", "smoke tests").replace(
        "the tag", "a signed tag"
    )
    assert (repo.read(f"{CANDIDATE}/faq.md"), (repo.root / CANDIDATE / "notes.md").exists()) == (
        f"Ours.\n{NOTES}",
        False,
    )


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_conflict_is_shown_and_cannot_be_proposed(repo, upstream, follow, skillctl, is_rewritten):
    follow()
    repo.commit("Ours", {f"{HERE}/SKILL.md": SKILL.replace("Push", "Sign")})
    upstream.commit("Theirs", {f"{THERE}/SKILL.md": SKILL.replace("Push", "Publish")})
    if is_rewritten:
        upstream.git("tag", "-d", "v1.2.0")
        upstream.git("reset", "--soft", upstream.git("commit-tree", "-m", "Anew", "HEAD^{tree}"))
        upstream.git("reflog", "expire", "--expire=now", "--all")
        upstream.git("gc", "-q", "--prune=now")
    done = skillctl("update")
    assert (done.code, "3. Sign the tag.\n=======\n3. Publish the tag." in done.out) == (1, True)
    refused = skillctl("propose", "release", "--dry-run")
    assert (refused.code, "conflict" in refused.err) == (1, True)
    status = skillctl("status")
    assert ("conflict with upstream" in status.out, "skillctl propose" in status.text) == (True, False)
    repo.write({f"{CANDIDATE}/SKILL.md": SKILL.replace("Push", "Sign and publish")})
    assert skillctl("propose", "release", "--dry-run").code == 0


def test_a_conflict_says_who_deleted_the_file(repo, upstream, follow, skillctl):
    follow()
    repo.commit("Ours", {f"{HERE}/notes.md": f"Ours.\n{NOTES}"})
    upstream.commit("Theirs", {f"{THERE}/notes.md": None})
    done = skillctl("update")
    assert (done.code, "Upstream deleted this file" in done.out, "Note 3" in done.out) == (1, True, False)


def test_the_log_tells_local_numbers_from_adopted_ones(repo, upstream, follow, skillctl):
    follow()
    for text in ("One.\n", "Two.\n"):
        upstream.commit("Change", {f"{THERE}/notes.md": text})
        assert skillctl("update").code == 0
    assert skillctl("propose", "release").code == 0
    repo.git("merge", "-q", "skillctl/release")
    skillctl("status")
    lines = skillctl("log", "release").out.splitlines()
    assert [" ".join(line.split()[:2]) for line in lines] == ["3 merged", "2* unproposed", "2 adopted", "1 adopted"]
    assert lines[0].endswith("Adopted as version 2")


def test_a_tag_follows_releases_and_a_commit_stays(repo, upstream, follow, skillctl):
    follow("v1.2.0")
    for tag in ("v1.9.0", "v1.10.0", "v2.0.0-rc1"):
        upstream.commit(tag, {f"{THERE}/notes.md": tag})
        upstream.git("tag", tag)
    assert (skillctl("update").code, pin(repo)["ref"]) == (0, "v1.10.0")
    assert skillctl("update", "release", "--to", upstream.git("rev-parse", "--short", "v1.9.0")).code == 0
    assert (repo.read(f"{CANDIDATE}/notes.md"), skillctl("update", "--check").code) == ("v1.9.0", 0)


@pytest.mark.parametrize(
    ("trouble", "code", "said"),
    [
        ("unreachable", 3, "can't reach"),
        ("moved tag", 1, "has moved"),
        ("secret", 52, "notes.md:1"),
        ("gone", 1, "retire"),
    ],
)
def test_trouble_upstream_changes_nothing(repo, upstream, follow, skillctl, trouble, code, said):
    follow("v1.2.0" if trouble == "moved tag" else "main")
    upstream.commit("Change", {f"{THERE}/notes.md": TOKEN} | ({f"{THERE}/SKILL.md": None} if trouble == "gone" else {}))
    upstream.git("tag", "--force", "v1.2.0")
    if trouble == "unreachable":
        upstream.root.rename(upstream.root.with_name("elsewhere"))
    before = snapshot(repo)
    done = skillctl("update")
    assert (done.code, said in done.err, TOKEN in done.text, snapshot(repo)) == (code, True, False, before)
    assert repo.project.git.resolve(upstream.git("rev-parse", "HEAD") if trouble != "unreachable" else "none") is None


def test_an_import_must_pass_check_and_hold_no_symlink(repo, upstream, skillctl):
    upstream.commit("Break", {f"{THERE}/SKILL.md": "---\nname: release\n---\nNo description.\n"})
    assert skillctl("new", "release", "--from", f"{upstream.root}@main").code == 1
    (upstream.root / THERE / "link").symlink_to("../../README.md")
    upstream.commit("Link", {f"{THERE}/SKILL.md": SKILL})
    assert "symlink" in skillctl("new", "release", "--from", f"{upstream.root}@main").err
    assert THERE in skillctl("new", "release", "--from", f"{upstream.root}@main", "--path", "other").err
    assert not (repo.root / CANDIDATE).exists()


def test_what_check_can_mend_is_imported_as_our_edit(repo, upstream, follow, skillctl):
    upstream.commit("Refer", {f"{THERE}/SKILL.md": f"{SKILL}\nSee [the notes](NOTES.md).\n"})
    follow()
    assert ("(notes.md)" in repo.read(f"{HERE}/SKILL.md"), skillctl("update", "--check").code) == (True, 0)


def test_a_rule_that_was_safe_there_only_suggests_where_it_matches_here(repo, upstream, skillctl, monkeypatch):
    with monkeypatch.context() as there:
        there.chdir(upstream.root)
        upstream.add_evidence()
        assert skillctl("distill", "http-timeouts", "--format", "json").json["rules"][0]["safe"]
        adopt(upstream, "http-timeouts")
    repo.commit("On purpose", {"app/stream.py": fetcher("stream")})
    assert (
        skillctl("new", "timeouts", "--from", f"{upstream.root}@main", "--path", ".agents/skills/http-timeouts").code
        == 0
    )
    adopt(repo, "timeouts")
    upstream.commit("More", {".agents/skills/http-timeouts/notes.md": NOTES})
    assert skillctl("update").code == 0
    adopt(repo, "timeouts")
    done = skillctl("apply", "timeouts", ".")
    assert (repo.read("app/stream.py"), "app/stream.py" in done.text, skillctl("check").code) == (
        fetcher("stream"),
        True,
        0,
    )


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"skills-lock.json": '{"version": 1, "skills": {"release": {"source": "team/skills"}}}'}, "npx skills"),
        ({"apm.lock.yaml": f"dependencies:\n- deployed_files: [{HERE}/]\n"}, "apm update"),
        ({f"{HERE}/SKILL.md": SKILL.replace("name:", "metadata:\n  github-tree-sha: abc\nname:")}, "gh skill"),
    ],
)
def test_what_another_tool_installed_is_left_to_it(repo, upstream, skillctl, files, command):
    repo.commit("Install", {f"{HERE}/SKILL.md": SKILL} | files)
    assert command in skillctl("update", "release").out
    assert command in skillctl("new", "release", "--from", f"{upstream.root}@main").err


SIDES = st.dictionaries(st.sampled_from("ab"), st.sampled_from([b"one\n", b"\0two"]).map(File))


@given(SIDES, SIDES)
def test_a_side_that_changed_nothing_gives_way(base, other):
    assert merge_files(base, base, other, {}).files == merge_files(base, other, base, {}).files == other


@pytest.mark.service
def test_a_change_in_a_private_upstream_reaches_two_consumers_as_pull_requests(
    tmp_path, upstream, skillctl, monkeypatch
):
    with gitea() as forge:
        forge.call("POST", "user/repos", name="library", private=True).raise_for_status()
        address = f"http://127.0.0.1:{forge.port}/{USER}/library.git"
        monkeypatch.setenv("GITHUB_API_URL", forge.api)
        monkeypatch.setenv("GITHUB_TOKEN", forge.token)
        consumers = [Repo.create(tmp_path / name) for name in ("plain", "edited")]
        monkeypatch.chdir(consumers[0].root)
        assert skillctl("new", "release", "--from", f"{address}@main").code == 3
        helper = f"!f() {{ echo username={USER}; echo password={forge.token}; }}; f"
        upstream.git("config", "--global", "credential.helper", helper)
        upstream.git("push", "-q", address, "main")
        for consumer in consumers:
            monkeypatch.chdir(consumer.root)
            assert skillctl("new", "release", "--from", f"{address}@main").code == 0
            adopt(consumer)
        consumers[1].commit("Ours", {f"{HERE}/SKILL.md": SKILL.replace("tests", "smoke tests")})
        upstream.commit("Sign", {f"{THERE}/SKILL.md": SKILL.replace("the tag", "a signed tag")})
        upstream.git("push", "-q", address, "main")

        for consumer in consumers:
            monkeypatch.chdir(consumer.root)
            consumer.git("remote", "add", "origin", forge.create(consumer.root.name))
            consumer.git("push", "-q", "-u", "origin", "main")
            forge.wait_for_first_push(consumer.root.name)
            assert skillctl("update").code == skillctl("propose", "--all", "--automatic").code == 0
            [pull] = forge.call("GET", f"repos/{USER}/{consumer.root.name}/pulls").json()
            assert (pull["title"], "signed" in pull["body"]) == ("Update the skill release", True)
            proposed = consumer.git("show", f"origin/skillctl/release:{HERE}/SKILL.md")
            assert ("a signed tag" in proposed, "smoke" in proposed) == (True, consumer is consumers[1])
