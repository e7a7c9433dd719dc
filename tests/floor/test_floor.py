from pathlib import Path

import pytest

from appliance.floor import commands, events, history, states
from appliance.floor.floor import APOLOGY, QUESTION_STANDS_S
from appliance.floor.items import Announcement
from appliance.floor.reading import Closure, Reading
from appliance.floor.sentences import split_sentences
from tests.floor.stage import CHATTER, LINES, NOISE, STORY, TIME, TIMER, VAGUE, Stage


def break_on(part, kind, times=1):
    obey, left = part.obey, [times]

    def faulty(command):
        if isinstance(command, kind) and left[0]:
            left[0] -= 1
            raise RuntimeError("broken")
        obey(command)

    part.obey = faulty


def test_an_exchange_passes_through_each_state_and_back_to_idle():
    stage = Stage(follow_up_s=0)
    stage.ask(TIME)
    stage.until("idle")
    visited = [change["state"] for change in stage.events("floor")]
    assert visited == ["listening", "thinking", "speaking", "idle"]
    assert stage.history == [("person", "what time is it"), ("device", "It's noon.")]


def test_a_reply_is_spoken_sentence_by_sentence_as_each_is_ready():
    stage = Stage(speculation=False)
    stage.answering.sentence_s = 2
    stage.ask(STORY)
    assert stage.speaking.synthesised == LINES[:1]
    stage.until("listening")
    assert stage.said == LINES


def test_history_holds_when_each_utterance_began_and_ended():
    stage = Stage()
    began = stage.now
    stage.ask(TIME)
    first_sound = stage.now
    stage.until("idle")
    asked, answered = stage.floor.history.recall()
    assert (asked.start, asked.end) == pytest.approx((began, began + 1))
    assert (answered.start, answered.end) == pytest.approx((first_sound, first_sound + 0.6))


def test_a_cut_reply_is_recorded_as_far_as_it_was_heard_ahead_of_the_turn_that_cut_it():
    stage = Stage()
    stage.ask(STORY)
    stage.wait(1.2 + 0.7)
    stage.speak(TIME)
    stage.wait(0.3)
    assert stage.history[1:] == [
        ("device", "One two three four. Five six", "cut"),
        ("person", "what time is it"),
    ]


def test_history_is_bounded_and_forgotten_after_idle_minutes():
    stage = Stage()
    for _ in range(history.LENGTH):
        stage.tell(events.Typed(TIME))
        stage.until("listening")
    assert len(stage.history) == history.LENGTH
    stage.wait(history.FORGET_AFTER_S + 1)
    assert stage.history == []


def test_the_sentence_cap_ends_a_reply_without_waiting_and_without_the_cut_flag():
    stage = Stage(max_reply_sentences=1, speculation=False)
    stage.answering.sentence_s = 5
    stage.ask(STORY)
    assert stage.answering.open_sources == set()
    assert stage.until("listening") == pytest.approx(1.2, abs=0.02)
    stage.until("idle")
    assert stage.history[-1] == ("device", LINES[0])


def test_silence_after_the_wake_word_ends_quietly_at_the_limit():
    stage = Stage(silence_timeout_s=3)
    stage.wake()
    assert stage.until("idle") == pytest.approx(3, abs=0.02)
    assert (stage.said, stage.history, stage.speaking.cues) == ([], [], ["wake", "close"])


def test_a_silence_limit_of_zero_waits_for_ever():
    stage = Stage(silence_timeout_s=0)
    stage.wake()
    stage.wait(120)
    stage.speak(TIME)
    stage.wait(1)
    assert stage.said == ["It's noon."]


def test_the_silence_limit_stops_when_speech_begins():
    stage = Stage(silence_timeout_s=2)
    stage.wake()
    stage.wait(1.9)
    stage.speak(TIME, seconds=5)
    stage.wait(1)
    assert stage.said == ["It's noon."]


