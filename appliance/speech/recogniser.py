"""From sound to a reading: on the grammar, which is quick and exact, then on open vocabulary.

The grammar can hear only its own words, so it is believed only when they make up a whole sentence
with no close rival. Everything here runs on the hearing lane.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from appliance.audio.pcm import RATE, Samples, silence, to_int16
from appliance.floor.reading import Closure, Context, Reading
from appliance.language.interpreter import Interpreter
from appliance.language.request import Request
from appliance.language.words import DANGLING, NEGATIONS
from appliance.speech.decoder import Decoder, Hearing, Model
from appliance.speech.doubt import in_doubt, rival_numbers, sound_alike

WAKE_LAG_S = 0.3  # The detector fires up to this long after the wake word ends.

# Margins, in log likelihood.
RUNNER_UP = 4.0  # A hearing this far behind the best may stand in for it, if it is a sentence.
SHAKY = 2.0  # A food with a rival this close may be neither, but one that the grammar lacks.
FEWEST_WORDS = 3  # Of a runner-up. Any noise has a short request among its hearings.


@dataclass
class Take:
    context: Context
    woke_s: float | None = None  # How far into the take the wake word was detected.
    stop_only: bool = False
    abandoned: bool = False  # Set from the loop.
    sound: list[bytes] = field(default_factory=list)
    partial: str = ""


class Recogniser:
    def __init__(self, folder: Path, interpreter: Interpreter, wake_phrases: Sequence[str]) -> None:
        self.model = Model(folder)
        self.interpreter = interpreter
        self._wake_phrases = [phrase.split() for phrase in wake_phrases if phrase]
        sentences = interpreter.grammar()
        woken = [
            f"{phrase} {sentence}"
            for phrase in wake_phrases
            for sentence in (*sentences[::5], *[""] * (len(sentences) // 20))
        ]
        self._grammar = Decoder(self.model, [*sentences, *woken])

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
        if take.partial == earlier:
            return None
        words = take.partial.split()
        return self._read(take, words[self._after_wake_word(take, words) :])

    def finish(self, take: Take) -> Reading:
        hearings = self._hearings(take, self._grammar)
        first = self._read(take, hearings[0].words)
        if take.stop_only or not first.text or first.backchannel:
            return first
        for hearing in _contenders(hearings):
            reading = first if hearing is hearings[0] else self._read(take, hearing.words)
            if (request := _request(reading)) and not request.loose:
                checked = self._checked(take, reading, hearing, hearings, self._grammar)
                if checked is reading and self._is_shaky(take, request, hearing, hearings):
                    return self._second_opinion(take, request, hearing) or reading
                return checked
            if first.closure is Closure.UNFINISHED and first.text.rpartition(" ")[2] in DANGLING:
                break  # A runner-up would only be the same words, cut shorter.
        reading = self._on_open_vocabulary(take, hearings[0], _request(first))
        if first.closure is Closure.UNFINISHED and reading.closure is Closure.UNKNOWN:
            return replace(reading, closure=Closure.UNFINISHED)
        return reading

    def _on_open_vocabulary(self, take: Take, on_grammar: Hearing, hint: Request | None) -> Reading:
        hearings = self._decode(take, self._open_vocabulary)
        first = self._read(take, hearings[0].words)
        found = (first, hearings[0])
        for hearing in (*_contenders(hearings), *_spliced(hearings[0], on_grammar)):
            reading = self._read(take, hearing.words)
            request = _request(reading)
            # Anything but the best hearing needs the grammar to have found the same request.
            if request and (hearing is hearings[0] or (hint and hint.intent == request.intent)):
                if not request.guesses:
                    found = (reading, hearing)
                    break
                found = found if found[0].taken else (reading, hearing)
        return self._checked(take, *found, hearings, self._open_vocabulary)

    def _is_shaky(
        self, take: Take, request: Request, best: Hearing, hearings: Sequence[Hearing]
    ) -> bool:
        """Whether its items were heard in several ways, as happens when the grammar lacks one."""
        close = (h for h in hearings if h is not best and best.score - h.score < SHAKY)
        rivals = (_request(self._read(take, hearing.words)) for hearing in close)
        return "items" in request.slots and any(
            rival and rival != request and rival.intent == request.intent for rival in rivals
        )

    def _second_opinion(self, take: Take, ours: Request, on_grammar: Hearing) -> Reading | None:
        """Open vocabulary's items, if they are other things and fit the sound far better."""
        reading = self._on_open_vocabulary(take, on_grammar, ours)
        theirs = _request(reading)
        if not theirs or theirs.intent != ours.intent or theirs.guesses:
            return None
        if sound_alike(*(" ".join(one.slots.get("items", ())) for one in (ours, theirs))):
            return None
        # The two decoders' scores do not compare, so a third hears only these two sentences.
        familiar = " ".join(on_grammar.words)
        judge = Decoder(self.model, [familiar, reading.text, *map(" ".join, self._wake_phrases)])
        in_the_running = [" ".join(hearing.words) for hearing in self._decode(take, judge)]
        return None if familiar in in_the_running else reading

    def _checked(
        self,
        take: Take,
        reading: Reading,
        best: Hearing,
        hearings: Sequence[Hearing],
        decoder: Decoder,
    ) -> Reading:
        """The reading, turned into a question if a number in it may have been misheard."""
        if not (request := _request(reading)):
            return reading
        rivals = rival_numbers(best, hearings, decoder.by_ear)
        doubted = in_doubt(request, best.words, rivals, lambda w: _request(self._read(take, w)))
        return replace(reading, meaning=doubted) if doubted else reading

    @cached_property
    def _open_vocabulary(self) -> Decoder:
        return Decoder(self.model)

    def _decode(self, take: Take, decoder: Decoder) -> list[Hearing]:
        for sound in take.sound:
            if not take.abandoned:
                decoder.feed(sound)
        return self._hearings(take, decoder)

    def _hearings(self, take: Take, decoder: Decoder) -> list[Hearing]:
        """Each distinct hearing of what followed the wake word."""
        cutoff_s = take.woke_s - WAKE_LAG_S if take.woke_s else 0
        distinct: dict[str, Hearing] = {}
        for timed, score in decoder.finish():
            timed = tuple(word for word in timed if word.start_s + word.end_s >= 2 * cutoff_s)
            skip = self._after_wake_word(take, [word.text for word in timed])
            hearing = Hearing(timed[skip:], score)
            distinct.setdefault(" ".join(hearing.words), hearing)
        return list(distinct.values())

    def _after_wake_word(self, take: Take, words: list[str]) -> int:
        for phrase in self._wake_phrases:
            # After a detection, whatever leads up to the wake word was not meant for us.
            reach = len(phrase) + (3 if take.woke_s else 0)
            if phrase[-1] in words[:reach]:
                return words.index(phrase[-1]) + 1
        return 0

    def _read(self, take: Take, words: list[str]) -> Reading:
        return self.interpreter.read(" ".join(words), take.context)


def _request(reading: Reading) -> Request | None:
    return reading.meaning if isinstance(reading.meaning, Request) else None


def _contenders(hearings: Sequence[Hearing]) -> Iterator[Hearing]:
    """The best, then those that may stand in for it. None may lose a "don't"."""
    best, *others = hearings
    yield best
    for other in others:
        if (
            best.score - other.score < RUNNER_UP
            and len(other.timed) >= max(FEWEST_WORDS, len(best.timed) - 1)
            and NEGATIONS.intersection(best.words) <= set(other.words)
        ):
            yield other


def _spliced(hearing: Hearing, donor: Hearing) -> Iterator[Hearing]:
    """The hearing with one word at a time as the donor had it: "at daikon" becomes "add daikon"."""
    for at, word in enumerate(hearing.timed):
        middle_s = (word.start_s + word.end_s) / 2
        for other in donor.timed:
            if other.start_s <= middle_s < other.end_s and word.text not in NEGATIONS | {
                other.text
            }:
                yield Hearing((*hearing.timed[:at], other, *hearing.timed[at + 1 :]), hearing.score)
