"""The speculation gate: nothing of a draft is heard or done until its turn is confirmed.

Each input returns at once, in order, what may pass. Signals are never held, and lead whatever they
release. Reply numbers only rise, so one watermark tells which replies are void, and their items
never get out, however late or out of order they come.
"""

from enum import Enum, auto

from appliance.floor.items import (
    Announcement,
    Begin,
    End,
    Interrupted,
    Item,
    Launched,
    Shutdown,
    TurnConfirmed,
    TurnOpened,
    Withdrawn,
)


class GateState(Enum):
    OPEN = auto()
    HOLDING = auto()
    DROPPING = auto()


class Gate:
    def __init__(self) -> None:
        self.state = GateState.OPEN
        self._queue: list[Item | Announcement] = []
        self._latest = 0
        self._void_through = 0
        self._unended: int | None = None  # The reply being held or dropped, until its end comes.
        self._turn_confirmed = False
        self.speculative = False

    def feed(self, thing: object) -> list[object]:
        match thing:
            case TurnOpened():
                self._turn_confirmed = False
            case TurnConfirmed():
                self._turn_confirmed, self.speculative = True, False
                return [thing, *self._release()]
            case Launched(number, draft) if number > max(self._latest, self._void_through):
                durable = self._void(number - 1)
                self._latest, self.speculative = number, draft and not self._turn_confirmed
                return [thing, *durable]
            case Withdrawn(number):
                return [thing, *self._void(number)]
            case Interrupted():
                return [thing, *self._void(self._latest)]
            case Shutdown():
                return [*self._void(self._latest), thing]
            case Item():
                return self._item(thing)
            case Announcement() if self.state is GateState.HOLDING:
                self._queue.append(thing)
                return []
        return [thing]

    def _item(self, item: Item) -> list[object]:
        if isinstance(item, End) and item.number == self._unended:
            self._unended = None
            if self.state is GateState.DROPPING:
                self.state = GateState.OPEN
        if item.number <= self._void_through or item.number != self._latest:
            return []
        if not self.speculative:
            self.state = GateState.OPEN
            return [item]
        self.state = GateState.HOLDING
        if isinstance(item, Begin):
            self._unended = item.number
        self._queue.append(item)
        return []

    def _release(self) -> list[object]:
        if self.state is not GateState.HOLDING:
            return []
        released, self._queue, self.state = self._queue, [], GateState.OPEN
        return list(released)

    def _void(self, through: int) -> list[object]:
        self._void_through = max(self._void_through, through)
        if self._latest > self._void_through:
            return []
        self.speculative = False
        was_holding = self.state is GateState.HOLDING
        durable = [thing for thing in self._release() if isinstance(thing, Announcement)]
        if was_holding and self._unended is not None:
            self.state = GateState.DROPPING
        return list(durable)
