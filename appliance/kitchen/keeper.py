"""Holds the current kitchen, and sees that each change reaches the disk."""

import logging
from collections.abc import Callable

from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen
from appliance.kitchen.store import Store
from appliance.loop import Lane, Loop

log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, store: Store, clock: Callable[[], Moment], loop: Loop) -> None:
        self.kitchen = store.saved
        self.now = clock
        self.on_change: Callable[[], None] = lambda: None
        self._store = store
        self._disk = Lane(loop, "disk")

    def replace(self, kitchen: Kitchen, then: Callable[[], None] = lambda: None) -> None:
        """Takes effect at once. `then` is called when it is on disk, or cannot be."""

        def failed(error: Exception) -> None:
            log.error("Saving failed: %s", error)
            then()

        if kitchen is self.kitchen:
            then()
            return
        self.kitchen = kitchen
        self._disk.run(lambda: self._store.save(kitchen), lambda _: then(), failed)
        self.on_change()
