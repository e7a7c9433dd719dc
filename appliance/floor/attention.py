"""The person's side of the conversation: the turn in progress, and the window for starting one."""

import itertools
import math
from dataclasses import dataclass

from appliance.floor.commands import Cue, Emit, Listen, StopListening
from appliance.floor.presence import Presence
from appliance.floor.reading import Context
from appliance.floor.turn import Standing, Turn

LEAD_IN_S = 0.3
ECHO_TAIL_S = 0.15
ECHO_DIES_WITHIN_S = 0.3  # Sound that runs on longer than this after a reply is a person.
CUE_AFTER_QUIET_S = 0.15  # Someone who asks in one breath needs no cue, and it could mask a word.


@dataclass
class Window:
    """A time in which speech is a turn."""

    opens: float
    closes: float
    woken: bool = False
    awaited: bool = False  # The device has asked for something.
    cue_owed: bool = False
    stirred: bool = False  # An empty turn came and went.

    def admits(self, onset: float, now: float, full_duplex: bool) -> bool:
        """In half duplex, what starts before a reply has died away must outlast the echo."""
        if full_duplex or self.woken:
            return True
        return now >= self.opens + (ECHO_DIES_WITHIN_S if onset < self.opens else ECHO_TAIL_S)


class Attention:
    def __init__(self, emit: Emit) -> None:
        self.person = Presence()
        self.turn: Turn | None = None
        self.window: Window | None = None
        self._emit = emit
        self._takes = itertools.count(1)
        self._dealt_with_until = -math.inf

    @property
    def holding(self) -> bool:
        return self.turn is not None and self.turn.standing is Standing.HOLDING

    @property
    def listening(self) -> bool:
        return self.holding or self.window is not None

    def disregard_before(self, time: float) -> None:
        self._dealt_with_until = max(self._dealt_with_until, time)

    def open_turn(
        self,
        standing: Standing,
        onset: float,
        context: Context,
        own_words: str,
        woke_at: float | None = None,
    ) -> Turn:
        since = max(onset, self._dealt_with_until)
        lead_in_s = min(LEAD_IN_S, since - self._dealt_with_until)
        stop_only = standing is Standing.SPOTTING
        listen = Listen(next(self._takes), since, lead_in_s, context, woke_at, stop_only, own_words)
        self.turn = Turn(listen, standing, self._takes, self._emit)
        return self.turn

    def close_turn(self) -> None:
        if turn := self.turn:
            self.turn = None
            self.disregard_before(turn.quiet_since or turn.began)
            self._emit(StopListening())

    def follow_window(self, now: float) -> Window | None:
        """Returns the window if it has just closed."""
        window, person = self.window, self.person
        if not window:
            return None
        if self.turn and not self.turn.blank:
            window.cue_owed = False
        if (
            window.cue_owed
            and not person.speaking
            and now - person.quiet_since >= CUE_AFTER_QUIET_S
        ):
            window.cue_owed = False
            self._emit(Cue("wake"))
        if now < window.closes or self.turn or person.claimed:
            return None
        self.window = None
        return window
