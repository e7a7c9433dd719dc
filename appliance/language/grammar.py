"""The recogniser's grammar: sentences drawn from the templates.

Vosk boils them down to word-pair counts, so they need only be representative. It can then produce
the words in any order, and what it hears must still be parsed.
"""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from appliance.language.corrections import MARKERS
from appliance.language.lexicon import table
from appliance.language.templates import (
    AnyOrder,
    Capture,
    Computed,
    Either,
    Letters,
    Node,
    Phrases,
    Series,
)
from appliance.language.words import (
    ASKING,
    BACKCHANNELS,
    CLOSERS,
    GLUE,
    NEGATIONS,
    OPENERS,
    UNKNOWN,
)

T = TypeVar("T")

DRAWS = 10  # For a template, unless it is a common one.
CHATTER = 2  # How often each everyday word appears.
STALE = 40  # Draws in a row that bring no new pair of words, after which a template is covered.
# What the grammar must hear most surely, or it would bend it into a request.
DECOYS = (UNKNOWN, "don't", "do not", "not", "never", "didn't", "i", "you", "it", "that")


def grammar(templates: Iterable[tuple[Node, int]]) -> list[str]:
    """From each template, with the most sentences that it may have."""
    sampler = _Sampler()
    sentences = [drawn for template, most in templates for drawn in sampler.cover(template, most)]
    polite = [
        f"{OPENERS[n // 2 % len(OPENERS)]} {sentence}" if n % 2 else f"{sentence} please"
        for n, sentence in enumerate(sentences[::15])
    ]
    refused = [f"don't {sentence}" for sentence in sentences[::100]]
    alone = (*CLOSERS, *sorted(BACKCHANNELS), *DECOYS, *MARKERS) * 5
    return [*sentences, *polite, *refused, *sampler.left_out(), *alone, *_chatter()]


def _chatter() -> Iterator[str]:
    """Everyday words in no order, as a rough model of all other speech."""
    everyday = " ".join(table(__package__, "everyday.txt")).split()
    words = [*everyday, *sorted(GLUE | ASKING | NEGATIONS)] * CHATTER
    random.Random(0).shuffle(words)
    return (" ".join(words[at : at + 6]) for at in range(0, len(words), 6))


class _Sampler:
    """Alternatives take turns, so that a few draws cover them and none is left out by chance."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._options: dict[Either, Iterator[Node]] = {}
        self._values: dict[Phrases, Iterator[str]] = {}
        self._first_rounds: list[Iterator[str]] = []

    def cover(self, template: Node, most: int) -> Iterator[str]:
        pairs: set[tuple[str, str]] = set()
        stale = 0
        for _ in range(most):
            words = self._draw(template).split()
            before = len(pairs)
            pairs.update(itertools.pairwise(["", *words, ""]))
            stale = 0 if len(pairs) > before else stale + 1
            if stale > max(STALE, len(pairs) * 3):
                return
            if words:
                yield " ".join(words)

    def left_out(self) -> Iterator[str]:
        """The values whose turn never came."""
        return itertools.chain(*self._first_rounds)

    def _round(self, things: Sequence[T]) -> Iterator[T]:
        return iter(self._random.sample(things, len(things)))

    def _rounds(self, things: Sequence[T]) -> Iterator[T]:
        while True:
            yield from self._round(things)

    def _draw(self, node: Node) -> str:
        match node:
            case Letters():
                return " " * node.space_before + node.text + " " * node.space_after
            case Series():
                return "".join(map(self._draw, node.parts))
            case Either():
                if node not in self._options:
                    weights = node.weights or [1] * len(node.options)
                    options = [
                        o for o, n in zip(node.options, weights, strict=True) for _ in range(n)
                    ]
                    self._options[node] = self._rounds(options)
                return self._draw(next(self._options[node]))
            case AnyOrder(parts):
                return " ".join(map(self._draw, self._random.sample(parts, len(parts))))
            case Capture(filler=Computed() as computed):
                return f" {self._draw(computed.body)} "
            case Capture(filler=Phrases() as phrases):
                if phrases not in self._values:
                    values = list(phrases.values)
                    self._first_rounds.append(first := self._round(values))
                    self._values[phrases] = itertools.chain(first, self._rounds(values))
                return f" {next(self._values[phrases])} "
        raise AssertionError(node)
