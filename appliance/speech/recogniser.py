"""Vosk: on the grammar, which is quick and exact, and on open vocabulary when that finds nothing.

Everything here runs on the hearing lane.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import vosk

from appliance.audio.pcm import RATE, Samples, silence, to_int16
from appliance.floor.reading import Closure, Context, Reading
from appliance.language.interpreter import Interpreter
from appliance.trouble import Trouble

ALTERNATIVES = 10
WAKE_LAG_S = 0.3  # The detector fires up to this long after the wake word ends.


@dataclass
class Take:
    context: Context
    woke_s: float | None = None  # How far into the take the wake word was detected.
    stop_only: bool = False
    abandoned: bool = False  # Set from the loop.
    sound: list[bytes] = field(default_factory=list)
    partial: str = ""


class Decoder:
    """One Vosk recogniser, used again and again because replacing its grammar leaks."""

    def __init__(self, model: Any, sentences: Sequence[str] = ()) -> None:
        grammar = [json.dumps(sentences, ensure_ascii=False)] if sentences else []
        self._vosk = vosk.KaldiRecognizer(model, RATE, *grammar)
        self._vosk.SetMaxAlternatives(ALTERNATIVES)
        self._vosk.SetWords(True)
        self._fed_s = self._began_s = 0.0  # Vosk times words from the first sound it ever had.

    def begin(self) -> None:
        if self._fed_s > self._began_s:
            self.finish()

    def feed(self, sound: bytes) -> None:
        self._fed_s += len(sound) / 2 / RATE
        self._vosk.AcceptWaveform(sound)

    def partial(self) -> str:
        return str(json.loads(self._vosk.PartialResult())["partial"])

    def finish(self, skip_s: float = 0) -> list[list[str]]:
        """The words of each alternative, best first, less those mostly within `skip_s`."""
        cutoff_s, self._began_s = self._began_s + skip_s, self._fed_s
        alternatives = json.loads(self._vosk.FinalResult()).get("alternatives") or [{}]
        return [
            [w["word"] for w in each.get("result", []) if w["start"] + w["end"] >= 2 * cutoff_s]
            for each in alternatives
        ]


class Recogniser:
    def __init__(self, folder: Path, interpreter: Interpreter, wake_phrases: Sequence[str]) -> None:
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(folder))
        except Exception:  # Vosk raises nothing narrower.
            raise Trouble(f"{folder} is not a usable Vosk model") from None
        self._interpreter = interpreter
        self.model, self.interpreter = self._model, interpreter
        self._wake_phrases = [phrase.split() for phrase in wake_phrases if phrase]
        sentences = interpreter.grammar()
        woken = [
            f"{phrase} {sentence}"
            for phrase in wake_phrases
            for sentence in (*sentences[::5], *[""] * (len(sentences) // 20))
        ]
        self._grammar = Decoder(self._model, [*sentences, *woken])

    def warm_up(self) -> None:
        take = Take(Context())
        self.feed(take, silence(RATE // 2))
        self.finish(take)

    def feed(self, take: Take, samples: Samples) -> Reading | None:
        """A new guess, if the words so far have changed."""
        if not take.sound:
            self._grammar.begin()
        take.sound.append(to_int16(samples).tobytes())
        self._grammar.feed(take.sound[-1])
        earlier, take.partial = take.partial, self._grammar.partial()
        return None if take.partial == earlier else self._read(take, take.partial.split())

    def finish(self, take: Take) -> Reading:
        skip_s = take.woke_s - WAKE_LAG_S if take.woke_s else 0
        best, *others = self._grammar.finish(skip_s)
        reading = self._read(take, best)
        if take.stop_only or not reading.text or reading.backchannel:
            return reading
        if reading.taken or reading.closure is Closure.UNFINISHED:
            return reading
        for words in others:
            if (reading := self._read(take, words)).taken:
                return reading
        for sound in take.sound:
            if not take.abandoned:
                self._open_vocabulary.feed(sound)
        return self._read(take, self._open_vocabulary.finish(skip_s)[0])

    @cached_property
    def _open_vocabulary(self) -> Decoder:
        return Decoder(self._model)

    def _read(self, take: Take, words: list[str]) -> Reading:
        for phrase in self._wake_phrases:
            # After a detection, whatever leads up to the wake word was not meant for us.
            reach = len(phrase) + (3 if take.woke_s else 0)
            if phrase[-1] in words[:reach]:
                words = words[words.index(phrase[-1]) + 1 :]
        return self._interpreter.read(" ".join(words), take.context)
