import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from skillctl.library import workers
from skillctl.library.database import Database
from skillctl.library.library import open_library
from tests.library.samples import CSV, PHOTOS, deployer, read

TASK = "normalize the headers of a CSV file"

pytestmark = pytest.mark.usefixtures("patching")

# Dies, with no clean-up, when it is about to call the named function.
KILLED_AT = """
import os, signal, sys
from skillctl.cli.main import run
from skillctl.library import library
from skillctl.library.database import Database
from skillctl.library.store import Store
library._TOO_FEW_TO_PATCH = 0
setattr(*{"add_skill": (Database, "add_skill"), "seal": (Store, "seal")}[sys.argv[1]],
        lambda *_: os.kill(os.getpid(), signal.SIGKILL))
run(sys.argv[2:])
"""


def refreshed(loose):
    """The users of each macro, after taking in changes without mining afresh."""
    library = open_library(loose.store, loose.skills)
    library.refresh()
    return library.read(lambda database: [database.users(macro) for macro in database.macro_ids()])


def test_a_new_skill_reuses_a_macro(loose):
    refreshed(loose)
    loose.write({"deploy-mailer/SKILL.md": deployer("mailer", 7)})
    assert refreshed(loose) == [["deploy-billing", "deploy-mailer", "deploy-orders", "deploy-search"]]
    assert open_library(loose.store).read(lambda database: database.fact("patched"))
    assert loose.expanded() == read(loose.skills)


def test_a_routine_waits_for_support_and_dissolves_without_it(loose):
    for name in ("deploy-billing", "deploy-search"):
        shutil.rmtree(loose.skills / name)
    assert refreshed(loose) == []
    loose.write({"deploy-mailer/SKILL.md": deployer("mailer")})
    assert refreshed(loose) == [["deploy-mailer", "deploy-orders"]]
    shutil.rmtree(loose.skills / "deploy-orders")
    assert refreshed(loose) == []
    assert loose.expanded() == read(loose.skills)


