"""Half or full duplex, and why."""

from dataclasses import dataclass
from typing import Literal

from appliance.audio.devices import Endpoint
from appliance.config import Config

Aec = Literal["hardware", "software", "none"]


@dataclass(frozen=True)
class Duplex:
    mode: Literal["half", "full"]
    aec: Aec
    reason: str


def choose(
    config: Config, microphone: Endpoint | None = None, speaker: Endpoint | None = None
) -> Duplex:
    audio = config.audio
    aec: Aec
    if audio.aec == "auto":
        aec, reason = _detect(microphone, speaker)
    else:
        aec, reason = audio.aec, f"audio.aec is {audio.aec}"
    if not config.turns.allow_barge_in:
        return Duplex("half", aec, "turns.allow_barge_in is false")
    if audio.duplex != "auto":
        return Duplex(audio.duplex, aec, f"audio.duplex is {audio.duplex}")
    return Duplex("full" if aec == "hardware" else "half", aec, reason)


def after_leak(config: Config) -> Duplex:
    aec: Aec = "none" if config.audio.aec == "none" else "software"
    return Duplex("half", aec, "its own echo kept interrupting it, so the echo canceller leaks")


def _detect(microphone: Endpoint | None, speaker: Endpoint | None) -> tuple[Aec, str]:
    if not (microphone and speaker and microphone.known):
        return "software", "the microphone is not one that is known to cancel echo"
    name = microphone.known.name
    if not microphone.known.cancels_echo:
        return "software", f"the {name} does not cancel echo"
    if speaker.card != microphone.card:
        return "software", f"the {name} cancels only what it plays itself: point audio.output at it"
    return "hardware", f"the {name} cancels echo, and the speaker plays through it"
