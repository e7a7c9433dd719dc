import warnings

import numpy as np
import pytest

from appliance.audio.pcm import Reframer, to_int16
from appliance.speech.onnx import bundled
from appliance.speech.wake import CHUNK, WakeWord
from appliance.trouble import Trouble
from tests.rig import people

JARVIS, ALEXA = bundled() / "hey_jarvis_v0.1.onnx", bundled() / "alexa_v0.1.onnx"


def test_scores_equal_those_of_openwakewords_own_pipeline():
    import openwakeword

    with warnings.catch_warnings(action="ignore"):  # It asks for a graphics card.
        theirs = openwakeword.Model([str(JARVIS)])
    ours = WakeWord([JARVIS], 0.5)
    chunks = list(Reframer(CHUNK)(people.script(people.clatter(3), "Hey Jarvis, hello.", 1)))
    expected = [theirs.predict(to_int16(chunk))[JARVIS.stem] for chunk in chunks]
    scores = [ours.scores(chunk)["hey jarvis"] for chunk in chunks]
    assert max(expected) > 0.9
    assert np.allclose(scores[30:], expected[30:], atol=0.02)


def test_each_of_several_wake_words_wakes_it_once():
    wake = WakeWord([JARVIS, ALEXA], 0.5)
    sound = people.script(1, "Hey Jarvis.", 2, "Pass the jam, please.", 2, "Alexa.", 2)
    heard = [wake.hear(chunk) for chunk in Reframer(CHUNK)(sound)]
    assert list(filter(None, heard)) == ["hey jarvis", "alexa"]


def test_some_other_model_is_refused_by_name():
    with pytest.raises(Trouble, match=r"silero_vad\.onnx is not an openWakeWord model"):
        WakeWord([bundled() / "silero_vad.onnx"], 0.5)
