"""Spoken requests, through the real models."""

import functools
import subprocess
import sys

import pytest

from appliance.audio.pcm import BLOCK, Reframer
from appliance.kitchen.store import FILE, Store
from appliance.language.lexicon import groceries
from appliance.skills.lists import items_on
from appliance.speech.decoder import Hearing, Model, Word
from appliance.speech.doubt import disputed, rival_numbers
from appliance.speech.model_files import ModelFiles
from appliance.understand import Listener
from tests.rig import models, people
from tests.rig.room import Kitchen
from tests.skills.cook import built_in


@functools.cache
def listener():
    return Listener(models.config(), built_in().interpreter)


def heard(text, person="john"):
    return listener().understand(Reframer(BLOCK)(people.script(0.3, text, person=person))).meaning


def test_the_speech_model_knows_every_grocery():
    model = Model(ModelFiles(models.config()).recogniser())
    assert [word for name in groceries() for word in name.split() if not model.knows(word)] == []


@pytest.mark.parametrize(
    ("text", "intent", "slots"),
    [
        ("Resume timer.", "timer.resume", {}),
        ("Add apples to my shopping list.", "list.add", {"items": ["apples"]}),
        ("Add pasta to my shopping list.", "list.add", {"items": ["pasta"]}),
        ("Add picture frames to my shopping list.", "list.add", {"items": ["picture frames"]}),
        ("Give me three quarters of an hour.", "timer.start", {"duration_s": 2700}),
        ("Would you mind telling me the time?", "clock.time", {}),
        ("Remind me to ring the dentist in ten minutes.", "timer.start", {"duration_s": 600}),
    ],
)
def test_a_spoken_request_is_understood(text, intent, slots):
    request = heard(text)
    assert request.intent == intent and slots.items() <= request.slots.items()


@pytest.mark.parametrize(
    "text",
    [
        "Don't set a timer for ten minutes.",
        "Make me a triple shot dark roast latte.",
        "My sister is coming over on Saturday.",
    ],
)
def test_other_speech_is_not_forced_onto_the_grammar(text):
    assert heard(text) is None


@pytest.mark.parametrize(
    ("words", "minutes"), [("thirteen", 13), ("thirty", 30), ("sixty", 60), ("ninety", 90)]
)
@pytest.mark.parametrize("person", ["john", "linda"])
def test_a_confusable_number_is_either_right_or_asked_about(words, minutes, person):
    request = heard(f"Set a timer for {words} minutes.", person)
    assert {"duration_s": minutes * 60} in [guess.slots for guess in request.guesses or [request]]


def hearing(text, score):
    return Hearing(tuple(Word(word, 0, 0) for word in text.split()), score)


@pytest.mark.parametrize(
    ("best", "other", "lead", "likelier"),
    [
        ("sixteen minutes", "sixty minutes", 0.5, [True]),
        ("sixteen minutes", "sixty minutes", 3, [False]),
        ("sixteen minutes", "sixty minutes", 4.5, []),
        ("sixty minutes", "sixteen minutes", 3, []),
        ("five minutes", "nine minutes", 0.5, [False]),
        ("five minutes", "nine minutes", 3, []),
        ("five minutes", "five minute", 0.1, []),
    ],
)
def test_a_number_needs_a_lead_over_its_rival_and_a_teen_the_longest(best, other, lead, likelier):
    rivals = rival_numbers(hearing(best, lead), [hearing(other, 0)], lambda one: one.score)
    assert [flag for _, flag in rivals] == likelier


def test_the_question_names_the_whole_number():
    said = "a timer for one hundred and {} minutes please"
    words, other = (said.format(number).split() for number in ("fifteen", "fifty"))
    assert disputed(words, other) == "one hundred and fifteen minutes"


def test_questions_are_answered_without_the_wake_word():
    kitchen = Kitchen()
    kitchen.ask("Hey Jarvis, set a rice timer.")
    kitchen.ask(0.5, "Twelve minutes.")
    kitchen.ask(0.5, "Add eggs, peanut butter and two lemons to my shopping list.")
    assert kitchen.timers() == [("rice", 720)], kitchen.log()
    listed = items_on(kitchen.appliance.keeper.kitchen, "shopping")
    assert [item.text for item in listed] == ["eggs", "peanut butter", "two lemons"]
    kitchen.ask(0.5, "Clear the shopping list.")
    kitchen.ask(0.5, "Yes.")
    assert items_on(kitchen.appliance.keeper.kitchen, "shopping") == [], kitchen.log()


def test_every_kind_of_record_outlasts_a_restart_and_the_list_can_be_printed(cook, tmp_path):
    for words in ("timer for one second", "wake me at six on weekdays", "add rice and jam"):
        cook.say(words)
    cook.wait(1)
    for words in ("snooze", "timer for one second", "put nails on my hardware list"):
        cook.say(words)
    cook.wait(1)
    cook.say("stop")
    Store(tmp_path / FILE).save(cook.kitchen)
    assert Store(tmp_path / FILE).saved == cook.kitchen
    assert {kind for kind, _ in cook.kitchen.records} == {"alarm", "item", "snoozed", "silenced"}

    (config := tmp_path / "config.yaml").write_text("state_dir: .")
    command = [sys.executable, "-m", "appliance", "list", "--config", config]
    assert subprocess.check_output(command, text=True) == "rice\njam\n"
    assert subprocess.check_output([*command, "Hardware"], text=True) == "nails\n"
