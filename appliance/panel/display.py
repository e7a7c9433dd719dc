"""Animates the lights on a thread of their own, so that no fault of theirs can stop the voice."""

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable

from appliance.floor.commands import Report
from appliance.panel.lights import Lights
from appliance.panel.looks import PATTERNS, Look

log = logging.getLogger(__name__)

FRAME_S = 0.04
RETRY_S = 5


class Display:
    def __init__(self, open_lights: Callable[[], Lights | None], brightness: float) -> None:
        self._open_lights, self._brightness = open_lights, brightness
        self._look = Look.IDLE
        self._lights: Lights | None = None
        self._complaint = ""
        self._news: queue.Queue[bool] = queue.Queue(1)
        self._closing = self._reopen = False
        self._thread = threading.Thread(target=self._animate, name="lights", daemon=True)
        self._thread.start()

    def __call__(self, report: Report) -> None:
        if report.event == "look":
            self._look = Look(str(report.details["look"]))
        elif report.event == "sound":
            self._reopen = True  # A microphone that has just arrived may have a ring.
        else:
            return
        self._wake()

    def close(self) -> None:
        self._look, self._closing = Look.IDLE, True
        self._wake()
        self._thread.join(0.5)

    def _wake(self) -> None:
        with contextlib.suppress(queue.Full):
            self._news.put_nowait(True)

    def _animate(self) -> None:
        look, began = self._look, time.monotonic()
        self._reopen = True
        while True:
            closing = self._closing
            if self._look is not look:
                look, began = self._look, time.monotonic()
            wait_s = self._draw(look, time.monotonic() - began)
            if closing:
                return self._drop_lights()
            with contextlib.suppress(queue.Empty):
                self._news.get(timeout=wait_s)

    def _draw(self, look: Look, elapsed_s: float) -> float | None:
        """Returns how long the picture may stand."""
        pattern = PATTERNS[look]
        try:
            if self._reopen and not self._lights:
                self._lights = self._open_lights()
            self._reopen = False
            if self._lights:
                self._lights.show(pattern.colour, pattern.level(elapsed_s) * self._brightness)
        except Exception as error:
            if repr(error) != self._complaint:
                self._complaint = repr(error)
                log.warning("The lights are not working: %s", error)
            self._drop_lights()
            self._reopen = True
            return RETRY_S
        return FRAME_S if self._lights and pattern.moves else None

    def _drop_lights(self) -> None:
        lights, self._lights = self._lights, None
        if lights:
            with contextlib.suppress(Exception):
                lights.close()
