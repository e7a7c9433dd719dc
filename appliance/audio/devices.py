"""Choosing the microphone and the speaker, and the format that each one really has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

import yaml

from appliance.audio.pcm import RATE
from appliance.config.schema import Audio, KnownDevice
from appliance.trouble import Trouble

ASOUND = Path("/proc/asound")
Direction = Literal["Capture", "Playback"]


@dataclass(frozen=True)
class Listed:
    """A device as PortAudio lists it, in one direction."""

    index: int
    name: str
    channels: int
    rate: int
    default: bool = False

    @property
    def card(self) -> int | None:
        """None for a sound server or an ALSA plug-in. It changes between plug-ins: never store."""
        found = re.search(r"\((?:plug)?hw:(\d+),\d+\)$", self.name)
        return int(found[1]) if found else None


@dataclass(frozen=True)
class Endpoint:
    index: int
    name: str
    rate: int
    channels: int
    card: int | None = None
    known: KnownDevice | None = None
    channel: int = 0  # Of a microphone: the one that carries speech.


class Devices:
    def __init__(self, settings: Audio, asound: Path = ASOUND) -> None:
        self._settings, self._asound = settings, asound
        table = yaml.safe_load((files(__package__) / "known_devices.yaml").read_text())
        known = [*map(KnownDevice.model_validate, table), *settings.devices]
        self._known = {device.usb_id: device for device in known}

    def cards(self) -> str:
        """Differs after anything is plugged in or pulled out."""
        return self._read("cards")

    def microphone(self, listed: Sequence[Listed]) -> Endpoint:
        # Through `default` an array's raw channels would be blended into its speech channel.
        best_first = sorted(listed, key=lambda d: (self._identify(d) is None, not d.default))
        device = _pick(best_first, self._settings.input, "microphone", "audio.input")
        known = self._identify(device)
        channel = self._settings.channel
        rate, channels = self._format(device, "Capture", RATE)
        if device.card is None:
            # A sound server converts, and lists whatever rate and channels it likes.
            rate, channels = RATE, min(device.channels, (channel or 0) + 1)
        if channel is None:
            channel = min(known.speech_channel, channels - 1) if known else 0
        if channel >= channels:
            raise Trouble(f"audio.channel is {channel}, but {device.name} has 0 to {channels - 1}")
        return Endpoint(device.index, device.name, rate, channels, device.card, known, channel)

    def speaker(self, listed: Sequence[Listed]) -> Endpoint:
        best_first = sorted(listed, key=lambda device: not device.default)
        device = _pick(best_first, self._settings.output, "speaker", "audio.output")
        known = self._identify(device)
        rate, channels = self._format(device, "Playback", (known and known.playback_rate) or 48000)
        channels = 1 if device.card is None else channels
        return Endpoint(device.index, device.name, rate, channels, device.card, known)

    def _identify(self, device: Listed) -> KnownDevice | None:
        return self._known.get(self._read(f"card{device.card}/usbid").strip())

    def _format(self, device: Listed, direction: Direction, wanted: int) -> tuple[int, int]:
        """The USB interface that comes nearest to the wanted rate, from above if it can."""
        stream = self._read(f"card{device.card}/stream0")
        section = re.search(rf"^{direction}:\n(.*?)(?=^\S|\Z)", stream, re.M | re.S)
        formats = []
        for channels, listing in re.findall(
            r"Channels: (\d+).*?Rates: ([^\n]+)", section[1] if section else "", re.S
        ):
            rates = [int(rate) for rate in re.findall(r"\d+", listing)]
            if "continuous" in listing:
                rates = [min(max(wanted, rates[0]), rates[1])]
            formats += [(rate, int(channels)) for rate in rates]
        return min(
            formats,
            key=lambda format_: (format_[0] < wanted, abs(format_[0] - wanted), -format_[1]),
            default=(device.rate, min(device.channels, 2)),
        )

    def _read(self, name: str) -> str:
        try:
            return (self._asound / name).read_text()
        except OSError:
            return ""


def _pick(listed: Sequence[Listed], wanted: str, role: str, key: str) -> Listed:
    if not listed:
        raise Trouble(f"No {role} was found")
    if wanted == "default":
        return listed[0]
    matching = [device for device in listed if wanted.lower() in device.name.lower()]
    if not matching:
        names = "; ".join(device.name for device in listed)
        raise Trouble(f"No {role} matches {key}: {wanted!r}. These are free: {names}")
    return min(matching, key=lambda device: device.name != wanted)
