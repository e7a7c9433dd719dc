"""Keeps a microphone and a speaker open, through absence, stalls and re-plugging."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

from appliance.audio.devices import Devices, Endpoint
from appliance.audio.mixer import Mixer
from appliance.audio.pcm import LiveResampler, Samples
from appliance.audio.streams import Streams
from appliance.loop import Loop
from appliance.trouble import Trouble

log = logging.getLogger(__name__)

CHECK_EVERY_S = 0.25
RETRY_EVERY_S = 1
LONGEST_RETRY_S = 30  # With a speaker open, since opening it again may make it click.
STALL_S = 2.5  # A sound server may take two seconds to wake a sleeping device.
HANG_S = 15
FLAT_S = 10


class Client(Protocol):
    """Called on the loop."""

    mixer: Mixer

    def connect(self, microphone: Endpoint, speaker: Endpoint) -> None: ...
    def disconnect(self, why: str) -> None: ...
    def speak_only(self) -> None: ...
    def flatline(self, flat: bool, *, suspect: bool) -> None: ...
    def played(self, samples: Samples) -> None: ...
    def captured(self, samples: Samples, ended_at: float) -> None: ...


class SoundCard:
    def __init__(
        self,
        devices: Devices,
        client: Client,
        loop: Loop,
        open_streams: Callable[[Devices], Streams] = Streams,
    ) -> None:
        self._devices, self._client, self._loop = devices, client, loop
        self._open_streams = open_streams
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_open, name="sound card", daemon=True)
        self._checked_at = math.inf
        self._deaf_for_s: float = RETRY_EVERY_S

    @property
    def alive(self) -> bool:
        """Whether sound is flowing, or the lack of it is being dealt with."""
        return time.monotonic() - self._checked_at < HANG_S

    def start(self) -> None:
        self._checked_at = time.monotonic()
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(0.7)

    def _keep_open(self) -> None:
        while not self._closing.is_set():
            try:
                self._use_streams()
            except (Trouble, OSError) as trouble:
                self._deaf_for_s = RETRY_EVERY_S
                self._loop.post(partial(self._client.disconnect, str(trouble)))
                self._rest(RETRY_EVERY_S)

    def _use_streams(self) -> None:
        cards = self._devices.cards()
        with _Deadline("Opening"):
            streams = self._open_streams(self._devices)
        try:
            feed = _Feed(streams, self._client)
            with _Deadline("Starting"):
                streams.start(self._client.mixer, partial(self._loop.post, feed.drain))
            while not streams.deaf and self._watch(streams, cards):
                if streams.microphone_idle_s > STALL_S:
                    if feed.connected:
                        raise Trouble("The microphone stopped")
                    streams.deaf = "The microphone sends nothing"
            if streams.deaf:
                self._speak_only(streams, cards, streams.deaf)
        finally:
            with _Deadline("Closing"):
                streams.close()

    def _speak_only(self, streams: Streams, cards: str, why: str) -> None:
        """Timers must ring without a microphone. Returns at a quiet moment, to look for one."""
        self._loop.post(partial(self._client.disconnect, why))
        self._loop.post(self._client.speak_only)
        retry_at = time.monotonic() + self._deaf_for_s
        self._deaf_for_s = min(2 * self._deaf_for_s, LONGEST_RETRY_S)
        while self._watch(streams, cards):
            if time.monotonic() > retry_at and streams.quiet:
                break
        self._loop.post(partial(self._client.disconnect, why))

    def _watch(self, streams: Streams, cards: str) -> bool:
        """Lets a moment pass, and says whether to go on."""
        if not self._rest(CHECK_EVERY_S):
            return False
        if self._devices.cards() != cards:
            raise Trouble("The sound devices changed")
        if streams.speaker_idle_s > STALL_S:
            raise Trouble("The speaker stopped")
        return True

    def _rest(self, seconds: float) -> bool:
        self._checked_at = time.monotonic()
        return not self._closing.wait(seconds)


class _Feed:
    """Hands both streams to the client at the models' rate. The first sound proves the device."""

    def __init__(self, streams: Streams, client: Client) -> None:
        self.connected = False
        self._streams, self._client = streams, client
        self._from_speaker = LiveResampler(streams.speaker.rate)
        self._zeros = 0
        self._flat = self._ever_heard = False

    def drain(self) -> None:
        streams, client, microphone = self._streams, self._client, self._streams.microphone
        if streams.deaf or not microphone:
            return
        if not self.connected:
            self.connected = True
            self._from_microphone = LiveResampler(microphone.rate)
            streams.played.clear()
            client.connect(microphone, streams.speaker)
        while streams.played:
            client.played(self._from_speaker(streams.played.popleft()))
        while streams.captured:
            samples, at = streams.captured.popleft()
            self._watch_level(samples, microphone)
            client.captured(self._from_microphone(samples), at)

    def _watch_level(self, samples: Samples, microphone: Endpoint) -> None:
        self._zeros = 0 if samples.any() else self._zeros + len(samples)
        self._ever_heard |= not self._zeros
        if (self._zeros >= FLAT_S * microphone.rate) != self._flat:
            self._flat = not self._flat
            # A bare microphone always hisses. A sound server need not, nor need a speakerphone,
            # which may gate its noise.
            gates = self._ever_heard and microphone.known and microphone.known.cancels_echo
            self._client.flatline(self._flat, suspect=microphone.card is not None and not gates)


class _Deadline(threading.Timer):
    """PortAudio can hang for ever on a device that has gone. Only a new process cures that."""

    def __init__(self, doing: str) -> None:
        super().__init__(HANG_S, self._give_up, [doing])
        self.daemon = True

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *_: object) -> None:
        self.cancel()

    @staticmethod
    def _give_up(doing: str) -> None:
        log.critical("%s the sound device hung. Exiting, to be started afresh.", doing)
        os._exit(1)
