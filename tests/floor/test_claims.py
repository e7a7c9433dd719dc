import contextlib

import pytest

from appliance.fakes import Answer, FakeAnswering
from appliance.floor import events
from appliance.floor.items import Announcement
from appliance.floor.presence import LONGEST_CLAIM_S
from tests.floor.stage import LINES, NOISE, STOP, STORY, TIME, Stage

DINNER = "Dinner is ready."
DONE = "Your timer is done."


@contextlib.contextmanager
def claim(stage):
    with stage.conversation.claim_user_turn():
        stage.loop.advance(0)
        yield
    stage.loop.advance(0)


def type_over_the_story(scope):
    stage = Stage()
    stage.ask(STORY)
    stage.tell(Announcement(DINNER))
    with scope(stage):
        stage.tell(events.Hush())
        stage.wait(0.05)  # The typed words are being parsed.
        stage.tell(events.Typed(TIME))
    stage.wait(20)
    return stage.speaking.begun[1:]


def test_without_a_claim_an_announcement_slips_in_and_the_response_is_doubled():
    assert type_over_the_story(contextlib.nullcontext) == [DINNER, "It's noon.", DINNER]


def test_with_a_claim_there_is_one_reply_and_then_the_announcement():
    assert type_over_the_story(claim) == ["It's noon.", DINNER]


def test_during_a_claim_the_person_reads_as_speaking_whatever_the_microphone_says():
    stage = Stage()
    with claim(stage):
        stage.speak(NOISE)
        assert stage.floor.person_speaking
    assert not stage.floor.person_speaking


def test_a_held_button_keeps_the_turn_open_through_any_pause():
    stage = Stage()
    with claim(stage):
        stage.tell(events.Pressed())
        stage.speak(TIME)
        stage.wait(8)
        assert stage.state == "listening"
    assert stage.until("speaking") < 0.05


def test_a_wait_for_the_floor_cannot_end_during_a_claim_taken_after_it_began():
    stage = Stage()
    stage.ask(TIME)
    stage.tell(Announcement(DINNER))
    with claim(stage):
        stage.wait(10)
        assert stage.said == ["It's noon."]
    assert stage.speaking.begun[-1] == DINNER


def test_the_floor_is_not_free_while_anyone_speaks_or_a_question_is_open():
    stage = Stage()
    stage.begin()
    assert not stage.floor.free
    stage.end(NOISE)
    assert stage.floor.free
    stage.wake()
    stage.wait(1)
    assert not stage.floor.free


def test_claims_nest_and_an_error_releases_them():
    stage = Stage()
    with claim(stage):
        with pytest.raises(KeyboardInterrupt), claim(stage):
            raise KeyboardInterrupt
        stage.wait(0.1)
        assert not stage.floor.free
    assert stage.floor.free


def test_a_stuck_claim_is_bounded():
    stage = Stage()
    with claim(stage):
        stage.tell(Announcement(DINNER))
        assert stage.until("speaking") == pytest.approx(LONGEST_CLAIM_S, abs=0.05)


def test_speech_that_began_during_a_claim_is_heard_from_its_onset_afterwards():
    stage = Stage()
    with claim(stage):
        stage.tell(events.Typed(STORY))
        onset = stage.now
        stage.begin()
        stage.wait(0.2)
        assert not stage.speaking.paused
    assert (stage.speaking.paused, stage.hearing.listening.since) == (True, onset)


def test_a_claim_outlasts_a_change_of_responder():
    stage = Stage()
    with claim(stage):
        stage.conversation.replace_responder(FakeAnswering(stage.loop, lambda _: Answer("New.")))
        assert stage.floor.person_speaking
        stage.tell(events.Typed(TIME))
    assert (stage.speaking.begun, stage.answering.closed) == (["New."], True)


def test_an_announcement_that_falls_due_under_a_draft_is_said_once_after_the_reply():
    stage = Stage()
    stage.wake()
    stage.begin()
    stage.hearing.guess(STORY)
    stage.tell(Announcement(DINNER))
    stage.end(TIME)
    stage.wait(20)
    assert stage.speaking.begun == ["It's noon.", DINNER]


def test_an_announcement_cut_by_a_request_carries_on_but_one_told_to_stop_does_not():
    for reading, said in ((TIME, [LINES[0], "It's noon.", *LINES[1:]]), (STOP, LINES[:1])):
        stage = Stage()
        stage.tell(Announcement(" ".join(LINES)))
        stage.wait(1.5)
        stage.speak(reading)
        stage.wait(20)
        assert stage.said == said


def test_a_ring_on_a_free_floor_sounds_at_once_and_says_what_it_is():
    stage = Stage()
    stage.ring(DONE)
    assert stage.speaking.ring == "full"
    stage.wait(3)
    assert stage.said == [DONE]


def test_a_ring_waits_two_seconds_for_the_floor_and_is_then_mixed_in_softly():
    stage = Stage()
    stage.ask(STORY)
    stage.ring(DONE)
    stage.wait(1.9)
    assert stage.speaking.ring == "off"
    stage.wait(0.2)
    assert stage.speaking.ring == "ducked"
    stage.wait(10)
    assert (stage.said, stage.speaking.ring) == ([*LINES, DONE], "full")


@pytest.mark.parametrize("full", [True, False])
def test_over_a_ring_stop_needs_no_wake_word_and_nothing_else_is_taken(full):
    stage = Stage(full=full)
    stage.ring(DONE)
    stage.wait(3)
    for reading in (TIME, STOP):
        stage.speak(reading)
        stage.wait(1)
    assert [command.reading for command in stage.answering.asked] == [STOP]


def test_an_announcement_waits_while_there_is_no_speaker():
    stage = Stage()
    stage.tell(Announcement(DINNER))
    stage.tell(events.SoundLost())
    stage.wait(60)
    assert stage.said == []
    stage.tell(events.SoundReady(True))
    stage.wait(2)
    assert stage.said == [DINNER]


def test_a_typed_stop_ends_an_announcement_for_good():
    stage = Stage()
    stage.tell(Announcement(" ".join(LINES)))
    with claim(stage):
        stage.tell(events.Hush())
        stage.tell(events.Typed(STOP))
    stage.wait(10)
    assert stage.said == []
