"""The real models in the simulated room: the ways in which such devices are known to fail."""

import numpy as np
import pytest

from appliance.audio import sounds
from appliance.audio.pcm import RATE
from appliance.trouble import Trouble
from tests.rig import people
from tests.rig.people import stretches, transcribe
from tests.rig.room import FULL, STORY, Kitchen

BOTH = pytest.mark.parametrize("audio", [{}, FULL], ids=["half", "full"])


def ringing(**conditions):
    kitchen = Kitchen(**conditions)
    kitchen.ask("Hey Jarvis, set a timer for nine seconds.")
    kitchen.wait(15, until=lambda: kitchen.events("ring"))
    assert kitchen.events("ring"), kitchen.log()
    return kitchen


def telling_the_story(**conditions):
    kitchen = Kitchen(**conditions)
    kitchen.say("Hey Jarvis, tell me the story.")
    kitchen.until("speaking", 2)
    return kitchen


def heard_in_full(kitchen):
    said = [u for u in kitchen.floor.history.recall() if u.speaker == "device"]
    return said[-1].text.endswith("woke up hungry.") and not said[-1].cut


@pytest.mark.parametrize("person", ["john", "cori"])
def test_a_request_in_one_breath_is_answered_aloud(person):
    kitchen = Kitchen(echo_db=0)
    kitchen.ask("Hey Jarvis, set a pasta timer for ten minutes.", person=person)
    assert kitchen.timers() == [("pasta", 600)]
    assert "ten minutes" in transcribe(kitchen.aloud())
    assert kitchen.events("timings")[0]["draft_used"]


def test_any_gap_after_the_wake_word_gives_the_same_result_and_delay():
    delays = []
    for gap_s in (0, 0.1, 0.3, 1):
        kitchen = Kitchen(echo_db=0)
        asked = kitchen.say("Hey Jarvis.", gap_s, "Set a timer for twelve minutes.")
        delays.append(kitchen.until("speaking", 3) - asked)
        assert kitchen.timers() == [(None, 720)], kitchen.log()
    assert max(delays) - min(delays) < 0.08


@pytest.mark.parametrize("gap_s", [0.15, 0.2, 0.3])
def test_the_wake_cue_echoing_into_the_microphone_changes_nothing(gap_s):
    heard = []
    for echo_db in (None, 10):
        kitchen = Kitchen(echo_db=echo_db, audio={"aec": "none"})
        kitchen.ask("Hey Jarvis.", gap_s, "Twelve minute timer.", person="cori")
        heard.append((kitchen.events("transcript")[0]["text"], kitchen.timers()))
    assert heard[0] == heard[1] and kitchen.timers() == [(None, 720)]


def test_a_pause_in_an_unfinished_request_is_waited_out():
    kitchen = Kitchen()
    kitchen.ask("Hey Jarvis, set a timer for,", 1.1, "eight minutes.")
    assert (kitchen.timers(), len(kitchen.replies())) == ([(None, 480)], 1)


@BOTH
def test_a_reply_that_contains_the_wake_word_and_stop_starts_no_turn(audio):
    kitchen = Kitchen(echo_db=0, audio=audio)
    kitchen.ask("Hey Jarvis, how does this work?")
    kitchen.until("idle")
    assert len(kitchen.events("wake")) == len(kitchen.events("transcript")) == 1, kitchen.log()
    assert "all there is" in transcribe(kitchen.aloud())


@pytest.mark.parametrize("audio", [{}, {"aec": "none"}, FULL], ids=["software", "none", "full"])
@pytest.mark.parametrize("request_", ["Set a timer.", "Set a timer for ten minutes."])
def test_with_a_speaker_a_second_late_it_does_not_answer_itself(audio, request_):
    kitchen = Kitchen(echo_db=0, delay_s=1, audio=audio)
    kitchen.ask(f"Hey Jarvis, {request_}")
    kitchen.until("idle")
    assert len(kitchen.events("transcript")) == 1, kitchen.log()
    assert {reply["kind"] for reply in kitchen.events("reply")} == {"answer"}


@pytest.mark.parametrize("echo_db", [-15, 0])
def test_a_canceller_that_leaks_is_caught_and_the_reply_finishes(echo_db):
    kitchen = telling_the_story(echo_db=echo_db, audio=FULL)
    kitchen.until("idle")
    duplex = kitchen.appliance.status()["duplex"]
    assert duplex["mode"] == "half" and "leaks" in duplex["reason"], kitchen.log()
    assert heard_in_full(kitchen) and kitchen.replies()[0] == STORY
    assert len(kitchen.events("transcript")) == 1


