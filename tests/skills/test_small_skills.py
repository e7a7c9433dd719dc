import json
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.kitchen.records import Volume
from appliance.language.words import GLUE, WEIGHTY
from appliance.skills.clock.places import well_known
from appliance.skills.help import EXAMPLES
from tests.skills.cook import Cook, built_in, request


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what time is it", "It's ten o'clock."),
        ("have you got the time", "It's ten o'clock."),
        ("what's the time in Tokyo", "In Tokyo it's seven o'clock in the evening."),
        ("time in Kathmandu", "In Kathmandu it's three forty five in the afternoon."),
        ("what time is it in Paris, Texas", "four o'clock in the morning."),
        ("what time is it in Kiritimati", "midnight on Thursday."),
        ("what time is it in Brazil", "Brazil has several time zones. Which city?"),
        ("what time is it in Narnia", "I don't know the time in Narnia."),
        ("what's the date", "It's Wednesday, the fourth of March."),
        ("in three weeks, what day will it be", "It will be Wednesday, the twenty fifth of March."),
        ("what was the date yesterday", "It was Tuesday, the third of March."),
        ("what year is it", "two thousand and twenty six"),
    ],
)
def test_it_tells_the_time_and_the_date(cook, question, answer):
    assert answer in cook.say(question)


def test_every_place_has_a_real_time_zone():
    assert all(ZoneInfo(zone) for zone in well_known().values())


@pytest.mark.parametrize(
    ("words", "level"),
    [
        ("volume three", 3),
        ("turn the volume up to 4", 4),
        ("set the volume to 50%", 5),
        ("louder please", 8),
        ("turn it up by five", 10),
        ("you're too loud", 6),
        ("turn it down by nine", 1),
        ("mute the sound", 0),
        ("volume eleven", 7),
        ("don't turn the volume up", 7),
        ("turn up the heat", 7),
        ("what's the volume", 7),
    ],
)
def test_the_volume_stays_between_zero_and_ten(cook, words, level):
    cook.say(words)
    assert cook.kitchen.the(Volume).level == level


def test_repeat_says_the_last_reply_and_does_nothing_twice(cook):
    assert cook.say("say that again") == "I haven't said anything lately."
    reply = cook.say("set a timer for ten minutes")
    assert cook.say("sorry, I didn't quite catch that") == reply
    assert len(cook.timers) == 1


def test_a_repeated_question_can_still_be_answered(cook):
    cook.say("set a rice timer")
    assert cook.say("pardon") == "For how long?"
    cook.say("ten minutes")
    assert cook.timers == [("rice", 600)]


def test_undo_takes_back_the_last_change(cook):
    assert cook.say("undo") == "There's nothing to undo."
    cook.say("ten minutes for the rice")
    cook.say("cancel the timer")
    cook.say("undo that")
    assert cook.timers == [("rice", 600)]


def test_every_example_that_help_gives_is_understood(cook):
    assert "help with timers" in cook.say("what can you do")
    for topic, examples in EXAMPLES.items():
        assert examples[0] in cook.say(f"help with {topic}")
        assert all(request(example) for example in examples)


_WORDS = sorted({word for line in built_in().interpreter.grammar()[::9] for word in line.split()})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text(max_size=80)
    | st.text("0123456789 :/.-+%$,apm½", max_size=40)
    | st.lists(st.sampled_from(_WORDS + sorted(GLUE | WEIGHTY)), max_size=12).map(" ".join)
)
def test_any_text_at_all_gets_a_plan(text):
    assert isinstance(Cook().say(text), str)


def test_every_sentence_of_the_grammar_gets_a_plan_and_slots_that_are_json():
    cook = Cook()
    for sentence in cook.catalogue.interpreter.grammar()[::3]:
        reading = cook.catalogue.interpreter.read(sentence)
        json.dumps(reading.meaning and reading.meaning.slots, allow_nan=False)
        assert not any(character.isdigit() for character in cook.mean(reading)), sentence
