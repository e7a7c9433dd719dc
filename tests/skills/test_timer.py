import pytest

from appliance.kitchen.records import Missed
from appliance.language.numbers import say_number
from appliance.skills.ringing import RINGS_FOR_S
from tests.skills.cook import request


@pytest.mark.parametrize(
    ("words", "name", "seconds"),
    [
        ("hey Jarvis, set a pasta timer for ten minutes", "pasta", 600),
        ("set a timer for an hour and a half", None, 5400),
        ("give me three quarters of an hour", None, 2700),
        ("timer for one hour twenty", None, 4800),
        ("set a dough timer for two days", "dough", 172800),
        ("six minutes for the eggs", "eggs", 360),
        ("set a timer for ten, no, twelve minutes", None, 720),
        ("set a 1.5 hour sweet potato timer", "sweet potato", 5400),
        ("timer for two and a half minutes called bibimbap", "bibimbap", 150),
        ("would you mind starting a timer, say 90 seconds", None, None),
        ("for the rice, twenty minutes on a timer would be great", "rice", 1200),
        ("let me know when half an hour has gone by", None, 1800),
    ],
)
def test_a_timer_is_set_however_it_is_asked_for(cook, words, name, seconds):
    cook.say(words)
    if seconds is None:  # A stray word: it is offered first.
        assert cook.timers == []
        cook.say("yes")
        seconds = 90
    assert cook.timers == [(name, seconds)]


def test_every_number_of_minutes_is_read_exactly():
    for minutes in range(1, 181):
        for number in (minutes, say_number(minutes)):
            assert request(f"set a timer for {number} minutes").slots == {
                "duration_s": minutes * 60
            }


def test_the_name_and_the_length_are_read_back(cook):
    assert cook.say("set a pasta timer for ten minutes") == "Timer set. Ten minutes for the pasta."


@pytest.mark.parametrize(
    "words",
    [
        "don't set a timer",
        "do not set a timer for ten minutes",
        "I don't need a ten minute timer",
        "set no timer for ten minutes",
        "I set a timer for ten minutes",
        "did you set a timer for ten minutes",
        "she set a ten minute timer",
        "it takes ten minutes",
        "put it in for ten minutes",
        "ten minutes",
        "set a timer for ten fifteen minutes",
        "set a timer for [unk] ten minutes",
        "set a timer for zero minutes",
        "set a timer for 500 hours",
    ],
)
def test_what_is_not_plainly_an_order_sets_no_timer(cook, words):
    cook.say(words)
    assert cook.timers == []


def test_a_missing_length_is_asked_for(cook):
    assert cook.say("set an egg timer") == "For how long?"
    cook.say("um, six and a half minutes please")
    assert cook.timers == [("egg", 390)]


def test_a_missing_unit_is_offered_as_minutes(cook):
    assert cook.say("set a timer for ten") == "Shall I set a timer for ten minutes?"
    assert cook.say("no") == "Okay."
    assert cook.timers == []


def test_a_paused_timer_keeps_its_time_even_over_a_reboot(cook):
    cook.say("set a timer for ten minutes")
    cook.wait(60)
    cook.say("pause the timer")
    cook.wait(3600)
    cook.reboot(off_s=500)
    assert "paused" in cook.say("how long is left")
    cook.say("resume timer")
    cook.wait(40)
    assert cook.timers == [(None, 500)]


def test_all_timers_pause_and_resume_together(cook):
    cook.say("five minutes for the eggs")
    cook.say("ten minutes for the rice")
    cook.say("pause all timers")
    cook.wait(100)
    cook.say("resume the timers")
    cook.wait(10)
    assert cook.timers == [("eggs", 290), ("rice", 590)]


def test_time_is_added_and_taken_off(cook):
    cook.say("five minutes for the eggs")
    cook.say("ten minutes for the rice")
    assert cook.say("add two minutes") == "Which one: the eggs timer or the rice timer?"
    assert "Seven minutes left" in cook.say("the egg one")
    cook.say("take thirty seconds off the rice timer")
    assert "haven't changed" in cook.say("take an hour off the rice")
    assert cook.timers == [("eggs", 420), ("rice", 570)]


def test_a_timer_restarts_or_takes_a_new_length(cook):
    cook.say("set a timer for ten minutes")
    cook.wait(100)
    cook.say("restart the timer")
    assert cook.timers == [(None, 600)]
    cook.say("change the timer to four minutes")
    assert cook.timers == [(None, 240)]


@pytest.mark.parametrize(
    ("answer", "left"), [("the first", [600]), ("the last one", [540]), ("both", [])]
)
def test_two_equal_timers_are_told_apart_when_cancelling(cook, answer, left):
    cook.say("set a timer for ten minutes")
    cook.wait(60)
    cook.say("set a timer for ten minutes")
    assert "nine minutes left" in cook.say("cancel the ten minute timer")
    cook.say(answer)
    assert [remaining for _, remaining in cook.timers] == left


def test_cancelling_a_timer_that_is_not_there_spares_the_one_that_is(cook):
    cook.say("ten minutes for the rice")
    assert cook.say("cancel the pasta timer") == "There's no such timer. I have the rice timer."
    cook.say("cancel all timers")
    assert cook.timers == []


def test_the_ring_names_its_timer_and_stop_ends_it(cook):
    cook.say("ten minutes for the rice")
    cook.wait(599)
    assert cook.rings == []
    cook.wait(1)
    assert cook.rings == ["Your rice timer is done."]
    cook.say("stop")
    assert cook.rings == []


@pytest.mark.parametrize("silenced_first", [False, True])
def test_stop_the_timer_means_the_one_that_rings(cook, silenced_first):
    cook.say("five minutes for the eggs")
    cook.say("ten minutes for the rice")
    cook.wait(300)
    if silenced_first:
        cook.say("stop")
    cook.say("stop the timer")
    assert (cook.rings, cook.timers) == ([], [("rice", 300)])


def test_a_timer_that_has_just_rung_can_be_given_more_time(cook):
    cook.say("five minutes for the eggs")
    cook.wait(300)
    cook.say("two more minutes")
    assert (cook.rings, cook.timers) == ([], [("eggs", 120)])


def test_an_unanswered_ring_ends_and_is_told_once_with_the_next_reply(cook):
    cook.say("five minutes for the eggs")
    cook.wait(300)
    cook.wait(RINGS_FOR_S + 1)
    cook.wait(600)
    assert (cook.rings, len(cook.kitchen.all(Missed))) == ([], 1)
    assert cook.say("what time is it").endswith("You missed your eggs timer, fifteen minutes ago.")
    assert cook.kitchen.all(Missed) == []


def test_a_timer_that_ran_out_while_the_device_was_off_rings_as_late(cook):
    cook.say("five minutes for the eggs")
    cook.reboot(off_s=7500)
    assert cook.rings == ["Your eggs timer is done. I'm late: that was two hours ago."]


@pytest.mark.parametrize("weeks", [-3, 3])
def test_a_countdown_ignores_the_wall_clock(cook, weeks):
    cook.say("five minutes for the eggs")
    cook.leap(weeks * 7 * 86400)
    assert (cook.rings, cook.timers) == ([], [("eggs", 300)])


def test_idle_time_leaves_the_very_same_kitchen(cook):
    cook.say("five minutes for the eggs")
    cook.say("wake me at seven")
    before = cook.kitchen
    cook.wait(1)
    assert cook.kitchen is before
