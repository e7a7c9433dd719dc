from appliance.floor import events
from appliance.floor.recovery import MISSED_THAT, SAY_AGAIN
from tests.floor.stage import CHATTER, LINES, NOISE, STORY, TIME, VAGUE, Stage

RECOVERY = [MISSED_THAT, SAY_AGAIN]


def cut_by_noise(reading=STORY, **manners):
    stage = Stage(**manners)
    stage.ask(reading)
    stage.wait(1.6)
    stage.speak(NOISE)
    stage.wait(0.4)
    return stage


def false_wake(stage):
    stage.wake()
    stage.until("idle")


def test_a_cough_after_the_wake_word_adds_nothing_and_ends_on_the_closing_cue():
    stage = Stage()
    stage.wake()
    stage.speak(NOISE)
    stage.until("idle")
    assert (stage.history, stage.answering.asked, stage.said) == ([], [], [])
    assert stage.events("empty_turn") == [{"kind": "idle", "recovered": False}]
    assert stage.speaking.cues[-1] == "close"


def test_a_request_after_the_cough_is_still_heard():
    stage = Stage()
    stage.wake()
    stage.speak(NOISE, seconds=0.3)
    stage.wait(2)
    stage.speak(TIME)
    stage.until("idle")
    assert stage.said == ["It's noon."]


def test_words_after_the_wake_word_that_nothing_takes_are_always_answered():
    stage = Stage()
    stage.ask(CHATTER)
    assert (stage.speaking.begun, stage.events("empty_turn")) == (["I didn't understand."], [])


def test_an_empty_interruption_is_asked_about_once_and_then_the_reply_is_picked_up():
    stage = cut_by_noise()
    stage.until("idle")
    assert stage.events("empty_turn") == [{"kind": "interrupted", "recovered": True}]
    assert stage.said == [LINES[0], *RECOVERY, *LINES[1:]]


def test_the_prompt_comes_with_the_heard_part_of_the_reply():
    stage = cut_by_noise(empty_turn={"interrupted_prompt": "Ask again."})
    (recovery,) = stage.answering.recoveries
    assert recovery.prompt == "Ask again."
    assert (recovery.history[-1].text, recovery.history[-1].cut) == (f"{LINES[0]} Five", True)


def test_a_request_after_the_recovery_replaces_the_cut_reply():
    stage = cut_by_noise()
    stage.until("listening")
    stage.speak(TIME)
    stage.until("idle")
    assert stage.said == [LINES[0], *RECOVERY, "It's noon."]


def test_a_question_that_was_not_heard_is_asked_again_and_only_once():
    stage = cut_by_noise(VAGUE)
    stage.until("listening")
    assert stage.floor.question.text == "For how long?"
    stage.until("idle")
    assert stage.said == ["A new timer it is.", MISSED_THAT, "For how long?"]


def test_with_no_interrupted_prompt_the_reply_simply_carries_on():
    stage = cut_by_noise(empty_turn={"interrupted_prompt": None})
    stage.until("idle")
    assert stage.said == LINES


def test_a_reply_cut_before_it_had_any_words_is_answered_again():
    stage = Stage(speculation=False, empty_turn={"interrupted_prompt": None})
    stage.answering.sentence_s = 3
    stage.wake()
    stage.speak(TIME)
    stage.until("thinking")
    stage.speak(NOISE)
    stage.until("idle")
    assert stage.said == ["It's noon."]


def test_an_idle_prompt_makes_a_false_wake_ask():
    stage = Stage(empty_turn={"idle_prompt": "Ask what they want."})
    false_wake(stage)
    assert stage.said == RECOVERY


def test_an_empty_turn_counts_as_interrupted_until_the_greeting_has_first_finished():
    stage = Stage(greeting="Good morning to you.")
    stage.tell(events.Pressed())
    false_wake(stage)
    assert stage.events("empty_turn")[0]["kind"] == "interrupted"

    stage = Stage(greeting="Good morning to you.")
    stage.until("idle")
    false_wake(stage)
    assert (stage.said, stage.events("empty_turn")[0]["kind"]) == (["Good morning to you."], "idle")


def test_recoveries_in_a_row_are_capped_and_only_words_reset_the_count():
    stage = Stage(empty_turn={"idle_prompt": "Ask.", "max_consecutive_recoveries": 2})
    for _ in range(4):
        false_wake(stage)
    assert len(stage.answering.recoveries) == 2
    stage.ask(TIME)
    false_wake(stage)
    assert len(stage.answering.recoveries) == 3


def test_chatter_that_never_stops_cannot_keep_a_reply_from_finishing():
    stage = cut_by_noise()
    for _ in range(12):
        stage.speak(CHATTER)
        stage.wait(0.8)
    assert stage.said[-2:] == LINES[1:]


def test_no_recovery_runs_while_muted_or_at_shutdown():
    for ending in (events.KitchenChanged({}, muted=True), events.Shutdown()):
        stage = Stage()
        stage.ask(STORY)
        stage.speak(NOISE)
        stage.tell(ending)
        stage.wait(20)
        assert (stage.answering.recoveries, stage.state) == ([], "idle")
