"""The part that speaks: it voices sentences, remembers the recent ones, and works the mixer."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache

from appliance.audio.mixer import Mixer
from appliance.audio.pcm import Clip, silence
from appliance.conversation import Tell
from appliance.floor import commands
from appliance.floor.events import ReplyFailed
from appliance.floor.items import Voiced
from appliance.loop import Lane, Loop
from appliance.speech.voice import Voice

log = logging.getLogger(__name__)

CACHE_BYTES = 24_000_000  # Two minutes at 48 kHz.
Phrase = tuple[str, int]  # A sentence, at a rate.


@dataclass
class _Want:
    """It is delivered with its first stretch of sound, and wanted until its last."""

    command: commands.Synthesise
    delivered: bool = False


@dataclass(frozen=True)
class _Making:
    phrase: Phrase
    stream: Iterator[Clip]
    clip: Clip


class Mouth:
    tell: Tell

    def __init__(self, voice: Voice, loop: Loop) -> None:
        self.lane = Lane(loop, "voice")
        self.mixer = Mixer(lambda progress: loop.post(lambda: self.tell(progress)))
        self._voice = voice
        self._cache = LRUCache[Phrase, Clip](CACHE_BYTES, lambda clip: clip.samples.nbytes)
        self._wanted: deque[_Want] = deque()
        self._rehearsals: deque[str] = deque()
        self._making: _Making | None = None
        self._busy = False

    def warm_up(self) -> None:
        self._voice.speak("Hi.", self.mixer.rate)

    def close(self) -> None:
        self._wanted.clear()
        self._rehearsals.clear()
        self._making = None
        self._voice.abort()

    def rehearse(self, sentences: Iterable[str]) -> None:
        """Voice these in spare moments, so that they are ready when wanted."""
        self._rehearsals = deque(sentences)
        self._work()

    def obey(self, command: commands.SpeakingCommand) -> None:
        match command:
            case commands.Synthesise():
                self._wanted.append(_Want(command))
                self._work()
            case commands.Play(number, index, Clip() as clip):
                self.mixer.play(number, index, clip)
            case commands.Pause():
                self.mixer.pause()
            case commands.Resume():
                self.mixer.resume()
            case commands.Discard(number):
                self._wanted = deque(w for w in self._wanted if w.command.number != number)
                self.mixer.discard(number)
            case commands.Cue(name):
                self.mixer.cue(name)
            case commands.SetRing(level):
                self.mixer.set_ring(level)

    def _work(self) -> None:
        rate = self.mixer.rate
        while self._wanted and (clip := self._cache.get((self._wanted[0].command.sentence, rate))):
            self._deliver(clip)
        while self._rehearsals and (self._rehearsals[0], rate) in self._cache:
            self._rehearsals.popleft()
        if not (self._wanted or self._rehearsals):
            return
        phrase = self._wanted[0].command.sentence if self._wanted else self._rehearsals[0], rate
        if self._busy:
            if self._making and self._making.phrase != phrase:
                self._making = None
                self._voice.abort()
            return
        # What a withdrawn draft began is kept until now, since the next guess often wants it too.
        if not self._making or self._making.phrase != phrase:
            self._making = _Making(phrase, self._voice.stream(*phrase), Clip(silence(0)))
        self._busy = True
        self.lane.run(partial(next, self._making.stream), self._grown, self._failed)

    def _deliver(self, clip: Clip) -> None:
        want = self._wanted.popleft() if clip.complete else self._wanted[0]
        if not want.delivered:
            want.delivered = True
            self.tell(Voiced(want.command.number, want.command.index, clip.duration_s, clip))

    def _is_wanted(self, phrase: Phrase) -> bool:
        return bool(self._wanted) and (self._wanted[0].command.sentence, self.mixer.rate) == phrase

    def _grown(self, grown: Clip) -> None:
        self._busy = False
        if self._making:
            phrase, clip = self._making.phrase, self._making.clip
            # The mixer may be playing it, so it is marked complete last.
            clip.samples, clip.duration_s = grown.samples, grown.duration_s
            clip.complete = grown.complete
            if clip.complete:
                self._finish(phrase)
                if clip.samples.nbytes <= self._cache.maxsize:
                    self._cache[phrase] = clip
            if self._is_wanted(phrase):
                self._deliver(clip)
        self._work()

    def _failed(self, error: Exception) -> None:
        self._busy = False
        if self._making:  # Or else it was aborted.
            log.error("Synthesis failed", exc_info=error)
            self._finish(phrase := self._making.phrase)
            if self._is_wanted(phrase):
                self.tell(ReplyFailed(self._wanted.popleft().command.number))
        self._work()

    def _finish(self, phrase: Phrase) -> None:
        self._making = None
        if phrase[0] in self._rehearsals:
            self._rehearsals.remove(phrase[0])
