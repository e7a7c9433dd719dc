"""What each state looks like. The patterns differ as well as the colours, so one LED is enough."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto

from appliance.floor.states import State

Colour = tuple[float, float, float]


class Look(StrEnum):
    IDLE = auto()
    LISTENING = auto()
    THINKING = auto()
    SPEAKING = auto()
    RINGING = auto()
    MISSED = auto()
    MUTED = auto()
    FAULT = auto()


@dataclass(frozen=True)
class Pattern:
    colour: Colour
    level: Callable[[float], float]  # Of seconds since it began. Each starts lit, to show at once.
    moves: bool = True


def _flashes(
    count: int, each_s: float, every_s: float, rest: float = 0
) -> Callable[[float], float]:
    def level(t: float) -> float:
        step = int(t % every_s / each_s)
        return 1 if step < 2 * count and step % 2 == 0 else rest

    return level


PATTERNS = {
    Look.IDLE: Pattern((0, 0, 0), lambda t: 0, moves=False),
    Look.LISTENING: Pattern((0, 0, 1), lambda t: 1, moves=False),
    Look.THINKING: Pattern((0.7, 0, 1), _flashes(1, 0.08, 0.16, rest=0.3)),
    Look.SPEAKING: Pattern((0, 1, 0), lambda t: 0.6 + 0.4 * math.cos(t * 2 * math.pi / 1.4)),
    Look.RINGING: Pattern((1, 0.6, 0), _flashes(1, 0.3, 0.6)),
    Look.MISSED: Pattern((1, 0.6, 0), _flashes(1, 0.2, 3, rest=0.3)),
    Look.MUTED: Pattern((1, 0, 0), lambda t: 0.25, moves=False),
    Look.FAULT: Pattern((1, 0, 0), _flashes(3, 0.12, 2)),
}


def look_of(state: State, *, fault: bool, muted: bool, ringing: bool, missed: bool) -> Look:
    by_urgency = (
        (Look.LISTENING, state is State.LISTENING),  # An open microphone is never hidden.
        (Look.RINGING, ringing),
        (Look.FAULT, fault),
        (Look(state), state is not State.IDLE),
        (Look.MISSED, missed),  # Over mute: a deaf device shows itself, a missed timer does not.
        (Look.MUTED, muted),
    )
    return next((look for look, holds in by_urgency if holds), Look.IDLE)
