"""The microphone and the speaker, opened just as the daemon opens them."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from appliance.audio import duplex
from appliance.audio.devices import Devices, Endpoint
from appliance.audio.echo import LONGEST_DELAY_S
from appliance.audio.mixer import Mixer
from appliance.audio.pcm import RATE, Clip, LiveResampler, Reframer, Samples, silence
from appliance.audio.sound_card import STALL_S
from appliance.audio.streams import Streams, survey
from appliance.config import Config
from appliance.doctor import acoustics
from appliance.doctor.visit import Failure, Finding, Fine, Note, Visit
from appliance.kitchen.records import Volume
from appliance.speech import wake
from appliance.speech.models import Models
from appliance.trouble import Trouble

LISTEN_S = 5
PHRASE = "This is a test of the speaker. Please keep quiet while I listen for my own echo."
FIND_IT = (
    "Re-plug it, straight into the computer. Then set `audio.input` and `audio.output` to part of "
    "a name in this list."
)


def examine_sound(config: Config, models: Models | None, visit: Visit) -> None:
    visit.heading("Sound devices")
    for role, listed in zip(("microphone", "speaker"), survey(), strict=True):
        for device in listed:
            visit.tell(f"{role:12}{device.name}{' (the default)' * device.default}")
    try:
        with contextlib.closing(Streams(Devices(config.audio))) as streams:
            probe = Probe(streams)
            visit.report(_describe("Microphone", probe.microphone))
            visit.report(_describe("Speaker", streams.speaker))
            _try_microphone(config, models, probe, visit)
            if models:
                visit.heading("Speaker and echo")
                in_use = duplex.choose(config, probe.microphone, streams.speaker)
                echo = acoustics.measure_echo(*probe.play(models.voice.speak(PHRASE, probe.rate)))
                audible = echo.delay_s is not None or visit.confirm("Did you hear it speak?")
                visit.report(*acoustics.judge_echo(echo, in_use, was_audible=audible))
    except (Trouble, OSError) as trouble:
        visit.report(Failure(str(trouble), FIND_IT))


class Probe:
    def __init__(self, streams: Streams) -> None:
        self._streams, self.rate = streams, streams.speaker.rate
        self._mixer = Mixer(lambda _: None)
        self._mixer.set_volume(Volume().level)
        streams.start(self._mixer, lambda: None)
        if streams.deaf or not streams.microphone:
            raise Trouble(streams.deaf)
        self.microphone = streams.microphone
        self.record(0.5)  # A sound server takes a moment to settle.

    def play(self, sound: Samples) -> tuple[Samples, Samples]:
        self._mixer.play(0, 0, Clip(np.concatenate((silence(self.rate // 2), sound))))
        return self.record(0.5 + len(sound) / self.rate + LONGEST_DELAY_S)

    def record(
        self, seconds: float, show: Callable[[float], None] = lambda _: None
    ) -> tuple[Samples, Samples]:
        """What was heard and what was played, from the same instant."""
        streams = self._streams
        heard, played = [silence(0)], [silence(0)]
        streams.captured.clear()
        streams.played.clear()
        while sum(map(len, heard)) < seconds * self.microphone.rate:
            time.sleep(0.05)
            if max(streams.microphone_idle_s, streams.speaker_idle_s) > STALL_S:
                raise Trouble("The sound device opened, and then stalled")
            heard += [streams.captured.popleft()[0] for _ in range(len(streams.captured))]
            played += [streams.played.popleft() for _ in range(len(streams.played))]
            show(acoustics.level_db(np.concatenate(heard[-10:])))
        return (
            LiveResampler(self.microphone.rate)(np.concatenate(heard)),
            LiveResampler(self.rate)(np.concatenate(played)),
        )


def _describe(role: str, endpoint: Endpoint) -> Finding:
    known = f", known as the {endpoint.known.name}" if endpoint.known else ""
    return Fine(f"{role}: {endpoint.name}, at {endpoint.rate} Hz{known}")


def _try_microphone(config: Config, models: Models | None, probe: Probe, visit: Visit) -> None:
    visit.heading("Microphone")
    phrase = wake.phrase_of(Path(config.wake.words[0]))
    visit.tell(f'From where you cook, say: "{phrase}, what time is it?"')
    with visit.meter() as show:
        sound, _ = probe.record(LISTEN_S, show)
    hardware = probe.microphone.card is not None
    visit.report(acoustics.judge_level(sound, expect_speech=visit.attended, hardware=hardware))
    if models and acoustics.holds_speech(sound):
        models.wake_word.reset()
        chunks = Reframer(wake.CHUNK)(np.concatenate((sound, silence(RATE // 2))))
        score = max(max(models.wake_word.scores(chunk).values()) for chunk in chunks)
        words = f"The wake word scored {score:.2f}, and needs {config.wake.threshold}"
        advice = "Try again from nearer. If it keeps falling just short, lower `wake.threshold`."
        missed = Failure if visit.attended else Note
        visit.report(Fine(words) if score >= config.wake.threshold else missed(words, advice))