def test_a_turn_that_never_pauses_is_ended_at_its_maximum_length():
    stage = Stage(full=False, max_turn_s=4)
    stage.wake()
    stage.begin()
    stage.hearing.final = TIME
    assert stage.until("speaking") == pytest.approx(4, abs=0.03)


def test_the_cue_is_left_out_for_someone_who_asks_in_one_breath():
    stage = Stage()
    stage.begin()
    stage.ask(TIME)
    assert stage.speaking.cues == []


def test_a_follow_up_needs_no_wake_word_and_its_window_closes_silently():
    stage = Stage(follow_up_s=4)
    stage.ask(TIME)
    stage.until("listening")
    stage.speak(TIMER)
    stage.until("speaking")
    stage.until("listening")
    stage.speaking.cues.clear()
    assert stage.until("idle") == pytest.approx(4, abs=0.02)
    assert (stage.answering.done, stage.speaking.cues) == (["start 600"], [])


def test_after_a_question_it_listens_for_the_silence_limit_with_the_question_in_mind():
    stage = Stage(follow_up_s=0, silence_timeout_s=9)
    stage.ask(VAGUE)
    stage.until("listening")
    stage.wait(8)
    stage.begin()
    assert stage.hearing.listening.context.question.text == "For how long?"
    stage.end(NOISE)
    assert stage.until("idle") == pytest.approx(1, abs=0.02)


def test_a_question_left_open_never_reopens_the_microphone_and_lapses():
    stage = Stage()
    stage.ask(VAGUE)
    stage.tell(events.KitchenChanged({}, muted=True))
    stage.until("idle")
    stage.tell(events.KitchenChanged({}))
    stage.tell(Announcement("Dinner."))
    stage.wait(1)
    assert (stage.state, stage.floor.question.text) == ("idle", "For how long?")
    stage.wait(QUESTION_STANDS_S)
    assert stage.floor.question is None


def test_a_slow_action_is_waited_for():
    stage = Stage()
    stage.answering.action_s = 50
    stage.ask(TIMER)
    assert stage.speaking.begun == ["Ten minutes, starting now."]


def test_the_wake_word_works_inside_the_follow_up_window():
    stage = Stage()
    stage.ask(TIME)
    stage.until("listening")
    stage.ask(CHATTER)
    assert stage.speaking.begun[-1] == "I didn't understand."


def test_a_bystanders_words_in_the_follow_up_window_reach_no_responder():
    stage = Stage()
    stage.ask(TIME)
    stage.until("listening")
    stage.speak(CHATTER)
    stage.until("idle")
    assert [command.reading for command in stage.answering.asked] == [TIME]
    assert len(stage.history) == 2


def test_speech_without_the_wake_word_is_not_listened_to_when_idle():
    stage = Stage()
    stage.begin()
    assert (stage.hearing.listening, stage.state) == (None, "idle")


def test_the_source_of_a_cut_reply_is_closed():
    stage = Stage()
    stage.answering.sentence_s = 3
    stage.ask(STORY)
    assert stage.answering.open_sources
    stage.tell(events.Pressed())
    assert stage.answering.open_sources == set()


def test_a_failure_to_close_a_source_is_only_logged(caplog):
    stage = Stage()
    break_on(stage.answering, commands.CloseSource)
    stage.ask(TIME)
    stage.until("idle")
    assert stage.said == ["It's noon."]
    assert "CloseSource failed" in caplog.text


def test_warm_ups_that_fail_or_hang_are_logged_and_do_not_block_the_start(caplog):
    stage, started, warmed = Stage(), [], []
    stage.hearing.lane.run = lambda *_: None
    stage.answering.warm_up = lambda: 1 / 0
    stage.speaking.warm_up = lambda: warmed.append(stage.now)
    stage.conversation.warm_up(then=lambda: started.append(stage.now))
    stage.wait(30)
    assert (warmed, started) == ([1], [pytest.approx(21, abs=0.02)])
    assert "hearing part failed: TimeoutError" in caplog.text
    assert "answering part failed: ZeroDivisionError" in caplog.text


