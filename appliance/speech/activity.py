"""When speech begins and ends.

Silero tells speech from clatter, but is slow to notice that speech has ended. The level notices at
once, so a frame counts as speech only while both agree. In a still room no model runs at all.
"""

import functools
import math
from collections import deque
from typing import Any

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
ROOM_FRAMES = 120  # The room's own level is the lowest among this many.
SETTLE_FRAMES = 80  # Of nothing but the room, after which no model has anything left to learn.


class VoiceActivity:
    def __init__(self) -> None:
        self._model = _silero()
        self._rate = np.array(RATE)
        self.reset()

    @property
    def still(self) -> bool:
        return self._still_frames > SETTLE_FRAMES

    def reset(self) -> None:
        self._h = self._c = np.zeros((2, 1, 64), np.float32)
        self._levels: deque[float] = deque(maxlen=ROOM_FRAMES)
        self._trebles: deque[float] = deque(maxlen=ROOM_FRAMES)
        self._still_frames = 0
        self._peak_db = -100.0
        self._last_speech: float | None = None

    def hear(self, frame: Samples, ended_at: float) -> SpeechBegan | SpeechEnded | None:
        level_db = _decibels(frame)
        # An extractor fan can hide a voice in the overall level, but not in the treble.
        treble_db = _decibels(frame[1:] - frame[:-1])
        stirred = _above_room(level_db, self._levels) | _above_room(treble_db, self._trebles)
        self._still_frames = 0 if stirred else self._still_frames + 1
        if self.still:
            self._peak_db = -100.0
            return None
        inputs = {"input": frame[None], "h": self._h, "c": self._c, "sr": self._rate}
        probability, self._h, self._c = self._model.run(None, inputs)
        likely = probability[0, 0] > (BEGINS_ABOVE if self._last_speech is None else ENDS_BELOW)
        self._peak_db = max(self._peak_db - PEAK_FALL_DB, level_db if likely else -100)
        if likely and stirred and level_db > self._peak_db - BELOW_PEAK_DB:
            began, self._last_speech = self._last_speech is None, ended_at
            return SpeechBegan(ended_at - FRAME_S) if began else None
        if self._last_speech is not None and ended_at - self._last_speech >= SHORTEST_PAUSE_S:
            ended, self._last_speech = self._last_speech, None
            return SpeechEnded(ended)
        return None


@functools.cache
def _silero() -> Any:
    return session(bundled() / "silero_vad.onnx")


def _decibels(samples: Samples) -> float:
    return 10 * math.log10(float(samples @ samples) / len(samples) + 1e-10)


def _above_room(level_db: float, recent: deque[float]) -> bool:
    recent.append(level_db)
    return level_db > min(recent) + ABOVE_ROOM_DB
