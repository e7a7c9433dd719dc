"""Time, for a computer whose wall clock may leap and whose monotonic clock restarts at boot.

Countdowns run on a steady count that is carried from boot to boot. The wall clock is consulted
once, at the first start after a boot, to judge how long the power was off. So no record has to be
rewritten when the clock is stepped, and nothing that is already counting can jump.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from appliance.kitchen.state import Record

SYNCED_FLAG = Path("/run/systemd/timesync/synchronized")
SYNC_DUE_BY_S = 45  # From boot. A computer that has a network has usually asked the time by then.
STEP_S = 1


@dataclass(frozen=True)
class Moment:
    wall: float  # Seconds since the epoch.
    steady: float  # Never stepped, and comparable only between moments of the same `boot`.
    boot: str  # The one in which the steady count began.

    def after(self, seconds: float) -> "Moment":
        return Moment(self.wall + seconds, self.steady + seconds, self.boot)

    def since(self, other: "Moment") -> float:
        if self.boot == other.boot:
            return self.steady - other.steady
        return self.wall - other.wall

    @property
    def local(self) -> datetime:
        return datetime.fromtimestamp(self.wall).astimezone()


@dataclass(frozen=True)
class Clock:
    """The computer's own clocks. Its steady count is the time since boot."""

    read: Callable[[], Moment]
    synced: Callable[[], bool] = lambda: True
    sleep: Callable[[float], object] = time.sleep

    def wait_for_sync(self) -> None:
        while not self.synced() and self.read().steady < SYNC_DUE_BY_S:
            self.sleep(0.5)


@dataclass(frozen=True)
class Mark(Record, kind="clock"):
    """One instant by both counts. Saved with every change, it is where the next start takes up."""

    computer: Moment
    kitchen: Moment
    synced: bool

    @classmethod
    def first(cls, clock: Clock) -> "Mark":
        now = clock.read()
        return cls(now, now, clock.synced())

    def translate(self, now: Moment) -> Moment:
        """A reading of the computer's clocks in this mark's boot, by the kitchen's count."""
        return Moment(now.wall, self.kitchen.steady + now.since(self.computer), self.kitchen.boot)

    def renewed(self, clock: Clock) -> "Mark":
        synced = clock.synced()  # First, or a time read just before the sync would pass for good.
        now = clock.read()
        if now.boot == self.computer.boot:
            return Mark(now, self.translate(now), synced)
        # An unset clock resumes from its last saved time, so it can only understate the gap.
        # Against a mark made by one, the true time would overstate it by any amount.
        by_wall_s = 0 if synced and not self.synced else now.since(self.computer)
        steady = self.kitchen.steady + max(by_wall_s, now.steady)
        return Mark(now, Moment(now.wall, steady, self.kitchen.boot), synced)

    def agrees_with(self, later: "Mark") -> bool:
        """Whether a start from either would come to the same."""
        step_s = later.kitchen.wall - self.kitchen.wall - later.kitchen.since(self.kitchen)
        same_boot = later.computer.boot == self.computer.boot
        return same_boot and later.synced == self.synced and abs(step_s) < STEP_S


def system_clock() -> Clock:
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()

    def read() -> Moment:
        time.tzset()  # Or a change of time zone would go unseen until a restart.
        # Unlike the plain monotonic clock, this one runs on while a desktop sleeps.
        return Moment(time.time(), time.clock_gettime(time.CLOCK_BOOTTIME), boot)

    return Clock(read, SYNCED_FLAG.exists)


def virtual_clock(elapsed: Callable[[], float]) -> Clock:
    start = Moment(time.time(), 0, "virtual")
    return Clock(lambda: start.after(elapsed()))