def test_shutdown_closes_every_part_even_if_one_raises():
    stage = Stage()
    stage.ask(STORY)
    stage.hearing.close = lambda: 1 / 0
    stage.conversation.close()
    stage.wait(5)
    assert stage.answering.closed and stage.speaking.closed
    assert (stage.state, stage.said) == ("idle", [])


@pytest.mark.parametrize(
    ("part", "command"),
    [
        ("hearing", commands.Transcribe),
        ("answering", commands.Respond),
        ("answering", commands.Perform),
        ("speaking", commands.Synthesise),
    ],
)
def test_an_error_in_any_part_costs_one_turn_and_the_person_is_told(part, command):
    stage = Stage(speculation=False)
    break_on(getattr(stage, part), command)
    stage.ask(TIMER)
    stage.until("idle")
    stage.ask(TIME)
    stage.until("idle")
    assert stage.said == [APOLOGY, "It's noon."]


def test_with_no_voice_at_all_an_error_tone_tells_the_person():
    stage = Stage()
    break_on(stage.speaking, commands.Synthesise, times=99)
    stage.wake()
    stage.speak(TIME)
    stage.until("idle")
    assert stage.speaking.cues[-1] == "error"


def test_a_responder_that_never_answers_is_given_up_on():
    stage = Stage()
    stage.answering.answer = lambda _: None
    stage.ask(TIME)
    assert (stage.speaking.begun, stage.answering.open_sources) == ([APOLOGY], set())


def test_an_action_that_fails_is_reported_in_place_of_success():
    stage = Stage()
    stage.answering.trouble = "The oven did not answer."
    stage.ask(TIMER)
    stage.until("idle")
    assert stage.speaking.begun == ["The oven did not answer."]


def test_each_exchange_reports_where_its_time_went():
    stage = Stage(speculation=False)
    stage.hearing.delay_s, stage.speaking.synthesis_s = 0.1, 0.4
    stage.ask(TIME)
    assert stage.events("timings") == [
        {
            "endpointing_s": pytest.approx(0.15),
            "recognition_s": pytest.approx(0.08, abs=0.02),
            "first_sentence_s": pytest.approx(0.4),
            "first_sound_s": 0,
            "total_s": pytest.approx(0.63, abs=0.02),
            "largest": "first_sentence_s",
            "draft_used": False,
        }
    ]


def test_stages_that_a_typed_turn_lacks_are_unknown_and_not_zero():
    stage = Stage()
    stage.tell(events.Typed(TIME))
    (timings,) = stage.events("timings")
    assert (timings["endpointing_s"], timings["recognition_s"]) == (None, None)


def test_words_that_stay_unfinished_get_an_honest_answer():
    stage = Stage()
    stage.ask(Reading("set a timer for", closure=Closure.UNFINISHED))
    assert stage.speaking.begun == ["I didn't understand."]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Add 1.5 tsp. of salt. Stir!", ["Add 1.5 tsp. of salt.", "Stir!"]),
        ('Ask Dr. Lee.\nShe said "no." Why?', ["Ask Dr. Lee.", 'She said "no."', "Why?"]),
        ("  ", []),
    ],
)
def test_replies_are_split_where_sentences_end(text, sentences):
    assert split_sentences(text) == sentences


def test_a_sentence_too_long_to_synthesise_at_once_is_split_with_nothing_lost():
    text = "eggs and milk, " * 60 + "x" * 600
    pieces = split_sentences(text)
    assert max(map(len, pieces)) <= 241
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_the_state_diagram_in_the_docs_is_the_one_in_the_code():
    assert states.diagram() in Path("docs/turn-taking.md").read_text()


def test_the_floor_imports_nothing_else_of_the_appliance():
    sources = "".join(path.read_text() for path in Path("appliance/floor").glob("*.py"))
    assert sources.count("from appliance") == sources.count("from appliance.floor") > 0
