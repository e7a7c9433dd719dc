import pytest

from appliance.fakes import Answer
from appliance.floor import events
from appliance.floor.commands import Pause
from appliance.floor.items import Announcement
from tests.floor.stage import CHATTER, ECHO, LINES, MM_HM, NOISE, STOP, STORY, TIME, TIMER, Stage


def telling_the_story(**manners):
    stage = Stage(**manners)
    stage.ask(STORY)
    stage.wait(1.5)
    return stage


def test_the_first_thing_that_speech_onset_does_is_pause_the_reply():
    stage = telling_the_story()
    assert stage.floor.handle(events.SpeechBegan(stage.now), stage.now)[0] == Pause()


def test_a_recognised_request_cuts_however_short_and_is_heard_from_its_first_syllable():
    stage = telling_the_story()
    onset = stage.now
    stage.speak(TIME, seconds=0.2)
    assert (stage.state, stage.hearing.listening.since) == ("listening", onset)
    stage.until("idle")
    assert stage.said == [LINES[0], "It's noon."]


def test_half_a_second_of_speech_cuts_and_cancels_the_generation():
    stage = Stage()
    stage.answering.sentence_s = 2
    stage.ask(STORY)
    stage.begin()
    assert stage.until("listening") == pytest.approx(0.5, abs=0.02)
    assert stage.answering.open_sources == set()


@pytest.mark.parametrize("reading", [NOISE, MM_HM, CHATTER])
def test_anything_less_lets_the_reply_carry_on_unflagged(reading):
    stage = telling_the_story()
    stage.speak(reading, seconds=0.3)
    assert stage.speaking.paused
    stage.until("idle")
    assert stage.history[1:] == [("device", " ".join(LINES))]


def test_a_drawn_out_mm_hm_is_not_asked_about():
    stage = telling_the_story()
    stage.speak(MM_HM, seconds=0.8)
    stage.until("idle")
    assert stage.said == LINES


@pytest.mark.parametrize("ending", [events.Typed(TIME), events.Shutdown()])
def test_a_paused_reply_never_resumes_after_a_newer_one_or_shutdown(ending):
    stage = telling_the_story()
    stage.speak(NOISE, seconds=0.2)
    stage.tell(ending)
    stage.wait(10)
    assert (stage.events("resume"), LINES[1] in stage.said) == ([], False)


@pytest.mark.parametrize(("reading", "said"), [(NOISE, LINES), (TIME, ["It's noon."])])
def test_speech_while_thinking_holds_back_the_first_sound(reading, said):
    stage = Stage(speculation=False)
    stage.speaking.synthesis_s = 0.2
    stage.wake()
    stage.speak(STORY)
    stage.until("thinking")
    stage.speak(reading, seconds=0.4)
    assert stage.speaking.begun == []
    stage.until("idle")
    assert stage.said == said


def test_the_watch_covers_the_gaps_between_sentences():
    stage = Stage()
    stage.answering.sentence_s = 3
    stage.ask(STORY)
    stage.wait(2)
    stage.speak(TIME)
    stage.until("idle")
    assert stage.said == [LINES[0], "It's noon."]


def test_with_software_cancelling_onset_is_believed_only_after_the_grace_period():
    stage = Stage(hardware_aec=False)
    stage.ask(STORY)
    stage.begin()
    stage.wait(0.33)
    assert not stage.speaking.paused
    stage.wait(0.04)
    assert stage.speaking.paused


def test_with_hardware_cancelling_there_is_no_grace_period_unless_one_is_set():
    for manners, paused in (({}, True), ({"barge_in_grace_s": 1}, False)):
        stage = Stage(**manners)
        stage.ask(STORY)
        stage.begin()
        assert stage.speaking.paused is paused


def test_an_action_that_has_begun_finishes_despite_a_cut_and_its_failure_is_still_told():
    stage = Stage()
    stage.answering.action_s, stage.answering.trouble = 3, "That failed."
    stage.wake()
    stage.speak(TIMER)
    stage.until("thinking")
    stage.speak(TIME)
    stage.wait(10)
    assert stage.answering.done == ["start 600"]
    assert stage.history[0] == ("person", TIMER.text)
    assert stage.said == ["It's noon.", "That failed."]


