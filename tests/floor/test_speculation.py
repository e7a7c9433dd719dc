from dataclasses import replace

import pytest

from appliance.floor import events
from appliance.floor.reading import Closure, Reading
from appliance.floor.turn import MOST_DRAFTS
from tests.floor.stage import DOOR, LONGER, NOISE, TIME, TIMER, VAGUE, Stage, request


def guessing(reading, **manners):
    stage = Stage(**manners)
    stage.wake()
    stage.begin()
    stage.hearing.guess(reading)
    stage.wait(0.1)
    return stage


def test_a_draft_is_planned_and_voiced_in_the_wait_but_neither_heard_nor_done():
    stage = guessing(TIMER)
    assert stage.speaking.synthesised == ["Ten minutes, starting now."]
    assert (stage.speaking.begun, stage.answering.done, stage.history) == ([], [], [])


def test_a_transcript_that_means_the_same_releases_the_draft_and_alone_enters_history():
    stage = guessing(TIMER)
    stage.end(replace(TIMER, text="please time ten minutes"))
    stage.until("idle")
    assert (len(stage.answering.asked), stage.answering.done) == (1, ["start 600"])
    assert stage.history[:-1] == [("person", "please time ten minutes")]
    assert stage.events("timings")[0]["draft_used"]


def test_a_transcript_that_differs_withdraws_the_draft_before_it_is_confirmed():
    stage = guessing(TIMER)
    stage.end(LONGER)
    stage.until("idle")
    order = [r.event for _, r in stage.reports if r.event in ("withdrawn", "transcript")]
    assert order == ["withdrawn", "transcript"]
    assert stage.answering.done == ["start 630"]
    assert stage.speaking.begun == ["Ten and a half minutes."]


def test_an_empty_transcript_never_matches_a_draft():
    stage = guessing(TIMER)
    stage.end(NOISE)
    stage.until("idle")
    assert (stage.speaking.begun, stage.answering.done) == ([], [])


def test_speech_that_resumes_withdraws_the_draft_and_is_recognised_from_the_start():
    stage = guessing(TIMER, full=False)
    first = stage.hearing.listening
    stage.end(TIMER)
    stage.wait(0.25)
    stage.begin()
    assert stage.events("withdrawn") == [{"number": 1, "why": "the person carried on"}]
    assert stage.hearing.listening == replace(first, take=first.take + 1)
    stage.end(LONGER)
    stage.until("idle")
    assert stage.answering.done == ["start 630"]


def test_a_draft_held_too_long_is_withdrawn_and_the_turn_answered_afresh():
    stage = guessing(TIME)
    stage.wait(5)
    assert stage.events("withdrawn") == [{"number": 1, "why": "it was held too long"}]
    stage.end(TIME)
    stage.until("idle")
    assert (len(stage.answering.asked), stage.said) == (2, ["It's noon."])


def test_a_draft_is_void_once_the_kitchen_has_changed():
    stage = guessing(TIME)
    stage.tell(events.KitchenChanged({}))
    stage.end(TIME)
    stage.until("idle")
    assert (len(stage.answering.asked), stage.said) == (2, ["It's noon."])


def test_an_action_is_done_before_the_words_that_report_it():
    stage = guessing(TIMER)
    stage.answering.action_s = 0.5
    stage.end(TIMER)
    stage.until("thinking")
    assert stage.answering.done == ["start 600"]
    assert stage.until("speaking") == pytest.approx(0.5, abs=0.02)


def test_an_action_that_cannot_be_undone_waits_for_longer_quiet_though_the_guess_was_harmless():
    stage = guessing(TIME)
    stage.end(DOOR)
    stage.wait(0.58)
    assert stage.answering.done == []
    stage.wait(0.04)
    assert stage.answering.done == ["open"]


def test_one_draft_exists_at_a_time_and_a_turn_gets_only_so_many():
    stage = guessing(TIME)
    stage.answering.answer = lambda _: None
    for number in range(20):
        stage.hearing.guess(request(f"guess {number}"))
        assert len(stage.answering.open_sources) <= 1
    assert len(stage.answering.asked) == MOST_DRAFTS


def test_nothing_is_drafted_with_speculation_off():
    assert guessing(TIMER, speculation=False).answering.asked == []


def wait_after(reading, full):
    stage = Stage(full=full)
    stage.wake()
    stage.speak(reading)
    return stage.until("speaking")


@pytest.mark.parametrize("full", [True, False])
def test_the_wait_for_more_grows_as_the_words_sound_less_finished(full):
    unfinished = Reading("set a timer for", closure=Closure.UNFINISHED)
    waits = [wait_after(reading, full) for reading in (TIME, TIMER, VAGUE, unfinished)]
    assert waits == sorted(set(waits))
    assert waits[-1] >= 1.5


def test_half_duplex_waits_longer_for_a_request_that_could_go_on():
    assert wait_after(TIMER, full=False) > wait_after(TIMER, full=True) + 0.1


def test_carrying_on_just_after_the_answer_amends_the_request():
    stage = Stage()
    stage.ask(TIMER)
    stage.wait(0.8)
    stage.begin()
    assert stage.hearing.listening.context.amendable == TIMER
    stage.end(replace(LONGER, amends=True))
    stage.until("idle")
    first, second = stage.answering.asked
    assert second.amends == first.number


@pytest.mark.parametrize(("reading", "delay_s"), [(TIMER, 1.1), (DOOR, 0.1)])
def test_a_request_is_past_amending_after_a_second_or_if_it_cannot_be_undone(reading, delay_s):
    stage = Stage()
    stage.ask(reading)
    stage.wait(delay_s)
    stage.begin()
    assert stage.hearing.listening.context.amendable is None


def test_in_half_duplex_speech_that_began_just_before_the_first_sound_still_amends():
    stage = Stage(full=False)
    stage.ask(TIMER)
    stage.tell(events.SpeechBegan(stage.now - 0.02))
    assert stage.speaking.paused and stage.hearing.listening.context.amendable == TIMER
