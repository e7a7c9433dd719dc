import pytest
from hypothesis import settings

from tests.rig.loopback import Daemon, SoundServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def server():
    server = SoundServer().start()
    yield server
    server.close()


@pytest.fixture
def launch(server, tmp_path):
    """Starts real daemons on the private sound server, and stops them afterwards."""
    daemons = []

    def launch(until="ready", **settings):
        daemons.append(Daemon(server, tmp_path / str(len(daemons)), **settings))
        return daemons[-1].start(until)

    yield launch
    for daemon in daemons:
        daemon.stop()
