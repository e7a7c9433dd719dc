"""Time, for a computer whose wall clock may leap and whose monotonic clock restarts at boot."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Moment:
    wall: float  # Seconds since the epoch.
    steady: float  # The monotonic clock, comparable only within one boot.
    boot: str

    def after(self, seconds: float) -> "Moment":
        return Moment(self.wall + seconds, self.steady + seconds, self.boot)

    def since(self, other: "Moment") -> float:
        if self.boot == other.boot:
            return self.steady - other.steady
        return self.wall - other.wall

    @property
    def local(self) -> datetime:
        return datetime.fromtimestamp(self.wall).astimezone()
