"""The real models in the simulated room, with a person who waits for the device's answers."""

import functools
import json
from dataclasses import replace

from appliance.audio.pcm import BLOCK, RATE, Reframer, silence
from appliance.audio.room import Acoustics
from appliance.floor.events import Hush, Typed
from appliance.floor.states import State
from appliance.replay import Replay
from appliance.speech.model_files import ModelFiles
from appliance.speech.models import load_models
from appliance.speech.voice import Voice
from tests.rig import models, people

FULL = {"aec": "hardware"}
STORY = (
    "Once there was a baker who lived beside a river. Every morning she lit the oven before dawn. "
    "The smell of bread drifted over the water. And the whole village woke up hungry."
)
COMMANDS = [
    {"name": "story", "sentences": ["tell me the story"], "reply": STORY},
    {
        "name": "help",
        "sentences": ["how does this work"],
        "reply": "Just say, hey Jarvis. To end a ring, say, stop. That is all there is to it.",
    },
]


@functools.lru_cache(maxsize=2)
def _models(settings):
    config = models.config(**json.loads(settings))
    # A voice that never varies makes every run of a test the same run.
    return replace(load_models(config), voice=Voice(ModelFiles(config).voice(), steady=True))


class Kitchen(Replay):
    def __init__(self, echo_db=None, delay_s=0.03, noise_db=-65, slowdown=0, **settings):
        settings = {"commands": COMMANDS, **settings}
        loaded = _models(
            json.dumps({k: settings[k] for k in ("commands", "wake") if k in settings})
        )
        acoustics = Acoustics(echo_db, delay_s, noise_db)
        super().__init__(models.config(**settings), loaded, acoustics, slowdown)
        self.models = loaded
        self.floor = self.appliance.conversation.floor
        self.wait(1)

    def say(self, *parts, person="john"):
        """Returns when the last of it was said."""
        blocks = Reframer(BLOCK)
        self.hear(blocks(people.script(*parts, person=person)))
        self.hear(blocks(silence(BLOCK - 1)))
        return self.loop.now()

    def type(self, text):
        self.appliance.conversation.tell(Typed(self.models.catalogue.interpreter.read(text)))
        self.appliance.conversation.tell(Hush())

    def until(self, state, within_s=30):
        self.wait(within_s, until=lambda: self.floor.state is State(state))
        assert self.floor.state is State(state), self.log()
        return self.loop.now()

    def ask(self, *parts, person="john"):
        """Says it, and returns once the reply has been spoken."""
        self.say(*parts, person=person)
        self.until("speaking", 5)
        self.wait(60, until=lambda: self.floor.state is not State.SPEAKING)

    def events(self, name):
        return [{"t": t, **report.details} for t, report in self.reports if report.event == name]

    def replies(self):
        return [reply["text"] for reply in self.events("reply") if reply["text"]]

    def timers(self):
        return [(timer["name"], timer["duration_s"]) for timer in self.appliance.status()["timers"]]

    def aloud(self, start_s=0, end_s=None):
        return self.recording().device[round(start_s * RATE) : end_s and round(end_s * RATE)]

    def log(self):
        return "\n".join(
            f"{t:6.2f} {r.event} {r.details}" for t, r in self.reports if r.event != "look"
        )
