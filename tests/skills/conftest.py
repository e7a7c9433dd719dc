import time

import pytest

from tests.skills.cook import Cook


@pytest.fixture(autouse=True)
def zone(monkeypatch):
    """London, unless the test calls this with another."""

    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    move_to("Europe/London")
    yield move_to
    monkeypatch.undo()
    time.tzset()


@pytest.fixture
def cook(zone):
    return Cook()
