"""The other tests here rely on these."""

import sys


def test_a_host_has_only_loopback_and_none_of_our_variables(machine, repo, monkeypatch):
    monkeypatch.setenv("REAL_KEY", "secret")
    probe = "import os, socket; print([name for _, name in socket.if_nameindex()], os.getenv('REAL_KEY'))"
    assert machine.run([sys.executable, "-c", probe], repo.root).out == "['lo'] None\n"


def test_a_host_plays_the_plan_over_two_turns(machine, host, repo):
    path = repo.root / "notes.txt"
    machine.ask(host, repo.root, "First turn", host.write(path, "one\ntwo\n"))
    second = machine.ask(host, repo.root, "Second turn", host.edit(path, "two", "three"), resume=True)
    assert repo.read("notes.txt") == "one\nthree\n"
    assert "First turn" in second.requests[0]