def test_full_duplex_works_on_software_cancelling():
    kitchen = telling_the_story(echo_db=0, audio={"duplex": "full"})
    kitchen.wait(4)
    assert kitchen.events("pause") == []
    kitchen.ask("Set a timer for six minutes.")
    assert kitchen.timers() == [(None, 360)], kitchen.log()
    assert kitchen.appliance.status()["duplex"]["mode"] == "full"


@BOTH
@pytest.mark.parametrize("delay_s", [0.15, 0.3])
def test_an_answer_in_the_first_moments_of_listening_is_acted_on(audio, delay_s):
    kitchen = Kitchen(echo_db=None if audio else 0, audio=audio)
    kitchen.ask("Hey Jarvis, set a timer.")
    kitchen.ask(delay_s, "Five minutes.")
    assert kitchen.timers() == [(None, 300)], kitchen.log()
    kitchen.say(delay_s, "Stop.")
    kitchen.until("idle", 1)


def test_twenty_empty_turns_each_end_idle_and_dark_and_the_next_request_works():
    kitchen = Kitchen(echo_db=0, turns={"silence_timeout_s": 1})
    for count in range(1, 21):
        kitchen.say("Hey Jarvis.", 1.6)
        assert len(kitchen.events("wake")) == count
        assert (kitchen.floor.state, kitchen.events("look")[-1]["look"]) == ("idle", "idle")
    assert kitchen.replies() == []
    kitchen.ask("Hey Jarvis, set a timer for three minutes.")
    assert kitchen.timers() == [(None, 180)]


@pytest.mark.parametrize("aec", ["software", "none"])
@pytest.mark.parametrize("after_s", [3.3, 4.4, 5.1])
def test_stop_silences_a_ring_over_its_own_echo(aec, after_s):
    kitchen = ringing(echo_db=0, audio={"aec": aec})
    kitchen.wait(after_s)
    stopped = kitchen.say("Stop.", person="cori")
    kitchen.wait(4)
    assert stretches(kitchen.aloud(stopped + 0.8)) == [], kitchen.log()


def test_a_ring_does_not_stop_itself_and_other_talk_does_not_stop_it():
    kitchen = ringing(echo_db=5, audio={"aec": "none"})
    kitchen.say(4, "Pass me the stock pot.", 2, "We should stop at the shop on the way.", 20)
    assert kitchen.events("ring_over") == [], kitchen.log()


def test_stop_does_nothing_when_idle():
    kitchen = Kitchen()
    kitchen.ask("Hey Jarvis, set a timer for ten minutes.")
    idle = kitchen.until("idle")
    kitchen.say("Stop.", 2)
    assert (kitchen.timers(), stretches(kitchen.aloud(idle))) == ([(None, 600)], [])


@pytest.mark.parametrize("way", ["Stop.", "Hey Jarvis, stop.", "Hey Jarvis, stop the timer.", None])
def test_however_a_ring_is_dismissed_the_next_reply_is_as_loud_as_before(way):
    kitchen = ringing(echo_db=0)
    before = np.abs(kitchen.aloud(0, kitchen.loop.now() - 1)).max()
    kitchen.wait(3.3)
    kitchen.say(way) if way else kitchen.appliance.press()
    kitchen.wait(2)
    assert kitchen.events("ring_over"), kitchen.log()
    dismissed = kitchen.until("idle")
    kitchen.ask("Hey Jarvis, set a timer for nine seconds.")
    assert np.abs(kitchen.aloud(dismissed)).max() == pytest.approx(before, rel=0.05)


@BOTH
@pytest.mark.parametrize("early_s", [1.2, 2.2, 4], ids=["listening", "answering", "speaking"])
def test_a_timer_that_runs_out_mid_request_spoils_neither(audio, early_s):
    kitchen = Kitchen(echo_db=None if audio else 0, audio=audio)
    kitchen.ask("Hey Jarvis, set a timer for fifteen seconds.")
    kitchen.wait(kitchen.appliance.status()["timers"][0]["remaining_s"] - early_s)
    kitchen.ask("Hey Jarvis, tell me the story.")
    assert heard_in_full(kitchen), kitchen.log()
    ended = kitchen.loop.now()
    kitchen.wait(8)
    assert kitchen.replies().count(STORY) == 1 and "done" in kitchen.replies()[-1]
    assert stretches(kitchen.aloud(ended))[-1][1] > 8 - sounds.RING_CYCLE_S


@pytest.mark.parametrize("words", ["Stop.", "Hey Jarvis."])
def test_in_half_duplex_stop_and_the_wake_word_are_heard_over_a_reply(words):
    kitchen = telling_the_story(echo_db=0)
    said = kitchen.say(2.3, words, 2)
    assert stretches(kitchen.aloud(said - 1.3)) == [], kitchen.log()


