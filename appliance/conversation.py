"""The floor, joined to the three parts that hear, answer and speak for it."""

import contextlib
import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from appliance.floor import commands, events
from appliance.floor.floor import Floor
from appliance.floor.items import Shutdown
from appliance.floor.manners import Manners
from appliance.loop import Lane, Loop

log = logging.getLogger(__name__)

WARM_UP_S = 20
C = TypeVar("C", contravariant=True)
Tell = Callable[[events.Event], None]
Listener = Callable[[commands.Report], None]


class Part(Protocol, Generic[C]):
    lane: Lane
    tell: Tell  # Set by the conversation, and called on the loop.

    def warm_up(self) -> None:
        """Runs on the part's lane."""

    def obey(self, command: C) -> None:
        """Runs on the loop, and so must be quick."""

    def close(self) -> None: ...


class Conversation:
    def __init__(
        self,
        manners: Manners,
        loop: Loop,
        hearing: Part[commands.HearingCommand],
        answering: Part[commands.AnsweringCommand],
        speaking: Part[commands.SpeakingCommand],
    ) -> None:
        self.floor = Floor(manners)
        self.listeners: list[Listener] = []
        self._loop = loop
        self._hearing, self._answering, self._speaking = hearing, answering, speaking
        self._parts: dict[str, Part[Any]] = {
            "hearing": hearing,
            "answering": answering,
            "speaking": speaking,
        }
        hearing.tell = answering.tell = speaking.tell = self.tell
        self._events: deque[events.Event] = deque()
        self._claims = itertools.count()
        self._warming: set[str] = set()
        self._warm_by = 0.0
        self._when_warm: Callable[[], None] | None = None

    def replace_responder(self, answering: Part[commands.AnsweringCommand]) -> None:
        self._answering.close()
        self._parts["answering"] = self._answering = answering
        answering.tell = self.tell

    def warm_up(self, then: Callable[[], None]) -> None:
        self._warming, self._when_warm = set(self._parts), then
        self._warm_by = self._loop.now() + WARM_UP_S
        for name, part in self._parts.items():
            warmed = partial(self._warmed, name)
            part.lane.run(part.warm_up, warmed, warmed)

    def tick(self) -> None:
        if self._warming and self._loop.now() > self._warm_by:
            for name in sorted(self._warming):
                self._warmed(name, TimeoutError(f"not done after {WARM_UP_S} s"))
        self.tell(events.Tick())

    def tell(self, event: events.Event) -> None:
        """Events that parts raise while obeying wait their turn, but lead any from outside."""
        self._events.append(event)
        if len(self._events) > 1:
            return
        try:
            while self._events:
                for command in self.floor.handle(self._events[0], self._loop.now()):
                    self._dispatch(command)
                self._events.popleft()
        finally:
            self._events.clear()

    def report(self, event: str, **details: object) -> None:
        self._dispatch(commands.Report(event, details))

    @contextlib.contextmanager
    def claim_user_turn(self) -> Iterator[None]:
        """Take the person's turn: they read as speaking, so the floor is not free. Any thread."""
        claim = next(self._claims)
        self._loop.post(partial(self.tell, events.Claimed(claim)))
        try:
            yield
        finally:
            self._loop.post(partial(self.tell, events.Released(claim)))

    def close(self) -> None:
        self.tell(Shutdown())
        for name, part in self._parts.items():
            try:
                part.close()
            except Exception:
                log.exception("Closing the %s part failed", name)

    def _warmed(self, name: str, error: Exception | None) -> None:
        if error:
            log.warning("Warming up the %s part failed: %r", name, error)
        self._warming.discard(name)
        if not self._warming and (then := self._when_warm):
            self._when_warm = None
            then()

    def _dispatch(self, command: commands.Command) -> None:
        if isinstance(command, commands.Report):
            for listener in tuple(self.listeners):
                try:
                    listener(command)
                except Exception:
                    log.exception("A listener failed on %s", command.event)
            return
        try:
            if isinstance(command, commands.HearingCommand):
                self._hearing.obey(command)
            elif isinstance(command, commands.AnsweringCommand):
                self._answering.obey(command)
            else:
                self._speaking.obey(command)
        except Exception:
            log.exception("%s failed", type(command).__name__)
            match command:
                case commands.Listen() | commands.Transcribe():
                    self.tell(events.HearingFailed(command.take))
                case commands.CloseSource() | commands.Discard():
                    pass  # The reply is over anyway.
                case object(number=number):
                    self.tell(events.ReplyFailed(number))
