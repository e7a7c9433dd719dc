"""When speech begins and ends.

Silero tells speech from clatter, but is slow to notice that speech has ended. The level notices at
once, so a frame counts as speech only while both agree.
"""

from collections import deque

import numpy as np

from appliance.audio.pcm import RATE, Samples
from appliance.floor.events import SpeechBegan, SpeechEnded
from appliance.speech.onnx import bundled, session

FRAME = 400  # 25 ms. Silero notices speech sooner on these than on 20 or 30.
FRAME_S = FRAME / RATE
BEGINS_ABOVE, ENDS_BELOW = 0.5, 0.3  # Silero's probability.
SHORTEST_PAUSE_S = 0.09  # Less than this is the closure of a "t" or a "p".
ABOVE_ROOM_DB = 4
BELOW_PEAK_DB = 36
PEAK_FALL_DB = 0.2  # Each frame.


class VoiceActivity:
    def __init__(self) -> None:
        self._model = session(bundled() / "silero_vad.onnx")
        self._rate = np.array(RATE)
        self.reset()

    def reset(self) -> None:
        self._h = self._c = np.zeros((2, 1, 64), np.float32)
        self._levels: deque[float] = deque(maxlen=100)
        self._peak_db = -100.0
        self._last_speech: float | None = None

    def hear(self, frame: Samples, ended_at: float) -> SpeechBegan | SpeechEnded | None:
        inputs = {"input": frame[None], "h": self._h, "c": self._c, "sr": self._rate}
        probability, self._h, self._c = self._model.run(None, inputs)
        level_db = 10 * float(np.log10(frame @ frame / FRAME + 1e-10))
        self._levels.append(level_db)
        likely = probability[0, 0] > (BEGINS_ABOVE if self._last_speech is None else ENDS_BELOW)
        self._peak_db = max(self._peak_db - PEAK_FALL_DB, level_db if likely else -100)
        if likely and level_db > max(
            min(self._levels) + ABOVE_ROOM_DB, self._peak_db - BELOW_PEAK_DB
        ):
            began, self._last_speech = self._last_speech is None, ended_at
            return SpeechBegan(ended_at - FRAME_S) if began else None
        if self._last_speech is not None and ended_at - self._last_speech >= SHORTEST_PAUSE_S:
            ended, self._last_speech = self._last_speech, None
            return SpeechEnded(ended)
        return None
