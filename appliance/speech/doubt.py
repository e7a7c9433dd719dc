"""Deciding that words may have been misheard. Margins are differences in log likelihood."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from appliance.language.numbers import say_number
from appliance.language.request import Request
from appliance.language.words import NUMERALS, TIME_UNITS
from appliance.speech.decoder import Hearing

MOST_GUESSES = 3
CLOSE = 1.0  # Another number that scores within this of the best is a rival.
# "Sixty minutes" and "sixteen minutes" differ by one nasal beside another, and the model leans
# toward "-teen". These are the leads, by ear alone, beyond which each is believed.
TEEN_LEAD, TY_LEAD = 3.9, 1.9
LIKELIER_FIFTEEN = 1.6  # It is the one "-teen" that people ask for more often than its twin.

_TY = {say_number(10 + digit): say_number(10 * digit) for digit in range(3, 10)}
_TWIN = _TY | {ty: teen for teen, ty in _TY.items()}


def _numerals(words: Sequence[str]) -> list[str]:
    return [word for word in words if word in NUMERALS]


def rival_numbers(
    best: Hearing, others: Sequence[Hearing], by_ear: Callable[[Hearing], float]
) -> Iterator[tuple[list[str], bool]]:
    """The words with another number that may have been said, and whether that is likelier."""
    for at, word in enumerate(best.words):
        if word in _TWIN:
            twin = [*best.words[:at], _TWIN[word], *best.words[at + 1 :]]
            if rival := next((other for other in others if other.words == twin), None):
                lead = by_ear(best) - by_ear(rival)
                lead += LIKELIER_FIFTEEN * ((word == "fifteen") - (word == "fifty"))
                own, its = (TEEN_LEAD, TY_LEAD) if word in _TY else (TY_LEAD, TEEN_LEAD)
                if lead < own:
                    yield twin, lead < (own - its) / 2
    for other in others:
        ours, theirs = _numerals(best.words), _numerals(other.words)
        twinned = [_TY.get(word, word) for word in ours] == [_TY.get(word, word) for word in theirs]
        if not twinned and best.score - other.score < CLOSE:
            yield other.words, False


def in_doubt(
    request: Request,
    words: list[str],
    rivals: Iterable[tuple[list[str], bool]],
    read: Callable[[list[str]], Request | None],
) -> Request | None:
    """The request as a set of guesses, if a rival is the same request with another value."""
    guesses = [(request, words)]
    for other_words, likelier in rivals:
        other = read(other_words)
        if (
            other
            and (other.intent, other.slots.keys()) == (request.intent, request.slots.keys())
            and all(other.slots != guess.slots for guess, _ in guesses)
        ):
            guesses.insert(0 if likelier else len(guesses), (other, other_words))
    if len(guesses) == 1:
        return None
    # Each is told from the likeliest, and that one from the next.
    first, *rest = (
        replace(guess, guesses=(), heard=disputed(said, guesses[0 if n else 1][1]))
        for n, (guess, said) in enumerate(guesses[:MOST_GUESSES])
    )
    return first.doubted(*rest)


def disputed(words: Sequence[str], other: Sequence[str]) -> str:
    """The whole number in which `words` differ from the `other`, with its unit."""
    blocks = SequenceMatcher(None, words, other).get_opcodes()
    changed = [(start, end) for kind, start, end, _, _ in blocks if kind != "equal"]
    start, end = changed[0][0], changed[-1][1]
    while start and (
        words[start - 1] in NUMERALS or list(words[start - 2 : start]) == ["hundred", "and"]
    ):
        start -= 1
    while end < len(words) and words[end] in NUMERALS | TIME_UNITS:
        end += 1
    return " ".join(words[start:end] or words)


def sound_alike(one: str, other: str) -> bool:
    """Going by spelling. To a cook, "pastor" is pasta however well it fits the sound."""
    ours, theirs = (
        "".join(word for word in a.split() if word not in b.split())
        for a, b in ((one, other), (other, one))
    )
    return SequenceMatcher(None, ours, theirs).ratio() > 0.65
