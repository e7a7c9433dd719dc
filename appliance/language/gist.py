"""Paraphrase: finding a request in words that fit none of its sentences.

A gist names the pieces that a request is made of, and they may come in any order. What keeps this
safe is that every other word must be accounted for. Glue and the skill's own asides cost nothing.
Any other word is a stray: a gist bears only as many as its `slack`, and an action found among
strays is offered, not done. A negation or a number is never passed over.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from appliance.language.matching import Matcher
from appliance.language.templates import NOTHING, Node
from appliance.language.words import ASKING, GLUE, WEIGHTY, word_set

# A word is best explained by a piece, then as filler, then as free text, and worst not at all.
FILLER, GUESSED, STRAY = 1, 10, 40

# Phrases whose words would otherwise count against an order.
MANNERS = (
    "(how (do|can|would|should) (i|you)|how to|how about|(don't|do not) forget|is it possible"
    "|do you (think|mind)|if you (can|could|would|don't mind)|right away|when you can|no problem"
    "|(was|am) wondering if|do me a (favor|favour)|would be (great|nice|good))"
)
# A question or a report about an action is not an order to take it.
_NO_ORDER = re.compile(
    r"(is(?! it possible)|are|does|has|do (i|we)|have (i|we|you)|should (i|we))\b"
    r"|(i|we|i've|we've|i'll|we'll|you) (just |have |will )?(set|put|took|\w+(?<!ne)ed|add|start)\b"
)


class Gist:
    """Templates for the pieces. The first is the rarest, and one in brackets may be missing."""

    def __init__(self, *pieces: str, slack: int = 0, asks: bool = False, unless: str = "") -> None:
        self.pieces = pieces
        self.slack = slack
        self.asks = asks  # A question, so "what" and "did" are at home in it.
        self.unless = word_set(unless)  # Words that rule it out.


class Finding(NamedTuple):
    cost: int = 0
    strays: int = 0
    slots: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True)
class CompiledGist:
    gist: Gist
    pieces: Sequence[Node]
    asides: Sequence[Node]

    def find(self, matcher: Matcher) -> Finding | None:
        """The cheapest account of all the words, walking from the first to the last."""
        needed = [piece for piece in self.pieces if NOTHING not in piece.heads]
        if not all(map(matcher.anywhere, needed)):
            return None
        if not self.gist.unless.isdisjoint(matcher.words):
            return None
        odd = int(not self.gist.asks and bool(_NO_ORDER.match(" ".join(matcher.words))))
        # For each word, the best way to reach it with each set of pieces and number of strays.
        ways: list[dict[tuple[frozenset[Node], int], Finding]] = [{} for _ in [*matcher.words, ""]]
        ways[0][frozenset(), odd] = Finding(odd * STRAY, odd)
        for at in range(len(matcher.words)):
            for end, piece, step in self._steps(matcher, at) if ways[at] else ():
                for (used, _), (cost, strays, slots) in ways[at].items():
                    after = Finding(cost + step.cost, strays + step.strays, slots + step.slots)
                    if piece in used or after.strays > self.gist.slack:
                        continue
                    key = (used | {piece} if piece else used, after.strays)
                    if key not in ways[end] or after.cost < ways[end][key].cost:
                        ways[end][key] = after
        whole = [finding for (used, _), finding in ways[-1].items() if used.issuperset(needed)]
        return min(whole, key=lambda finding: finding.cost, default=None)

    def _steps(self, matcher: Matcher, at: int) -> Iterator[tuple[int, Node | None, Finding]]:
        for piece in self.pieces:
            for fit in matcher.anywhere(piece).get(at, ()):
                yield fit.end, piece, Finding(fit.guessed * GUESSED, 0, fit.slots)
        for aside in self.asides:
            for fit in matcher.anywhere(aside).get(at, ()):
                yield fit.end, None, Finding((fit.end - at) * FILLER)
        word = matcher.words[at]
        if word in GLUE or (self.gist.asks and word in ASKING):
            yield at + 1, None, Finding(FILLER)
        elif word not in WEIGHTY:
            yield at + 1, None, Finding(STRAY, 1)
