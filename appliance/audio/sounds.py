"""The cues and the ring, computed at the speaker's own rate."""

import numpy as np

from appliance.audio.pcm import Samples, silence

RING_CYCLE_S = 2.6  # Mostly silence, in which to hear "stop".

# (start in seconds, pitch in hertz). Pure tones leave nearly all of the speech band alone.
_CUES = {
    "wake": ((0, 1319), (0.05, 1760)),
    "close": ((0, 880), (0.07, 659)),
    "error": ((0, 330), (0.15, 330), (0.3, 262)),
}
_RING = ((0, 1568), (0.14, 2093), (0.28, 1568), (0.42, 2093))


def cue(name: str, rate: int) -> Samples:
    return _chimes(_CUES[name], 0.12, 0.4 if name == "error" else 0.12, rate)


def ring(rate: int) -> Samples:
    chimes = _chimes(_RING, 0.22, 0.75, rate)
    return np.concatenate((chimes, silence(round(RING_CYCLE_S * rate) - len(chimes))))


def _chimes(notes: tuple[tuple[float, int], ...], each_s: float, peak: float, rate: int) -> Samples:
    t = np.arange(round(each_s * rate)) / rate
    envelope = np.minimum(1, t / 0.008) * (1 - t / each_s) ** 2
    sound = silence(round(notes[-1][0] * rate) + len(t))
    for start_s, pitch in notes:
        start = round(start_s * rate)
        sound[start : start + len(t)] += peak * envelope * np.sin(2 * np.pi * pitch * t)
    return sound
