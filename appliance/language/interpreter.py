"""From an utterance to a request, and to how finished it sounds.

The sentences are tried first, then the words as a self-correction, and last the gists.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from appliance.floor.reading import Closure, Context, Reading
from appliance.language.corrections import corrected, split_correction
from appliance.language.gist import CompiledGist
from appliance.language.grammar import DRAWS, grammar
from appliance.language.matching import Matcher
from appliance.language.request import Awaited, Offered, Request
from appliance.language.spelling import spell
from appliance.language.templates import Node
from appliance.language.words import BACKCHANNELS, DANGLING, OPENERS, without_courtesy

__all__ = ["Interpreter", "Phrasing", "Request"]

LONGEST_WORDS = 60  # No request is longer, and matching need not wade through a page.
YES_OR_NO = "yes or no"  # The key of the answers to an offer. They fill the slot `yes`.
ANSWER_DRAWS = 40


@dataclass(frozen=True)
class Phrasing:
    """The ways of asking for one thing."""

    request: Request
    templates: Sequence[Node]
    gists: Sequence[CompiledGist] = ()
    needs: Sequence[str] = ()
    stop: bool = False
    irreversible: bool = False
    tentative: bool = False
    draws: Sequence[int] = ()

    def filled(self, slots: Iterable[tuple[str, Any]]) -> Request:
        # A slot named `_` takes words and keeps no value.
        kept = {name: value for name, value in slots if name != "_"}
        return replace(self.request, slots={**self.request.slots, **kept})


class Interpreter:
    def __init__(self, phrasings: Sequence[Phrasing], answers: Mapping[str, Sequence[Node]]):
        self._phrasings = phrasings
        self._answers = answers

    def read(self, text: str, context: Context = Context()) -> Reading:  # noqa: B008
        words = spell(text)
        if not words or len(words.split()) > LONGEST_WORDS:
            return Reading(words)
        awaits = context.question.awaits if context.question else None
        if isinstance(awaits, Offered) and (reading := self._verdict(words, awaits)):
            return reading
        phrasings = list(self._phrasings)
        if isinstance(awaits, Awaited):
            phrasings.insert(0, Phrasing(awaits.request, self._answers[awaits.question]))
        # Typed commas part the items of a list, which spoken words leave us to work out.
        reading = _exact(spell(text.replace(", ", " and ")), phrasings) if ", " in text else None
        if not (reading and reading.taken):
            reading = _read(words, phrasings)
        if context.amendable and not _is_plain(reading):
            reading = self._amendment(context.amendable, words, reading)
        if isinstance(reading.meaning, Request):
            return replace(reading, text=words, meaning=replace(reading.meaning, interrupts=awaits))
        return replace(reading, text=words, backchannel=set(words.split()) <= BACKCHANNELS)

    def grammar(self) -> list[str]:
        requests = [
            (template, phrasing.draws[n] if n < len(phrasing.draws) else DRAWS)
            for phrasing in self._phrasings
            for n, template in enumerate(phrasing.templates)
        ]
        answers = [(form, ANSWER_DRAWS) for forms in self._answers.values() for form in forms]
        return grammar([*requests, *answers])

    def _verdict(self, words: str, offered: Offered) -> Reading | None:
        answer = _exact(words, [Phrasing(Request(YES_OR_NO), self._answers[YES_OR_NO])])
        if isinstance(answer.meaning, Request):
            request = offered.answer(answer.meaning.slots["yes"])
        elif named := offered.named(words.removeprefix("no ").removeprefix("i said ")):
            request, answer = named, Reading(words, closure=Closure.OPEN)
        else:
            return None
        irreversible = any(phrasing.irreversible for phrasing in self._ways_of(request))
        return replace(answer, meaning=replace(request, loose=False), irreversible=irreversible)

    def _ways_of(self, request: Request) -> list[Phrasing]:
        return [
            phrasing
            for phrasing in self._phrasings
            if (phrasing.request.intent, phrasing.request.variant)
            == (request.intent, request.variant)
        ]

    def _amendment(self, earlier: Reading, words: str, otherwise: Reading) -> Reading:
        """Read `words` as more of the earlier request, or as a correction to part of it."""
        if not isinstance(asked := earlier.meaning, Request):
            return otherwise
        before = without_courtesy(earlier.in_full or earlier.text)
        slip, correction = split_correction(words) or (words, "")
        tries = [f"{before} {words}"] if slip else corrected(before, correction)
        # The earlier words may have been the answer to a question, which is no longer open.
        phrasings = self._ways_of(asked)
        if isinstance(awaited := asked.interrupts, Awaited):
            phrasings.insert(0, Phrasing(awaited.request, self._answers[awaited.question]))
        for attempt in tries:
            reading = _read(attempt, phrasings)
            if (
                isinstance(request := reading.meaning, Request)
                and request != asked
                and bool(request.guesses) <= bool(asked.guesses)
                and (slip or request.slots.keys() == asked.slots.keys())
            ):
                return replace(reading, amends=True, in_full=attempt)
            if reading.closure is Closure.UNFINISHED and not otherwise.taken:
                otherwise = Reading(words, closure=Closure.UNFINISHED)
        return otherwise


def _is_plain(reading: Reading) -> bool:
    request = reading.meaning
    return isinstance(request, Request) and not (request.loose or request.guesses)


def _read(words: str, phrasings: Sequence[Phrasing]) -> Reading:
    exact = _exact(words, phrasings)
    if exact.taken:
        return exact
    slip, correction = split_correction(words) or ("", "")
    repairs = list(corrected(slip, correction, numbers_only=True)) if slip else []
    for repair in repairs:
        if (reading := _exact(repair, phrasings)).taken:
            return reading
    for attempt in (words, *repairs[:3]):
        if request := _gist(attempt, phrasings):
            break
    unfinished = exact.closure is Closure.UNFINISHED or (
        request is not None and words.rpartition(" ")[2] in DANGLING
    )
    return Reading(words, request, Closure.UNFINISHED if unfinished else Closure.UNKNOWN)


def _exact(words: str, phrasings: Sequence[Phrasing]) -> Reading:
    could_go_on = words in OPENERS
    fits = []
    for attempt in dict.fromkeys((words, without_courtesy(words))):
        matcher = Matcher(attempt)
        fits += [
            (fit, phrasing)
            for phrasing in phrasings
            for template in phrasing.templates
            for fit in matcher.whole(template)
        ]
        could_go_on |= matcher.could_go_on
    if not fits:
        return Reading(words, closure=Closure.UNFINISHED if could_go_on else Closure.UNKNOWN)
    fit, phrasing = min(fits, key=lambda pair: pair[0].guessed)
    request = replace(phrasing.filled(fit.slots), loose=fit.guessed > 0)
    closure = Closure.OPEN if could_go_on else Closure.CLOSED
    # People pause between the items of a list, and before the "and a half" of an hour.
    listing = bool(fit.slots) and isinstance(fit.slots[-1][1], list)
    lingers = could_go_on and (listing or words.endswith(("hour", "hours")))
    if lingers or phrasing.tentative or not request.slots.keys() >= set(phrasing.needs):
        closure = Closure.UNKNOWN
    meaning = request.doubted() if phrasing.tentative else request
    return Reading(words, meaning, closure, stop=phrasing.stop, irreversible=phrasing.irreversible)


def _gist(words: str, phrasings: Sequence[Phrasing]) -> Request | None:
    matcher = Matcher(words)
    found = [
        (finding, phrasing)
        for phrasing in phrasings
        for gist in phrasing.gists
        if (finding := gist.find(matcher))
    ]
    if not found:
        return None
    finding, phrasing = min(found, key=lambda pair: pair[0].cost)
    request = replace(phrasing.filled(finding.slots), loose=True)
    return request.doubted() if finding.strays else request
