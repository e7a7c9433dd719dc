"""What can fill the `{slot}` of a sentence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Slots = Mapping[str, Any]
Read = Callable[[str, Slots], Any]  # Gets the words and their slots, and may refuse with None.


def as_said(words: str, _: Slots) -> str:
    return words


@dataclass(frozen=True)
class Choice:
    """One of a fixed set of phrases, each with its value."""

    values: Mapping[str, Any]

    @classmethod
    def of(cls, phrases: Sequence[str]) -> "Choice":
        return cls({phrase: phrase for phrase in phrases})


@dataclass(frozen=True)
class Pattern:
    """Words that fit a template."""

    template: str
    read: Read = as_said
    rare: Sequence[str] = ()  # More templates, which the grammar expects less often.


@dataclass(frozen=True)
class FreeText:
    """A few words of any kind. The grammar knows only the template `usual`, which parses first."""

    usual: str
    never: frozenset[str] = frozenset()
    longest: int = 3
    read: Read = as_said


Slot = Choice | Pattern | FreeText
