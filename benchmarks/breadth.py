"""Every skill and command, at the usual size and at ten times it."""

import itertools
import subprocess
import sys
import time

import numpy as np
import soundfile

from appliance.audio.pcm import RATE
from appliance.language.lexicon import groceries
from benchmarks import live
from benchmarks.simulated import delay_in, prepared
from tests.rig import people
from tests.rig.room import FULL

REQUESTS = {
    "timer": "Set a soup timer for seventeen minutes.",
    "time left": "How long is left?",
    "alarm": "Set an alarm for six forty in the morning.",
    "list add": "Add butter and lemons to the shopping list.",
    "list read": "What's on the shopping list?",
    "convert": "How many grams in two cups of flour?",
    "math": "What is fifteen times twelve?",
    "clock": "What time is it in Tokyo?",
    "volume": "Set the volume to eight.",
    "repeat": "Say that again.",
    "command": "Switch on the red kitchen light.",
}
COLOURS = "red green blue white warm cold dim bright soft night".split()
PLACES = """kitchen hall garden porch table desk stairs garage cellar attic
    window door shelf sink oven floor wall corner bed bath""".split()


def commands(count):
    names = [f"{colour} {place}" for place, colour in itertools.product(PLACES, COLOURS)][:count]
    return [
        {
            "name": name,
            "sentences": [f"(switch|turn) on the {name} light"],
            "reply": f"The {name} light is on.",
        }
        for name in names
    ]


def chores(scale):
    """Requests that leave 5 timers and a list of 50, multiplied by the scale."""
    timers = [f"set a timer for {200 + n} minutes" for n in range(5 * scale)]
    return timers + [f"add {item} to the shopping list" for item in groceries()[: 50 * scale]]


def milliseconds(work, *arguments, repeats=1, **options):
    def once():
        began = time.perf_counter()
        work(*arguments, **options)
        return 1000 * (time.perf_counter() - began)

    return round(float(np.median([once() for _ in range(repeats)])))


def skills(material, _):
    """By voice in the simulated room, and through the socket that `ask` uses."""
    figures = {name: {} for name in REQUESTS}
    for scale in (1, 10):
        kitchen = prepared(slowdown=1, audio=FULL, commands=commands(20 * scale))
        for chore in chores(scale):
            kitchen.type(chore)
        for name, text in REQUESTS.items():
            delay = delay_in(kitchen, people.script("Hey Jarvis.", 0.1, text))
            figures[name][f"voice_x{scale}_ms"] = delay and round(1000 * delay)
        with live.running(material, "half", commands=commands(20 * scale)) as (_, daemon):
            for chore in chores(scale):
                daemon.call("ask", text=chore)
            live.settle(daemon)
            for name, text in REQUESTS.items():
                figures[name][f"ask_x{scale}_ms"] = milliseconds(daemon.call, "ask", text=text)
    return figures


def command_line(material, _):
    """From starting each command to its exit."""
    figures = {}
    with live.running(material, "half") as (_, daemon):
        live.settle(daemon)

        def run(name, *arguments, stdin=b""):
            command = [sys.executable, "-m", "appliance", name, "--config", daemon.config]
            subprocess.run([*command, *arguments], input=stdin, capture_output=True, check=True)

        for words in (["status"], ["list"], ["mute", "off"], ["say", "Hi."], ["ask", "stop"]):
            figures[f"{words[0]}_ms"] = milliseconds(run, *words, repeats=5)
        for count in (1, 1000):
            lines = "\n".join(itertools.islice(itertools.cycle(REQUESTS.values()), count)).encode()
            figures[f"understand_{count}_lines_ms"] = milliseconds(run, "understand", stdin=lines)
        minute = np.resize(people.script(f"Hey Jarvis. {REQUESTS['math']}", 26), 60 * RATE)
        for minutes in (1, 10):
            path, out = (daemon.config.with_name(name) for name in ("in.wav", "out.wav"))
            soundfile.write(path, np.tile(minute, minutes), RATE)
            figures[f"understand_{minutes}_min_ms"] = milliseconds(run, "understand", path)
            figures[f"replay_{minutes}_min_ms"] = milliseconds(run, "replay", path, "--out", out)
    return figures
