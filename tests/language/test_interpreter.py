from dataclasses import replace

import pytest

from appliance.floor.reading import Closure, Context, Question, Reading
from tests.skills.cook import Cook, built_in, request

read = built_in().interpreter.read


@pytest.mark.parametrize(
    ("words", "closure"),
    [
        ("set a", Closure.UNFINISHED),
        ("set a timer for", Closure.UNFINISHED),
        ("could you put a timer on for", Closure.UNFINISHED),
        ("add eggs and", Closure.UNFINISHED),
        ("set a timer", Closure.UNKNOWN),
        ("add eggs", Closure.UNKNOWN),
        ("set a timer for an hour", Closure.UNKNOWN),
        ("lovely weather", Closure.UNKNOWN),
        ("set a timer for ten minutes", Closure.OPEN),
        ("add eggs to my shopping list", Closure.CLOSED),
        ("cancel all timers", Closure.CLOSED),
    ],
)
def test_it_says_how_finished_the_words_sound(words, closure):
    assert read(words).closure is closure


def test_only_a_bare_stop_or_snooze_needs_no_wake_word():
    assert read("stop").stop and read("snooze").stop
    assert not any(read(words).stop for words in ("don't stop", "stop the timer", "bus stop"))


def test_a_listeners_noise_is_no_request():
    assert read("mm hmm") == Reading("mm hmm", backchannel=True)


@pytest.mark.parametrize(
    ("first", "then", "seconds"),
    [
        ("set a timer for ten minutes", "and thirty seconds", 630),
        ("set a timer for ten minutes please", "no twelve", 720),
        ("set a timer for twenty minutes", "no five minutes", 300),
        ("set a timer for twenty five minutes", "sorry six", 360),
        ("set a pasta timer for ten minutes", "make that an hour", 3600),
        ("set a timer for an hour", "and a half", 5400),
        ("i could do with a timer for ten minutes", "no twelve", 720),
    ],
)
def test_more_words_amend_a_fresh_request(first, then, seconds):
    earlier = read(first)
    reading = read(then, Context(amendable=earlier))
    assert reading.amends
    assert reading.meaning.slots == {**earlier.meaning.slots, "duration_s": seconds}


def test_an_answer_can_be_amended_too():
    cook = Cook()
    cook.say("set a rice timer")
    answer = read("ten minutes", Context(cook.question))
    reading = read("and thirty seconds", Context(amendable=answer))
    assert (reading.amends, reading.meaning.slots) == (True, {"name": "rice", "duration_s": 630})


@pytest.mark.parametrize(
    "then", ["what time is it", "thank you", "no way", "set a timer for two minutes"]
)
def test_other_words_amend_nothing(then):
    assert not read(then, Context(amendable=read("set a timer for ten minutes"))).amends


def test_the_pieces_of_a_request_may_come_in_any_order():
    orders = ("ten minutes, a timer, for the rice", "for the rice I'd like a timer of ten minutes")
    assert [request(words) for words in orders] == [request("ten minutes for the rice")] * 2


def test_an_action_found_among_stray_words_is_offered_and_a_question_is_just_answered():
    cook = Cook()
    assert cook.say("whack a timer on for ten minutes") == "Shall I set a timer for ten minutes?"
    assert cook.timers == []
    cook.say("yeah go ahead")
    assert cook.timers == [(None, 600)]
    assert cook.say("how many ounces in a pound of feathers, buddy").endswith("sixteen ounces.")


@pytest.mark.parametrize(
    "words",
    [
        "what time does the match start",
        "how long does rice keep",
        "who won the world cup in 2010",
        "give me a list of good films",
        "how many people live in Peru",
        "book a table for two at 7 pm",
        "what day is the bin collection",
    ],
)
def test_speech_meant_for_something_else_is_left_alone(words):
    assert request(words) is None


@pytest.mark.parametrize(
    ("answers", "seconds"),
    [(["yes"], [780]), (["no", "yes"], [1800]), (["no, thirty"], [1800]), (["no", "no"], [])],
)
def test_rival_hearings_are_offered_in_turn(answers, seconds):
    first, second = (
        replace(request(f"set a rice timer for {n} minutes"), heard=f"{n} minutes")
        for n in ("thirteen", "thirty")
    )
    doubted, cook = first.doubted(second), Cook()
    assert doubted.slots == {"name": "rice"}
    assert cook.mean(Reading(meaning=doubted)) == "Do you mean thirteen minutes?"
    for answer in answers:
        cook.say(answer)
    assert [left for _, left in cook.timers] == seconds


def test_a_question_that_is_not_ours_changes_nothing():
    assert read("volume two", Context(Question("Ready?", awaits=object()))) == read("volume two")
