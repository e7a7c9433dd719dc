"""The records that the device itself acts on. A skill's private records live with that skill."""

from dataclasses import dataclass

from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Record


@dataclass(frozen=True)
class Timer(Record, kind="timer"):
    name: str | None
    duration_s: float
    ends: Moment
    paused: Moment | None = None
    note: str | None = None  # What to remind of, such as "to call the plumber".

    def remaining_s(self, now: Moment) -> float:
        return max(0.0, self.ends.since(self.paused or now))


@dataclass(frozen=True)
class Ring(Record, kind="ring"):
    """While one exists the device rings, and now and then says its words."""

    words: str
    began: Moment
    subject: str = "timer"  # As in "you missed your pasta timer".
    name: str | None = None


@dataclass(frozen=True)
class Missed(Record, kind="missed"):
    """A ring that nobody dismissed. While one exists the panel stays lit."""

    words: str
    began: Moment


@dataclass(frozen=True)
class Volume(Record, kind="volume"):
    level: int = 7  # Out of ten.


@dataclass(frozen=True)
class Mute(Record, kind="mute"):
    on: bool = False
