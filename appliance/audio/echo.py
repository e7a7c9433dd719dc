"""The device's own sound, as its microphone hears it: cancelling it, and recognising it."""

import numpy as np
from pywebrtc_audio import EchoCanceller

from appliance.audio.echo_path import EchoPath
from appliance.audio.pcm import BLOCK, RATE, Samples, frame_power, silence

LONGEST_DELAY_S = 1.5  # From the mixer back to the microphone. Wireless speakers are slow.
_CANCEL_FOR_BLOCKS = 40  # After the last sound: the usual delay, and the room's tail.
_AEC3_DELAY = 128  # Samples.
_LEARNS_IN_BLOCKS = 150  # Of sound played, once for each device.
_GENTLE_SHARE = 0.5
_RING_OUT_BLOCKS = 12
_CLEAR_PEAK = 9  # In standard deviations of the cross-correlation.
_MOSTLY = 0.85


class Reference:
    """Pairs each captured block with what was being played, though their clocks drift apart."""

    def __init__(self) -> None:
        self._played = silence(0)
        self._least_backlog = RATE
        self._blocks = 0

    def played(self, samples: Samples) -> None:
        self._played = np.concatenate((self._played[-RATE:], samples))

    def take(self) -> Samples:
        if len(self._played) < BLOCK:
            self._least_backlog = 0
            return silence(BLOCK)
        block, self._played = self._played[:BLOCK], self._played[BLOCK:]
        self._least_backlog = min(self._least_backlog, len(self._played))
        self._blocks += 1
        if self._blocks % 100 == 0:
            # A backlog that never drains would put the reference behind its own echo.
            if self._least_backlog >= BLOCK:
                self._played = self._played[self._least_backlog :]
            self._least_backlog = RATE
        return block


class Canceller:
    """Our linear filter and then WebRTC's AEC3, both bypassed while the speaker is silent.

    AEC3 can mute a short word whole, above all during a chime. Full duplex accepts that, since any
    echo left would interrupt it. Half duplex listens only for keywords, and is `gentle`.
    """

    def __init__(self, gentle: bool) -> None:
        self._let_through = np.float32(_GENTLE_SHARE * gentle)
        self._learning = 0 if gentle else _LEARNS_IN_BLOCKS
        self._late = silence(_AEC3_DELAY)
        self._path = EchoPath()
        self._aec = EchoCanceller(RATE)
        self._blocks_left = 0

    def __call__(self, heard: Samples, played: Samples) -> Samples:
        self._blocks_left = _CANCEL_FOR_BLOCKS if played.any() else self._blocks_left - 1
        if self._blocks_left <= 0:
            return heard
        left = self._path.subtract(heard, played)
        in_step, self._late = np.split(np.concatenate((self._late, left)), [BLOCK])
        suppressed = self._aec.process(left, played)
        if self._learning:  # What gets through now is echo, and would pass for an interruption.
            self._learning -= bool(played.any())
            return silence(BLOCK)
        cleaned: Samples = suppressed + self._let_through * (in_step - suppressed)
        return cleaned


def echo_delay(raw: Samples, played: Samples) -> int | None:
    """By how many samples `raw` trails `played`, if it holds a copy. They end at the same time."""
    lead = len(played) - len(raw)
    size = 1 << (len(played) + len(raw)).bit_length()
    cross = np.fft.rfft(played, size) * np.fft.rfft(raw, size).conj()
    # Whitened, a true copy gives one sharp peak, where two voices of one pitch give many.
    match = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9), size))
    best = int(np.argmax(match[: lead + 1]))
    spread = np.sqrt(np.mean(match[max(0, best - RATE // 4) : best + RATE // 4] ** 2))
    return lead - best if match[best] > _CLEAR_PEAK * spread else None


def is_own_echo(raw: Samples, cleaned: Samples, played: Samples) -> bool:
    """Whether the microphone holds a copy of what was played, and little outside that copy."""
    if not played.any() or (delay := echo_delay(raw, played)) is None:
        return False
    sounding = frame_power(played[: len(played) - delay][::-1], BLOCK)[::-1] > 1e-7
    ringing_out = np.convolve(sounding, np.ones(_RING_OUT_BLOCKS))[: len(sounding)] > 0
    power = frame_power(cleaned[::-1], BLOCK)[::-1]
    power = np.maximum(0, power - 2 * np.quantile(power, 0.1))
    return bool(power[ringing_out[-len(power) :]].sum() > _MOSTLY * power.sum())
