import threading

import numpy as np
import pytest

from appliance.audio.pcm import RATE
from appliance.floor.commands import Discard, Synthesise
from appliance.loop import VirtualLoop
from appliance.speech.model_files import ModelFiles
from appliance.speech.mouth import Mouth
from appliance.speech.voice import Voice
from tests.rig import models
from tests.rig.people import piper, transcribe
from tests.rig.room import STORY


@pytest.fixture(scope="module")
def voice():
    return Voice(ModelFiles(models.config()).voice(), steady=True)


class Rig:
    def __init__(self, voice):
        self.loop, self.told = VirtualLoop(), []
        self.mouth = Mouth(voice, self.loop)
        self.mouth.tell = self.told.append

    def ready_at_once(self, sentence):
        before = len(self.told)
        self.mouth.obey(Synthesise(1, before, sentence))
        cached = len(self.told) > before
        self.loop.advance(0)
        assert len(self.told) == before + 1
        return cached


def test_a_sentence_said_before_or_rehearsed_is_ready_at_once(voice):
    rig = Rig(voice)
    rig.mouth.rehearse(["Timer set."])
    rig.loop.advance(0)
    assert [rig.ready_at_once(s) for s in ("Timer set.", "Hello.", "Hello.")] == [True, False, True]


def test_the_cache_forgets_the_oldest_sentence_to_stay_within_its_size(voice, monkeypatch):
    room_for_one = int(1.5 * voice.speak("Ten minutes.", RATE).nbytes)
    monkeypatch.setattr("appliance.speech.mouth.CACHE_BYTES", room_for_one)
    rig = Rig(voice)
    sentences = ("Ten minutes.", "Two minutes.", "Two minutes.", "Ten minutes.")
    assert [rig.ready_at_once(sentence) for sentence in sentences] == [False, False, True, False]


def test_the_sentences_of_a_discarded_reply_are_never_delivered(voice):
    rig = Rig(voice)
    for command in (
        Synthesise(1, 0, "No."),
        Synthesise(1, 1, "Never."),
        Discard(1),
        Synthesise(2, 0, "Yes."),
    ):
        rig.mouth.obey(command)
    rig.loop.advance(0)
    assert [voiced.number for voiced in rig.told] == [2]


def test_synthesis_can_be_aborted_and_the_voice_still_works(voice):
    threading.Timer(0.05, voice.abort).start()
    with pytest.raises(Exception, match="terminate"):
        voice.speak(STORY * 5, RATE)
    assert transcribe(voice.speak("Good morning.", RATE)) == "good morning"


def test_brackets_are_text_and_never_phonemes(voice):
    assert transcribe(voice.speak("[[good morning]]", RATE)) == "good morning"


def test_a_sentence_comes_in_stretches_that_join_into_pipers_own_sound(voice):
    text = "Every morning she lit the oven before dawn."
    lengths = [len(clip.samples) for clip in voice.stream(text, RATE)]
    assert lengths[0] < lengths[-1] / 5
    ours, theirs = voice.speak(text, RATE), piper(ModelFiles(models.config()).voice(), text)
    overlap = np.correlate(ours, np.pad(theirs, 2000), "valid").max()
    assert overlap > 0.98 * np.linalg.norm(ours) * np.linalg.norm(theirs)


def test_text_with_nothing_to_say_is_a_clip_all_the_same(voice):
    *_, clip = voice.stream("...", RATE)
    assert clip.complete and clip.duration_s > 0
