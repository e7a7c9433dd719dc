import pytest

from appliance.kitchen.records import Missed
from appliance.skills.alarm import Alarm
from tests.skills.cook import Cook

HOUR, DAY = 3600, 86400


def due(cook):
    return [alarm.due.local.strftime("%a %d %H:%M") for alarm in cook.kitchen.all(Alarm)]


def rings_over(cook, days):
    """The local times at which it rings, looking every ten minutes."""
    times = []
    for _ in range(days * 144):
        cook.wait(600)
        if cook.rings:
            times.append(cook.now.local.strftime("%a %H:%M"))
            cook.say("stop")
    return times


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("set an alarm for 5:30 pm", ["Wed 04 17:30"]),
        ("set an alarm for 19:05", ["Wed 04 19:05"]),
        ("wake me at quarter to seven", ["Thu 05 06:45"]),
        ("alarm for ten to twelve in the morning", ["Wed 04 11:50"]),
        ("alarm for quarter to one p m", ["Wed 04 12:45"]),
        ("set an alarm for 12:15 am", ["Thu 05 00:15"]),
        ("set an alarm for noon tomorrow", ["Thu 05 12:00"]),
        ("set an alarm for seven tonight", ["Wed 04 19:00"]),
        ("on Saturday morning I'd like an alarm at half past eight", ["Sat 07 08:30"]),
        ("I need alarms for 6am and 6:20am", ["Thu 05 06:00", "Thu 05 06:20"]),
        ("wake me at six and at seven", ["Thu 05 06:00", "Thu 05 07:00"]),
        ("set an alarm for 9am on Wednesday", ["Wed 11 09:00"]),
        ("set an alarm for 9am today", []),
        ("don't wake me at seven", []),
        ("is there an alarm at 7 am", []),
    ],
)
def test_an_alarm_falls_at_the_next_such_time(cook, words, expected):
    cook.say(words)
    assert due(cook) == expected


def test_the_time_and_its_half_of_the_day_are_asked_for(cook):
    assert cook.say("remind me tomorrow to phone my sister") == "For what time?"
    assert cook.say("eight") == "Eight o'clock in the morning or evening?"
    assert "eight o'clock in the evening tomorrow" in cook.say("evening")
    cook.wait(34 * HOUR)
    assert cook.rings == ["This is your reminder to phone your sister."]


def test_each_of_two_unclear_times_gets_its_own_question(cook):
    cook.say("set an alarm for eleven and another for three")
    assert cook.say("morning").startswith("Three")
    cook.say("afternoon")
    assert due(cook) == ["Wed 04 11:00", "Wed 04 15:00"]


def test_the_smoke_alarm_is_not_one_of_ours(cook):
    cook.say("wake me at seven")
    assert cook.say("turn off the smoke alarm").startswith("Sorry")


def test_a_reminder_may_count_down(cook):
    cook.say("remind me to stir the soup in ten minutes")
    cook.wait(600)
    assert cook.rings == ["This is your reminder to stir the soup."]


def test_a_weekday_alarm_skips_the_weekend_and_a_single_one_rings_once(cook):
    cook.say("wake me at seven on weekdays")
    cook.say("set an alarm for nine a m on Sunday")
    assert rings_over(cook, 5) == ["Thu 07:00", "Fri 07:00", "Sun 09:00", "Mon 07:00"]
    assert due(cook) == ["Tue 10 07:00"]


@pytest.mark.parametrize(
    ("start", "time", "expected"),
    [
        ("2026-03-27 12:00", "7 am", ["Sat 07:00", "Sun 07:00", "Mon 07:00"]),
        ("2026-10-23 12:00", "7 am", ["Sat 07:00", "Sun 07:00", "Mon 07:00"]),
        ("2026-03-27 12:00", "1:30 am", ["Sat 01:30", "Sun 02:30", "Mon 01:30"]),  # Skipped.
        ("2026-10-23 12:00", "1:30 am", ["Sat 01:30", "Sun 01:30", "Mon 01:30"]),  # Comes twice.
    ],
)
def test_a_daily_alarm_rings_once_a_day_when_the_clocks_change(start, time, expected):
    cook = Cook(at=start)
    cook.say(f"set an alarm for {time} every day")
    assert rings_over(cook, 3) == expected


@pytest.mark.parametrize("weeks", [-3, 3])
def test_a_leap_of_the_clock_plans_alarms_anew_and_rings_none(cook, weeks):
    cook.say("wake me at seven every day")
    cook.say("set an alarm for five p m")
    cook.leap(weeks * 7 * DAY)
    assert (cook.rings, cook.kitchen.all(Missed)) == ([], [])
    assert rings_over(cook, 2) == ["Wed 17:00", "Thu 07:00", "Fri 07:00"]


def test_an_alarm_follows_a_change_of_time_zone(cook, zone):
    cook.say("wake me at seven")
    zone("Asia/Tokyo")
    assert rings_over(cook, 1) == ["Thu 07:00"]


def test_an_alarm_passed_long_ago_with_the_power_off_is_told_not_rung(cook):
    cook.say("wake me at seven every day")
    cook.reboot(off_s=5 * DAY)
    assert (cook.rings, due(cook)) == ([], ["Tue 10 07:00"])
    assert cook.say("what time is it").count("You missed your seven o'clock alarm") == 1


@pytest.mark.parametrize("silenced_first", [False, True])
def test_snooze_rings_again(cook, silenced_first):
    cook.say("set an alarm for eleven a m")
    cook.wait(HOUR)
    if silenced_first:
        cook.say("stop")
    cook.say("snooze for five minutes")
    cook.wait(299)
    assert cook.rings == []
    cook.wait(1)
    assert cook.rings == ["This is your eleven o'clock alarm."]


def test_turning_off_a_ringing_alarm_keeps_its_repeats(cook):
    cook.say("set an alarm for eleven a m every day")
    cook.wait(HOUR)
    cook.say("turn off the alarm")
    assert (cook.rings, due(cook)) == ([], ["Thu 05 11:00"])


def test_alarms_are_listed_and_cancelled_by_their_time(cook):
    cook.say("wake me at six")
    cook.say("wake me at eight every Monday and Friday")
    cook.say("remind me at noon to eat")
    assert "eight o'clock in the morning every Monday and Friday" in cook.say("what alarms are set")
    assert cook.say("cancel the alarm").startswith("Which one")
    cook.say("the one at six")
    assert due(cook) == ["Fri 06 08:00", "Wed 04 12:00"]
    cook.say("cancel all alarms")
    assert due(cook) == ["Wed 04 12:00"]
    cook.say("delete my reminder")
    assert due(cook) == []
