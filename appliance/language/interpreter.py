"""From an utterance to a request, and to how finished it sounds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from appliance.floor.reading import Closure, Context, Reading
from appliance.language.grammar import Sampler
from appliance.language.matching import Matcher
from appliance.language.spelling import spell
from appliance.language.templates import Node

LONGEST_WORDS = 60  # No request is longer, and matching need not wade through a page.

OPENERS = ("please", "can you", "could you", "would you", "will you", "okay", "um", "uh", "and")
CLOSERS = ("please", "for me", "thanks", "thank you", "now")
BACKCHANNELS = ("mm", "hmm", "hm", "mhm", "uh", "huh", "um", "yeah", "okay", "right", "oh", "ah")
# Words that the grammar must be able to hear, or it would bend them into a request.
DECOYS = ("[unk]", "don't", "do not", "not", "never", "no", "didn't", "i", "you", "it", "that")

_COURTESY = re.compile(rf"^(?:(?:{'|'.join(OPENERS)}) )+|(?: (?:{'|'.join(CLOSERS)}))+$")
_CORRECTION = re.compile(r"(?:(?:no|sorry|actually|i mean|make (?:it|that)) )+(.+)")


@dataclass(frozen=True)
class Request:
    intent: str
    slots: Mapping[str, Any] = field(default_factory=dict)
    variant: str = ""  # Tells apart handlers that share an intent, as the user's commands do.


@dataclass(frozen=True)
class Phrasing:
    """The ways of asking for one thing."""

    request: Request
    templates: Sequence[Node]
    needs: Sequence[str] = ()
    stop: bool = False
    irreversible: bool = False


@dataclass(frozen=True)
class Awaited:
    """A request that waits for the answer to a question."""

    request: Request
    question: str  # The key of the templates that an answer fits.


class Interpreter:
    def __init__(self, phrasings: Sequence[Phrasing], answers: Mapping[str, Sequence[Node]]):
        self._phrasings = phrasings
        self._answers = answers

    def read(self, text: str, context: Context = Context()) -> Reading:  # noqa: B008
        words = spell(text)
        if not words or len(words.split()) > LONGEST_WORDS:
            return Reading(words)
        phrasings = [*self._answering(context), *self._phrasings]
        reading = _read(words, phrasings)
        if not reading.taken and context.amendable:
            reading = self._amendment(context.amendable, words) or reading
        if not reading.taken and set(words.split()) <= set(BACKCHANNELS):
            return Reading(words, backchannel=True)
        return reading

    def grammar(self) -> list[str]:
        sampler = Sampler()
        templates = [template for phrasing in self._phrasings for template in phrasing.templates]
        templates += [template for answers in self._answers.values() for template in answers]
        sentences = [sentence for template in templates for sentence in sampler.cover(template)]
        polite = [
            f"{OPENERS[n % len(OPENERS)]} {sentence}" if n % 2 else f"{sentence} please"
            for n, sentence in enumerate(sentences[::7])
        ]
        return [*sentences, *polite, *(*CLOSERS, *BACKCHANNELS, *DECOYS) * 20]

    def _answering(self, context: Context) -> Iterable[Phrasing]:
        if context.question and isinstance(awaited := context.question.awaits, Awaited):
            yield Phrasing(awaited.request, self._answers[awaited.question])

    def _amendment(self, earlier: Reading, words: str) -> Reading | None:
        """Read `words` as more of the earlier request, or as a correction to part of it."""
        assert isinstance(earlier.meaning, Request)
        before = _COURTESY.sub("", earlier.text).split()
        tries = [[*before, words]]
        if correction := _CORRECTION.fullmatch(words):
            tries = [
                [*before[:start], correction[1], *before[start + length :]]
                for start in reversed(range(len(before)))
                for length in (3, 2, 1)
            ]
        same = [p for p in self._phrasings if p.request.intent == earlier.meaning.intent]
        readings = [_read(" ".join(attempt), same) for attempt in tries]
        for reading in readings:
            if (
                isinstance(request := reading.meaning, Request)
                and request != earlier.meaning
                and (not correction or request.slots.keys() == earlier.meaning.slots.keys())
            ):
                return replace(reading, amends=True)
        if any(reading.closure is Closure.UNFINISHED for reading in readings):
            return Reading(words, closure=Closure.UNFINISHED)
        return None


def _read(words: str, phrasings: Sequence[Phrasing]) -> Reading:
    could_go_on = words in OPENERS
    for attempt in dict.fromkeys((words, _COURTESY.sub("", words))):
        matcher = Matcher(attempt)
        fits = [
            (fit, phrasing)
            for phrasing in phrasings
            for template in phrasing.templates
            for fit in matcher.whole(template)
        ]
        could_go_on |= matcher.could_go_on
        if fits:
            fit, phrasing = min(fits, key=lambda pair: pair[0].guessed)
            slots = {**phrasing.request.slots, **dict(fit.slots)}
            closure = Closure.OPEN if could_go_on else Closure.CLOSED
            if not slots.keys() >= set(phrasing.needs):
                closure = Closure.UNKNOWN
            request = replace(phrasing.request, slots=slots)
            return Reading(
                words, request, closure, stop=phrasing.stop, irreversible=phrasing.irreversible
            )
    return Reading(words, closure=Closure.UNFINISHED if could_go_on else Closure.UNKNOWN)
