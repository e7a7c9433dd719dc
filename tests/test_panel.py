"""The panel, on gpiozero's mock pins and a fake USB device."""

import contextlib
import itertools
import struct
from functools import partial

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPin, MockPWMPin, MockSPIDevice

from appliance.config.schema import Panel
from appliance.floor.commands import Report
from appliance.floor.states import State
from appliance.panel.controls import Controls
from appliance.panel.display import Display
from appliance.panel.lights import open_lights
from appliance.panel.looks import PATTERNS, Look, look_of
from tests.rig.loopback import wait_for

pytestmark = pytest.mark.filterwarnings("ignore::gpiozero.exc.SPISoftwareFallback")
AMBER = (1, 0.6, 0)


@pytest.fixture
def pins():
    Device.pin_factory = factory = MockFactory(pin_class=MockPWMPin)
    yield factory
    factory.reset()


class FakeUsb:
    def __init__(self, product):
        self.product, self.transfers, self.unplugged = product, [], False

    def find(self, vendor, product):
        return self if (vendor, product) == (0x2886, self.product) and not self.unplugged else None

    def ctrl_transfer(self, kind, request, value, index, data, timeout):
        if self.unplugged:
            raise OSError("No such device")
        assert (kind, request) == (0x40, 0)
        self.transfers.append((value, index, data))

    def finalize(self):
        pass


def show(display, look):
    display(Report("look", {"look": look}))


def test_every_look_differs_from_every_other_by_pattern_alone():
    levels = {look: [p.level(n / 25) for n in range(75)] for look, p in PATTERNS.items()}
    for one, other in itertools.combinations(Look, 2):
        assert max(abs(a - b) for a, b in zip(levels[one], levels[other], strict=True)) >= 0.25


def test_the_very_first_frame_of_each_look_is_lit_and_idle_is_dark():
    assert [look for look, pattern in PATTERNS.items() if not pattern.level(0)] == [Look.IDLE]


def test_an_open_microphone_shows_over_a_ring_and_a_ring_over_a_fault():
    everything = {"fault": True, "muted": True, "ringing": True, "missed": True}
    assert look_of(State.LISTENING, **everything) is Look.LISTENING
    assert look_of(State.IDLE, **everything) is Look.RINGING
    assert look_of(State.IDLE, **everything | {"ringing": False}) is Look.FAULT


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"lights": "leds", "pins": [5]}, [0.5]),
        ({"lights": "leds", "pins": [5, 6]}, [0.5, 0.3]),
        ({"lights": "rgb", "pins": [5, 6, 13]}, [0.5, 0.3, 0]),
        ({"lights": "rgb", "pins": [5, 6, 13], "active_high": False}, [0.5, 0.7, 1]),
    ],
)
def test_leds_on_pins_show_the_colour_as_far_as_they_can(pins, settings, expected):
    lights = open_lights(Panel(**settings))
    lights.show(AMBER, 0.5)
    assert [pins.pin(n).state for n in settings["pins"]] == pytest.approx(expected)


def test_the_hats_three_leds_get_a_whole_apa102_frame(pins):
    class Strip(MockSPIDevice):
        def on_start(self):
            super().on_start()
            self.received = []

        def on_bit(self):
            if len(self.rx_buf) == 8:
                self.received.append(self.rx_word())
                self.rx_buf = []

    pins.pin_class = MockPin
    with Strip(clock_pin=11, mosi_pin=10, miso_pin=9, select_pin=7) as strip:
        open_lights(Panel(lights="apa102")).show(AMBER, 1)
        assert strip.received == [0] * 4 + [0xFF, 0, 153, 255] * 3 + [0xFF] * 4


@pytest.mark.parametrize(
    ("product", "transfers"),
    [
        (0x0018, [(1, 0x1C, bytes([255, 153, 0, 0]))]),
        (0x001A, [(12, 20, b"\x03"), (16, 20, struct.pack("<I", 0xFF9900))]),
    ],
)
def test_a_respeakers_ring_is_found_and_set_by_its_own_protocol(product, transfers):
    usb = FakeUsb(product)
    open_lights(Panel(), usb.find).show(AMBER, 1)
    assert usb.transfers == transfers


def test_the_display_follows_the_look_at_the_set_brightness_and_goes_dark_on_closing():
    usb = FakeUsb(0x0018)
    display = Display(partial(open_lights, Panel(), usb.find), brightness=0.2)
    show(display, Look.LISTENING)
    wait_for(lambda: usb.transfers and usb.transfers[-1][2] == bytes([0, 0, 51, 0]))
    display.close()
    assert usb.transfers[-1][2] == bytes(4)


def test_lights_that_fail_are_reported_and_come_back_with_the_device(caplog):
    usb = FakeUsb(0x0018)
    display = Display(partial(open_lights, Panel(), usb.find), brightness=1)
    wait_for(lambda: usb.transfers)
    usb.unplugged = True
    show(display, Look.MUTED)
    wait_for(lambda: "The lights are not working: No such device" in caplog.text)
    usb.unplugged = False
    display(Report("sound"))
    wait_for(lambda: usb.transfers[-1][2] == bytes([64, 0, 0, 0]))
    display.close()


def controls(calls, **settings):
    @contextlib.contextmanager
    def claim():
        calls.append("claimed")
        yield
        calls.append("released")

    return Controls(Panel(**settings), claim, lambda: calls.append("pressed"), calls.append)


def test_the_button_holds_a_claim_on_the_turn_for_as_long_as_it_is_down(pins):
    calls = []
    with contextlib.closing(controls(calls, button=17)):
        pins.pin(17).drive_low()
        assert calls == ["claimed", "pressed"]
        pins.pin(17).drive_high()
        assert calls[2:] == ["released"]


def test_the_switch_mutes_while_it_is_closed(pins):
    calls = []
    with contextlib.closing(controls(calls, mute_switch=27)):
        pins.pin(27).drive_low()
        pins.pin(27).drive_high()
    assert calls == [True, False]


def test_a_pin_that_cannot_be_had_costs_only_its_own_control(pins, caplog):
    calls = []
    with contextlib.closing(controls([], button=17)):
        others = controls(calls, button=17, mute_switch=27)
        pins.pin(27).drive_low()
        others.close()
    assert calls == [True]
    assert "The button on GPIO 17 is not working" in caplog.text