def test_context_notices_an_edit_that_keeps_size_and_time(loose):
    loose.json("context", TASK)
    path = loose.skills / "clean-csv/SKILL.md"
    status = path.stat()
    path.write_text(CSV.replace("lower case", "UPPER CASE"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "UPPER CASE" in loose.json("context", TASK)["text"]
    shutil.rmtree(path.parent)
    assert "clean-csv" not in loose.json("context", TASK)["ranking"]


@pytest.mark.parametrize("pattern", ["library.db", "library.seal", "*/meta.json", "*/*.idx", "*/*.store"])
@pytest.mark.parametrize("damage", ["garbage", "emptied", "removed"])
def test_a_damaged_store_rebuilds_itself(loose, pattern, damage):
    expected = loose.json("context", TASK)
    (path,) = loose.store.glob(pattern)
    if damage == "removed":
        path.unlink()
    else:
        path.write_bytes(b"?" * path.stat().st_size if damage == "garbage" else b"")
    assert loose.json("context", TASK) == expected


@pytest.fixture(params=[True, False], ids=["database kept open", "as on Windows"])
def served(loose, request, monkeypatch):
    """A library that has answered before, as a server's has."""
    if request.param and sys.platform == "win32":
        pytest.skip("Windows can't replace an open file")
    monkeypatch.setattr("skillctl.library.snapshot._KEEPS_THE_DATABASE", request.param)
    library = open_library(loose.store, loose.skills)
    library.refresh()
    library.context(TASK)
    return library


@pytest.mark.parametrize("command", [["context", TASK], ["compress", "--full"]])
def test_an_open_library_sees_what_another_process_stored(loose, served, command):
    loose.write({"clean-csv/SKILL.md": CSV.replace("lower case", "kebab case")})
    loose.json(*command)
    assert "kebab case" in served.context(TASK).text
    assert served.context("kebab case").ranking == ("clean-csv",)


@pytest.mark.parametrize("damage", ["emptied", "removed", "altered unseen", "garbled unseen"])
def test_an_open_library_notices_damage(loose, served, damage):
    expected, path = served.context(TASK), loose.store / "library.db"
    data, status = path.read_bytes(), path.stat()
    if damage == "removed":
        path.unlink()
    elif damage == "emptied":
        path.write_bytes(b"")
    else:
        altered = data.replace(b"Never overwrite", b"Often overwrite")
        path.write_bytes(altered if damage == "altered unseen" else b"?" * len(data))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert served.context(TASK) == served.context(TASK) == expected


def test_an_open_library_answers_on_any_thread(served):
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(served.context, [TASK] * 8)) == {served.context(TASK)}


def test_damage_that_the_seal_misses_is_caught_by_checksums(loose, skillctl):
    expected = loose.json("context", TASK)
    path = loose.store / "library.db"
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Never overwrite", b"Often overwrite"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    refused = skillctl("expand", "--store", loose.store, "--out", "out")
    assert refused.code == 1 and "damaged" in refused.err and not os.path.exists("out")  # noqa: PTH110
    assert loose.json("context", TASK) == expected


def test_a_newer_store_is_left_alone(loose):
    loose.json("compress")
    with closing(sqlite3.connect(loose.store / "library.db")) as connection:
        connection.execute("PRAGMA user_version = 2")
    done = loose.run("compress")
    assert done.code == 1 and "Upgrade" in done.err


@pytest.mark.parametrize(
    ("command", "moment", "is_new"),
    [(["compress"], "add_skill", False), (["compress"], "seal", True), (["context", TASK], "add_skill", False)],
)
def test_a_killed_build_leaves_the_old_store_or_the_new(loose, command, moment, is_new):
    loose.json("compress")
    old = read(loose.skills)
    loose.write({"clean-csv/SKILL.md": PHOTOS})
    arguments = [moment, *command, "--skills", loose.skills, "--store", loose.store]
    assert subprocess.run([sys.executable, "-c", KILLED_AT, *arguments]).returncode == -signal.SIGKILL
    assert loose.expanded() == (read(loose.skills) if is_new else old)
    loose.write(old)
    assert loose.json("context", TASK)["ranking"][0] == "clean-csv"
    assert len(list(loose.store.glob("skillctl-index-*"))) == 1


def test_two_builds_at_once(loose):
    command = [sys.executable, "-m", "skillctl", "compress", "--full", "--skills", loose.skills, "--store", loose.store]
    builds = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert loose.expanded() == read(loose.skills)


def test_workers_give_the_same_store(loose, monkeypatch):
    alone = loose.json("macro", "list")
    monkeypatch.setattr(workers, "_WORTH_PROCESSES", 1)
    loose.json("compress", "--full")
    assert loose.json("macro", "list") == alone


def test_a_store_remembers_its_skills_and_outlives_them(loose, skillctl):
    loose.json("compress")
    loose.write({"deploy-mailer/SKILL.md": deployer("mailer")})
    assert skillctl("compress", "--store", loose.store, "--format", "json").json["skills"] == 6
    shutil.rmtree(loose.skills)
    assert "clean-csv/SKILL.md" in skillctl("context", TASK, "--store", loose.store).out
    assert open_library(loose.store).read(Database.totals).skills == 6


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["compress"], "not a git repository"),
        (["compress", "--skills", "nowhere"], "not a directory"),
        (["compress", "--skills", "skills", "--store", "skills/clean-csv/SKILL.md"], "is a file"),
        (["expand", "--store", "nowhere", "--out", "out"], "no store"),
    ],
)
def test_wrong_places_are_explained(loose, skillctl, arguments, said):
    done = skillctl(*arguments)
    assert done.code == 1 and said in done.err


@pytest.mark.parametrize("given", ["deploy-mailer", "team/deploy-mailer/", "./team/deploy-mailer/SKILL.md"])
def test_a_skill_is_named_by_its_directory_or_its_file(loose, given):
    loose.write({"team/deploy-mailer/SKILL.md": deployer("mailer")})
    (macro,) = loose.json("macro", "list")["macros"]
    assert "deploy/mailer.yaml" in loose.json("macro", "show", macro["id"], "--skill", given)["text"]


def test_a_name_that_two_skills_have_is_refused(loose):
    loose.write({f"{team}/deploy-mailer/SKILL.md": deployer("mailer") for team in ("east", "west")})
    macro = loose.json("macro", "list")["macros"][0]
    assert "2 skills are called" in loose.run("macro", "show", macro["id"], "--skill", "deploy-mailer").text


def test_a_store_that_lost_its_index_and_its_skills_still_answers(loose, skillctl):
    loose.json("compress")
    for directory in [loose.skills, *loose.store.glob("skillctl-index-*")]:
        shutil.rmtree(directory)
    assert "Never overwrite" in skillctl("context", TASK, "--store", loose.store).out
    assert len(loose.expanded()) == 5


def test_a_large_library_is_searched_at_once_and_mined_when_macros_are_asked_for(loose, monkeypatch):
    monkeypatch.setattr("skillctl.library.library._MINED_UNASKED", 0)
    assert loose.json("context", "deploy orders")["macros"] == []
    loose.write({"deploy-mailer/SKILL.md": deployer("mailer")})
    assert loose.json("context", "deploy the mailer")["ranking"][0] == "deploy-mailer"
    assert loose.expanded() == read(loose.skills)
    assert len(loose.json("macro", "list")["macros"][0]["skills"]) == 4
    assert loose.json("context", "deploy orders")["macros"]
