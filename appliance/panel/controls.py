"""The action button and the mute switch. Both close to ground."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from appliance.config import schema

log = logging.getLogger(__name__)

BOUNCE_S = 0.02


class Controls:
    """Calls back from gpiozero's threads."""

    def __init__(
        self,
        settings: schema.Panel,
        claim_user_turn: Callable[[], AbstractContextManager[None]],
        press: Callable[[], None],
        set_muted: Callable[[bool], None],
    ) -> None:
        self._claim_user_turn, self._press = claim_user_turn, press
        self._held = ExitStack()
        self._inputs: list[Any] = []
        if button := self._open("button", settings.button):
            button.when_pressed, button.when_released = self._pressed, self._released
        if switch := self._open("mute switch", settings.mute_switch):
            switch.when_pressed = lambda: set_muted(True)
            switch.when_released = lambda: set_muted(False)
            if switch.is_pressed:  # An open switch does not undo a mute that was typed.
                set_muted(True)

    def close(self) -> None:
        for device in self._inputs:
            device.close()

    def _pressed(self) -> None:
        # For as long as it is held the turn cannot end, which makes it push-to-talk.
        self._held.enter_context(self._claim_user_turn())
        self._press()

    def _released(self) -> None:
        self._held.close()

    def _open(self, name: str, pin: int | None) -> Any:
        if pin is None:
            return None
        try:
            from gpiozero import Button

            self._inputs.append(Button(pin, bounce_time=BOUNCE_S))
        except Exception as error:
            log.warning("The %s on GPIO %d is not working: %s", name, pin, error)
            return None
        return self._inputs[-1]
