"""The ready configurations, the wiring tables, the diagram and the device table all agree."""

import re
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from gpiozero.pins.pi import PiBoardInfo

from appliance.config import load
from appliance.config.schema import Panel
from appliance.panel.lights import open_lights

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "hardware/README.md").read_text()
BUILDS = re.findall(r"`config/(\w+)\.yaml`", GUIDE)
HEADER = PiBoardInfo.from_revision(0xC03111).headers["J8"].pins  # A Pi 4, as gpiozero knows it.


def table(heading):
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", GUIDE, re.M | re.S | re.I)[1]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in row] for row in rows[1:]]


def test_there_are_three_builds():
    assert BUILDS == ["speakerphone", "array", "hat"]


@pytest.mark.parametrize("build", BUILDS)
def test_a_builds_configuration_has_the_pins_of_its_wiring_table(build):
    panel = load(ROOT / f"config/{build}.yaml").panel
    configured = dict(zip(("Red", "Green", "Blue"), panel.pins, strict=False))
    configured |= {"Button": panel.button, "Mute switch": panel.mute_switch}
    if panel.lights == "apa102":
        configured |= {"Lights, data": 10, "Lights, clock": 11}
    wired = {part: int(gpio) for part, gpio, *_ in table(build)}
    assert wired == {part: gpio for part, gpio in configured.items() if gpio is not None}
    for _, gpio, pin, _, other_side in table(build):
        assert HEADER[int(pin)].name == f"GPIO{gpio}"
        assert all(HEADER[int(pin)].name == "GND" for pin in re.findall(r"pin (\d+)", other_side))


@pytest.mark.parametrize("build", ["speakerphone", "array"])
def test_the_diagram_shows_the_pins_and_resistors_of_the_wiring_table(build):
    drawing = ElementTree.parse(ROOT / "hardware/wiring.svg").find(f"*[@id='{build}']")
    labels = " ".join(drawing.itertext())
    rows = table(build)
    assert sorted(re.findall(r"GPIO (\d+), pin (\d+)", labels)) == sorted(
        (gpio, pin) for _, gpio, pin, *_ in rows
    )
    assert re.findall(r"\d+ Ω", labels) == [through for *_, through, _ in rows if through]


def test_the_device_table_is_the_one_that_the_program_uses():
    known = yaml.safe_load((files("appliance.audio") / "known_devices.yaml").read_text())
    assert {
        usb_id: (name, cancels == "yes", int(channel))
        for name, ids, cancels, channel, _ in table("Known devices")
        for usb_id in ids.split(", ")
    } == {
        one["usb_id"]: (one["name"], one.get("cancels_echo", False), one.get("speech_channel", 0))
        for one in known
    }


def test_udev_opens_exactly_the_usb_devices_whose_lights_are_looked_for():
    sought = []
    open_lights(Panel(), lambda *ids: sought.append(ids))
    rules = (ROOT / "systemd/70-appliance.rules").read_text()
    opened = re.findall(r'idVendor}=="(\w+)", ATTR{idProduct}=="(\w+)"', rules)
    assert [(int(vendor, 16), int(product, 16)) for vendor, product in opened] == sought
