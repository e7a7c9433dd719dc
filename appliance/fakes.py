"""Stand-ins for the three parts, for driving a conversation on a virtual clock."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from appliance.conversation import Tell
from appliance.floor import commands, events
from appliance.floor.items import Act, Begin, End, Voiced, Words
from appliance.floor.reading import Question, Reading
from appliance.floor.sentences import split_sentences
from appliance.loop import Lane, VirtualLoop

WORD_S = 0.3


class _Fake:
    tell: Tell

    def __init__(self, loop: VirtualLoop) -> None:
        self.lane = Lane(loop, "fake")
        self.closed = False
        self._loop = loop

    def warm_up(self) -> None:
        pass

    def close(self) -> None:
        self.closed = True

    def _tell_after(self, delay_s: float, event: events.Event) -> None:
        self._loop.later(delay_s, lambda: self.tell(event))


class FakeHearing(_Fake):
    """Hears whatever `guess` and `final` are set to."""

    def __init__(self, loop: VirtualLoop) -> None:
        super().__init__(loop)
        self.listening: commands.Listen | None = None
        self.final = Reading()
        self.delay_s = 0.0

    def guess(self, reading: Reading) -> None:
        if self.listening:
            self.tell(events.Guessed(self.listening.take, reading))

    def obey(self, command: commands.HearingCommand) -> None:
        match command:
            case commands.Listen():
                self.listening = command
            case commands.Transcribe(take):
                self._tell_after(self.delay_s, events.Transcribed(take, self.final))
            case commands.StopListening():
                self.listening, self.final = None, Reading()


@dataclass(frozen=True)
class Answer:
    words: str
    action: object = None
    asks: bool = False


class FakeAnswering(_Fake):
    """Answers by a function, a sentence at a time. It never answers if that gives None."""

    def __init__(self, loop: VirtualLoop, answer: Callable[[Reading], Answer | None]) -> None:
        super().__init__(loop)
        self.answer = answer
        self.sentence_s = self.action_s = 0.0
        self.trouble: str | None = None
        self.asked: list[commands.Respond] = []
        self.recoveries: list[commands.Recover] = []
        self.done: list[object] = []
        self.open_sources: set[int] = set()

    def obey(self, command: commands.AnsweringCommand) -> None:
        match command:
            case commands.Respond(number, reading):
                self.asked.append(command)
                self._stream(number, self.answer(reading))
            case commands.Recover(number, phrase=phrase):
                self.recoveries.append(command)
                self._stream(number, Answer(phrase))
            case commands.CloseSource(number):
                self.open_sources.discard(number)
            case commands.Perform(number, action):
                self.done.append(action)
                self._tell_after(self.action_s, events.Performed(number, self.trouble))

    def _stream(self, number: int, answer: Answer | None) -> None:
        self.open_sources.add(number)
        if answer:
            sentences = split_sentences(answer.words)
            self.tell(Begin(number, Question(sentences[-1]) if answer.asks else None))
            if answer.action:
                self.tell(Act(number, answer.action))
            for count, sentence in enumerate(sentences, 1):
                self._tell_after(count * self.sentence_s, Words(number, sentence))
            self._tell_after(len(sentences) * self.sentence_s, End(number))


class FakeSpeaking(_Fake):
    """Takes `WORD_S` over each word. After a pause it starts the sentence again."""

    def __init__(self, loop: VirtualLoop) -> None:
        super().__init__(loop)
        self.synthesis_s = 0.0
        self.synthesised: list[str] = []
        self.begun: list[str] = []
        self.finished: list[str] = []
        self.cues: list[str] = []
        self.ring = "off"
        self.paused = False
        self._queue: list[commands.Play] = []
        self._playing: object = None

    def obey(self, command: commands.SpeakingCommand) -> None:
        match command:
            case commands.Synthesise(number, index, sentence):
                self.synthesised.append(sentence)
                voiced = Voiced(number, index, _duration_s(sentence), sentence)
                self._tell_after(self.synthesis_s, voiced)
            case commands.Play():
                self._queue.append(command)
            case commands.Pause():
                self.paused, self._playing = True, None
            case commands.Resume():
                self.paused = False
            case commands.Discard(number):
                if self._queue and self._queue[0].number == number:
                    self._queue, self._playing = [], None
                self.paused = False
            case commands.Cue(name):
                self.cues.append(name)
            case commands.SetRing(level):
                self.ring = level
        self._loop.post(self._play_next)

    def _play_next(self) -> None:
        if self._queue and not (self.paused or self._playing):
            play, self._playing = self._queue[0], object()
            self.begun.append(str(play.audio))
            self._loop.later(_duration_s(str(play.audio)), partial(self._finish, self._playing))
            self.tell(events.Sounding(play.number, play.index, self._loop.now()))

    def _finish(self, playing: object) -> None:
        if playing is self._playing:
            play, self._playing = self._queue.pop(0), None
            self.finished.append(str(play.audio))
            self.tell(events.Sounded(play.number, play.index, self._loop.now()))
            self._play_next()


def _duration_s(sentence: str) -> float:
    return WORD_S * len(sentence.split())
