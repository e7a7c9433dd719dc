"""The whole floor under arbitrary orders of events."""

from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from appliance.fakes import Answer
from appliance.floor import events
from appliance.floor.items import Announcement
from appliance.floor.reading import Closure, Reading
from tests.floor.stage import CHATTER, DOOR, ECHO, MM_HM, NOISE, STOP, TIME, TIMER, VAGUE, Stage

UNFINISHED = Reading("set a", closure=Closure.UNFINISHED)
READINGS = st.sampled_from(
    [TIME, TIMER, VAGUE, DOOR, STOP, CHATTER, MM_HM, NOISE, ECHO, UNFINISHED]
)
DELAYS = st.sampled_from([0, 0.05, 0.7])


class FloorMachine(RuleBasedStateMachine):
    @initialize(full=st.booleans(), speculation=st.booleans(), delays=st.tuples(*[DELAYS] * 4))
    def set_the_stage(self, full, speculation, delays):
        self.stage = stage = Stage(full=full, speculation=speculation, follow_up_s=1)
        stage.hearing.delay_s, stage.speaking.synthesis_s = delays[:2]
        stage.answering.action_s, stage.answering.sentence_s = delays[2:]
        stage.answering.answer = self.answer
        self.announced, self.dismissals = [], 0

    def answer(self, reading):
        """Words and action carry the reply's number, so that each can be traced."""
        number = self.stage.answering.asked[-1].number
        return Answer(f"Reply {number}. Again {number}.", number, asks=reading is VAGUE)

    @rule(seconds=st.sampled_from([0.05, 0.2, 0.6, 2]))
    def wait(self, seconds):
        self.stage.wait(seconds)

    @rule()
    def wake(self):
        self.stage.wake()

    @rule()
    def begin(self):
        self.stage.begin()

    @rule(reading=READINGS)
    def guess(self, reading):
        self.stage.hearing.guess(reading)

    @rule(reading=READINGS)
    def end(self, reading):
        self.dismissals += reading.stop
        self.stage.end(reading)

    @rule(guess=READINGS, final=READINGS, quiet_s=st.sampled_from([0.1, 0.4, 1]))
    def speak(self, guess, final, quiet_s):
        self.begin()
        self.guess(guess)
        self.wait(0.3)
        self.end(final)
        self.wait(quiet_s)

    @rule()
    def announce(self):
        self.announced.append(f"Notice {len(self.announced)}.")
        self.stage.tell(Announcement(self.announced[-1]))

    @rule()
    def press(self):
        self.dismissals += 1
        self.stage.tell(events.Pressed())

    @rule(
        event=st.sampled_from(
            [
                events.Hush(),
                events.Typed(TIMER),
                events.Claimed(0),
                events.Released(0),
                events.SoundLost(),
                events.SoundReady(True, True),
                events.SoundReady(False),
                events.KitchenChanged({}),
                events.KitchenChanged({1: "Done."}),
                events.KitchenChanged({}, muted=True),
            ]
        )
    )
    def happen(self, event):
        self.stage.tell(event)

    @invariant()
    def nothing_withdrawn_is_heard_or_done(self):
        withdrawn = {details["number"] for details in self.stage.events("withdrawn")}
        assert not withdrawn & set(self.stage.answering.done)
        assert not {f"Reply {number}." for number in withdrawn} & set(self.stage.speaking.begun)

    @invariant()
    def each_confirmed_turn_has_had_its_action_exactly_once(self):
        done = self.stage.answering.done
        assert len(done) == len(set(done)) == len(self.stage.events("transcript"))

    def teardown(self):
        stage = self.stage
        stage.end(NOISE)
        for event in (events.Released(0), events.KitchenChanged({}), events.SoundReady(False)):
            stage.tell(event)
        stage.until("idle", within_s=120)
        stage.wait(2)
        stage.until("idle", within_s=120)
        assert stage.floor.free and not stage.speaking.paused
        assert (stage.answering.open_sources, stage.hearing.listening) == (set(), None)
        said = Counter(stage.said)
        assert all(said[notice] <= 1 for notice in self.announced)
        assert sum(said[notice] == 0 for notice in self.announced) <= self.dismissals


TestFloorInAnyOrder = FloorMachine.TestCase
TestFloorInAnyOrder.settings = settings(max_examples=200, stateful_step_count=40)
