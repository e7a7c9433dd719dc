"""A conversation on fake parts and a virtual clock."""

from dataclasses import replace

from appliance.conversation import Conversation
from appliance.fakes import Answer, FakeAnswering, FakeHearing, FakeSpeaking
from appliance.floor import events
from appliance.floor.manners import EmptyTurn, Manners
from appliance.floor.reading import Closure, Reading
from appliance.loop import VirtualLoop

STEP_S = 0.01
LINES = ["One two three four.", "Five six seven eight.", "Nine ten eleven twelve."]


def request(text, closure=Closure.CLOSED, **more):
    return Reading(text, meaning=text, closure=closure, **more)


TIME = request("what time is it")
STORY = request("tell me the story")
TIMER = request("timer for ten minutes", Closure.OPEN)
LONGER = request("timer for ten minutes and thirty seconds", Closure.OPEN)
VAGUE = request("set a timer", Closure.UNKNOWN)
DOOR = request("open the door", irreversible=True)
STOP = request("stop", stop=True)
CHATTER = Reading("pass the salt")
MM_HM = Reading("mm hm", backchannel=True)
NOISE = Reading()
ECHO = Reading(echo=True)

ANSWERS = {
    TIME.meaning: Answer("It's noon."),
    STORY.meaning: Answer(" ".join(LINES)),
    TIMER.meaning: Answer("Ten minutes, starting now.", "start 600"),
    LONGER.meaning: Answer("Ten and a half minutes.", "start 630"),
    VAGUE.meaning: Answer("A new timer it is. For how long?", asks=True),
    DOOR.meaning: Answer("Opened.", "open"),
    STOP.meaning: Answer(""),
    None: Answer("I didn't understand."),
}


class Stage:
    def __init__(self, full=True, hardware_aec=True, empty_turn=None, **manners):
        self.loop = VirtualLoop()
        self.hearing = FakeHearing(self.loop)
        self.answering = FakeAnswering(self.loop, lambda reading: ANSWERS[reading.meaning])
        self.speaking = FakeSpeaking(self.loop)
        manners = Manners(empty_turn=EmptyTurn(**empty_turn or {}), **manners)
        parts = self.hearing, self.answering, self.speaking
        self.conversation = Conversation(manners, self.loop, *parts)
        self.floor = self.conversation.floor
        self.reports = []
        self.conversation.listeners.append(lambda r: self.reports.append((self.now, r)))
        self.loop.advance(1)
        self.tell(events.SoundReady(full, hardware_aec))
        self.tell(events.Started())

    @property
    def now(self):
        return self.loop.now()

    @property
    def state(self):
        return self.floor.state

    @property
    def said(self):
        return self.speaking.finished

    @property
    def history(self):
        return [(u.speaker, u.text, *["cut"] * u.cut) for u in self.floor.history.recall()]

    def tell(self, event):
        self.conversation.tell(event)
        self.loop.advance(0)

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.loop.advance(STEP_S)
            self.conversation.tick()
            self.loop.advance(0)

    def until(self, state, within_s=60):
        """Returns how long it took."""
        began = self.now
        while self.state != state:
            assert self.now - began < within_s, f"still {self.state}"
            self.wait(STEP_S)
        return self.now - began

    def wake(self):
        self.tell(events.Woke("hey jarvis", self.now))

    def begin(self):
        self.tell(events.SpeechBegan(self.now))

    def end(self, final):
        self.hearing.final = final
        self.tell(events.SpeechEnded(self.now))

    def speak(self, reading, seconds=1.0, final=None):
        self.begin()
        self.wait(seconds)
        self.hearing.guess(replace(reading, echo=False))
        self.end(final or reading)

    def ask(self, reading):
        """Returns at the first sound of the answer."""
        self.wake()
        self.speak(reading)
        self.until("speaking")

    def ring(self, *words):
        self.tell(events.KitchenChanged(dict(enumerate(words))))

    def events(self, name):
        return [report.details for _, report in self.reports if report.event == name]
