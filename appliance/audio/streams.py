"""The two PortAudio streams. Their callbacks only move samples."""

import contextlib
import ctypes
import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyaudio

from appliance.audio.devices import Devices, Endpoint, Listed
from appliance.audio.mixer import Mixer
from appliance.audio.pcm import BLOCK_S, Samples, to_int16
from appliance.trouble import Trouble

BACKLOG_BLOCKS = 300  # Beyond this the oldest sound is dropped.
_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)


class Streams:
    """PortAudio scans for devices only as it starts, so every attempt needs a new one of these."""

    def __init__(self, devices: Devices) -> None:
        self.captured: deque[tuple[Samples, float]] = deque(maxlen=BACKLOG_BLOCKS)
        self.played: deque[Samples] = deque(maxlen=BACKLOG_BLOCKS)
        self.microphone: Endpoint | None = None
        self.deaf: str | None = None  # Why there is only a speaker.
        self._open_streams: list[Any] = []
        self._last_capture = self._last_playback = time.monotonic()
        self._output_latency_s = 0.0
        self._portaudio = _start_portaudio()
        try:
            self.microphone = devices.microphone(_list(self._portaudio, "Input"))
        except Trouble as trouble:
            self.deaf = str(trouble)
        try:
            self.speaker = devices.speaker(_list(self._portaudio, "Output"))
        except Trouble as trouble:
            self.close()
            raise Trouble(self.deaf or str(trouble)) from None

    # A stream can die and still report that it is active, so these watch the callbacks.

    @property
    def microphone_idle_s(self) -> float:
        return time.monotonic() - self._last_capture

    @property
    def speaker_idle_s(self) -> float:
        return time.monotonic() - self._last_playback

    @property
    def quiet(self) -> bool:
        """Whether all that is in `played` is silence."""
        return not any(block.any() for block in self.played.copy())

    def start(self, mixer: Mixer, arrived: Callable[[], None]) -> None:
        speaker = self.speaker

        def capture(microphone: Endpoint, data: bytes, *_: object) -> tuple[None, int]:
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
        if microphone := self.microphone:
            callback = partial(capture, microphone)
            try:
                self._open(microphone, callback, input=True, input_device_index=microphone.index)
            except Trouble as trouble:
                self.deaf = str(trouble)
        self._last_capture = self._last_playback = time.monotonic()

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


def survey() -> tuple[list[Listed], list[Listed]]:
    """The microphones and the speakers that are free."""
    portaudio = _start_portaudio()
    try:
        return _list(portaudio, "Input"), _list(portaudio, "Output")
    finally:
        portaudio.terminate()


def _start_portaudio() -> Any:
    # ALSA would print a line for each late block, which it recovers from by itself.
    ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_IGNORE)
    with _quietly():
        return pyaudio.PyAudio()


def _list(portaudio: Any, direction: str) -> list[Listed]:
    default = portaudio.get_default_host_api_info()[f"default{direction}Device"]
    infos = map(portaudio.get_device_info_by_index, range(portaudio.get_device_count()))
    return [
        Listed(index, info["name"], channels, round(info["defaultSampleRate"]), index == default)
        for index, info in enumerate(infos)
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
