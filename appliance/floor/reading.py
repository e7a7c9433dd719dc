"""What the floor needs to know about a person's words, and what it tells whoever reads them."""

from dataclasses import dataclass
from enum import Enum, auto


class Closure(Enum):
    """How finished the words sound, which decides how long to wait for more."""

    CLOSED = auto()  # A whole request that can take no more.
    OPEN = auto()  # A whole request that could go on.
    UNKNOWN = auto()  # No words, words that no sentence fits, or a request short of a detail.
    UNFINISHED = auto()  # Plainly the start of a request.


@dataclass(frozen=True)
class Reading:
    text: str = ""
    meaning: object = None  # Only ever compared. None when no skill takes the words.
    closure: Closure = Closure.UNKNOWN
    stop: bool = False  # A bare "stop", which needs no wake word.
    backchannel: bool = False  # A listener's "mm-hm".
    amends: bool = False  # Extends the previous request; `meaning` covers both.
    in_full: str = ""  # If it amends: the words of both, as one request.
    irreversible: bool = False
    echo: bool = False  # The device heard itself.

    @property
    def taken(self) -> bool:
        return self.meaning is not None

    @property
    def whole(self) -> bool:
        return self.closure in (Closure.CLOSED, Closure.OPEN)


@dataclass(frozen=True)
class Question:
    text: str
    awaits: object = None  # Whatever the reader needs to make sense of the answer.


@dataclass(frozen=True)
class Context:
    question: Question | None = None
    amendable: Reading | None = None  # A request so fresh that these words may extend it.
