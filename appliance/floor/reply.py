"""One reply: written ahead of the gate, then acted on and played behind it."""

import math
from collections import deque
from dataclasses import dataclass
from enum import StrEnum, auto

from appliance.floor.commands import CloseSource, Discard, Emit, Perform, Play, Report, Synthesise
from appliance.floor.history import Utterance
from appliance.floor.items import Act, Begin, End, Item, Voiced, Words
from appliance.floor.reading import Question, Reading
from appliance.floor.timing import Timing

SENTENCES_AHEAD = 3  # Synthesised before they are needed. More would only be wasted by a cut.
STALL_S = 30
CROSSING_S = 0.1


class Kind(StrEnum):
    ANSWER = auto()
    RECOVERY = auto()
    APOLOGY = auto()
    GREETING = auto()
    ANNOUNCEMENT = auto()
    RING = auto()


@dataclass(frozen=True)
class Leftover:
    """What a cut reply had still to say."""

    kind: Kind
    text: str
    question: Question | None
    unanswered: Reading | None  # The request, if the reply was cut before it did anything.


class Reply:
    def __init__(self, number: int, kind: Kind, now: float, emit: Emit) -> None:
        self.number, self.kind, self.launched = number, kind, now
        self.reading: Reading | None = None
        self.timing: Timing | None = None
        self.typed = False
        self.firm = False  # Plain speech does not interrupt it.
        self.script: list[str] = []
        self.written = False
        self.first_sound: float | None = None
        self.last_sound: float | None = None
        self.paused_at: float | None = None
        self._emit = emit
        self._question: Question | None = None
        self._released: deque[Item] = deque()
        self._acted = False
        self.acting = 0
        self._ended = False
        self._durations: dict[int, float] = {}
        self._requested = 0
        self._played = 0
        self._sounding_since: float | None = None
        self._expected_by = now + STALL_S

    @property
    def question(self) -> Question | None:
        """Unless the sentence cap fell before it."""
        asked = self._question and self._question.text in " ".join(self.script)
        return self._question if asked else None

    @property
    def at_hand(self) -> str:
        """The sentence being said, and the next."""
        return " ".join(self.script[self._played : self._played + 2])

    @property
    def finished(self) -> bool:
        return self._ended and self._played == len(self.script)

    @property
    def told(self) -> bool:
        """Its words are all known and its actions are all done."""
        return self._ended

    @property
    def invites_more(self) -> bool:
        return bool(self.script) and self.kind in (Kind.ANSWER, Kind.APOLOGY)

    def crossed_with(self, onset: float) -> bool:
        """Whether the person carried on just as their turn was taken, ahead of any echo."""
        confirmed = self.timing.confirmed if self.timing else -math.inf
        return abs(onset - confirmed) < CROSSING_S and onset < (self.first_sound or math.inf)

    def stalled(self, now: float) -> bool:
        # An action has a time limit of its own.
        return self.paused_at is None and not self.acting and now > self._expected_by

    def write(self, item: Item) -> None:
        """Take note of an item on its way to the gate, so that a draft is voiced in advance."""
        if isinstance(item, Words):
            self.script.append(item.sentence)
            self._synthesise()
        elif isinstance(item, End):
            self._close_source()

    def receive(self, item: Item, now: float) -> None:
        """Take an item that the gate has let through."""
        if isinstance(item, Act):
            self._acted = True
            self.acting += 1
            self._emit(Perform(self.number, item.action))
        else:
            self._released.append(item)
        self._advance(now)

    def performed(self, now: float) -> None:
        self.acting -= 1
        self._advance(now)

    def sounding(self, index: int, at: float) -> float:
        """Returns when the sentence will end."""
        ends = at + self._durations[index]
        self._sounding_since, self._expected_by = at, ends + STALL_S
        if self.first_sound is None:
            self.first_sound = at
            self._report_timing()
        return ends

    def sounded(self, index: int, at: float) -> None:
        self._played, self._sounding_since, self.last_sound = index + 1, None, at
        self._synthesise()

    def resume(self, now: float) -> None:
        self.paused_at, self._expected_by = None, now + STALL_S

    def close(self) -> None:
        self._emit(Discard(self.number))
        self._close_source()
        if self.first_sound is None:
            self._report_timing()

    def heard(self, now: float) -> Utterance | None:
        """The words that left the speaker. Within a sentence that is judged by time."""
        if self.first_sound is None:
            return None
        said = self.script[: self._played]
        end = self.last_sound or now
        if self._sounding_since is not None:
            end = now if self.paused_at is None else self.paused_at
            share = max(0.0, end - self._sounding_since) / self._durations[self._played]
            sentence = f"{self.script[self._played]} "
            said.append(sentence[: int(share * len(sentence))].rpartition(" ")[0])
        text = " ".join(said).strip()
        return Utterance("device", text, self.first_sound, end, cut=not self.finished)

    def leftover(self) -> Leftover:
        untouched = not self._acted and not self.script
        unsaid = " ".join(self.script[self._played :])
        return Leftover(self.kind, unsaid, self.question, self.reading if untouched else None)

    def _advance(self, now: float) -> None:
        self._expected_by = max(self._expected_by, now + STALL_S)
        # Words may report an action, so they wait until it is done.
        while self._released and not self.acting:
            match self._released.popleft():
                case Begin(question=question):
                    self._question = question
                case Voiced(index=index, duration_s=duration_s, audio=audio):
                    self._durations[index] = duration_s
                    if self.timing and index == 0:
                        self.timing.first_sentence = now
                    self._emit(Play(self.number, index, audio))
                case End():
                    self._ended = True
                    self.tell(" ".join(self.script))

    def tell(self, text: str) -> None:
        details = {"text": text, "number": self.number, "kind": self.kind, "typed": self.typed}
        self._emit(Report("reply", details))

    def _synthesise(self) -> None:
        while self._requested < min(len(self.script), self._played + SENTENCES_AHEAD):
            self._emit(Synthesise(self.number, self._requested, self.script[self._requested]))
            self._requested += 1

    def _close_source(self) -> None:
        if not self.written:
            self.written = True
            self._emit(CloseSource(self.number))

    def _report_timing(self) -> None:
        if self.timing:
            self._emit(self.timing.report(self.first_sound))
