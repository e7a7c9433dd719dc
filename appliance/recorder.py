"""The opt-in recordings: what the microphone heard in the last few turns, and what came of it.

A file runs from just before the wake word until the device is idle again. It therefore holds any
follow-up as well, without which `replay` could not take the same course.
"""

import logging
import re
from collections import deque
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from appliance import journal
from appliance.audio.pcm import RATE, Samples, to_int16
from appliance.floor.commands import Report
from appliance.floor.states import State
from appliance.loop import Lane, Loop

log = logging.getLogger(__name__)

FOLDER = "turns"
LEAD_IN_S = 3  # The wake word, and the quiet that its model needs before it.
LONGEST_S = 120
_OURS = re.compile(r"(\d+)-\d{8}-\d{6}\.(wav|jsonl)")
Reports = list[tuple[Report, float]]


class Recorder:
    def __init__(self, folder: Path, keep: int, loop: Loop) -> None:
        """At a `keep` of 0 it holds no sound, and removes what was kept before."""
        self._folder, self._keep = folder, keep
        self._lane = Lane(loop, "recordings")
        self._sound: deque[Samples] = deque()
        self._length = 0
        self._reports: Reports | None = None  # While a turn is being recorded.
        self._lane.run(partial(self._prune, keep), lambda _: None, self._failed)

    def captured(self, samples: Samples) -> None:
        if not self._keep:
            return
        self._sound.append(samples)
        self._length += len(samples)
        if self._reports is None:
            while self._length > LEAD_IN_S * RATE:
                self._length -= len(self._sound.popleft())
        elif self._length > LONGEST_S * RATE:
            self._finish(self._reports)

    def __call__(self, report: Report) -> None:
        state = report.details["state"] if report.event == "floor" else None
        spoken = report.event == "transcript" and not report.details["typed"]
        if self._reports is None and self._sound and (report.event == "wake" or spoken):
            self._reports = []
        if self._reports is not None:
            self._reports.append((report, self._length / RATE))
            if state is State.IDLE:
                self._finish(self._reports)

    def _finish(self, reports: Reports) -> None:
        sound, self._sound, self._length, self._reports = self._sound, deque(), 0, None
        self._lane.run(partial(self._write, sound, reports), lambda _: None, self._failed)

    def _write(self, sound: deque[Samples], reports: Reports) -> None:
        self._folder.mkdir(0o750, exist_ok=True)
        # Numbered, because the clock may be stepped.
        number = 1 + max(self._files().values(), default=0)
        self._prune(self._keep - 1)
        stem = self._folder / f"{number:05}-{datetime.now():%Y%m%d-%H%M%S}"
        soundfile.write(stem.with_suffix(".wav"), to_int16(np.concatenate(sound)), RATE)
        with journal.create(stem.with_suffix(".jsonl")) as file:
            for report, t in reports:
                journal.write_event(file, report, t)

    def _prune(self, keep: int) -> None:
        files = self._files()
        newest = sorted(set(files.values()), reverse=True)[:keep]
        for path, number in files.items():
            if number not in newest:
                path.unlink()

    def _files(self) -> dict[Path, int]:
        matches = ((path, _OURS.fullmatch(path.name)) for path in self._folder.glob("*"))
        return {path: int(match[1]) for path, match in matches if match}

    def _failed(self, error: Exception) -> None:
        log.error("The recordings in %s could not be kept up: %s", self._folder, error)
