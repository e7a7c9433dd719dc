"""The whole appliance and a real database, on a computer whose clocks and power can be upset."""

import functools
from datetime import datetime

from appliance.assembly import Appliance
from appliance.audio.pcm import RATE
from appliance.floor.events import Typed
from appliance.floor.states import State
from appliance.kitchen.clock import Clock, Moment
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.store import FILE, Store
from appliance.loop import VirtualLoop
from appliance.speech.models import load_models
from tests.rig import models

DAY_S = 86400
STEP_S = 0.1


@functools.cache
def loaded_models():
    loaded = load_models(models.config())
    loaded.voice.speak = functools.cache(loaded.voice.speak)  # The tests repeat themselves.
    return loaded


class Computer:
    """It starts at ten on the morning of Wednesday 10 June 2026."""

    def __init__(self, synced=True):
        self.true_time = datetime(2026, 6, 10, 10).timestamp()
        self.error_s, self.up_s, self.boots = 0, 1000, 1
        self.synced, self.syncs_at_s = synced, None
        self.clock = Clock(self._read, lambda: self.synced, self.elapse)

    def elapse(self, seconds):
        self.true_time += seconds
        self.up_s += seconds
        if self.syncs_at_s and self.up_s >= self.syncs_at_s:
            self.sync()

    def sync(self):
        self.error_s, self.synced, self.syncs_at_s = 0, True, None

    def cut_power(self, off_s, syncs_at_s=None):
        """With no battery, the clock takes up where it left off. It returns 20 s after boot."""
        self.true_time += off_s
        self.error_s -= off_s
        self.up_s, self.boots, self.synced, self.syncs_at_s = 0, self.boots + 1, False, syncs_at_s
        self.elapse(20)

    def _read(self):
        return Moment(self.true_time + self.error_s, self.up_s, f"boot {self.boots}")


class Device:
    """Never stopped cleanly: making another on the same folder is a start after a kill."""

    def __init__(self, folder, computer=None):
        self.computer = computer or Computer()
        self.loop, self.reports, self.loudest = VirtualLoop(), [], 0
        loaded = loaded_models()
        self.keeper = Keeper(Store(folder / FILE), self.computer.clock, self.loop)
        self.appliance = Appliance(models.config(), loaded, self.keeper, self.loop)
        self.appliance.conversation.listeners.append(self.reports.append)
        self.appliance.start(lambda: self.appliance.connect(None, None))
        self.wait(STEP_S)

    def ask(self, text):
        conversation = self.appliance.conversation
        earlier = len(self.said)
        conversation.tell(Typed(self.appliance.catalogue.interpreter.read(text)))
        while conversation.floor.state in (State.THINKING, State.SPEAKING):
            self.wait(STEP_S)
        return self.said[earlier]

    def wait(self, seconds):
        """Long waits pass in long strides."""
        steps = min(round(seconds / STEP_S), 200)
        for _ in range(steps):
            self.appliance.tick()
            block = self.appliance.mixer.render(round(STEP_S * RATE), self.loop.now())
            self.loudest = max(self.loudest, block.max())
            self.computer.elapse(seconds / steps)
            self.loop.advance(seconds / steps)
        self.appliance.tick()
        self.loop.advance(0)

    def events(self, name, detail):
        return [report.details[detail] for report in self.reports if report.event == name]

    @property
    def said(self):
        return self.events("reply", "text")

    @property
    def rings(self):
        return self.events("ring", "text")

    @property
    def status(self):
        return self.appliance.status()

    @property
    def remaining_s(self):
        return [timer["remaining_s"] for timer in self.status["timers"]]
