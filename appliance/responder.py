"""The part that answers: it asks the skills for a plan, and carries out what the floor confirms."""

import logging
from dataclasses import dataclass
from functools import partial

from appliance.config import Config
from appliance.conversation import Tell
from appliance.floor.commands import AnsweringCommand, Perform, Recover, Respond
from appliance.floor.events import Performed
from appliance.floor.floor import APOLOGY
from appliance.floor.items import Act, Begin, End, Words
from appliance.floor.reading import Question
from appliance.floor.sentences import split_sentences
from appliance.kitchen.clock import Moment
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.records import Ring
from appliance.kitchen.state import Kitchen
from appliance.loop import Lane, Loop
from appliance.skills.catalogue import Catalogue
from appliance.skills.skill import Change, Errand, Plan, Scene
from appliance.trouble import Trouble

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """A change that a reply made."""

    number: int
    before: Kitchen
    after: Kitchen

    def undo(self, kitchen: Kitchen, _: Moment) -> Kitchen:
        return kitchen.reverting(self.before, self.after)


@dataclass(frozen=True)
class Deed:
    action: Change | Errand | None
    replaces: Step | None
    undoable: bool


class Responder:
    tell: Tell

    def __init__(self, config: Config, catalogue: Catalogue, keeper: Keeper, loop: Loop) -> None:
        self.lane = Lane(loop, "errands")
        self._config, self._catalogue, self._keeper = config, catalogue, keeper
        self._last_step: Step | None = None

    def warm_up(self) -> None:
        self._catalogue.warm_up()

    def close(self) -> None:
        pass

    def obey(self, command: AnsweringCommand) -> None:
        match command:
            case Respond():
                self._respond(command)
            case Recover(number, phrase=phrase):
                self._deliver(number, Plan(phrase), None)
            case Perform(number, Deed() as deed):
                self._perform(number, deed)

    def _respond(self, command: Respond) -> None:
        step, now, kitchen = self._last_step, self._keeper.now(), self._keeper.kitchen
        amended = step if step and step.number == command.amends else None
        if amended:
            kitchen = amended.undo(kitchen, now)
        if command.reading.stop:
            kitchen = kitchen.drop(*(r for r in kitchen.all(Ring) if r.id in command.unheard_rings))
        scene = Scene(kitchen, now, self._config, command.history, step.undo if step else None)
        plan = self._catalogue.plan(command.reading.meaning, scene)
        deed = Deed(plan.action, amended, undoable=not command.reading.stop)
        self._deliver(command.number, plan, deed if plan.action or amended else None)

    def _deliver(self, number: int, plan: Plan, deed: Deed | None) -> None:
        sentences = split_sentences(plan.words)
        self.tell(Begin(number, Question(sentences[-1], plan.awaits) if plan.awaits else None))
        if deed:
            self.tell(Act(number, deed))
        for sentence in sentences:
            self.tell(Words(number, sentence))
        self.tell(End(number))

    def _perform(self, number: int, deed: Deed) -> None:
        done = partial(self.tell, Performed(number))
        now, before = self._keeper.now(), self._keeper.kitchen
        if deed.replaces:
            before = deed.replaces.undo(before, now)
        if isinstance(deed.action, Errand):
            self._last_step = None
            self._keeper.replace(before)
            self.lane.run(deed.action.run, lambda _: done(), partial(self._failed, number))
            return
        after = deed.action(before, now) if deed.action else before
        if deed.undoable:
            self._last_step = Step(number, before, after)
        self._keeper.replace(after, then=done)

    def _failed(self, number: int, error: Exception) -> None:
        foreseen = isinstance(error, Trouble)
        log.error("An action failed: %s", error, exc_info=None if foreseen else error)
        self.tell(Performed(number, str(error) if foreseen else APOLOGY))
