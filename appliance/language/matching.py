"""Fitting words to a template."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from appliance.language.templates import (
    ANYTHING,
    HEAD,
    AnyOrder,
    Capture,
    Computed,
    Either,
    Letters,
    Node,
    Phrases,
    Series,
    Words,
)
from appliance.language.words import UNKNOWN


class Fit(NamedTuple):
    end: int = 0
    slots: tuple[tuple[str, Any], ...] = ()
    guessed: int = 0  # Words that were taken as free text.


class Matcher:
    """Fits one utterance to templates, noting whether any of them ran out of words."""

    def __init__(self, words: str) -> None:
        self.words = words.split()
        self.could_go_on = False
        self._text = text = f"{words} "
        self._starts = [0, *(at + 1 for at, letter in enumerate(text) if letter == " ")]
        self._heads = [_heads(text[at : at + HEAD + 1].lstrip()) for at in range(len(words))]
        self._filled: dict[tuple[Phrases | Computed, int], list[tuple[int, Any, int]]] = {}
        self._found: dict[Node, dict[int, list[Fit]]] = {}

    def whole(self, template: Node) -> list[Fit]:
        return [fit for fit in self._fit(template, Fit()) if fit.end >= len(self._text) - 1]

    def anywhere(self, template: Node) -> dict[int, list[Fit]]:
        """The stretches that fit, by their first word. Here `end` counts words, not letters."""
        if template not in self._found:
            found = self._found[template] = {}
            for index, start in enumerate(self._starts[:-1]):
                if template.heads.isdisjoint(self._heads[start]):
                    continue
                for fit in self._fit(template, Fit(start)):
                    if (end := self._next_word(fit.end)) and end > start:
                        found.setdefault(index, []).append(
                            fit._replace(end=self._starts.index(end))
                        )
        return self._found[template]

    def _fit(self, node: Node, so_far: Fit) -> list[Fit]:
        if so_far.end < len(self._heads) and node.heads.isdisjoint(self._heads[so_far.end]):
            return []
        match node:
            case Letters():
                end = self._letters(node, so_far.end)
                return [] if end is None else [Fit(end, so_far.slots, so_far.guessed)]
            case Series():
                fits = [so_far]
                for part in node.parts:
                    if not (fits := [after for fit in fits for after in self._fit(part, fit)]):
                        break
                return fits
            case Either():
                return [fit for option in node.options for fit in self._fit(option, so_far)]
            case Capture():
                return [
                    Fit(end, (*so_far.slots, (node.name, value)), so_far.guessed + guessed)
                    for end, value, guessed in self._fill(node.filler, so_far.end)
                ]
            case AnyOrder():
                return self._in_any_order(node.parts, so_far)
            case Words():
                return list(self._free(node, so_far))

    def _in_any_order(self, parts: tuple[Node, ...], so_far: Fit) -> list[Fit]:
        """Parts that take words go first, or optional ones would fit in every order."""
        fits: list[Fit] = []
        all_optional = True
        start = self._next_word(so_far.end)
        for index, part in enumerate(parts):
            tried = self._fit(part, so_far)
            all_optional &= any(fit.end == start for fit in tried)
            for fit in tried:
                if fit.end != start:
                    fits += self._in_any_order(parts[:index] + parts[index + 1 :], fit)
        return [*fits, so_far] if all_optional else fits

    def _next_word(self, at: int) -> int | None:
        if at == 0 or self._text[at - 1] == " ":
            return at
        return at + 1 if self._text[at] == " " else None

    def _letters(self, letters: Letters, at: int) -> int | None:
        start = self._next_word(at) if letters.space_before else at
        if start is None:
            return None
        if not self._text.startswith(letters.text, start):
            self.could_go_on |= letters.text.startswith(self._text[start:])
            return None
        end = start + len(letters.text)
        return self._next_word(end) if letters.space_after else end

    def _free(self, free: Words, so_far: Fit) -> Iterator[Fit]:
        end = so_far.end
        for count, word in enumerate(self._text[end:].split()[: free.longest], 1):
            if word in free.never or word == UNKNOWN:
                return
            end += len(word) + 1
            yield Fit(end, so_far.slots, so_far.guessed + count)

    def _fill(self, filler: Phrases | Computed, at: int) -> list[tuple[int, Any, int]]:
        start = self._next_word(at)
        if start is None:
            return []
        if (filler, start) not in self._filled:
            ways = (
                self._phrases(filler, start)
                if isinstance(filler, Phrases)
                else self._computed(filler, start)
            )
            self._filled[filler, start] = list(ways)
        return self._filled[filler, start]

    def _phrases(self, phrases: Phrases, start: int) -> Iterator[tuple[int, Any, int]]:
        words = self._text[start:].split()
        self.could_go_on |= " ".join(words) in phrases.openings
        for count in range(1, len(words) + 1):
            phrase = " ".join(words[:count])
            if phrase in phrases.values:
                yield start + len(phrase), phrases.values[phrase], 0
            if phrase not in phrases.openings:
                return

    def _computed(self, computed: Computed, start: int) -> Iterator[tuple[int, Any, int]]:
        """One value for each stretch of words: the first, with the least guessing."""
        done = {""}
        for fit in sorted(self._fit(computed.body, Fit(start)), key=lambda fit: fit.guessed):
            words = self._text[start : fit.end].strip()
            if words not in done and self._next_word(fit.end) is not None:
                value = computed.read(words, dict(fit.slots))
                if value is not None:
                    done.add(words)
                    yield start + len(words), value, fit.guessed


def _heads(text: str) -> set[str]:
    return {ANYTHING, *(text[:length] for length in range(HEAD + 1))}
