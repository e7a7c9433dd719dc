"""How often the appliance understands. Method and figures are in docs/understanding.md.

    python -m benchmarks.understanding [--data FOLDER] [--misses] [MEASURE...]

Sound goes through the same `Listener` as `appliance understand`, and text through the same
interpreter. A measure whose data is not in FOLDER is skipped.
"""

import argparse
import csv
import io
import json
import random
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from appliance.audio.pcm import BLOCK, RATE, Reframer, read_blocks, resample
from appliance.config import load
from appliance.language.lexicon import groceries
from appliance.language.numbers import counted
from appliance.language.request import Request
from appliance.skills.catalogue import Catalogue
from appliance.trouble import Trouble
from appliance.understand import Listener
from tests.rig import models, people

VOICES = ("john", "linda", "cori")
NOISE_DB = 12
COFFEE_NOISE_DB = range(6, 25, 3)
FRAME = 2048
NOTHING = Request("none")

UNLISTED = """kohlrabi, pomelo, jackfruit, daikon, fava beans, sorrel, tarragon vinegar, duck fat,
    goat milk, oat bran, pita chips, almond paste, lamb shanks, crab cakes, cherry cola, lemon soda,
    garden hose, paint brushes, shoe laces, nail clippers, safety pins, sewing thread, motor oil,
    light switch, picture frames, dog biscuits, fly spray, mouse traps, coat hangers, notebooks,
    cherry jam, walnut oil, spelt flour, smoked trout, pork scratchings, barley water,
    cheese straws, pickled beets, wool socks, shower curtain"""


class Understanding:
    """The appliance's ear, with or without a file of commands."""

    def __init__(self, commands: Path | None = None) -> None:
        config = models.config(commands=load(commands).commands if commands else [])
        self._interpreter = Catalogue(config).interpreter
        self._listener = Listener(config, self._interpreter)
        self.text = ""

    def __call__(self, said) -> Request:
        if isinstance(said, str):
            reading = self._interpreter.read(said)
        else:
            reading = self._listener.understand(Reframer(BLOCK)(said.astype(np.float32)))
        self.text = reading.text
        return reading.meaning or NOTHING


def spoken(text: str, voice: str):
    if voice != "espeak":
        return people.script(0.3, text, 0.5, person=voice)
    wave = subprocess.run(["espeak-ng", "-ven-us", "-s150", "--stdout", text], capture_output=True)
    sound, rate = soundfile.read(io.BytesIO(wave.stdout), dtype="float32")
    return people.script(0.3, resample(sound, rate, RATE) * people.LEVEL, 0.5)


@cache
def recording(path: Path):
    return np.concatenate(list(read_blocks(path)))


def noisy(sound, noise, ratio_db: float, seed: int):
    """A random stretch of noise, scaled so that the loudest frames differ by the ratio."""

    def loudest(samples):
        return (samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME) ** 2).sum(axis=1).max()

    start = random.Random(seed).randrange(len(noise) - len(sound))
    stretch = noise[start : start + len(sound)]
    return sound + stretch * np.sqrt(loudest(sound) / loudest(stretch) / 10 ** (ratio_db / 10))


def skill_of(request: Request) -> str:
    return request.intent.partition(".")[0]


