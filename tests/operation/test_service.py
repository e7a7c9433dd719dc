"""What systemd is told, and reloading. The unit itself is tried in tests/system."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

from appliance.floor.commands import Report
from appliance.kitchen.records import Mute
from appliance.kitchen.store import FILE, Store
from appliance.loop import Lane, RealLoop
from appliance.service.notify import Notifier
from tests.rig.loopback import wait_for

CAT = "commands: [{name: cat, sentences: [feed the cat], reply: The cat is fed.}]\n"


class Systemd:
    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind("")
        self.socket.setblocking(False)
        address = f"@{self.socket.getsockname()[1:].decode()}"
        self.environment = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "20000000"}

    def news(self):
        lines = []
        with contextlib.suppress(BlockingIOError):
            while True:
                lines += self.socket.recv(4096).decode().splitlines()
        return lines


@pytest.fixture
def systemd():
    systemd = Systemd()
    with systemd.socket:
        yield systemd


def test_the_watchdog_is_fed_at_intervals_and_only_while_the_sound_is_alive(systemd):
    now, pings = 0, []
    notifier = Notifier(lambda: now, lambda: now < 12, systemd.environment)
    for now in range(30):
        notifier.tick()
        pings += [now for line in systemd.news() if line == "WATCHDOG=1"]
    assert pings == [0, 5, 10]


def test_a_missing_microphone_counts_as_started_and_shows_in_the_status(systemd):
    notifier = Notifier(lambda: 0, lambda: True, systemd.environment)
    notifier(Report("look", {"look": "idle"}))
    assert systemd.news() == []
    notifier(Report("fault", {"why": "No microphone\nwas found"}))
    assert systemd.news()[:2] == ["READY=1", "STATUS=No microphone was found"]


def test_the_loop_knows_when_a_lane_is_stuck():
    loop, freed = RealLoop(), threading.Event()
    Lane(loop, "hearing").run(freed.wait, print, print)
    wait_for(lambda: loop.longest_job_s > 0.05)
    freed.set()
    wait_for(lambda: loop.longest_job_s <= 0)


def test_in_the_journal_each_line_of_an_error_carries_its_priority(tmp_path):
    (tmp_path / "bad.yaml").write_text("wak: 1\nttts: 2\n")
    with (tmp_path / "log").open("w") as log:
        status = os.fstat(log.fileno())
        environment = {**os.environ, "JOURNAL_STREAM": f"{status.st_dev}:{status.st_ino}"}
        command = [sys.executable, "-m", "appliance", "run", "--config", tmp_path / "bad.yaml"]
        assert subprocess.run(command, env=environment, stderr=log).returncode == 1
    assert [line[:3] for line in (tmp_path / "log").read_text().splitlines()] == ["<3>", "<3>"]


@pytest.mark.loopback
def test_a_bad_configuration_is_refused_and_a_good_one_taken_up_with_nothing_lost(launch):
    daemon = launch()
    good = daemon.config.read_text()
    daemon.call("ask", text="set a timer for ten minutes")
    daemon.call("mute", on=True)
    assert Store(daemon.state_dir / FILE).saved.the(Mute).on

    daemon.config.write_text(good + "wake: {words: [")
    daemon.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "the old configuration stays in use" in daemon.log())
    daemon.config.write_text(good + CAT + "stt: {model: ./missing}")
    refused = daemon.cli("reload")
    assert refused.returncode == 1 and "stt.model" in refused.stderr
    assert "didn't understand" in daemon.call("ask", text="feed the cat")

    daemon.config.write_text(good + CAT)
    assert daemon.cli("reload").returncode == 0

    assert daemon.call("ask", text="feed the cat") == "The cat is fed."
    status = daemon.call("status")
    assert (len(status["timers"]), status["muted"], daemon.process.poll()) == (1, True, None)
