"""Subtracting the linear part of the echo, with a partitioned frequency-domain Kalman filter.

AEC3 alone mutes whatever it is unsure of, and with it much of a person who talks over a reply. It
does not expose its linear stage. Given only what this filter leaves, it has little to mute.
"""

import numpy as np

from appliance.audio.pcm import BLOCK, Samples, silence

PARTITIONS = 28  # Of one block each: the delay and the room's tail together.
STEADINESS = 0.9995  # How much of the path is expected to hold from one block to the next.
SMOOTHING = 0.7


class EchoPath:
    def __init__(self) -> None:
        shape = PARTITIONS, BLOCK + 1
        self._path = np.zeros(shape, np.complex64)
        self._doubt = np.ones(shape, np.float32)
        self._played = np.zeros(shape, np.complex64)
        self._previous = silence(BLOCK)
        self._other_sound = np.zeros(BLOCK + 1, np.float32)

    def subtract(self, heard: Samples, played: Samples) -> Samples:
        self._played[1:] = self._played[:-1]
        self._played[0] = np.fft.rfft(np.concatenate((self._previous, played)))
        self._previous = played
        echo = np.fft.irfft((self._path * self._played).sum(axis=0))[BLOCK:]
        left = heard - echo.astype(np.float32)
        self._learn(left)
        # While the path is wrong, as after the device is moved, subtracting would add echo.
        return left if left @ left < 4 * (heard @ heard) else heard

    def _learn(self, left: Samples) -> None:
        error = np.fft.rfft(np.concatenate((silence(BLOCK), left)))
        self._other_sound += (1 - SMOOTHING) * (np.abs(error) ** 2 - self._other_sound)
        power = np.abs(self._played) ** 2
        # Learning slows by itself while a person is talking.
        gain = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self._other_sound + 1e-9)
        step = np.fft.irfft(gain * self._played.conj() * error)
        self._path += np.fft.rfft(step[:, :BLOCK], 2 * BLOCK)
        self._doubt *= STEADINESS * (1 - gain * power / 2)
        self._doubt += (1 - STEADINESS) * (np.abs(self._path) ** 2 + 1e-3)
