"""The one output: speech, the ring and cues, mixed a block at a time.

`render` runs in the sound card's callback. Everything else is called from the loop.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from appliance.audio import sounds
from appliance.audio.pcm import RATE, Clip, Samples, frame_power, silence
from appliance.floor.events import Sounded, Sounding

FADE_S = 0.005  # Long enough not to click.
SENTENCE_GAP_S = 0.2
DB_PER_VOLUME_STEP = 3
QUIETEST_RING = 0.3  # As a gain, whatever the volume.
RING_SWELL_S = 30  # It doubles in level over this time.
DUCKED = 0.25


@dataclass
class _Sentence:
    number: int
    index: int
    clip: Clip
    position: int = 0
    announced: bool = False


class Mixer:
    def __init__(self, progress: Callable[[Sounding | Sounded], None]) -> None:
        self._progress = progress
        self._lock = threading.Lock()
        self._gain = 1.0
        self._ring_gain = 0.0
        self.open(RATE)

    def open(self, rate: int) -> None:
        with self._lock:
            self.rate = rate
            self._sentences: deque[_Sentence] = deque()
            self._paused = self._fade_in = False
            self._gap = 0
            self._once = silence(0)  # Cues, and the tails of what was stopped.
            self._ring, self._rung = sounds.ring(rate), 0
            self._fade = np.linspace(1, 0, round(FADE_S * rate), dtype=np.float32)

    def set_volume(self, level: int) -> None:
        self._gain = 10 ** ((level - 10) * DB_PER_VOLUME_STEP / 20) if level else 0

    def play(self, number: int, index: int, clip: Clip) -> None:
        with self._lock:
            self._sentences.append(_Sentence(number, index, clip))

    def pause(self) -> None:
        with self._lock:
            self._fade_out()
            self._paused = True

    def resume(self) -> None:
        with self._lock:
            if self._sentences and (sentence := self._sentences[0]).position:
                sentence.position = _natural_point(
                    sentence.clip.samples[: sentence.position], self.rate
                )
                sentence.announced, self._fade_in = False, sentence.position > 0
            self._paused = False

    def discard(self, number: int) -> None:
        with self._lock:
            if self._sentences and self._sentences[0].number == number:
                self._fade_out()
            self._sentences = deque(s for s in self._sentences if s.number != number)
            self._paused, self._gap = False, 0

    def cue(self, name: str) -> None:
        sound = sounds.cue(name, self.rate) * self._gain
        with self._lock:
            self._play_once(sound)

    def set_ring(self, level: str) -> None:
        with self._lock:
            if level == "off":
                tail = np.roll(self._ring, -self._rung)[: len(self._fade)]
                self._play_once(tail * self._fade * self._ring_level())
                self._rung = 0
            self._ring_gain = {"off": 0, "ducked": DUCKED, "full": 1}[level]

    def render(self, count: int, at: float) -> Samples:
        """The next `count` samples, of which the first will leave the speaker `at`."""
        block = silence(count)
        with self._lock:
            if self._sentences and not self._paused and self._gap <= 0:
                self._speak(block, self._sentences[0], at)
            else:
                self._gap -= count
            if self._ring_gain:
                span = np.arange(self._rung, self._rung + count)
                block += self._ring.take(span % len(self._ring)) * self._ring_level()
                self._rung += count
            if len(self._once):
                head, self._once = self._once[:count], self._once[count:]
                block[: len(head)] += head
        return block

    def _speak(self, block: Samples, sentence: _Sentence, at: float) -> None:
        if not sentence.announced:
            sentence.announced = True
            began = at - sentence.position / self.rate
            self._progress(Sounding(sentence.number, sentence.index, began))
        complete, samples = sentence.clip.complete, sentence.clip.samples
        piece = samples[sentence.position : sentence.position + len(block)]
        block[: len(piece)] = piece * self._gain
        if self._fade_in:
            self._fade_in = False
            block *= np.linspace(0, 1, len(block), dtype=np.float32)
        sentence.position += len(piece)
        if complete and sentence.position >= len(samples):
            self._sentences.popleft()
            self._gap = round(SENTENCE_GAP_S * self.rate)
            self._progress(Sounded(sentence.number, sentence.index, at + len(piece) / self.rate))

    def _fade_out(self) -> None:
        if self._sentences and not self._paused and (sentence := self._sentences[0]).announced:
            tail = sentence.clip.samples[sentence.position :][: len(self._fade)]
            self._play_once(tail * self._fade[: len(tail)] * self._gain)

    def _play_once(self, sound: Samples) -> None:
        longer, shorter = sorted((self._once, sound), key=len, reverse=True)
        self._once = longer.copy()
        self._once[: len(shorter)] += shorter

    def _ring_level(self) -> float:
        swell = 1 + min(1, self._rung / self.rate / RING_SWELL_S)
        return min(1, max(self._gain, QUIETEST_RING) * swell) * self._ring_gain


def _natural_point(heard: Samples, rate: int) -> int:
    """Where to go on from: the start if that is near, or else the deepest recent lull."""
    if len(heard) < 1.5 * rate:
        return 0
    start, size = len(heard) - round(1.5 * rate), rate // 25
    lull = np.argmin(frame_power(heard[start : -rate // 5], size))
    return start + int(lull) * size + size // 2
