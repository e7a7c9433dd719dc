"""Sentence templates in hassil's syntax, compiled into a small tree.

hassil's own matcher says only whether a whole sentence fits. The endpointer must also know whether
the words so far are the start of one, and whether a whole one could go on, so we walk the tree.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import hassil
from hassil.parser import ParseError

from appliance.language import slots
from appliance.language.spelling import spell

RARITY = 12  # How many times likelier a pattern's usual form is than each rare one.


class TemplateError(ValueError):
    pass


@dataclass(frozen=True)
class Letters:
    """Literal text. It may be part of a word, as in `minute[s]`."""

    text: str
    space_before: bool
    space_after: bool


@dataclass(frozen=True)
class Series:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Either:
    options: tuple["Node", ...]
    weights: tuple[int, ...] | None = None


@dataclass(frozen=True)
class AnyOrder:
    parts: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Phrases:
    values: Mapping[str, Any]
    openings: frozenset[str]  # The first words of phrases that have more.
    free: slots.FreeText | None = None


@dataclass(frozen=True, eq=False)
class Computed:
    body: "Node"
    read: Callable[[str, slots.Slots], Any]


@dataclass(frozen=True)
class Capture:
    name: str
    filler: Phrases | Computed


Node = Letters | Series | Either | AnyOrder | Capture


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

    def compile(self, template: str) -> Node:
        try:
            return self._node(hassil.parse_sentence(template).expression)
        except (ParseError, AssertionError):
            raise TemplateError("its brackets do not pair up, or one pair is empty") from None

    def _node(self, expression: hassil.Expression) -> Node:
        match expression:
            case hassil.TextChunk(text=text):
                return Letters(spell(text), text[:1].isspace(), text[-1:].isspace())
            case hassil.Alternative(items=items):
                return Either(tuple(map(self._node, items)))
            case hassil.Permutation(items=items):
                return AnyOrder(tuple(map(self._node, items)))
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
            case slots.FreeText(usual):
                return _phrases({phrase: phrase for phrase in usual}, slot)
            case slots.Pattern(template, read, rare):
                forms = tuple(map(self.compile, (template, *rare)))
                return Computed(Either(forms, (RARITY, *[1] * len(rare))), read)


def _phrases(values: Mapping[str, Any], free: slots.FreeText | None = None) -> Phrases:
    spelled = {spell(phrase): value for phrase, value in values.items()}
    split = [phrase.split() for phrase in spelled]
    openings = {" ".join(words[:n]) for words in split for n in range(len(words))}
    return Phrases(spelled, frozenset(openings), free)
