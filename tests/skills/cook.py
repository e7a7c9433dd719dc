"""A person at the counter: typed words through the real catalogue, on a clock of our own."""

from dataclasses import replace
from datetime import datetime
from functools import cache

from appliance.config import Config
from appliance.config.schema import Cooking
from appliance.floor.history import Utterance
from appliance.floor.reading import Context, Question, Reading
from appliance.kitchen.clock import Moment
from appliance.kitchen.records import Ring, Timer
from appliance.kitchen.state import Kitchen
from appliance.language.request import Request
from appliance.skills.catalogue import Catalogue
from appliance.skills.skill import Change, Errand, Scene

AMERICAN = Config(kitchen=Cooking(measures="us"))


@cache
def built_in() -> Catalogue:
    return Catalogue(AMERICAN)


def request(text: str) -> Request | None:
    meaning = built_in().interpreter.read(text).meaning
    assert meaning is None or isinstance(meaning, Request)
    return meaning


class Cook:
    """It starts at ten on the morning of Wednesday 4 March 2026, unless told otherwise."""

    def __init__(self, config: Config = AMERICAN, at: str = "2026-03-04 10:00") -> None:
        self.config = config
        self.catalogue = (
            Catalogue(config) if config.commands or config.kitchen.groceries else built_in()
        )
        self.kitchen = Kitchen()
        self.now = Moment(datetime.fromisoformat(at).timestamp(), 1000, "first boot")
        self.question: Question | None = None
        self._history: list[Utterance] = []
        self._undo: Change | None = None

    def say(self, text: str) -> str:
        return self.mean(self.catalogue.interpreter.read(text, Context(self.question)))

    def mean(self, reading: Reading) -> str:
        scene = Scene(self.kitchen, self.now, self.config, self._history, self._undo)
        plan = self.catalogue.plan(reading.meaning, scene)
        if isinstance(plan.action, Errand):
            plan.action.run()
        elif plan.action:
            before, after = self.kitchen, plan.action(self.kitchen, self.now)
            self.kitchen, self._undo = after, lambda kitchen, _: kitchen.reverting(before, after)
        assert bool(plan.awaits) == plan.words.endswith("?"), plan.words
        self.question = Question(plan.words, plan.awaits) if plan.awaits else None
        self._history.append(Utterance("device", plan.words, 0, 0))
        return plan.words

    def wait(self, seconds: float) -> None:
        self._at(self.now.after(seconds))

    def leap(self, seconds: float) -> None:
        """The wall clock is stepped, and no time passes."""
        self._at(replace(self.now, wall=self.now.wall + seconds))

    def reboot(self, off_s: float) -> None:
        self._at(Moment(self.now.wall + off_s, 30, f"after {self.now.boot}"))

    def _at(self, now: Moment) -> None:
        self.now = now
        self.kitchen = self.catalogue.pass_time(self.kitchen, now)

    @property
    def timers(self) -> list[tuple[str | None, float]]:
        return [(timer.name, timer.remaining_s(self.now)) for timer in self.kitchen.all(Timer)]

    @property
    def rings(self) -> list[str]:
        return [ring.words for ring in self.kitchen.all(Ring)]
