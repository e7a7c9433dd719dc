"""How a skill is written. It plans and changes nothing, so it is safe to run on a guess."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from appliance.config import Config
from appliance.floor.history import Utterance
from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen, Record
from appliance.language.gist import Gist
from appliance.language.request import Awaited, Offered, Request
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
    awaits: Awaited | Offered | None = None  # Set when the last sentence is a question.
    offer: str = ""  # The action as a question, asked instead if the request is in doubt.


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
    gists: Sequence[Gist] = ()
    needs: Sequence[str] = ()  # Slots without which the person has probably not finished.
    stop: bool = False
    irreversible: bool = False
    tentative: bool = False  # The sentences only hint at the request, so it is offered.
    draws: Sequence[int] = ()  # For common sentences, in order: their share of the grammar.


@dataclass(frozen=True)
class Ask:
    """A kind of question. Call it with the words, the intent to carry on with and its slots."""

    key: str

    def __call__(self, words: str, intent: str, /, **slots: Any) -> Plan:
        known = {name: value for name, value in slots.items() if value is not None}
        return Plan(words, awaits=Awaited(Request(intent, known), self.key))


def putting(*records: Record) -> Change:
    return lambda kitchen, _: kitchen.put(*records)


def dropping(*records: Record) -> Change:
    return lambda kitchen, _: kitchen.drop(*records)


Handler = TypeVar("Handler", bound=Callable[..., Plan])
Watch = Callable[[Kitchen, Moment], Kitchen]


@dataclass
class Skill:
    name: str
    slots: Mapping[str, Slot] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)
    asides: str = ""  # A template for words that add nothing to any of its gists.
    phrases: Sequence[str] = ()  # Sentences that it says often, synthesised ahead of need.
    intents: list[Intent] = field(default_factory=list)
    answers: dict[str, Sequence[str]] = field(default_factory=dict)
    watches: list[Watch] = field(default_factory=list)
    warm_up: Callable[[], object] | None = (
        None  # Slow work that is better done before it is needed.
    )

    def intent(self, verb: str, *ways: str | Gist, **options: Any) -> Callable[[Handler], Handler]:
        """Declare a handler, which is called with the scene and, by name, the slots.

        The `ways` of asking are sentences and gists, and the `options` are those of `Intent`.
        """

        def declare(plan: Handler) -> Handler:
            request = Request(f"{self.name}.{verb}" if verb else self.name)
            sentences = [way for way in ways if isinstance(way, str)]
            gists = [way for way in ways if isinstance(way, Gist)]
            self.intents.append(Intent(request, sentences, plan, gists, **options))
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
