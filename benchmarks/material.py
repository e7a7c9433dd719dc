"""What is said to the appliance, and where in a recording speech begins and ends."""

import json
import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from appliance.audio.pcm import BLOCK, RATE, frame_power
from appliance.config import load
from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen
from appliance.language.numbers import say_number
from appliance.skills.catalogue import Catalogue
from appliance.skills.skill import Scene
from appliance.speech.model_files import ModelFiles
from benchmarks.understanding import recording
from tests.rig import models, people

FOODS = "rice pizza chicken bread soup cake potato fish carrot noodle bacon porridge".split()


def speech_span(sound):
    """In seconds: from the first to the last 50 ms that stay within 30 dB of the loudest 10 ms."""
    power = frame_power(sound, BLOCK)
    sustained = np.flatnonzero(np.convolve(power > power.max() / 1000, np.ones(5), "valid") == 5)
    return sustained[0] * BLOCK / RATE, (sustained[-1] + 5) * BLOCK / RATE


def trimmed(sound, before_s=0.15, after_s=0.25):
    start, end = speech_span(sound)
    return sound[max(0, round((start - before_s) * RATE)) : round((end + after_s) * RATE)]


def summary(seconds, *percentiles):
    milliseconds = 1000 * np.array(seconds)
    figures = {f"p{p}_ms": round(float(np.percentile(milliseconds, p))) for p in percentiles}
    return {"median_ms": round(float(np.median(milliseconds))), **figures, "n": len(seconds)}


@dataclass(frozen=True)
class Trial:
    sound: np.ndarray  # The wake word and the request.
    reply: str
    real: bool


class Material:
    def __init__(self, data, seed):
        self.data, self.random = data, random.Random(seed)
        files = ModelFiles(models.config())
        self.model_files = files.wake_words()[0], files.recogniser(), files.voice()

    @cached_property
    def commands(self):
        """The coffee commands, reading back the whole order so that no two replies are alike."""
        if not self.data:
            return []
        commands = [c.model_dump() for c in load(self.data / "coffee/commands.yaml").commands]
        return [c | {"reply": " ".join(f"{{{n}}}" for n in c["lists"]) + "."} for c in commands]

    def orders(self, count=None):
        """Real recordings, each with its slots."""
        labels = json.loads((self.data / "coffee/labels.json").read_text())
        names = self.random.sample(sorted(labels), count or len(labels))
        return [(recording(self.data / "coffee" / name), labels[name]) for name in names]

    def noise(self):
        return recording(self.data / "kitchen-noise.flac")

    def trials(self, count):
        """Real orders and generated timer requests by turns, none asked twice."""
        config = models.config(commands=self.commands)
        catalogue, scene = Catalogue(config), Scene(Kitchen(), Moment(0, 0, ""), config)
        orders = self.orders(count // 2) if self.data else []
        trials = []
        for n, minutes in enumerate(self.random.sample(range(2, 121), count)):
            if real := bool(n % 2 and orders):
                order, slots = orders.pop()
                sound = people.script("Hey Jarvis.", 0.1, trimmed(order))
                reply = " ".join(slots[k] for k in self.commands[0]["lists"] if k in slots) + "."
            else:
                text = f"set a {self.random.choice(FOODS)} timer for {say_number(minutes)} minutes"
                sound = people.script(f"Hey Jarvis, {text}.", person=("john", "cori")[n // 2 % 2])
                reply = catalogue.plan(catalogue.interpreter.read(text).meaning, scene).words
            trials.append(Trial(sound, reply, real))
        return trials
