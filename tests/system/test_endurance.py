"""A day in the kitchen: real models, threads, database and control socket, on a simulated clock.

Every turn is spoken, and is heard in full through a room with echo. The quiet between turns is
passed over in strides, with no sound, or the test would take hours.
"""

import gc
import itertools
import os
import queue
import re
import threading
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from appliance import journal
from appliance.assembly import Appliance
from appliance.audio.pcm import BLOCK, BLOCK_S, Reframer, silence
from appliance.audio.room import Acoustics, Room
from appliance.control.client import call
from appliance.control.desk import Desk
from appliance.control.server import ControlServer
from appliance.floor.states import State
from appliance.kitchen.clock import virtual_clock
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.store import FILE, Store
from appliance.loop import RealLoop
from appliance.recorder import Recorder
from appliance.speech.models import load_models
from tests.rig import models, people

TURNS, DAY_S = 1000, 86400
SETTLED_BY = 300  # Turns, by when the voice's cache is full.
MOST_GROWTH_MB = 10
REQUESTS = [
    "set a timer for two minutes",
    "how long is left",
    "add milk to the shopping list",
    "what time is it",
    "remove milk from the shopping list",
    "set a timer for ten seconds",
    "stop",
    "the ferry leaves on Tuesday",  # For the open vocabulary.
    "what is twelve times eleven",
    "cancel all timers",
]


class SteppedLoop(RealLoop):
    """Real lanes, whose work takes no time because the clock waits for them."""

    def __init__(self):
        super().__init__()
        self.time, self._jobs, self._posted = 0, 0, queue.SimpleQueue()

    def now(self):
        return self.time

    def post(self, call):
        self._posted.put(call)

    def worker(self, name):
        submit = super().worker(name)

        def finish(outcome):
            self._jobs -= 1
            outcome()

        def counted(job):
            self._jobs += 1
            submit(lambda: partial(finish, job()))

        return counted

    def advance(self, seconds):
        self.time += seconds
        while self._jobs or not self._posted.empty():
            self._posted.get(timeout=60)()


class Day:
    def __init__(self, folder):
        config, self._folder = models.config(), folder
        self.loop = loop = SteppedLoop()
        keeper = Keeper(Store(folder / FILE), virtual_clock(loop.now), loop)
        self._appliance = appliance = Appliance(config, load_models(config), keeper, loop)
        self._floor = appliance.conversation.floor
        self._room = Room(Acoustics(echo_db=-15, noise_db=-65))
        self.events, recorder = Counter(), Recorder(folder / "turns", 5, loop)
        appliance.taps.append(recorder.captured)
        appliance.conversation.listeners += [
            recorder,
            journal.off_the_loop(loop, lambda report, _: self.events.update([report.event])),
        ]
        self.server = ControlServer(folder, Desk(appliance))
        appliance.start(lambda: appliance.connect(None, None))
        loop.advance(0)

    def turn(self, request):
        self._hear(Reframer(BLOCK)(people.script(0.3, f"Hey Jarvis, {request}.", 0.1)))
        for state in (State.LISTENING, State.THINKING, State.SPEAKING):
            self._hear(silence(BLOCK) for _ in range(3000) if self._floor.state is state)

    def ask_status(self):
        asker = threading.Thread(target=call, args=(self._folder, "status"))
        asker.start()
        while asker.is_alive():
            self.loop.advance(0)
            asker.join(0.001)

    def rest_until(self, time):
        while self.loop.now() < time:
            self._appliance.mixer.render(100 * BLOCK, self.loop.now())
            self.loop.advance(1)
            self._appliance.tick()

    def _hear(self, blocks):
        appliance, loop = self._appliance, self.loop
        for person in blocks:
            mixed = appliance.mixer.render(BLOCK, loop.now())
            loop.advance(BLOCK_S)
            appliance.played(mixed)
            appliance.captured(self._room.step(person, mixed)[0], loop.now())
            appliance.tick()


def resources():
    status = Path("/proc/self/status").read_text()
    resident_kb, threads = (
        int(re.search(rf"{k}:\s*(\d+)", status)[1]) for k in ("VmRSS", "Threads")
    )
    return resident_kb / 1000, threads, len(os.listdir("/proc/self/fd"))  # noqa: PTH208


def test_a_day_of_a_thousand_turns_leaves_memory_threads_and_descriptors_flat(tmp_path):
    for request in REQUESTS:
        people.speech(f"Hey Jarvis, {request}.")
    day, samples = Day(tmp_path), []
    gc.freeze()  # As the daemon does.
    for number, request in zip(range(1, TURNS + 1), itertools.cycle(REQUESTS)):
        day.turn(request)
        day.ask_status()
        day.rest_until(number * DAY_S / TURNS)
        samples.append(resources())
    day.server.close()

    hundreds = np.median(np.reshape(samples, (-1, 100, 3)), axis=1)
    print("Median MB, threads and descriptors of each hundred turns:", hundreds.round(1), sep="\n")
    print(day.events)
    memory, threads, descriptors = hundreds[SETTLED_BY // 100 :].T
    assert day.events["transcript"] >= 0.95 * TURNS and day.events["ring"] >= 0.09 * TURNS
    assert memory.max() - memory[0] < MOST_GROWTH_MB
    assert len(set(threads)) == len(set(descriptors)) == 1
