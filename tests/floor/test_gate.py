import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from appliance.floor.commands import StopListening
from appliance.floor.gate import Gate, GateState
from appliance.floor.items import (
    Act,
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

BELL = Announcement("The bread is done.")


def feed(gate, *things):
    return [passed for thing in things for passed in gate.feed(thing)]


@pytest.fixture
def holding():
    gate = Gate()
    feed(gate, TurnOpened(), Launched(1, draft=True))
    assert feed(gate, Begin(1), Act(1, "start"), BELL, Words(1, "Done.")) == []
    assert gate.state is GateState.HOLDING
    return gate


def test_a_reply_that_is_no_draft_passes_straight_through():
    things = [TurnOpened(), Launched(1, draft=False), Begin(1), BELL, Words(1, "Hi."), End(1)]
    assert feed(Gate(), *things) == things


def test_confirmation_goes_first_and_releases_everything_in_order(holding):
    assert holding.speculative
    released = [TurnConfirmed(), Begin(1), Act(1, "start"), BELL, Words(1, "Done.")]
    assert holding.feed(TurnConfirmed()) == released
    assert (holding.state, holding.speculative) == (GateState.OPEN, False)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_draft_announced_or_begun_after_confirmation_is_not_held(order):
    gate, steps = Gate(), (TurnConfirmed(), Launched(1, draft=True))
    feed(gate, TurnOpened(), *(steps[n] for n in order))
    assert gate.feed(Begin(1)) == [Begin(1)]


def test_a_gate_that_has_seen_no_turn_signal_holds_a_draft():
    assert feed(Gate(), Launched(1, draft=True), Begin(1)) == [Launched(1, draft=True)]


def test_signals_and_traffic_toward_the_microphone_are_never_held(holding):
    assert feed(holding, TurnOpened(), StopListening()) == [TurnOpened(), StopListening()]


@pytest.mark.parametrize("signal", [Withdrawn(1), Interrupted()])
def test_withdrawal_keeps_only_durable_items_and_drops_the_rest_up_to_the_end(holding, signal):
    assert holding.feed(signal) == [signal, BELL]
    assert (holding.state, holding.speculative) == (GateState.DROPPING, False)
    assert feed(holding, Words(1, "More."), BELL, End(1)) == [BELL]
    assert holding.state is GateState.OPEN


def test_withdrawing_a_reply_that_has_ended_leaves_the_gate_open(holding):
    feed(holding, End(1), Withdrawn(1))
    assert holding.state is GateState.OPEN


def test_a_new_reply_ends_the_old_hold_and_loses_nothing(holding):
    new = [Begin(2), Words(2, "Hi.")]
    assert feed(holding, Launched(2, draft=False), *new) == [Launched(2, draft=False), BELL, *new]
    assert holding.state is GateState.OPEN


def test_a_new_draft_is_held_whole_though_the_dropped_one_never_ends(holding):
    feed(holding, Withdrawn(1), Launched(2, draft=True), Begin(2), Words(1, "Late."), End(2))
    assert holding.feed(TurnConfirmed()) == [TurnConfirmed(), Begin(2), End(2)]


def test_shutdown_discards_the_draft_and_goes_out_last(holding):
    assert holding.feed(Shutdown()) == [BELL, Shutdown()]


@pytest.mark.parametrize(
    "signals",
    [
        [Withdrawn(1)],
        [Withdrawn(1), Withdrawn(1)],
        [Withdrawn(1), TurnConfirmed()],
        [TurnConfirmed(), Withdrawn(1)],
        [Launched(2, draft=False)],
    ],
)
def test_a_reply_voided_before_it_begins_never_gets_out(signals):
    gate = Gate()
    feed(gate, Launched(1, draft=True), *signals)
    assert feed(gate, Begin(1), Act(1, "start"), End(1), TurnConfirmed()) == [TurnConfirmed()]


class GateMachine(RuleBasedStateMachine):
    """Any order of inputs, against a ledger of what each reply is entitled to."""

    def __init__(self):
        super().__init__()
        self.gate = Gate()
        self.latest, self.turn_confirmed = 0, False
        self.void, self.cleared = set(), set()
        self.held, self.owed, self.out, self.bells = [], [], [], []

    def feed(self, thing):
        for passed in self.gate.feed(thing):
            if isinstance(passed, Item):
                assert passed.number in self.cleared - self.void
            self.out.append(passed)

    def void_through(self, number):
        self.void |= set(range(number + 1))
        self.held = [item for item in self.held if item.number > number]

    @rule(draft=st.booleans())
    def launch(self, draft):
        self.void_through(self.latest)
        self.latest += 1
        if not draft or self.turn_confirmed:
            self.cleared.add(self.latest)
        self.feed(Launched(self.latest, draft))

    @rule(age=st.integers(0, 2), kind=st.sampled_from([Begin, End, Act]))
    def item(self, age, kind):
        number = self.latest - age
        item = Act(number, object()) if kind is Act else kind(number)
        if number > 0 and number not in self.void:
            (self.owed if number in self.cleared else self.held).append(item)
        self.feed(item)

    @rule()
    def bell(self):
        self.bells.append(Announcement(str(len(self.bells))))
        self.feed(self.bells[-1])

    @rule()
    def open_turn(self):
        self.turn_confirmed = False
        self.feed(TurnOpened())

    @rule()
    def confirm(self):
        self.turn_confirmed = True
        self.cleared.add(self.latest)
        self.owed, self.held = self.owed + self.held, []
        self.feed(TurnConfirmed())

    @rule(age=st.integers(-1, 2))
    def withdraw(self, age):
        self.void_through(self.latest - age)
        self.feed(Withdrawn(self.latest - age))

    @rule()
    def interrupt(self):
        self.void_through(self.latest)
        self.feed(Interrupted())

    @invariant()
    def exactly_what_is_confirmed_has_passed_once_and_in_order(self):
        assert [thing for thing in self.out if isinstance(thing, Item)] == self.owed

    def teardown(self):
        self.feed(Shutdown())
        assert [thing for thing in self.out if isinstance(thing, Announcement)] == self.bells


TestGateInAnyOrder = GateMachine.TestCase
TestGateInAnyOrder.settings = settings(max_examples=150, stateful_step_count=40)
