"""Unattended runs and what history removed."""

import json

import pytest

from skillctl.checks.screen.scrubbed import History, announces_a_scrub
from skillctl.checks.screen.unattended import screen_unattended
from tests.learn.mine.evidence import stored
from tests.support import fetcher

NAMES = ["users", "orders", "prices", "stock"]


def fix_beside(repo, line):
    """Commit a provable fix twice, in files that also hold `line`."""
    for names in (NAMES[:2], NAMES[2:]):
        for message, fixed in (("Add fetchers", False), ("Give every request a timeout", True)):
            repo.commit(message, {f"app/{name}.py": f"{fetcher(name, fixed)}{line}\n" for name in names})


def remove_it(repo, message):
    repo.commit(message, {f"app/{name}.py": fetcher(name, fixed=True) for name in NAMES})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("# the largest account is behind on its payments", "Redact a remark"),
        ('PILOT = "Vandelay"', "Tidy up\n\nThe name is confidential."),
        ("# 试点客户是东方造船厂，合同尚未签署", "数据脱敏"),
        ('PILOT = "Vandelay"', "Use a placeholder instead of the real one"),
        ('TENANT_ID = "vandelay7"', "Tidy up"),
        ('GATEWAY = "10.20.3.4"', "Tidy up"),
        ("# row 12 is the one with epilepsy", "Tidy up"),
        ('CONTACT = "Ingrid Halvorsen"', "Tidy up"),
        ('HOOK = "c9f0f895fb98ab9159f51fd0297e236d"', "Tidy up"),
    ],
)
def test_evidence_from_before_a_scrub_is_not_taken(repo, mine, line, message):
    fix_beside(repo, line)
    repo.add_remote()
    assert len(mine("--auto", "--dry-run")["taken"]) == 1
    remove_it(repo, message)
    assert (mine("--auto")["taken"], stored(repo)) == ([], {})


@pytest.mark.parametrize(
    "line",
    [
        "# ask i.halvorsen@fjord.test",
        "# call (202) 555-0143",
        'SSN = "219099999"',
        'SHIP_TO = "12 Harbour Street"',
        'CARD = "4000 0566 5566 5556"',
    ],
)
def test_personal_data_stops_an_unattended_run_and_not_a_person(repo, mine, line):
    fix_beside(repo, line)
    repo.add_remote()
    listing = mine("--auto")
    assert (listing["taken"], stored(repo)) == ([], {})
    assert mine("--take", listing["fixes"][0]["id"])["receipts"]


@pytest.mark.parametrize("line", ["STARTED = 1700000000", 'TITLE = "Getting Started"', 'TO = "user@example.com"'])
def test_ordinary_removals_and_a_scrub_elsewhere_stop_nothing(repo, mine, line):
    repo.commit("Add a list", {"customers.txt": "import requests\nFIRST = 'Vandelay'\n"})
    fix_beside(repo, line)
    remove_it(repo, "Drop a constant")
    repo.commit("Remove customer data", {"customers.txt": None})
    repo.add_remote()
    assert "add-timeout-10" in [entry["name"][:-9] for entry in mine("--auto")["taken"]]


def test_the_listing_does_not_quote_a_scrub(repo, mine):
    for message, owner in (("Add", "Vandelay"), ("Anonymize the fixtures", "someone")):
        repo.commit(message, {f"data/{name}.yml": f"name: {name}\nowner: {owner}\n" for name in NAMES})
    repo.add_remote()
    listing = mine("--auto")
    assert "Vandelay" not in json.dumps(listing) + "".join(stored(repo).values())
    assert "it removes private data" in listing["notes"][0]


def test_a_merge_can_announce_the_scrub_of_a_deleted_file(repo):
    repo.commit("Add", {"pilots.txt": "first pilot: Vandelay\n", "README.md": "A shop.\n"})
    repo.git("switch", "-c", "topic")
    repo.commit("Work", {"pilots.txt": None})
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "topic", "-m", "Merge pull request #3\n\nRemove customer names")
    files = {".agents/skills/a/SKILL.md": b"# A shop.\n\nAs for Vandelay.\n", ".agents/skills/a/b.md": b"A pilot.\n"}
    findings = screen_unattended(History(repo.project, "HEAD"), files)
    assert [(found.rule, found.path, found.line) for found in findings] == [
        ("scrubbed-data", ".agents/skills/a/SKILL.md", 3)
    ]
    assert "Vandelay" not in repr(findings)


@pytest.mark.parametrize("message", ["Fix a memory leak", "Make the match case-sensitive", "Remove the client's retry"])
def test_everyday_messages_announce_no_scrub(message):
    assert not announces_a_scrub(message)


@pytest.mark.parametrize("are_receipts_merged", [False, True])
@pytest.mark.parametrize("line", ['PILOT = "Vandelay"', "# ask i.halvorsen@fjord.test"])
def test_recorded_evidence_is_proposed_only_by_a_person(repo, skillctl, mine, line, are_receipts_merged):
    fix_beside(repo, line)
    mine("--take", mine()["fixes"][0]["id"], "--as", "timeouts")
    repo.write({f"app/{name}.py": fetcher(name, fixed=True) for name in NAMES})
    repo.git("add", "." if are_receipts_merged else "app")
    repo.git("commit", "-m", "Remove customer data")
    remote = repo.add_remote()
    assert skillctl("distill", "--all").code == 0
    run = skillctl("propose", "--all", "--automatic")
    assert (run.code, remote.git("branch", "--list", "skillctl/*")) == (52, "")
    assert "Vandelay" not in run.text and "halvorsen" not in run.text
    assert skillctl("propose", "timeouts").code == 0
