"""What passes through the speculation gate."""

from dataclasses import dataclass, field

from appliance.floor.reading import Question


@dataclass(frozen=True)
class TurnOpened: ...


@dataclass(frozen=True)
class TurnConfirmed: ...


@dataclass(frozen=True)
class Launched:
    """Announces a reply. Numbers only rise, and a new reply replaces every earlier one."""

    number: int
    draft: bool


@dataclass(frozen=True)
class Withdrawn:
    number: int


@dataclass(frozen=True)
class Interrupted: ...


@dataclass(frozen=True)
class Shutdown: ...


@dataclass(frozen=True)
class Item:
    """A part of the reply with this number."""

    number: int


@dataclass(frozen=True)
class Begin(Item):
    question: Question | None = None


@dataclass(frozen=True)
class Act(Item):
    action: object


@dataclass(frozen=True)
class Words(Item):
    sentence: str


@dataclass(frozen=True)
class Voiced(Item):
    index: int
    duration_s: float
    audio: object = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class End(Item):
    """There will be no more words or actions, though the last words may not be voiced yet."""


@dataclass(frozen=True)
class Announcement:
    """Durable: it belongs to earlier work, and outlives any reply that it queues behind."""

    text: str
