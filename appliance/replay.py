"""The whole appliance in a simulated room, on a virtual clock and scratch state."""

import importlib.util
import itertools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from appliance import journal
from appliance.assembly import Appliance
from appliance.audio.pcm import BLOCK, BLOCK_S, RATE, Samples, read_blocks, silence, to_int16
from appliance.audio.room import Acoustics, Room
from appliance.config import Config
from appliance.floor.commands import Report
from appliance.floor.states import State
from appliance.kitchen.clock import virtual_clock
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.store import Store
from appliance.loop import VirtualLoop
from appliance.speech.models import Models, load_models
from appliance.trouble import Trouble

LONGEST_ENDING_S = 300


@dataclass(frozen=True)
class Recording:
    person: Samples
    device: Samples
    reports: list[tuple[float, Report]]


class Replay:
    def __init__(
        self, config: Config, models: Models, acoustics: Acoustics, slowdown: float = 1
    ) -> None:
        """Slow work takes its measured time multiplied by `slowdown`; at 0 it takes none."""
        self.loop = loop = VirtualLoop(slowdown)
        self.reports: list[tuple[float, Report]] = []
        keeper = Keeper(Store(None), virtual_clock(loop.now), loop)
        self.appliance = Appliance(config, models, keeper, loop)
        self.appliance.conversation.listeners.append(lambda r: self.reports.append((loop.now(), r)))
        self._room = Room(acoustics)
        self._person: list[Samples] = []
        self._device: list[Samples] = []
        models.wake_word.reset()
        self.appliance.start(open_sound=lambda: None)
        self.appliance.connect(None, None)

    def hear(self, blocks: Iterable[Samples]) -> None:
        appliance, loop = self.appliance, self.loop
        for person in blocks:
            mixed = appliance.mixer.render(BLOCK, loop.now())
            heard, aloud = self._room.step(person, mixed)
            self._person.append(person)
            self._device.append(aloud)
            loop.advance(BLOCK_S)
            appliance.played(mixed)
            appliance.captured(heard, loop.now())
            appliance.tick()
            loop.advance(0)

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        for _ in range(round(seconds / BLOCK_S)):
            if until():
                return
            self.hear([silence(BLOCK)])

    def finish(self) -> Recording:
        """Let the exchange in hand end. Timers still running are not waited for."""
        floor = self.appliance.conversation.floor
        self.wait(0.5)
        self.wait(LONGEST_ENDING_S, until=lambda: floor.state is State.IDLE and floor.free)
        self.wait(0.3)
        return self.recording()

    def recording(self) -> Recording:
        return Recording(np.concatenate(self._person), np.concatenate(self._device), self.reports)


def replay_file(
    config: Config,
    audio: Path,
    acoustics: Acoustics,
    out: Path,
    events: Path | None,
    plot: Path | None,
    slowdown: float = 1,
) -> None:
    targets = [target for target in (out, events, plot) if target]
    if len({target.resolve() for target in targets}) < len(targets):
        raise Trouble("Each output needs a file of its own.")
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise Trouble(f"{plot} must end in .png, .svg or .pdf.")
    for target in targets:
        if target.resolve() == audio.resolve():
            raise Trouble(f"{target} is the recording itself. Choose another name.")
        writable = os.access(target if target.exists() else target.parent, os.W_OK)
        if target.is_dir() or not (target.parent.is_dir() and writable):
            raise Trouble(f"{target} cannot be written.")
    if plot and not importlib.util.find_spec("matplotlib"):
        raise Trouble("--plot needs matplotlib: pip install matplotlib")
    blocks = read_blocks(audio)
    first = list(itertools.islice(blocks, 1))  # A bad file shows before the models load.
    replay = Replay(config, load_models(config), acoustics, slowdown)
    replay.hear(itertools.chain(first, blocks))
    recording = replay.finish()
    print_transcript(recording)
    soundfile.write(out, to_int16(recording.device), RATE, format="WAV")
    if events:
        with journal.create(events) as file:
            for t, report in recording.reports:
                journal.write_event(file, report, t)
    if plot:
        from appliance.timeline import draw

        draw(recording, plot)


def print_transcript(recording: Recording) -> None:
    for t, report in recording.reports:
        if line := journal.transcript_line(report):
            print(f"{t:6.1f} s  {line}")
