"""Holds the current kitchen and its time, and sees that each change reaches the disk."""

import logging
import threading
from collections.abc import Callable

from appliance.kitchen.clock import Clock, Mark, Moment
from appliance.kitchen.records import Timer
from appliance.kitchen.state import Kitchen
from appliance.kitchen.store import Store
from appliance.loop import Lane, Loop
from appliance.trouble import Trouble

log = logging.getLogger(__name__)

RETRY_S = 30


class Keeper:
    def __init__(self, store: Store, clock: Clock, loop: Loop) -> None:
        marks = store.saved.all(Mark)
        self.kitchen = store.saved.drop(*marks)
        self.clock = clock
        self.damaged = store.damaged
        self.trouble = store.refusal  # Why changes are not reaching the disk.
        self.on_change: Callable[[], None] = lambda: None
        self.on_unsaved: Callable[[], None] = lambda: None
        self._store, self._loop = store, loop
        self._marked = marks[0] if marks else Mark.first(clock)
        if self.kitchen.all(Timer) and self._marked.computer.boot != clock.read().boot:
            clock.wait_for_sync()  # It is now or never: once it is counting, it may not jump.
        self._origin = self._marked.renewed(clock)
        self._disk = Lane(loop, "disk")
        self._one_writer = threading.Lock()
        self._wanted = store.saved
        self._retry_at = 0.0

    def now(self) -> Moment:
        return self._origin.translate(self.clock.read())

    def replace(self, kitchen: Kitchen, then: Callable[[], None] = lambda: None) -> None:
        """Takes effect at once. `then` is called when it is on disk, or cannot be."""

        def settled() -> None:
            then()
            if self.trouble:
                self.on_unsaved()

        if kitchen is not self.kitchen:
            self.kitchen = kitchen
            self._save(settled)
            self.on_change()
        elif self._wanted is self._store.saved:
            then()
        else:
            self._flush_then(settled)

    def tick(self) -> None:
        """Writes only to record a step of the clock that matters, or to make up for a failure."""
        if not self._marked.agrees_with(self._origin.renewed(self.clock)) and self._keeps_time():
            self._save(lambda: None)
        elif self.trouble and self._loop.now() >= self._retry_at:
            self._retry_at = self._loop.now() + RETRY_S
            self._flush_then(lambda: None)

    def close(self) -> None:
        try:
            self._flush()
        except Trouble as trouble:
            log.error("The latest changes are lost, because %s.", trouble)

    def _keeps_time(self) -> bool:
        values = (value for one in self.kitchen.records.values() for value in vars(one).values())
        return any(isinstance(value, Moment) for value in values)

    def _save(self, then: Callable[[], None]) -> None:
        self._marked = self._origin.renewed(self.clock)
        self._wanted = self.kitchen.put(self._marked)
        self._flush_then(then)

    def _flush_then(self, then: Callable[[], None]) -> None:
        def done(error: Exception | None) -> None:
            if error and not isinstance(error, Trouble):
                log.error("Saving failed", exc_info=error)
                error = Trouble("of a fault in my own program")
            self.trouble = str(error) if error else self._store.refusal
            self._retry_at = self._loop.now() + RETRY_S
            then()

        self._disk.run(self._flush, done, done)

    def _flush(self) -> None:
        # Always the latest, so that a queued write cannot undo the one made on closing.
        with self._one_writer:
            if (wanted := self._wanted) is not self._store.saved:
                self._store.save(wanted)
