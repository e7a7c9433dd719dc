"""Sentence templates in hassil's syntax, compiled into a small tree.

hassil's own matcher says only whether a whole sentence fits. The endpointer must also know whether
the words so far are the start of one, and whether a whole one could go on, so we walk the tree.

Each node knows its `heads`, the first letters of whatever can fit it. They let the matcher pass
over nearly every template without entering it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import hassil
from hassil.parser import ParseError

from appliance.language import slots
from appliance.language.spelling import spell

RARITY = 12  # How many times likelier a pattern's usual form is than each rare one.
HEAD = 3  # Letters.
NOTHING, ANYTHING = "", "*"  # The heads of what may be left out, and of free text.


class TemplateError(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Letters:
    """Literal text. It may be part of a word, as in `minute[s]`."""

    text: str
    space_before: bool
    space_after: bool

    @cached_property
    def heads(self) -> frozenset[str]:
        return frozenset([self.text[:HEAD]])


@dataclass(frozen=True, eq=False)
class Series:
    parts: tuple["Node", ...]

    @cached_property
    def heads(self) -> frozenset[str]:
        heads = frozenset([NOTHING])
        for part in self.parts:
            if NOTHING in heads:
                heads = heads - {NOTHING} | part.heads
        return heads


@dataclass(frozen=True, eq=False)
class Either:
    options: tuple["Node", ...]
    weights: tuple[int, ...] | None = None

    @cached_property
    def heads(self) -> frozenset[str]:
        return frozenset().union(*(option.heads for option in self.options))


@dataclass(frozen=True, eq=False)
class AnyOrder:
    parts: tuple["Node", ...]

    @cached_property
    def heads(self) -> frozenset[str]:
        return Either(self.parts).heads


@dataclass(frozen=True, eq=False)
class Words:
    """Free text."""

    never: frozenset[str]
    longest: int
    heads = frozenset([ANYTHING])


@dataclass(frozen=True, eq=False)
class Phrases:
    values: Mapping[str, Any]
    openings: frozenset[str]  # The first words of phrases that have more.

    @cached_property
    def heads(self) -> frozenset[str]:
        return frozenset(phrase[:HEAD] for phrase in self.values)


@dataclass(frozen=True, eq=False)
class Computed:
    body: "Node"
    read: slots.Read

    @cached_property
    def heads(self) -> frozenset[str]:
        return self.body.heads - {NOTHING}


@dataclass(frozen=True, eq=False)
class Capture:
    name: str
    filler: Phrases | Computed

    @cached_property
    def heads(self) -> frozenset[str]:
        return self.filler.heads


Node = Letters | Series | Either | AnyOrder | Words | Capture


def captures(node: Node) -> Iterator[Capture]:
    match node:
        case Capture():
            yield node
        case Series(children) | Either(children) | AnyOrder(children):
            for child in children:
                yield from captures(child)


class Compiler:
    """Knows a set of `{slots}` and `<rules>`, and falls back on its parent's."""

    def __init__(
        self,
        slots: Mapping[str, slots.Slot],
        rules: Mapping[str, str],
        parent: "Compiler | None" = None,
    ) -> None:
        self._slots, self._rules, self._parent = slots, rules, parent
        self._fillers: dict[str, Phrases | Computed] = {}
        self._compiled: dict[str, Node] = {}

    def compile(self, template: str) -> Node:
        if template not in self._compiled:
            try:
                expression = hassil.parse_sentence(template).expression
            except (ParseError, AssertionError):
                raise TemplateError("its brackets do not pair up, or one pair is empty") from None
            self._compiled[template] = self._node(expression)
        return self._compiled[template]

    def _node(self, expression: hassil.Expression) -> Node:
        match expression:
            case hassil.TextChunk(text=text):
                return _letters(text)
            case hassil.Alternative(items=items):
                return Either(tuple(map(self._node, items)))
            case hassil.Permutation(items=items):
                return AnyOrder(tuple(map(self._node, items)))
            case hassil.Sequence(items=[only]):
                return self._node(only)
            case hassil.Sequence(items=items):
                return Series(tuple(map(self._node, items)))
            case hassil.RuleReference(rule_name=name):
                return self._rule(name)
            case hassil.ListReference():
                return Capture(expression.slot_name, self._filler(expression.list_name))
        raise TemplateError(f"{expression} is not supported")

    def _rule(self, name: str) -> Node:
        if name in self._rules:
            return self.compile(self._rules[name])
        if self._parent:
            return self._parent._rule(name)
        raise TemplateError(f"there is no rule <{name}>")

    def _filler(self, name: str) -> Phrases | Computed:
        if name not in self._slots:
            if self._parent:
                return self._parent._filler(name)
            raise TemplateError(f"there is no list {{{name}}}")
        if name not in self._fillers:
            self._fillers[name] = self._build(self._slots[name])
        return self._fillers[name]

    def _build(self, slot: slots.Slot) -> Phrases | Computed:
        match slot:
            case slots.Choice(values):
                return _phrases(values)
            case slots.FreeText(usual, never, longest, read):
                body = Either((self.compile(usual), Words(never, longest)), (1, 0))
                return Computed(body, read)
            case slots.Pattern(template, read, rare):
                forms = tuple(map(self.compile, (template, *rare)))
                return Computed(Either(forms, (RARITY, *[1] * len(rare))), read)


@cache
def _letters(text: str) -> Letters:
    return Letters(spell(text), text[:1].isspace(), text[-1:].isspace())


def _phrases(values: Mapping[str, Any]) -> Phrases:
    spelled = {spell(phrase): value for phrase, value in values.items()}
    split = [phrase.split() for phrase in spelled]
    openings = {" ".join(words[:n]) for words in split for n in range(len(words))}
    return Phrases(spelled, frozenset(openings))


def literal_words(template: str) -> list[str]:
    """Every word that the template spells out, as both "light" and "lights" for `light[s]`."""
    words: set[str] = set()

    def walk(expression: hassil.Expression, begun: set[str]) -> set[str]:
        """Takes and returns the ways in which the word under way may have begun."""
        match expression:
            case hassil.TextChunk(text=text):
                first, *rest = text.split(" ")
                begun = {start + first for start in begun}
                for piece in rest:
                    words.update(begun)
                    begun = {piece}
                return begun
            case hassil.Alternative(items=items) | hassil.Permutation(items=items):
                return set().union(*(walk(item, begun) for item in items))
            case hassil.Sequence(items=items):
                for item in items:
                    begun = walk(item, begun)
                return begun
        words.update(begun)
        return {""}

    last = walk(hassil.parse_sentence(template).expression, {""})
    return spell(" ".join(sorted(words | last))).split()
