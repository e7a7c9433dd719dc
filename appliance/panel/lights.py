"""The kinds of light. Each shows one colour at one level, and `Panel` does the animating."""

import struct
from collections.abc import Callable
from typing import Any, Protocol

from appliance.config import schema
from appliance.panel.looks import Colour

RESPEAKER = 0x2886
_VENDOR_WRITE = 0x40
_USB_TIMEOUT_MS = 200


class Lights(Protocol):
    def show(self, colour: Colour, level: float) -> None: ...
    def close(self) -> None: ...


class Leds:
    """One to three LEDs, on pins. Three are red, green and blue, in one package or apart."""

    def __init__(self, pins: list[int], active_high: bool) -> None:
        from gpiozero import LEDBoard

        self._count = len(pins)
        self._board = LEDBoard(*pins, pwm=True, active_high=active_high)

    def show(self, colour: Colour, level: float) -> None:
        red, green, blue = colour
        shares = {1: (max(colour),), 2: (red, max(green, blue)), 3: colour}[self._count]
        self._board.value = tuple(share * level for share in shares)

    def close(self) -> None:
        self._board.close()


class Apa102:
    """The three LEDs of the ReSpeaker 2-Mic HAT."""

    def __init__(self) -> None:
        from gpiozero import SPIDevice

        self._device = SPIDevice(port=0, device=1)

    def show(self, colour: Colour, level: float) -> None:
        red, green, blue = _bytes(colour, level)
        # gpiozero gives subclasses the bus under this name, and has no other way to write.
        self._device._spi.transfer([0] * 4 + [0xFF, blue, green, red] * 3 + [0xFF] * 4)

    def close(self) -> None:
        self._device.close()


class _UsbRing:
    def __init__(self, device: Any) -> None:
        self._device = device

    def _write(self, command: int, index: int, data: bytes) -> None:
        self._device.ctrl_transfer(_VENDOR_WRITE, 0, command, index, data, _USB_TIMEOUT_MS)

    def close(self) -> None:
        self._device.finalize()


class MicArrayRing(_UsbRing):
    def show(self, colour: Colour, level: float) -> None:
        self._write(1, 0x1C, bytes((*_bytes(colour, level), 0)))  # One solid colour.


class Xvf3800Ring(_UsbRing):
    def __init__(self, device: Any) -> None:
        super().__init__(device)
        self._write(12, 20, bytes([3]))  # The solid effect.

    def show(self, colour: Colour, level: float) -> None:
        red, green, blue = _bytes(colour, level)
        self._write(16, 20, struct.pack("<I", red << 16 | green << 8 | blue))


_RINGS: dict[int, Callable[[Any], Lights]] = {0x0018: MicArrayRing, 0x001A: Xvf3800Ring}


def find_usb(vendor: int, product: int) -> Any:
    import usb.core

    try:
        return usb.core.find(idVendor=vendor, idProduct=product)
    except usb.core.NoBackendError:  # No libusb, or no USB at all.
        return None


def open_lights(
    settings: schema.Panel, find: Callable[[int, int], Any] = find_usb
) -> Lights | None:
    """Pins are driven only when the configuration names them. A USB ring is safe to look for."""
    if settings.lights in ("leds", "rgb"):
        return Leds(settings.pins, settings.active_high)
    if settings.lights == "apa102":
        return Apa102()
    if settings.lights != "none":
        for product, ring in _RINGS.items():
            if device := find(RESPEAKER, product):
                return ring(device)
    if settings.lights == "respeaker":
        raise OSError("no USB ReSpeaker with a ring of lights was found. It also needs libusb")
    return None


def _bytes(colour: Colour, level: float) -> list[int]:
    return [round(255 * share * level) for share in colour]
