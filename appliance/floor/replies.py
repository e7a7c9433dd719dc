"""The device's side of the conversation: at most one draft and one reply, either side of a gate."""

import itertools
import re
from collections import deque

from appliance.floor.commands import Emit, Pause, Recover, Report, Respond, Resume
from appliance.floor.gate import Gate
from appliance.floor.history import History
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
    Words,
)
from appliance.floor.notices import Notices
from appliance.floor.reading import Question, Reading
from appliance.floor.reply import Kind, Reply
from appliance.floor.sentences import split_sentences
from appliance.floor.timing import Timing

LONGEST_HOLD_S = 5
OWN_WORDS_LINGER_S = 1.5  # A wireless speaker plays late, and a detector fires late.


class Replies:
    def __init__(self, cap: int, history: History, notices: Notices, emit: Emit) -> None:
        self.current: Reply | None = None
        self.draft: Reply | None = None
        self.acting: dict[int, Reply] = {}  # Cut, but with an action still under way.
        self._cap, self._history, self._notices, self._emit = cap, history, notices, emit
        self._gate = Gate()
        self._numbers = itertools.count(1)
        self._own_words: deque[tuple[set[str], float]] = deque(maxlen=8)

    def numbered(self, number: int) -> Reply | None:
        return next((r for r in (self.current, self.draft) if r and r.number == number), None)

    def feed(self, thing: Item | Announcement | TurnOpened | Shutdown, now: float) -> None:
        reply = self.numbered(thing.number) if isinstance(thing, Item) else None
        if reply and isinstance(thing, Words | End):
            if reply.written:
                return
            reply.write(thing)
        self._through_gate(thing, now)
        if reply and isinstance(thing, Words) and reply.reading and len(reply.script) == self._cap:
            self.feed(End(reply.number), now)

    def speculate(self, reading: Reading, amends: int | None, now: float) -> None:
        self.withdraw("the words changed", now)
        self.draft = self._respond(reading, amends, now, draft=True)
        self._emit(Report("draft", {"number": self.draft.number, "text": reading.text}))

    def withdraw(self, why: str, now: float) -> None:
        if draft := self.draft:
            self.draft = None
            self._through_gate(Withdrawn(draft.number), now)
            draft.close()
            self._emit(Report("withdrawn", {"number": draft.number, "why": why}))

    def age(self, now: float) -> None:
        if self.draft and now - self.draft.launched > LONGEST_HOLD_S:
            self.withdraw("it was held too long", now)

    def drafted(self, reading: Reading) -> bool:
        guess = self.draft and self.draft.reading
        return bool(
            guess
            and reading.taken
            and (guess.meaning, guess.amends) == (reading.meaning, reading.amends)
        )

    def answer(self, reading: Reading, amends: int | None, timing: Timing, typed: bool) -> Reply:
        now = timing.confirmed
        timing.drafted = self.drafted(reading)
        if not timing.drafted:
            self.withdraw("the transcript differs", now)
        reply = self.draft or self._respond(reading, amends, now, draft=False)
        self.current, self.draft = reply, None
        reply.timing, reply.typed = timing, typed
        self._through_gate(TurnConfirmed(), now)
        return reply

    def say(
        self,
        kind: Kind,
        text: str,
        now: float,
        question: Question | None = None,
        typed: bool = False,
    ) -> Reply:
        self.current = reply = self._launch(kind, now, draft=False)
        reply.typed = typed
        self.feed(Begin(reply.number, question), now)
        for sentence in split_sentences(text):
            self.feed(Words(reply.number, sentence), now)
        self.feed(End(reply.number), now)
        return reply

    def recover(self, prompt: str, phrase: str, now: float) -> None:
        self.current = self._launch(Kind.RECOVERY, now, draft=False)
        self._emit(Recover(self.current.number, prompt, phrase, self._history.recall()))

    def pause(self, now: float) -> None:
        if self.current:
            self._emit(Pause())
            self.current.paused_at = now
            self._emit(Report("pause", {"number": self.current.number}))

    def resume(self, now: float) -> None:
        if self.current and self.current.paused_at is not None:
            self.current.resume(now)
            self._emit(Resume())
            self._emit(Report("resume", {"number": self.current.number}))

    def end(self, now: float, *, failed: bool = False) -> None:
        """However a reply ends, it ends here."""
        if not (reply := self.current):
            return
        self.current = None
        reply.close()
        heard = reply.heard(now)
        if heard:
            self._history.record(heard)
        if reply.acting and not failed:
            self.acting[reply.number] = reply
        elif reply.typed and not reply.told and not failed:
            reply.tell(" ".join(reply.script))  # Whoever typed is still waiting.
        if not reply.finished:
            self._through_gate(Interrupted(), now)
            self._emit(
                Report("cut", {"number": reply.number, "heard": heard.text if heard else ""})
            )
            self._own_words = deque(
                ((said, min(until, now + OWN_WORDS_LINGER_S)) for said, until in self._own_words),
                self._own_words.maxlen,
            )

    def performed(self, number: int, trouble: str | None, now: float) -> None:
        if reply := self.numbered(number):
            reply.performed(now)
        elif (reply := self.acting.pop(number, None)) and reply.typed:
            reply.tell(trouble or " ".join(reply.script))

    def sounding(self, number: int, index: int, at: float) -> None:
        if reply := self.numbered(number):
            until = reply.sounding(index, at) + OWN_WORDS_LINGER_S
            self._own_words.append((set(re.findall(r"\w+", reply.script[index].lower())), until))

    def is_saying(self, words: str, now: float) -> bool:
        keyword = max(reversed(words.split()), key=len, default="")
        return any(keyword in said and now < until for said, until in self._own_words)

    def _respond(self, reading: Reading, amends: int | None, now: float, *, draft: bool) -> Reply:
        reply = self._launch(Kind.ANSWER, now, draft=draft)
        reply.reading = reading
        self._emit(
            Respond(
                reply.number, reading, self._history.recall(), amends, self._notices.unheard(now)
            )
        )
        return reply

    def _launch(self, kind: Kind, now: float, *, draft: bool) -> Reply:
        reply = Reply(next(self._numbers), kind, now, self._emit)
        self._through_gate(Launched(reply.number, draft), now)
        return reply

    def _through_gate(self, thing: object, now: float) -> None:
        for passed in self._gate.feed(thing):
            if isinstance(passed, Announcement):
                self._notices.waiting.append(passed.text)
            elif isinstance(passed, Item) and (reply := self.numbered(passed.number)):
                reply.receive(passed, now)
