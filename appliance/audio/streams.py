"""The two PortAudio streams. Their callbacks only move samples."""

import contextlib
import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyaudio

from appliance.audio.devices import Devices, Endpoint, Listed
from appliance.audio.mixer import Mixer
from appliance.audio.pcm import BLOCK_S, Samples, to_int16
from appliance.trouble import Trouble

BACKLOG_BLOCKS = 300  # Beyond this the oldest sound is dropped.


class Streams:
    """PortAudio scans for devices only as it starts, so every attempt needs a new one of these."""

    def __init__(self, devices: Devices) -> None:
        self.captured: deque[tuple[Samples, float]] = deque(maxlen=BACKLOG_BLOCKS)
        self.played: deque[Samples] = deque(maxlen=BACKLOG_BLOCKS)
        self._open_streams: list[Any] = []
        self._last_capture = self._last_playback = time.monotonic()
        self._output_latency_s = 0.0
        with _quietly():
            self._portaudio = pyaudio.PyAudio()
        try:
            self.microphone = devices.microphone(self._list("Input"))
            self.speaker = devices.speaker(self._list("Output"))
        except Trouble:
            self.close()
            raise

    def start(self, mixer: Mixer, arrived: Callable[[], None]) -> None:
        microphone, speaker = self.microphone, self.speaker

        def capture(data: bytes, *_: object) -> tuple[None, int]:
            self._last_capture = time.monotonic()
            speech = np.frombuffer(data, np.int16)[microphone.channel :: microphone.channels]
            self.captured.append((speech * np.float32(1 / 32768), self._last_capture))
            arrived()
            return None, pyaudio.paContinue

        def play(_: None, count: int, *__: object) -> tuple[bytes, int]:
            self._last_playback = time.monotonic()
            block = mixer.render(count, self._last_playback + self._output_latency_s)
            self.played.append(block)
            return to_int16(block).repeat(speaker.channels).tobytes(), pyaudio.paContinue

        mixer.open(speaker.rate)
        output = self._open(speaker, play, output=True, output_device_index=speaker.index)
        self._output_latency_s = output.get_output_latency()
        self._open(microphone, capture, input=True, input_device_index=microphone.index)
        self._last_capture = self._last_playback = time.monotonic()

    def stalled(self, longer_than_s: float) -> str | None:
        """A stream can die and still report that it is active, so watch the callbacks."""
        lasts = {"microphone": self._last_capture, "speaker": self._last_playback}
        cutoff = time.monotonic() - longer_than_s
        return next((role for role, last in lasts.items() if last < cutoff), None)

    def close(self) -> None:
        with _quietly():
            for stream in self._open_streams:
                with contextlib.suppress(OSError):
                    stream.close()
            self._portaudio.terminate()

    def _open(self, endpoint: Endpoint, callback: object, **direction: object) -> Any:
        try:
            with _quietly():
                stream = self._portaudio.open(
                    rate=endpoint.rate,
                    channels=endpoint.channels,
                    format=pyaudio.paInt16,
                    frames_per_buffer=round(endpoint.rate * BLOCK_S),
                    stream_callback=callback,
                    **direction,
                )
        except OSError as error:
            raise Trouble(f"{endpoint.name} could not be opened: {error.strerror}") from None
        self._open_streams.append(stream)
        return stream

    def _list(self, direction: str) -> list[Listed]:
        default = self._portaudio.get_default_host_api_info()[f"default{direction}Device"]
        count = self._portaudio.get_device_count()
        return [
            Listed(
                index, info["name"], channels, round(info["defaultSampleRate"]), index == default
            )
            for index, info in enumerate(
                map(self._portaudio.get_device_info_by_index, range(count))
            )
            if (channels := info[f"max{direction}Channels"])
        ]


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """ALSA and JACK print pages of harmless errors while PortAudio probes them."""
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
