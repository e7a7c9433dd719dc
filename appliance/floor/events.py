"""What the floor is told. It also takes the items of a reply, announcements and `Shutdown`."""

from collections.abc import Mapping
from dataclasses import dataclass

from appliance.floor.items import Announcement, Item, Shutdown
from appliance.floor.reading import Reading


@dataclass(frozen=True)
class Started: ...


@dataclass(frozen=True)
class Tick: ...


@dataclass(frozen=True)
class Woke:
    phrase: str
    at: float


@dataclass(frozen=True)
class SpeechBegan:
    at: float


@dataclass(frozen=True)
class SpeechEnded:
    at: float


@dataclass(frozen=True)
class Guessed:
    take: int
    reading: Reading


@dataclass(frozen=True)
class Transcribed:
    take: int
    reading: Reading


@dataclass(frozen=True)
class HearingFailed:
    take: int


@dataclass(frozen=True)
class Claimed:
    claim: int


@dataclass(frozen=True)
class Released:
    claim: int


@dataclass(frozen=True)
class Hush:
    """Code that holds the person's turn wants the device to stop speaking and listening."""


@dataclass(frozen=True)
class Typed:
    reading: Reading


@dataclass(frozen=True)
class Pressed:
    """The action button."""


@dataclass(frozen=True)
class Performed:
    number: int
    trouble: str | None = None  # What to say, if the action failed.


@dataclass(frozen=True)
class ReplyFailed:
    number: int


@dataclass(frozen=True)
class Sounding:
    """A sentence is leaving the speaker. After a resume, `at` is when it would have begun."""

    number: int
    index: int
    at: float


@dataclass(frozen=True)
class Sounded:
    number: int
    index: int
    at: float


@dataclass(frozen=True)
class KitchenChanged:
    rings: Mapping[int, str]  # Everything that should be ringing, with its words.
    muted: bool = False


@dataclass(frozen=True)
class SoundReady:
    full_duplex: bool
    hardware_aec: bool = False


@dataclass(frozen=True)
class SoundLost: ...


Event = (
    Started | Tick | Shutdown
    | Woke | SpeechBegan | SpeechEnded | Guessed | Transcribed | HearingFailed
    | Claimed | Released | Hush | Typed | Pressed
    | Item | Performed | ReplyFailed | Sounding | Sounded
    | Announcement | KitchenChanged | SoundReady | SoundLost
)  # fmt: skip
