"""Requests from other threads, carried out on the loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from appliance.assembly import Appliance
from appliance.floor.commands import Report
from appliance.floor.events import Hush, Typed
from appliance.floor.items import Announcement
from appliance.floor.reading import Context
from appliance.trouble import Trouble

T = TypeVar("T")
PATIENCE_S = 75  # Longer than any errand may take.
MOST_ANNOUNCEMENTS = 100


class Desk:
    def __init__(self, appliance: Appliance, reload: Callable[[], None] = lambda: None) -> None:
        self.reload = reload
        self._appliance, self._conversation = appliance, appliance.conversation
        self._one_asker = threading.Lock()
        self._reply: Future[str] = Future()
        self._conversation.listeners.append(self._notice)

    def ask(self, text: str) -> str:
        conversation = self._conversation
        with self._one_asker:
            # One claim covers both steps, or an announcement could start in the gap between them.
            with conversation.claim_user_turn():
                self._on_loop(lambda: conversation.tell(Hush()))
                question = self._on_loop(lambda: conversation.floor.question)
                reading = self._appliance.catalogue.interpreter.read(text, Context(question))
                reply = self._on_loop(lambda: self._type(Typed(reading)))
            return _wait(reply)

    def say(self, text: str) -> None:
        def announce() -> None:
            if self._conversation.floor.announcements_waiting >= MOST_ANNOUNCEMENTS:
                raise Trouble(f"{MOST_ANNOUNCEMENTS} announcements are already waiting.")
            self._conversation.tell(Announcement(text))

        self._on_loop(announce)

    def mute(self, on: bool) -> None:
        appliance, saved = self._appliance, Future[str | None]()
        self._on_loop(
            lambda: appliance.set_muted(on, lambda: saved.set_result(appliance.keeper.trouble))
        )
        if cause := _wait(saved):
            raise Trouble(f"Done, but only until the next restart, because {cause}.")

    def status(self) -> dict[str, object]:
        return self._on_loop(self._appliance.status)

    def _type(self, typed: Typed) -> Future[str]:
        self._reply = reply = Future[str]()
        self._conversation.tell(typed)
        return reply

    def _notice(self, report: Report) -> None:
        if report.event == "reply" and report.details["typed"] and not self._reply.done():
            self._reply.set_result(str(report.details["text"]))

    def _on_loop(self, call: Callable[[], T]) -> T:
        outcome = Future[T]()

        def run() -> None:
            try:
                outcome.set_result(call())
            except Exception as error:
                outcome.set_exception(error)

        self._appliance.loop.post(run)
        return _wait(outcome)


def _wait(future: Future[T]) -> T:
    try:
        return future.result(PATIENCE_S)
    except TimeoutError:
        raise Trouble(f"The appliance did not answer within {PATIENCE_S} seconds.") from None