def test_clatter_and_coughs_before_and_during_a_reply_leave_it_whole_and_single():
    kitchen = Kitchen(audio=FULL)
    kitchen.say(people.clatter(2), "Hey Jarvis, tell me the story.", 0.05, people.cough())
    kitchen.say(people.clatter(3, seed=1), people.cough(1), 1, people.clatter(3, seed=2))
    kitchen.until("idle")
    assert kitchen.replies() == [STORY] and heard_in_full(kitchen), kitchen.log()


@pytest.mark.parametrize("pause_s", [0.1, 0.5, 0.9])
def test_ten_minutes_a_pause_and_thirty_seconds_is_one_timer(pause_s):
    kitchen = Kitchen(audio=FULL)
    kitchen.say("Hey Jarvis, set a timer for ten minutes", pause_s, "and thirty seconds.")
    kitchen.until("idle")
    assert kitchen.timers() == [(None, 630)], kitchen.log()


def test_a_correction_just_after_the_answer_replaces_the_timer():
    kitchen = Kitchen(audio=FULL)
    kitchen.say("Hey Jarvis, set a timer for ten minutes.", 0.6, "No, twelve.")
    kitchen.until("idle")
    assert kitchen.timers() == [(None, 720)], kitchen.log()


def test_a_cut_reply_is_remembered_as_far_as_the_speaker_played_it():
    kitchen = telling_the_story(audio=FULL)
    cut = kitchen.say(4.4) + 0.3
    kitchen.ask("What time is it?")
    remembered = kitchen.floor.history.recall()[1]
    played = transcribe(kitchen.aloud(0, cut)).split()
    assert remembered.cut and abs(len(remembered.text.split()) - len(played)) <= 2


def test_a_speaker_that_swallows_its_first_moments_still_plays_a_whole_reply():
    kitchen = Kitchen()
    kitchen.ask("Hey Jarvis, set a timer for two minutes.")
    kitchen.wait(0.2)
    played = kitchen.aloud()
    # The one stream has been open since the start, so what a device drops on opening is silence.
    assert len(played) == pytest.approx(kitchen.loop.now() * RATE, abs=1)
    assert transcribe(played[RATE:]).endswith("set two minutes")


def test_while_muted_no_sound_reaches_a_model():
    kitchen = Kitchen()
    kitchen.say("Hey Jarvis, set a timer for")
    kitchen.appliance.set_muted(True)
    kitchen.say("ten minutes.", 1, "Hey Jarvis, what time is it?")
    kitchen.appliance.set_muted(False)
    kitchen.wait(3)
    assert (len(kitchen.events("wake")), kitchen.replies()) == (1, [])


def test_a_request_nothing_takes_is_answered_with_an_apology_and_does_nothing():
    kitchen = Kitchen()
    kitchen.ask("Hey Jarvis, why do onions make people cry?")
    assert "understand" in kitchen.replies()[0] and kitchen.timers() == []


@pytest.mark.parametrize("gap_s", [-0.4, -0.15, 0, 0.05])
def test_an_answer_on_the_heels_of_the_question_is_right_or_asked_for_again(gap_s):
    kitchen = Kitchen(echo_db=-10)
    kitchen.say("Hey Jarvis, set a timer.")
    kitchen.until("speaking")
    question_s = len(kitchen.models.voice.speak(kitchen.replies()[0], RATE)) / RATE
    kitchen.say(question_s + gap_s, "Twenty five minutes.", 2)
    asked_again = "missed that" in kitchen.replies()[-1]
    assert kitchen.timers() == ([] if asked_again else [(None, 1500)]), kitchen.log()
    assert gap_s < 0.05 or not asked_again


def test_a_stop_meant_for_a_reply_spares_a_timer_that_has_not_yet_rung():
    kitchen = Kitchen(echo_db=0)
    kitchen.ask("Hey Jarvis, set a timer for ten seconds.")
    kitchen.say(0.5, "Tell me the story.")
    kitchen.wait(kitchen.appliance.status()["timers"][0]["remaining_s"] - 0.25)
    kitchen.say("Stop.", 4)
    assert kitchen.events("cut") and kitchen.floor.ringing, kitchen.log()


def test_a_correction_can_itself_be_corrected():
    kitchen = Kitchen(audio=FULL)
    kitchen.say("Hey Jarvis, set a timer for ten minutes.", 0.6, "No, twelve.", 0.7, "No, eleven.")
    kitchen.until("idle")
    assert kitchen.timers() == [(None, 660)], kitchen.log()


def test_a_closed_mute_switch_cannot_be_overruled():
    kitchen = Kitchen()
    kitchen.appliance.flip_mute_switch(True)
    with pytest.raises(Trouble, match="mute switch is closed"):
        kitchen.appliance.set_muted(False)
    assert kitchen.appliance.status()["muted"]
