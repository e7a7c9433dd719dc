"""Kills a busy appliance at seeded moments, and checks its database against what it had confirmed.

The floor, the skills, the threads and the database are the real ones. The voice is a pipe, which
hears of each reply at the instant that it would be handed to the speaker.
Usage: python -m tests.operation.kills FOLDER COUNT
"""

import json
import os
import random
import signal
import sys
import time
from functools import partial
from pathlib import Path

from appliance.config import Config
from appliance.conversation import Conversation
from appliance.floor import commands, events
from appliance.floor.items import Voiced
from appliance.kitchen.clock import system_clock
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.records import Timer, Volume
from appliance.kitchen.store import FILE, Store
from appliance.loop import Lane, RealLoop
from appliance.responder import Responder
from appliance.skills.alarm import Alarm
from appliance.skills.catalogue import Catalogue
from appliance.skills.lists import Item

FOODS = "milk eggs butter flour sugar rice onions carrots apples bread cheese tea".split()


def script(seed):
    """Requests, each with a test of whether a kitchen shows it. None undoes an earlier one."""

    def has(kind, field, value):
        return lambda kitchen: value in [getattr(one, field) for one in kitchen.all(kind)]

    steps = [("set the volume to 3", has(Volume, "level", 3))]
    for n, food in enumerate(FOODS, 10):
        steps += [
            (f"set a timer for {n} minutes", has(Timer, "duration_s", n * 60)),
            (f"add {food} to the shopping list", has(Item, "text", food)),
            (f"set an alarm for 7:{n} am", has(Alarm, "minute", n)),
        ]
    random.Random(seed).shuffle(steps)
    return steps


class Pipe:
    """Stands in for the ear and the mouth."""

    def __init__(self, loop, confirmed):
        self.lane, self._confirmed = Lane(loop, "pipe"), confirmed

    def obey(self, command):
        match command:
            case commands.Synthesise(number, index, sentence):
                self.tell(Voiced(number, index, 1, sentence))
            case commands.Play(index=0):
                self._confirmed()


def live(config, catalogue, path, readings, out):
    loop = RealLoop()

    def ask_next():
        if readings:
            conversation.tell(events.Typed(readings.pop(0)))

    def confirmed():
        os.write(out, b".")
        loop.post(ask_next)

    keeper, pipe = Keeper(Store(path), system_clock(), loop), Pipe(loop, confirmed)
    responder = Responder(config, catalogue, keeper, loop)
    conversation = Conversation(config.turns, loop, pipe, responder, pipe)
    conversation.tell(events.SoundReady(full_duplex=False))
    ask_next()
    loop.run(conversation.tick, 0.05)


def kill_once(seed, run):
    """Returns how many requests had been confirmed."""
    chance, (heard, out) = random.Random(seed), os.pipe()
    if not (child := os.fork()):
        try:
            run(out)
        finally:
            os._exit(1)
    os.close(out)
    with os.fdopen(heard, "rb", buffering=0) as pipe:
        confirmations = b"".join(pipe.read(1) for _ in range(chance.randrange(6)))
        time.sleep(chance.choice((0, chance.uniform(0, 0.02))))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        return len(confirmations + pipe.readall())


def main(folder, count):
    config = Config()
    catalogue = Catalogue(config)
    readings = {text: catalogue.interpreter.read(text) for text, _ in script(0)}
    tally = {"kills": 0, "confirmed": 0, "in_mid_write": 0, "damaged": 0, "lost": []}
    for seed in range(count):
        path, steps = folder / f"{seed}-{FILE}", script(seed)
        run = partial(live, config, catalogue, path, [readings[text] for text, _ in steps])
        confirmed = kill_once(seed, run)
        tally["in_mid_write"] += Path(f"{path}-journal").exists()
        store = Store(path)
        tally["kills"] += 1
        tally["confirmed"] += confirmed
        tally["damaged"] += store.damaged or bool(store.refusal)
        tally["lost"] += [text for text, shows in steps[:confirmed] if not shows(store.saved)]
    print(json.dumps(tally))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
