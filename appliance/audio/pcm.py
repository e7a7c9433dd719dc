"""Samples: mono float32 between -1 and 1, at `RATE` unless a device or a voice has its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from appliance.trouble import Trouble

RATE = 16000
BLOCK_S = 0.01
BLOCK = round(RATE * BLOCK_S)

Samples = NDArray[np.float32]


@dataclass
class Clip:
    """Sound that may still be growing as it plays."""

    samples: Samples
    duration_s: float = 0  # Expected, until it is complete.
    complete: bool = True


def silence(count: int) -> Samples:
    return np.zeros(count, np.float32)


def to_int16(samples: Samples) -> NDArray[np.int16]:
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16)


def resample(samples: Samples, rate: int, to_rate: int) -> Samples:
    return samples if rate == to_rate else soxr.resample(samples, rate, to_rate)


def frame_power(samples: Samples, size: int) -> Samples:
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    power: Samples = np.mean(frames**2, axis=1)
    return power


class LiveResampler:
    """Brings a stream to `RATE` within a millisecond.

    soxr's good modes hold back 20 to 40 ms, which barge-in and the echo canceller cannot spare.
    Its quick mode holds back nothing but does not filter, so a short low-pass goes first.
    """

    def __init__(self, rate: int) -> None:
        self._stream = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, quality="QQ")
        reach = rate // 1000
        taps = np.sinc(np.arange(-reach, reach + 1) * min(1, 0.94 * RATE / rate))
        taps *= np.hamming(len(taps))
        self._taps = (taps / taps.sum()).astype(np.float32)
        self._recent = silence(2 * reach)

    def __call__(self, samples: Samples) -> Samples:
        if self._stream is None:
            return samples
        padded = np.concatenate((self._recent, samples))
        self._recent = padded[len(samples) :]
        resampled: Samples = self._stream.resample_chunk(np.convolve(padded, self._taps, "valid"))
        return resampled


class Reframer:
    """Cuts a stream into frames of one size."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.held = silence(0)

    def __call__(self, samples: Samples) -> Iterator[Samples]:
        self.held = np.concatenate((self.held, samples)) if len(self.held) else samples
        while len(self.held) >= self._size:
            frame, self.held = self.held[: self._size], self.held[self._size :]
            yield frame


def read_blocks(path: Path) -> Iterator[Samples]:
    """A sound file of any usual kind, a block at a time, so that its length does not matter."""
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            stream = soxr.ResampleStream(file.samplerate, RATE, 1)
            blocks = Reframer(BLOCK)
            for second in file.blocks(file.samplerate, dtype="float32", always_2d=True):
                yield from blocks(stream.resample_chunk(np.nan_to_num(second).mean(axis=1)))
            yield from blocks(stream.resample_chunk(silence(0), last=True))
            yield from blocks(silence(BLOCK - 1))
    except OSError as error:
        raise Trouble(f"{path}: {error.strerror}") from None
    except soundfile.LibsndfileError as error:
        raise Trouble(f"{path}: {error.error_string} Give WAV, FLAC, Ogg or MP3.") from None
