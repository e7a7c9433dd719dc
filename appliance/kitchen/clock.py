"""Time, for a computer whose wall clock may leap and whose monotonic clock restarts at boot."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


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


def system_clock() -> Callable[[], Moment]:
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    # Unlike the plain monotonic clock, this one runs on while a desktop sleeps.
    return lambda: Moment(time.time(), time.clock_gettime(time.CLOCK_BOOTTIME), boot)


def virtual_clock(elapsed: Callable[[], float]) -> Callable[[], Moment]:
    start = Moment(time.time(), 0, "virtual")
    return lambda: start.after(elapsed())
