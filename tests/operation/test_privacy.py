"""Nothing that is said is kept, unless recordings are asked for."""

import json

import numpy as np
import soundfile

from appliance.audio.pcm import BLOCK, RATE, Reframer, read_blocks
from appliance.floor.commands import Report
from appliance.floor.states import State
from appliance.loop import VirtualLoop
from appliance.recorder import LEAD_IN_S, LONGEST_S, Recorder
from tests.rig.room import Kitchen

SECOND = np.full(RATE, 0.1, np.float32)


def recording_kitchen(folder, keep):
    kitchen = Kitchen()
    recorder = Recorder(folder, keep, kitchen.loop)
    kitchen.appliance.taps.append(recorder.captured)
    kitchen.appliance.conversation.listeners.append(recorder)
    kitchen.wait(LEAD_IN_S)
    return kitchen


def turn(recorder, loop, seconds=1):
    recorder.captured(SECOND)
    recorder(Report("wake"))
    for _ in range(seconds):
        recorder.captured(SECOND)
    recorder(Report("floor", {"state": State.IDLE}))
    loop.advance(0)


def test_a_kept_turn_takes_the_same_course_when_it_is_replayed(tmp_path):
    kitchen = recording_kitchen(tmp_path, keep=3)
    kitchen.ask("Hey Jarvis, set a timer for ten minutes.")
    kitchen.until("idle")
    (sound,), (events,) = tmp_path.glob("*.wav"), tmp_path.glob("*.jsonl")

    again = Kitchen()
    again.hear(read_blocks(sound))

    assert again.timers() == kitchen.timers() == [(None, 600)]
    entries = map(json.loads, events.read_text().splitlines())
    assert [entry["text"] for entry in entries if entry["event"] == "reply"] == kitchen.replies()


def test_a_muted_microphone_reaches_no_recording():
    kitchen, heard = Kitchen(), []
    kitchen.appliance.taps.append(heard.append)
    kitchen.appliance.set_muted(True)
    kitchen.hear(Reframer(BLOCK)(SECOND))
    assert heard == []


def test_by_default_nothing_is_written(tmp_path):
    loop = VirtualLoop()
    turn(Recorder(tmp_path / "turns", Kitchen().appliance.config.privacy.keep_turns, loop), loop)
    assert list(tmp_path.iterdir()) == []


def test_only_the_last_few_are_kept_and_opting_out_removes_them_and_nothing_else(tmp_path):
    loop = VirtualLoop()
    (tmp_path / "mine.wav").touch()
    recorder = Recorder(tmp_path, 2, loop)
    for _ in range(5):
        turn(recorder, loop)
    assert sorted(path.name[:5] for path in tmp_path.glob("0*")) == ["00004"] * 2 + ["00005"] * 2

    Recorder(tmp_path, 0, loop)
    loop.advance(0)

    assert [path.name for path in tmp_path.iterdir()] == ["mine.wav"]


def test_a_recording_holds_little_from_before_the_wake_word_and_cannot_run_on(tmp_path):
    loop = VirtualLoop()
    recorder = Recorder(tmp_path, 2, loop)
    for _ in range(60):
        recorder.captured(SECOND)
    turn(recorder, loop)
    turn(recorder, loop, seconds=3 * LONGEST_S)
    lengths = [soundfile.info(path).duration for path in sorted(tmp_path.glob("*.wav"))]
    assert lengths == [LEAD_IN_S + 1, LONGEST_S + 1]
