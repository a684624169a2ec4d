"""Each archive here holds files as one release wrote them. Every later release must open them; none is edited."""

import json
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from skillctl.model.failures import blocked_runs
from tests.support import Repo, fetcher

NAME = "http-timeouts"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda archive: archive.stem)
def shop(request, tmp_path, monkeypatch):
    repo = Repo.create(tmp_path / "shop")
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    repo.commit("Restore")
    monkeypatch.chdir(repo.root)
    return repo


def test_settings_evidence_and_packages_still_pass(shop, skillctl, monkeypatch):
    monkeypatch.setattr("skillctl._core.sandbox.sandbox_problem", lambda: "the old runtime must still be trusted")
    for command in (["screen"], ["check"], ["review", "--base", "HEAD~"]):
        run = skillctl(*command)
        assert run.code == 0, run.text
    assert skillctl("eval", NAME, "--format", "json").json["skills"][0]["verdict"] == "proven"
    assert skillctl("eval", "web", "--format", "json").json["skills"][0]["cases"][0]["id"] == "friday"
    shop.write({"app/new.py": fetcher("new")})
    assert skillctl("apply", NAME, "app").code == 0
    assert shop.read("app/new.py") == fetcher("new", fixed=True)


def test_local_work_goes_on(shop, skillctl):
    assert [row["version"] for row in skillctl("log", NAME, "--format", "json").json["skills"]] == [3, 2, 1]
    assert skillctl("distill", NAME).code == 0
    assert "Uploads" in shop.read(f".agents/candidates/{NAME}/SKILL.md")
    assert '"carts"' in shop.read(f".agents/candidates/{NAME}/scripts/proof.json")
    assert skillctl("rollback", NAME, "--to", "2").code == 0
    assert skillctl("person", "build", "api-review").code == 0
    assert "validate the input" in shop.read(".agents/candidates/api-review/work.md")
    assert len(blocked_runs(shop.root)) == 1


def test_the_store_feedback_and_an_installed_copy_open(shop, skillctl):
    assert skillctl("expand", "--store", "../store", "--out", "../expanded").code == 0
    assert shop.read("../expanded/web/SKILL.md") == shop.read(".agents/skills/web/SKILL.md")
    assert skillctl("compress").code == 0

    origin = json.loads(shop.read("../installed/web/.skillctl-install.json"))["repository"]
    shop.git("remote", "add", "origin", origin)
    assert skillctl("install", "web", "--to", "../installed", "--check").code == 0


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        (".agents/skillctl.yaml", "status"),
        (".agents/receipts/*/app-users*", f"distill {NAME}"),
        (".agents/holdouts/http*/*", f"eval {NAME}"),
        (".agents/holdouts/web/*", "eval web"),
        (".agents/skills/http*/meta.json", "check"),
        (".agents/skills/http*/manifest.json", f"eval {NAME} --base HEAD~"),
        (".agents/candidates/http*/scripts/rules.json", f"eval {NAME}"),
        (".agents/candidates/http*/.candidate.json", f"log {NAME}"),
        (".agents/check-baseline.json", "check"),
        (".agents/loosenings/*", "review --base HEAD~"),
        (".agents/library/feedback/*/*", "compress"),
        (".agents/.local/people/*/person.json", "person build api-review"),
        (".agents/.local/people/*/traces*", "person build api-review"),
        ("../handover/*", "propose --from ../handover"),
        ("../installed/web/.skillctl-install.json", "install web --to ../installed"),
    ],
)
def test_a_newer_format_is_refused(shop, skillctl, pattern, command):
    path = min(shop.root.glob(pattern))
    newer = re.sub(rb'(?m)(^|^  "|^\{")(format"?: )1', rb"\g<1>\g<2>99", path.read_bytes(), count=1)
    path.write_bytes(newer)
    run = skillctl(*command.split())
    assert (run.code, "Upgrade skillctl" in run.text) == (1, True), run.text
    assert path.read_bytes() == newer


def test_a_newer_store_is_refused(shop, skillctl):
    with closing(sqlite3.connect("../store/library.db")) as database:
        database.execute("PRAGMA user_version = 99")
    run = skillctl("expand", "--store", "../store", "--out", "../expanded")
    assert (run.code, "Upgrade skillctl" in run.text) == (1, True), run.text
