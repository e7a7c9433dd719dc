"""What systemd is told. Outside a unit there is nobody to tell, and all of this does nothing."""

import contextlib
import os
import socket
from collections.abc import Callable, Mapping

from appliance.floor.commands import Report

PINGS_PER_TIMEOUT = 4
RELOAD_TIMEOUT_S = 600


class Notifier:
    def __init__(
        self,
        now: Callable[[], float],
        alive: Callable[[], bool],
        environment: Mapping[str, str] = os.environ,
    ) -> None:
        self._now, self._alive = now, alive
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._timeout_us = int(environment.get("WATCHDOG_USEC", 0))
        self._next_ping = 0.0

    def __call__(self, report: Report) -> None:
        # A missing microphone counts as started: restarting would not bring one.
        if report.event == "fault":
            self._started(str(report.details["why"]))
        elif report.event == "sound":
            self._started(f"Listening through {report.details['microphone']}")

    def tick(self) -> None:
        """Call it from the loop that handles the sound, so that its silence means something."""
        if self._timeout_us and self._now() >= self._next_ping and self._alive():
            self._next_ping = self._now() + self._timeout_us / 1e6 / PINGS_PER_TIMEOUT
            self._send(WATCHDOG=1)

    def reloading(self) -> None:
        """The watchdog stays armed while the models load again, so it is given longer."""
        self._send(RELOADING=1, STATUS="Reloading", WATCHDOG_USEC=RELOAD_TIMEOUT_S * 10**6)

    def _started(self, status: str) -> None:
        self._send(READY=1, STATUS=" ".join(status.split()), WATCHDOG_USEC=self._timeout_us)

    def _send(self, **fields: object) -> None:
        if not self._address:
            return
        message = "\n".join(f"{name}={value}" for name, value in fields.items())
        with (
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection,
            contextlib.suppress(BlockingIOError),  # A busy systemd must not hold up the sound.
        ):
            connection.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)
