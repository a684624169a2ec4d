import pytest

from tests.hosts.drivers import DRIVERS
from tests.hosts.machine import Machine


@pytest.fixture(params=DRIVERS)
def host(request):
    """Each of the four real hosts in turn."""
    return DRIVERS[request.param]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Its home is also that of skillctl in this process."""
    machine = Machine.create(tmp_path / "home")
    monkeypatch.setenv("HOME", str(machine.home))
    return machine
