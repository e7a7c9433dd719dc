"""Announcements and rings, which wait for a free floor."""

from collections import deque
from collections.abc import Mapping

from appliance.floor.commands import Emit, Report, SetRing
from appliance.floor.reply import Kind

RING_WAIT_S = 2  # After this a ring is mixed in whoever has the floor.
RING_WORDS_AFTER_S = 0.7  # So that the words follow the first chime.
RING_WORDS_EVERY_S = 20
NOTICED_AFTER_S = 0.7  # A "stop" that is over sooner than this was meant for something else.


class Notices:
    def __init__(self, emit: Emit) -> None:
        self.waiting: deque[str] = deque()
        self._emit = emit
        self._rings: Mapping[int, str] = {}
        self._sounding_since: dict[int, float] = {}
        self._due_since = 0.0
        self._words_due = 0.0
        self._ring = SetRing("off")

    @property
    def ringing(self) -> bool:
        return self._ring.level != "off"

    def unheard(self, now: float) -> frozenset[int]:
        since = self._sounding_since
        return frozenset(key for key in self._rings if now - since.get(key, now) < NOTICED_AFTER_S)

    def set_rings(self, rings: Mapping[int, str], now: float) -> None:
        if not self._rings:
            self._due_since = now
        for key in rings.keys() - self._rings.keys():
            self._words_due = now
            self._emit(Report("ring", {"text": rings[key]}))
        if self._rings and not rings:
            self._emit(Report("ring_over"))
        self._rings = rings

    def ring(self, now: float, *, free: bool, busy: bool) -> None:
        if not self._rings or not (self.ringing or free or now - self._due_since >= RING_WAIT_S):
            ring = SetRing("off")
        else:
            ring = SetRing("ducked" if busy else "full")
            if not self.ringing:
                self._words_due = now + RING_WORDS_AFTER_S
        sounding = self._rings if ring.level != "off" else ()
        self._sounding_since = {key: self._sounding_since.get(key, now) for key in sounding}
        if ring != self._ring:
            self._ring = ring
            self._emit(ring)

    def next_due(self, now: float) -> tuple[Kind, str] | None:
        if self.ringing and now >= self._words_due:
            self._words_due = now + RING_WORDS_EVERY_S
            return Kind.RING, " ".join(dict.fromkeys(self._rings.values()))
        return (Kind.ANNOUNCEMENT, self.waiting.popleft()) if self.waiting else None
