"""What the floor asks of its parts, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from appliance.floor.history import Utterance
from appliance.floor.reading import Context, Reading


@dataclass(frozen=True)
class Listen:
    """Recognise the sound from `since` onward, in place of any earlier take."""

    take: int
    since: float
    lead_in_s: float  # How much earlier to start, for a first syllable too soft to be noticed.
    context: Context
    woke_at: float | None = None  # The wake word ends about here, and is not part of the request.
    stop_only: bool = False
    own_words: str = ""  # What the device is saying meanwhile.


@dataclass(frozen=True)
class Transcribe:
    take: int


@dataclass(frozen=True)
class StopListening: ...


@dataclass(frozen=True)
class Respond:
    number: int
    reading: Reading
    history: tuple[Utterance, ...]
    amends: int | None = None  # The reply whose action this one replaces.
    unheard_rings: frozenset[int] = frozenset()  # The person cannot mean these.


@dataclass(frozen=True)
class Recover:
    """Answer an empty turn. `prompt` is for a language model; without one, say `phrase`."""

    number: int
    prompt: str
    phrase: str
    history: tuple[Utterance, ...]


@dataclass(frozen=True)
class CloseSource:
    number: int


@dataclass(frozen=True)
class Perform:
    number: int
    action: object


@dataclass(frozen=True)
class Synthesise:
    number: int
    index: int
    sentence: str


@dataclass(frozen=True)
class Play:
    number: int
    index: int
    audio: object = field(compare=False, repr=False)


@dataclass(frozen=True)
class Pause: ...


@dataclass(frozen=True)
class Resume: ...


@dataclass(frozen=True)
class Discard:
    """Throw away this reply's sound, made or still to be made. Its pause ends with it."""

    number: int


@dataclass(frozen=True)
class Cue:
    name: Literal["wake", "close", "error"]


@dataclass(frozen=True)
class SetRing:
    level: Literal["off", "ducked", "full"]


@dataclass(frozen=True)
class Report:
    """Something worth knowing. It becomes a line of the event log."""

    event: str
    details: dict[str, object] = field(default_factory=dict)


HearingCommand = Listen | Transcribe | StopListening
AnsweringCommand = Respond | Recover | CloseSource | Perform
SpeakingCommand = Synthesise | Play | Pause | Resume | Discard | Cue | SetRing
Command = HearingCommand | AnsweringCommand | SpeakingCommand | Report
Emit = Callable[[Command], None]
