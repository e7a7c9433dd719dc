"""The database: its format, and every way in which it can fail."""

import contextlib
import json
import random
import resource
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from appliance.health import DAMAGED
from appliance.kitchen.keeper import RETRY_S, Keeper
from appliance.kitchen.records import Mute, Timer, Volume
from appliance.kitchen.state import Kitchen, Record
from appliance.kitchen.store import FILE, VERSION, Store
from appliance.loop import VirtualLoop
from appliance.skills.lists import Item
from tests.operation.device import DAY_S, Computer, Device, loaded_models

FORMATS = Path(__file__).parent / "formats"


def sql(folder, script):
    with contextlib.closing(sqlite3.connect(folder / FILE)) as database:
        if ";" in script:
            return database.executescript(script)
        return database.execute(script).fetchall()


@contextlib.contextmanager
def no_room():
    """The kernel refuses to let any file grow, even for root."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_timers_alarms_lists_volume_and_mute_outlast_a_kill(tmp_path):
    device = Device(tmp_path)
    for request in ("set a timer for one hour", "wake me at 7", "add milk to the list", "volume 3"):
        device.ask(request)
    device.appliance.set_muted(True)
    device.wait(0.1)

    device = Device(tmp_path, device.computer)

    assert (device.status["volume"], device.status["muted"]) == (3, True)
    assert len(device.remaining_s) == 1
    assert "seven" in device.ask("what alarms are set")
    assert "milk" in device.ask("what's on the shopping list").lower()
    assert sql(tmp_path, "PRAGMA user_version") == [(VERSION,)]


def test_nothing_that_was_confirmed_is_lost_to_200_kills(tmp_path):
    command = [sys.executable, "-m", "tests.operation.kills", tmp_path, "200"]
    tally = json.loads(subprocess.check_output(command))
    print(tally)
    assert (tally["kills"], tally["lost"], tally["damaged"]) == (200, [], 0)
    assert tally["confirmed"] > 200
    assert tally["in_mid_write"] > 0


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_record_of_every_released_format_still_opens(tmp_path, version):
    loaded_models()
    sql(tmp_path, (FORMATS / f"{version}.sql").read_text())
    saved = Store(tmp_path / FILE).saved
    assert set(saved.records) == set(sql(tmp_path, "SELECT kind, id FROM records"))
    assert [(timer.name, timer.duration_s) for timer in saved.all(Timer)] == [("pasta", 600)]
    assert (saved.the(Volume).level, saved.the(Mute).on) == (3, True)


def test_the_current_format_has_a_sample_of_every_kind_of_record(tmp_path):
    loaded_models()
    sql(tmp_path, (FORMATS / f"{VERSION}.sql").read_text())
    ours = {kind for kind, cls in Record.kinds.items() if cls.__module__.startswith("appliance.")}
    assert {kind for (kind,) in sql(tmp_path, "SELECT kind FROM records")} == ours


def test_an_idle_device_writes_nothing_and_neither_does_a_start(tmp_path):
    device = Device(tmp_path)
    device.ask("set a timer for forty hours")
    before = (tmp_path / FILE).stat().st_mtime_ns, (tmp_path / FILE).read_bytes()

    device = Device(tmp_path, device.computer)
    device.wait(DAY_S)
    device.keeper.close()

    assert ((tmp_path / FILE).stat().st_mtime_ns, (tmp_path / FILE).read_bytes()) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"This is not a database. " * 200,
        lambda data: data[: len(data) // 2 + 100],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"TABLE records", b"TABLE recards"),
    ],
    ids=["overwritten", "cut short", "bad pages", "bad schema"],
)
def test_a_corrupt_database_is_set_aside_and_the_device_starts_and_says_so(tmp_path, spoil):
    (tmp_path / f"{FILE}.damaged-1").write_text("An earlier one")
    Store(tmp_path / FILE).save(Kitchen().put(Volume(3)))
    spoilt = spoil((tmp_path / FILE).read_bytes())
    (tmp_path / FILE).write_bytes(spoilt)

    device = Device(tmp_path)
    device.ask("set a timer for one hour")
    device.wait(1)

    assert DAMAGED in device.said and device.status["warnings"] == [DAMAGED]
    assert (tmp_path / f"{FILE}.damaged-1").read_text() == "An earlier one"
    assert (tmp_path / f"{FILE}.damaged-2").read_bytes() == spoilt
    assert len(Store(tmp_path / FILE).saved.all(Timer)) == 1


def test_no_flipped_bit_stops_a_start_or_passes_for_good_data(tmp_path):
    loaded_models()
    sql(tmp_path, (FORMATS / f"{VERSION}.sql").read_text())
    data, good = (tmp_path / FILE).read_bytes(), Store(tmp_path / FILE).saved.records
    chance = random.Random(0)
    places = [*range(120), *chance.sample([n for n, byte in enumerate(data) if byte], 500)]
    for number, place in enumerate(places):
        spoilt, path = bytearray(data), tmp_path / str(number)
        spoilt[place] ^= 1 << chance.randrange(8)
        path.write_bytes(spoilt)
        assert Store(path).saved.records.items() <= good.items(), place


def test_the_rows_ahead_of_the_damage_are_rescued(tmp_path):
    items = [Item("shopping", "x" * 100, id=number) for number in range(1, 200)]
    Store(tmp_path / FILE).save(Kitchen().put(*items))
    (tmp_path / FILE).write_bytes((tmp_path / FILE).read_bytes()[:-4096] + b"\xff" * 4096)

    assert Store(tmp_path / FILE).damaged
    reopened = Store(tmp_path / FILE)
    assert not reopened.damaged and 100 < len(reopened.saved.all(Item)) < 199


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("Rubbish " * 999)])
def test_a_database_that_is_spoilt_while_in_use_is_written_anew_from_memory(tmp_path, spoil):
    store = Store(tmp_path / FILE)
    store.save(Kitchen().put(Volume(3)))
    spoil(tmp_path / FILE)
    store.save(store.saved.put(Mute(True)))
    assert Store(tmp_path / FILE).saved == Kitchen().put(Volume(3), Mute(True))


def test_a_newer_releases_database_is_left_untouched_and_timers_still_ring(tmp_path):
    Store(tmp_path / FILE).save(Kitchen().put(Volume(3)))
    sql(tmp_path, f"PRAGMA user_version = {VERSION + 1};")
    before = (tmp_path / FILE).read_bytes()

    device = Device(tmp_path)
    device.ask("set a timer for five seconds")
    device.wait(10)

    assert "newer release" in device.said[1]
    assert len(device.rings) == 1
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_rows_that_cannot_be_read_are_kept_even_when_their_place_is_needed(tmp_path):
    Store(tmp_path / FILE).save(Kitchen().put(Mute(True)))
    sql(tmp_path, "INSERT INTO records VALUES ('volume', 0, '{loud', NULL);")
    sql(tmp_path, "INSERT INTO records VALUES ('recipe', 1, '{}', NULL);")

    store = Store(tmp_path / FILE)
    assert store.saved == Kitchen().put(Mute(True))
    store.save(Kitchen().put(Volume(3)))

    assert sql(tmp_path, "SELECT * FROM unreadable") == [("volume", 0, "{loud", None)]
    assert sql(tmp_path, "SELECT kind FROM records ORDER BY kind") == [("recipe",), ("volume",)]


def test_a_disk_that_takes_no_writes_is_told_once_and_catches_up_when_mended(tmp_path):
    device = Device(tmp_path)
    with no_room():
        device.ask("set a timer for one hour")
        device.wait(10)
        device.ask("set a timer for five seconds")
        device.wait(10)
    assert sum("I can't save changes" in words for words in device.said) == 1
    assert len(device.rings) == len(device.status["warnings"]) == 1

    device.wait(RETRY_S + 1)

    assert device.status["warnings"] == []
    assert len(Store(tmp_path / FILE).saved.all(Timer)) == 1


def test_a_repeated_change_is_not_confirmed_ahead_of_the_write_that_is_still_queued(tmp_path):
    loop, on_disk = VirtualLoop(), []
    keeper = Keeper(Store(tmp_path / FILE), Computer().clock, loop)
    keeper.replace(keeper.kitchen.put(Mute(True)))
    keeper.replace(keeper.kitchen, lambda: on_disk.append(Store(tmp_path / FILE).saved.the(Mute)))
    loop.advance(0)
    assert on_disk == [Mute(True)]


def test_closing_writes_what_is_queued_and_the_queue_cannot_undo_it(tmp_path):
    loop = VirtualLoop()
    keeper = Keeper(Store(tmp_path / FILE), Computer().clock, loop)
    keeper.replace(keeper.kitchen.put(Volume(1)))
    keeper.replace(keeper.kitchen.put(Volume(2)))
    keeper.close()
    assert Store(tmp_path / FILE).saved.the(Volume).level == 2
    loop.advance(0)
    assert Store(tmp_path / FILE).saved.the(Volume).level == 2
