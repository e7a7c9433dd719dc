"""The lights, the button and the mute switch."""

import contextlib
import threading
import time
from collections.abc import Callable

from appliance.config import schema
from appliance.doctor.visit import Failure, Fine, Note, Visit
from appliance.panel.lights import Lights, open_lights

EACH_COLOUR_S = 1
PATIENCE_S = 10
COLOURS = {"red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}
_USB = "Run script/install, which adds libusb and a udev rule, and re-plug the microphone."
_PINS = "Check the wiring in hardware/README.md, and that python3-lgpio is installed."
_SPI = "Turn SPI on in `sudo raspi-config`, and check that python3-spidev is installed."
_REMEDIES = {"leds": _PINS, "rgb": _PINS, "apa102": _SPI}


def walk_lights(
    settings: schema.Panel,
    visit: Visit,
    open_lights: Callable[[schema.Panel], Lights | None] = open_lights,
) -> None:
    remedy = _REMEDIES.get(settings.lights, _USB)
    try:
        if not (lights := open_lights(settings)):
            visit.report(Note("There are no lights", "To add some, see hardware/README.md."))
            return
        with contextlib.closing(lights):
            for name, colour in COLOURS.items():
                visit.tell(name)
                lights.show(colour, settings.brightness)
                time.sleep(EACH_COLOUR_S)
            lights.show((0, 0, 0), 0)
    except Exception as error:  # Three libraries, each with errors of its own.
        visit.report(Failure(f"The lights cannot be driven: {error}", remedy))
        return
    plain = 0 < len(settings.pins) < len(COLOURS)
    question = (
        "Did each LED light?" if plain else "Did they show red, green and blue, in that order?"
    )
    if visit.confirm(f"{question} They should be dark now.") is False:
        if settings.pins:
            remedy = (
                "Wrong colours: reorder `panel.pins`. Lit now: reverse `panel.active_high`. "
                "Never lit: turn the LED round."
            )
        visit.report(Failure("The lights are wrong", remedy))
    else:
        visit.report(Fine("The lights can be driven"))


def try_controls(settings: schema.Panel, visit: Visit) -> None:
    for name, pin in (("button", settings.button), ("mute switch", settings.mute_switch)):
        if pin is None:
            continue
        moved = threading.Event()
        try:
            from gpiozero import Button

            with Button(pin) as control:
                control.when_pressed = control.when_released = moved.set
                if visit.attended:
                    visit.tell(f"Work the {name} now.")
                    moved.wait(PATIENCE_S)
        except Exception as error:
            visit.report(Failure(f"The {name} cannot be read: {error}", _PINS))
            continue
        if visit.attended and not moved.is_set():
            remedy = f"Wire it between GPIO {pin}, which is not header pin {pin}, and ground."
            visit.report(Failure(f"The {name} did nothing in {PATIENCE_S} seconds", remedy))
        else:
            visit.report(Fine(f"The {name} on GPIO {pin} can be read"))
