"""A simulated room, in which the speaker's sound finds its way back to the microphone."""

from dataclasses import dataclass

import numpy as np

from appliance.audio.pcm import BLOCK, RATE, Samples, silence

REVERB_S = 0.25  # To fall by 60 dB.
REVERB_SHARE = 0.1  # Of the echo's energy. The speaker stands close to the microphone.


@dataclass(frozen=True)
class Acoustics:
    echo_db: float | None = None  # The level at the microphone, against the speaker's signal.
    delay_s: float = 0.03  # From the mixer to the air. The device is not told.
    noise_db: float | None = None  # Steady hiss, against full scale.


class Room:
    def __init__(self, acoustics: Acoustics) -> None:
        self._random = np.random.default_rng(0)
        self._hiss = 0 if acoustics.noise_db is None else 10 ** (acoustics.noise_db / 20)
        self._in_flight = silence(round(acoustics.delay_s * RATE))
        t = np.arange(round(REVERB_S * RATE)) / RATE
        response = self._random.standard_normal(len(t)) * 1000 ** (-t / REVERB_S) * (t > 0.003)
        response *= np.sqrt(REVERB_SHARE / np.sum(response**2))
        response[0] = np.sqrt(1 - REVERB_SHARE)
        gain = 0 if acoustics.echo_db is None else 10 ** (acoustics.echo_db / 20)
        self._response = (gain * response).astype(np.float32)
        self._echo = silence(len(t) + BLOCK - 1)

    def step(self, person: Samples, mixed: Samples) -> tuple[Samples, Samples]:
        """One block: what the microphone hears, and what leaves the speaker."""
        self._in_flight = np.concatenate((self._in_flight, mixed))
        aloud, self._in_flight = self._in_flight[:BLOCK], self._in_flight[BLOCK:]
        if self._response[0] and aloud.any():
            self._echo += np.convolve(aloud, self._response)
        heard = person + self._echo[:BLOCK]
        self._echo = np.concatenate((self._echo[BLOCK:], silence(BLOCK)))
        if self._hiss:
            heard += self._hiss * self._random.standard_normal(BLOCK, np.float32)
        return np.clip(heard, -1, 1), aloud