@pytest.mark.parametrize("seconds", [0.2, 1])
def test_interruptions_that_prove_to_be_echo_end_full_duplex_and_the_reply_finishes(seconds):
    stage = telling_the_story()
    for _ in range(2):
        stage.speak(ECHO, seconds)
        stage.wait(0.6)
    assert (stage.floor.full_duplex, stage.events("echo_leak")) == (False, [{}])
    stage.until("idle")
    assert stage.said == LINES


def test_in_half_duplex_nothing_said_over_a_reply_becomes_a_turn():
    stage = telling_the_story(full=False)
    stage.speak(TIME)
    stage.until("idle")
    assert (stage.said, stage.events("pause")) == (LINES, [])


def test_in_half_duplex_the_follow_up_hears_nothing_from_before_the_reply_ended():
    stage = telling_the_story(full=False)
    stage.begin()
    stage.until("listening")
    ended = stage.now
    stage.wait(0.5)
    listen = stage.hearing.listening
    assert not listen.stop_only
    assert listen.since - listen.lead_in_s >= ended - 0.01


def test_in_half_duplex_an_echo_that_dies_away_starts_no_turn():
    stage = telling_the_story(full=False)
    stage.begin()
    stage.until("listening")
    stage.wait(0.25)
    assert stage.hearing.listening.stop_only


def test_in_half_duplex_a_request_begun_under_the_reply_is_asked_for_again():
    stage = telling_the_story(full=False)
    stage.begin()
    stage.until("listening")
    stage.speak(TIMER)
    stage.until("idle")
    assert (stage.answering.done, stage.said[3]) == ([], "Sorry, I missed that.")


def test_stop_is_heard_inside_the_grace_period_and_over_a_name_that_contains_it():
    stage = Stage(hardware_aec=False)
    stage.tell(Announcement("Christopher, dinner is on the table."))
    stage.speak(STOP, seconds=0.3)
    stage.until("idle")
    assert stage.said == []


def test_a_cut_reply_does_not_report_success_before_its_action_is_done():
    stage = Stage(empty_turn={"interrupted_prompt": None})
    stage.answering.action_s, stage.answering.trouble = 4, "That failed."
    stage.tell(events.Typed(TIMER))
    stage.speak(NOISE)
    stage.wait(10)
    assert stage.said == ["That failed."]
    assert [r["text"] for r in stage.events("reply") if r["typed"]] == ["That failed."]


def test_a_drawn_out_mm_hm_recognised_in_time_does_not_even_cut():
    stage = telling_the_story()
    stage.begin()
    stage.hearing.guess(MM_HM)
    stage.speak(MM_HM, seconds=0.8)
    stage.until("idle")
    assert stage.history[1:] == [("device", " ".join(LINES))]


@pytest.mark.parametrize(
    "interrupt",
    [lambda s: s.tell(events.Pressed()), Stage.wake, lambda s: s.speak(STOP, seconds=0.3)],
    ids=["button", "wake word", "stop"],
)
def test_in_half_duplex_these_still_interrupt(interrupt):
    stage = telling_the_story(full=False)
    interrupt(stage)
    stage.wait(2)
    assert stage.said == LINES[:1]
    assert stage.history[1][-1] == "cut"


@pytest.mark.parametrize("full", [True, False])
def test_the_wake_word_is_ignored_while_the_device_itself_is_saying_it(full):
    stage = Stage(full=full)
    stage.answering.answer = lambda _: Answer("Just say, hey Jarvis.")
    stage.ask(TIME)
    stage.wait(1.3)
    stage.wake()
    assert len(stage.events("wake")) == 1


def test_stop_is_ignored_while_the_device_itself_is_saying_it():
    stage = Stage(full=False)
    stage.answering.answer = lambda _: Answer("Do not stop stirring the sauce.")
    stage.ask(TIME)
    stage.speak(STOP, seconds=0.3)
    stage.until("idle")
    assert stage.said == ["Do not stop stirring the sauce."]
