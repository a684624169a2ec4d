"""The other tests here rely on this."""

import sys


def test_a_host_has_only_loopback_and_none_of_our_variables(machine, repo, monkeypatch):
    monkeypatch.setenv("REAL_KEY", "secret")
    probe = "import os, socket; print([name for _, name in socket.if_nameindex()], os.getenv('REAL_KEY'))"
    assert machine.run([sys.executable, "-c", probe], repo.root).out == "['lo'] None\n"
