"""The recogniser's grammar: sentences drawn from the templates.

Vosk boils them down to word-pair counts, so they need only be representative. It can then produce
the words in any order, and what it hears must still be parsed.
"""

import itertools
import random
from collections.abc import Iterable, Iterator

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

FEWEST, MOST = 20, 3000  # Draws per template.
STALE = 40  # Draws in a row that bring no new pair of words, after which a template is covered.


class Sampler:
    def __init__(self) -> None:
        self._random = random.Random(0)
        self._turns: dict[Phrases, Iterator[str]] = {}

    def cover(self, template: Node) -> Iterable[str]:
        pairs: set[tuple[str, str]] = set()
        stale = 0
        for count in range(MOST):
            words = self._draw(template).split()
            new = set(itertools.pairwise(["", *words, ""])) - pairs
            pairs |= new
            stale = 0 if new else stale + 1
            if stale > STALE and count > FEWEST:
                return
            yield " ".join(words)

    def _draw(self, node: Node) -> str:
        match node:
            case Letters(text, before, after):
                return " " * before + text + " " * after
            case Series(parts):
                return "".join(map(self._draw, parts))
            case Either(options, weights):
                return self._draw(self._random.choices(options, weights)[0])
            case AnyOrder(parts):
                return " ".join(map(self._draw, self._random.sample(parts, len(parts))))
            case Capture(_, Computed(body)):
                return f" {self._draw(body)} "
            case Capture(_, Phrases() as phrases):
                # Values take turns, so that none is left out by chance.
                if phrases not in self._turns:
                    order = self._random.sample(list(phrases.values), len(phrases.values))
                    self._turns[phrases] = itertools.cycle(order)
                return f" {next(self._turns[phrases])} "
        raise AssertionError(node)
