"""How a skill is written. It plans and changes nothing, so it is safe to run on a guess."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from appliance.config import Config
from appliance.floor.history import Utterance
from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen
from appliance.language.interpreter import Awaited, Request
from appliance.language.slots import Slot

# Gets the kitchen and the time as they are on confirmation, which is later than the plan.
Change = Callable[[Kitchen, Moment], Kitchen]


@dataclass(frozen=True)
class Errand:
    """An action in the world, which cannot be undone. It raises `Trouble` with words to say."""

    run: Callable[[], None]


@dataclass(frozen=True)
class Plan:
    words: str = ""
    action: Change | Errand | None = None
    awaits: Awaited | None = None  # Set when the last sentence of `words` is a question.


@dataclass(frozen=True)
class Scene:
    """All that a skill may look at."""

    kitchen: Kitchen
    now: Moment
    config: Config
    history: Sequence[Utterance] = ()
    undo: Change | None = None  # Takes back the last change that a person asked for.


@dataclass(frozen=True)
class Intent:
    request: Request
    sentences: Sequence[str]
    plan: Callable[..., Plan]
    needs: Sequence[str] = ()
    stop: bool = False
    irreversible: bool = False


@dataclass(frozen=True)
class Ask:
    """A kind of question. Call it with the words, the intent to carry on with and its slots."""

    key: str

    def __call__(self, words: str, intent: str, /, **slots: Any) -> Plan:
        known = {name: value for name, value in slots.items() if value is not None}
        return Plan(words, awaits=Awaited(Request(intent, known), self.key))


Handler = TypeVar("Handler", bound=Callable[..., Plan])
Watch = Callable[[Kitchen, Moment], Kitchen]


@dataclass
class Skill:
    name: str
    slots: Mapping[str, Slot] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)
    phrases: Sequence[str] = ()  # Sentences that it says often, synthesised ahead of need.
    intents: list[Intent] = field(default_factory=list)
    answers: dict[str, Sequence[str]] = field(default_factory=dict)
    watches: list[Watch] = field(default_factory=list)

    def intent(
        self, verb: str, *sentences: str, needs: Sequence[str] = (), stop: bool = False
    ) -> Callable[[Handler], Handler]:
        """Declare a handler, which is called with the scene and, by name, the slots."""

        def declare(plan: Handler) -> Handler:
            request = Request(f"{self.name}.{verb}" if verb else self.name)
            self.intents.append(Intent(request, sentences, plan, needs, stop))
            return plan

        return declare

    def question(self, *answers: str) -> Ask:
        key = f"{self.name}.{len(self.answers)}"
        self.answers[key] = answers
        return Ask(key)

    def watch(self, watch: Watch) -> Watch:
        """Declare what time does to the kitchen. It runs ten times a second."""
        self.watches.append(watch)
        return watch
