"""Steps of the clock, restarts and power cuts, from the request to the ring."""

import time

import pytest
from pytest import approx

from appliance.kitchen.clock import SYNC_DUE_BY_S, system_clock
from tests.operation.device import DAY_S, Computer, Device

WEEKS = [21 * DAY_S + 7200, -21 * DAY_S - 7200]


@pytest.mark.parametrize("error_s", WEEKS)
def test_the_first_sync_leaves_countdowns_alone_and_has_alarms_planned_anew(tmp_path, error_s):
    computer = Computer(synced=False)
    computer.error_s = error_s
    device = Device(tmp_path, computer)
    device.ask("set a timer for ten minutes")
    device.ask("set an alarm for 11 am every day")
    before = device.remaining_s[0]

    computer.sync()
    device.wait(1)

    assert device.remaining_s == [approx(before - 1, abs=0.2)]
    assert device.rings == []
    device.ask("cancel the timer")
    device.wait(3500)
    assert device.rings == []
    device.wait(100)
    assert device.rings == ["This is your eleven o'clock alarm."]


def test_after_a_kill_one_timer_resumes_and_one_that_ran_out_is_announced_as_late(tmp_path):
    device = Device(tmp_path)
    device.ask("set an egg timer for two minutes")
    device.ask("set a rice timer for twenty minutes")
    before = device.remaining_s[1]

    device.computer.elapse(300)
    device = Device(tmp_path, device.computer)
    device.wait(2)

    assert device.remaining_s == [approx(before - 302, abs=0.3)]
    (words,) = device.said
    assert "egg timer" in words and "late" in words and "three minutes" in words


def test_after_a_power_cut_it_waits_for_the_true_time_and_counts_the_time_it_was_off(tmp_path):
    device = Device(tmp_path)
    device.ask("set a timer for one hour")
    (before,) = device.remaining_s

    device.computer.cut_power(off_s=600, syncs_at_s=30)

    assert Device(tmp_path, device.computer).remaining_s == [approx(before - 630, abs=1)]


def test_with_no_network_it_carries_on_and_a_late_sync_moves_nothing(tmp_path):
    device = Device(tmp_path)
    computer = device.computer
    device.ask("set a timer for one hour")
    (before,) = device.remaining_s
    expected = [approx(before - SYNC_DUE_BY_S, abs=2)]

    computer.cut_power(off_s=14 * DAY_S)
    device = Device(tmp_path, computer)
    assert device.remaining_s == expected
    computer.sync()
    assert Device(tmp_path, computer).remaining_s == expected
    device.wait(0.2)
    assert device.remaining_s == expected


@pytest.mark.parametrize("error_s", WEEKS)
def test_a_timer_set_before_the_clock_was_stepped_is_right_after_a_reboot(tmp_path, error_s):
    computer = Computer(synced=False)
    computer.error_s = error_s
    device = Device(tmp_path, computer)
    device.ask("set a timer for one hour")
    computer.sync()
    device.wait(100)
    (before,) = device.remaining_s

    computer.cut_power(off_s=600, syncs_at_s=10)

    assert Device(tmp_path, computer).remaining_s == [approx(before - 620, abs=1)]


def test_a_timer_set_by_a_wrong_clock_is_not_written_off_by_the_right_one(tmp_path):
    computer = Computer(synced=False)
    computer.error_s = -30 * DAY_S
    Device(tmp_path, computer).ask("set a timer for one hour")

    computer.cut_power(off_s=5, syncs_at_s=10)

    assert Device(tmp_path, computer).remaining_s == [approx(3580, abs=1)]


def test_a_clock_that_restarts_in_the_past_does_not_lengthen_a_timer(tmp_path):
    device = Device(tmp_path)
    device.ask("set a timer for one hour")

    device.computer.cut_power(off_s=5)
    device.computer.error_s = -400 * DAY_S

    assert Device(tmp_path, device.computer).remaining_s == [approx(3600 - SYNC_DUE_BY_S, abs=1)]


def test_an_alarm_keeps_to_the_true_time_across_a_power_cut_and_delays_no_start(tmp_path):
    device = Device(tmp_path)
    device.ask("set an alarm for 11 am")

    device.computer.cut_power(off_s=1800, syncs_at_s=90)
    device = Device(tmp_path, device.computer)

    assert device.computer.up_s < 21
    device.wait(1700)
    assert device.rings == []
    device.wait(100)
    assert device.rings == ["This is your eleven o'clock alarm."]


def test_a_change_of_time_zone_is_seen_without_a_restart(monkeypatch):
    clock, offsets = system_clock(), []
    with monkeypatch.context() as patch:
        for zone in ("UTC0", "JST-9"):
            patch.setenv("TZ", zone)
            offsets.append(clock.read().local.utcoffset().total_seconds())
    time.tzset()
    assert offsets == [0, 9 * 3600]
