"""The part that speaks: it voices sentences, remembers the recent ones, and works the mixer."""

import logging
from collections import deque
from collections.abc import Iterable
from functools import partial

import numpy as np
from cachetools import LRUCache

from appliance.audio.mixer import Mixer
from appliance.audio.pcm import Samples
from appliance.conversation import Tell
from appliance.floor import commands
from appliance.floor.events import ReplyFailed
from appliance.floor.items import Voiced
from appliance.loop import Lane, Loop
from appliance.speech.voice import Voice

log = logging.getLogger(__name__)

CACHE_BYTES = 24_000_000  # Two minutes at 48 kHz.
Phrase = tuple[str, int]  # A sentence, at a rate.


class Mouth:
    tell: Tell

    def __init__(self, voice: Voice, loop: Loop) -> None:
        self.lane = Lane(loop, "voice")
        self.mixer = Mixer(lambda progress: loop.post(lambda: self.tell(progress)))
        self._voice = voice
        self._cache = LRUCache[Phrase, Samples](CACHE_BYTES, getsizeof=lambda sound: sound.nbytes)
        self._wanted: deque[commands.Synthesise] = deque()
        self._rehearsals: deque[str] = deque()
        self._voicing: Phrase | None = None
        self._aborted = False

    def warm_up(self) -> None:
        self._voice.speak("Hi.", self.mixer.rate)

    def close(self) -> None:
        self._wanted.clear()
        self._rehearsals.clear()
        self._abort()

    def rehearse(self, sentences: Iterable[str]) -> None:
        """Voice these in spare moments, so that they are ready when wanted."""
        self._rehearsals = deque(sentences)
        self._work()

    def obey(self, command: commands.SpeakingCommand) -> None:
        match command:
            case commands.Synthesise():
                self._wanted.append(command)
                self._work()
            case commands.Play(number, index, np.ndarray() as samples):
                self.mixer.play(number, index, samples)
            case commands.Pause():
                self.mixer.pause()
            case commands.Resume():
                self.mixer.resume()
            case commands.Discard(number):
                # A sentence under way is left to finish: the next guess often wants it too.
                self._wanted = deque(want for want in self._wanted if want.number != number)
                self.mixer.discard(number)
            case commands.Cue(name):
                self.mixer.cue(name)
            case commands.SetRing(level):
                self.mixer.set_ring(level)

    def _work(self) -> None:
        rate = self.mixer.rate
        while self._wanted and (self._wanted[0].sentence, rate) in self._cache:
            self._deliver(self._cache[self._wanted[0].sentence, rate])
        while self._rehearsals and (self._rehearsals[0], rate) in self._cache:
            self._rehearsals.popleft()
        if self._voicing:
            if self._wanted and (self._wanted[0].sentence, rate) != self._voicing:
                self._abort()
        elif self._wanted or self._rehearsals:
            sentence = self._wanted[0].sentence if self._wanted else self._rehearsals[0]
            self._voicing, self._aborted = (sentence, rate), False
            self.lane.run(partial(self._voice.speak, sentence, rate), self._voiced, self._failed)

    def _abort(self) -> None:
        self._aborted = True
        self._voice.abort()

    def _deliver(self, sound: Samples) -> None:
        want = self._wanted.popleft()
        self.tell(Voiced(want.number, want.index, len(sound) / self.mixer.rate, sound))

    def _is_wanted(self, phrase: Phrase | None) -> bool:
        return bool(self._wanted) and (self._wanted[0].sentence, self.mixer.rate) == phrase

    def _voiced(self, sound: Samples) -> None:
        phrase, self._voicing = self._voicing, None
        if phrase and sound.nbytes <= self._cache.maxsize:
            self._cache[phrase] = sound
        self._end_rehearsal(phrase)
        if self._is_wanted(phrase):
            self._deliver(sound)
        self._work()

    def _failed(self, error: Exception) -> None:
        phrase, self._voicing = self._voicing, None
        if not self._aborted:
            log.error("Synthesis failed", exc_info=error)
            self._end_rehearsal(phrase)
            if self._is_wanted(phrase):
                self.tell(ReplyFailed(self._wanted.popleft().number))
        self._work()

    def _end_rehearsal(self, phrase: Phrase | None) -> None:
        if phrase and phrase[0] in self._rehearsals:
            self._rehearsals.remove(phrase[0])
