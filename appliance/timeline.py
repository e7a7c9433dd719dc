"""A picture of a conversation: both voices, who held the floor, the drafts and the cuts."""

import itertools
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from appliance.audio.pcm import RATE, Samples
from appliance.replay import Recording

STATES = {"idle": "#e8e8e8", "listening": "#5b9bf0", "thinking": "#b07be8", "speaking": "#58b868"}
DRAFTS = {"draft used": "#e8a020", "draft withdrawn": "#909090"}
MARKS = {"wake": "#1f5fc0", "pause": "#c07800", "resume": "#2d8040", "cut": "#d02020", "ring": "k"}


def draw(recording: Recording, path: Path) -> None:
    length_s = len(recording.device) / RATE
    figure = Figure((min(40, max(11, length_s / 2)), 5.2), layout="constrained")
    person, device, floor, drafts = figure.subplots(4, sharex=True, height_ratios=(4, 4, 1.6, 1))
    _waveform(person, recording.person, STATES["listening"])
    _waveform(device, recording.device, STATES["speaking"])
    for axes, name in (
        (person, "person"),
        (device, "device"),
        (floor, "floor"),
        (drafts, "drafts"),
    ):
        axes.set_ylabel(name, rotation=0, ha="right", va="center")
        axes.set_yticks([])
    drafts.set(xlim=(0, length_s), xlabel="seconds")

    changes = [(t, str(r.details["state"])) for t, r in recording.reports if r.event == "floor"]
    for (start, state), (end, _) in itertools.pairwise([(0, "idle"), *changes, (length_s, "")]):
        floor.axvspan(start, end, color=STATES[state], lw=0)

    launched = None
    rows = {axes: itertools.cycle((0.97, 0.2)) for axes in (person, device)}
    heights = itertools.cycle((0.7, 0.4, 0.1))
    for t, report in recording.reports:
        event = report.event
        if event == "draft":
            launched = t
        elif launched is not None and event in ("withdrawn", "reply"):
            colour = DRAFTS["draft used" if event == "reply" else "draft withdrawn"]
            drafts.axvspan(launched, t, color=colour)
            launched = None
        if event in MARKS:
            for axes in (person, device, floor):
                axes.axvline(t, color=MARKS[event], lw=0.9, ls="--")
            floor.text(t, next(heights), f" {event}", size=8)
        elif event in ("transcript", "reply") and report.details["text"]:
            axes = person if event == "transcript" else device
            words = textwrap.fill(str(report.details["text"]), 34, max_lines=2, placeholder=" …")
            side = "right" if axes is person else "left"
            place = axes.get_xaxis_transform()
            axes.text(
                t,
                next(rows[axes]),
                words,
                transform=place,
                ha=side,
                va="top",
                size=8,
                parse_math=False,
            )

    keys = [Patch(color=colour, label=name) for name, colour in (STATES | DRAFTS).items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), frameon=False)
    figure.savefig(path, dpi=100)


def _waveform(axes: Axes, samples: Samples, colour: str) -> None:
    size = max(1, len(samples) // 4000)
    peaks = np.abs(samples[: len(samples) // size * size]).reshape(-1, size).max(axis=1)
    axes.fill_between(np.arange(len(peaks)) * size / RATE, -peaks, peaks, color=colour, lw=0)
    reach = 1.8 * max(float(peaks.max()), 0.01)
    axes.set_ylim(-reach, reach)
