"""What a person asked for, and what the device has asked in return."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Request:
    intent: str
    slots: Mapping[str, Any] = field(default_factory=dict)
    variant: str = ""  # Tells apart handlers that share an intent, as the user's commands do.
    # When there is doubt: what may have been meant, likeliest first. None is acted on unasked.
    guesses: tuple["Request", ...] = ()
    heard: str = field(default="", compare=False)  # The words of a guess that need checking.
    loose: bool = field(default=False, compare=False)  # It is a gist, or holds free text.
    interrupts: object = field(default=None, compare=False)  # What a question was waiting for.

    def doubted(self, *rivals: "Request") -> "Request":
        """The request with only those slots that its rivals agree on, and all as guesses."""
        agreed = {
            name: value
            for name, value in self.slots.items()
            if all(rival.slots.get(name) == value for rival in rivals)
        }
        return replace(self, slots=agreed, guesses=(self, *rivals))


NEVER_MIND = Request("never_mind")


@dataclass(frozen=True)
class Awaited:
    """A request that waits for the answer to a question."""

    request: Request
    question: str  # The key of the templates that an answer fits.


@dataclass(frozen=True)
class Offered:
    """Guesses, the first of which waits for a yes or a no."""

    guesses: tuple[Request, ...]

    def named(self, words: str) -> Request | None:
        """The later guess that the words pick out, as "fifteen" does after "fifty minutes?"."""
        return next((g for g in self.guesses[1:] if f"{g.heard} ".startswith(f"{words} ")), None)

    def answer(self, yes: bool) -> Request:
        first, *rest = self.guesses
        if yes:
            return first
        return rest[0].doubted(*rest[1:]) if rest else NEVER_MIND