class Benchmark:
    """Each measure yields its trials: the row it counts in, the outcome, and what was said."""

    def __init__(self, data: Path, every: int, seed: int) -> None:
        self._data, self._every, self._seed = data, every, seed
        self.understand = Understanding()

    def _phrasings(self, parity: int) -> list[list[str]]:
        """Even-numbered lines were used in development. Odd ones are held out."""
        with (self._data / "phrasings.tsv").open(encoding="utf-8") as file:
            rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        return [row for number, row in enumerate(rows, 1) if number > 1 and number % 2 == parity]

    def _routed(self, label: str, skill: str, text: str, said) -> tuple[str, str, str]:
        reached = skill_of(self.understand(said))
        if skill == "none":
            return f"{label}, other requests", "left alone" if reached == skill else "taken", text
        outcome = "right" if reached == skill else "sorry" if reached == "none" else "wrong"
        return f"{label}, our requests", outcome, text

    def typed(self, parity: int = 1) -> Iterator[tuple[str, str, str]]:
        for skill, text in self._phrasings(parity):
            yield self._routed("typed", skill, text, text)

    def voiced(self, parity: int = 1) -> Iterator[tuple[str, str, str]]:
        for n, (skill, text) in enumerate(self._phrasings(parity)[:: self._every]):
            yield self._routed("spoken", skill, text, spoken(text, VOICES[n % 2]))

    def durations(self) -> Iterator[tuple[str, str, str]]:
        noise = recording(self._data / "kitchen-noise.flac")
        for v, voice in enumerate([*VOICES, *["espeak"] * bool(shutil.which("espeak-ng"))]):
            for minutes in range(1, 121, self._every):
                text = f"Set a timer for {counted(minutes, 'minute')}."
                seed = self._seed + 1000 * v + minutes
                request = self.understand(noisy(spoken(text, voice), noise, NOISE_DB, seed))
                heard = request.slots.get("duration_s")
                if request.intent == "timer.start" and heard == 60 * minutes:
                    outcome = "exact"
                elif request is NOTHING or (request.intent == "timer.start" and heard is None):
                    outcome = "asked again"
                else:
                    outcome = "offered wrong" if request.guesses else "silently wrong"
                yield f"durations, {'eSpeak' if voice == 'espeak' else 'Piper'}", outcome, text

    def groceries(self) -> Iterator[tuple[str, str, str]]:
        listed = random.Random(self._seed).sample(groceries(), 200)
        unlisted = [" ".join(item.split()) for item in UNLISTED.split(",")]
        for label, items in (("in", listed), ("outside", set(unlisted) - set(groceries()))):
            for n, item in enumerate(sorted(items)[:: self._every]):
                text = f"Add {item} to my shopping list."
                request = self.understand(spoken(text, VOICES[n % len(VOICES)]))
                outcome = "as said" if request.slots.get("items") == [item] else "otherwise"
                added = request.intent == "list.add" and not request.guesses
                yield f"groceries {label} the lexicon", outcome if added else "asked again", text

    def _orders(self) -> Iterator[tuple[Path, dict[str, str]]]:
        labels = json.loads((self._data / "coffee/labels.json").read_text())
        for name in sorted(labels)[:: self._every]:
            yield self._data / "coffee" / name, {k: v.strip() for k, v in labels[name].items()}

    def foreign(self) -> Iterator[tuple[str, str, str]]:
        for path, _ in self._orders():
            skill = skill_of(self.understand(recording(path)))
            outcome = {"none": "left alone", "timer": "touched", "list": "touched"}.get(
                skill, "other"
            )
            yield "coffee orders, no commands", outcome, path.name

    def coffee(self) -> Iterator[tuple[str, str, str]]:
        """Each order once, at the noise levels in turn."""
        noise = recording(self._data / "kitchen-noise.flac")
        plain, self.understand = self.understand, Understanding(self._data / "coffee/commands.yaml")
        for n, (path, slots) in enumerate(self._orders()):
            ratio_db = COFFEE_NOISE_DB[(n + self._seed) % len(COFFEE_NOISE_DB)]
            request = self.understand(noisy(recording(path), noise, ratio_db, self._seed + n))
            outcome = "right" if request.slots == slots else "wrong"
            unsure = request is NOTHING or (request.guesses and outcome == "wrong")
            yield "coffee orders, 6 to 24 dB", "asked again" if unsure else outcome, path.name
        self.understand = plain


MEASURES = ("typed", "voiced", "durations", "groceries", "foreign", "coffee")
GOOD = ("right", "exact", "as said", "left alone")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--data", type=Path, default=Path("data"), metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth sound")
    parser.add_argument("--seed", type=int, default=0, help="for the noise and the groceries")
    parser.add_argument("--develop", action="store_true", help="use the development phrasings")
    parser.add_argument("--misses", action="store_true", help="print each one, and what was heard")
    args = parser.parse_args(arguments)
    if unknown := set(args.measures) - set(MEASURES):
        parser.error(f"there is no measure {unknown.pop()!r}")
    benchmark = Benchmark(args.data, args.every, args.seed)
    for name in args.measures or MEASURES:
        rows: dict[str, Counter[str]] = {}
        half = [int(not args.develop)] if name in ("typed", "voiced") else []
        try:
            for row, outcome, said in getattr(benchmark, name)(*half):
                rows.setdefault(row, Counter())[outcome] += 1
                if args.misses and outcome not in GOOD:
                    print(f"    {outcome}: {said} -> {benchmark.understand.text}", flush=True)
        except (FileNotFoundError, Trouble) as missing:
            print(f"{name}: skipped. {missing}")
        for row, counts in rows.items():
            shares = (f"{n / counts.total():.1%} {what} ({n})" for what, n in counts.most_common())
            print(f"{row}: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
