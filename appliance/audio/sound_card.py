"""Keeps a microphone and a speaker open, through absence, stalls and re-plugging."""

import logging
import os
import threading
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

CHECK_EVERY_S = 0.5
RETRY_EVERY_S = 1
STALL_S = 2.5  # A sound server may take two seconds to wake a sleeping device.
HANG_S = 15


class Client(Protocol):
    """Called on the loop."""

    mixer: Mixer

    def connect(self, microphone: Endpoint, speaker: Endpoint) -> None: ...
    def disconnect(self, why: str) -> None: ...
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

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(1)

    def _keep_open(self) -> None:
        while not self._closing.is_set():
            try:
                self._use_streams()
            except (Trouble, OSError) as trouble:
                self._loop.post(partial(self._client.disconnect, str(trouble)))
                self._closing.wait(RETRY_EVERY_S)

    def _use_streams(self) -> None:
        cards = self._devices.cards()
        with _Deadline("Opening"):
            streams = self._open_streams(self._devices)
        try:
            feed = _Feed(streams, self._client)
            with _Deadline("Starting"):
                streams.start(self._client.mixer, partial(self._loop.post, feed.drain))
            while not self._closing.wait(CHECK_EVERY_S):
                if role := streams.stalled(STALL_S):
                    raise Trouble(f"The {role} stopped")
                if self._devices.cards() != cards:
                    raise Trouble("The sound devices changed")
        finally:
            with _Deadline("Closing"):
                streams.close()


class _Feed:
    """Hands both streams to the client at the models' rate. The first sound proves the device."""

    def __init__(self, streams: Streams, client: Client) -> None:
        self._streams, self._client = streams, client
        self._from_microphone = LiveResampler(streams.microphone.rate)
        self._from_speaker = LiveResampler(streams.speaker.rate)
        self._connected = False

    def drain(self) -> None:
        streams, client = self._streams, self._client
        if not self._connected:
            self._connected = True
            streams.played.clear()
            client.connect(streams.microphone, streams.speaker)
        while streams.played:
            client.played(self._from_speaker(streams.played.popleft()))
        while streams.captured:
            samples, at = streams.captured.popleft()
            client.captured(self._from_microphone(samples), at)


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
