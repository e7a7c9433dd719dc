"""The last half minute of sound, in memory only, so that recognition can start in the past."""

from enum import IntEnum

import numpy as np

from appliance.audio.pcm import BLOCK, RATE, Samples

LENGTH = 30 * RATE


class Track(IntEnum):
    CLEANED = 0
    RAW = 1
    PLAYED = 2


class Tape:
    """Positions count samples since the start."""

    def __init__(self) -> None:
        self._tracks = np.zeros((len(Track), LENGTH), np.float32)
        self.end = 0
        self._end_time = 0.0

    def record(self, cleaned: Samples, raw: Samples, played: Samples, ended_at: float) -> None:
        start = self.end % LENGTH
        self._tracks[:, start : start + BLOCK] = cleaned, raw, played
        self.end, self._end_time = self.end + BLOCK, ended_at

    def erase(self) -> None:
        self._tracks.fill(0)

    def position(self, time: float) -> int:
        back = round((self._end_time - time) * RATE)
        return self.end - min(max(back, 0), LENGTH)

    def time(self, position: int) -> float:
        return self._end_time - (self.end - position) / RATE

    def since(self, position: int, track: Track = Track.CLEANED) -> Samples:
        count = min(self.end - position, LENGTH)
        start = (self.end - count) % LENGTH
        head = self._tracks[track, start : start + count]
        return np.concatenate((head, self._tracks[track, : count - len(head)]))
