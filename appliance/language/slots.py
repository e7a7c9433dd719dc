"""What can fill the `{slot}` of a sentence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Slots = Mapping[str, Any]


@dataclass(frozen=True)
class Choice:
    """One of a fixed set of phrases, each with its value."""

    values: Mapping[str, Any]


@dataclass(frozen=True)
class Pattern:
    """Words that fit a template. `read` gets them and their slots, and may refuse with None."""

    template: str
    read: Callable[[str, Slots], Any]
    rare: Sequence[str] = ()  # More templates, which the grammar expects less often.


@dataclass(frozen=True)
class FreeText:
    """A few words of any kind. The grammar knows only those in `usual`, which also parse first."""

    usual: Sequence[str]
    never: frozenset[str]
    longest: int = 3


Slot = Choice | Pattern | FreeText
