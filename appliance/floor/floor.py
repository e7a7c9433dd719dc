"""The floor: who may speak, and what becomes of what they say.

Events only update the facts: the person, the turn, the reply, the window in which speech needs no
wake word. After each one `_settle` acts on whatever now holds, so the order in which events arrive
matters as little as it can. The published state is derived from those facts and cannot drift.
"""

import itertools
import math
from dataclasses import dataclass

from appliance.floor import events
from appliance.floor.commands import Command, Cue, Listen, Report, StopListening
from appliance.floor.history import History, Utterance
from appliance.floor.items import Announcement, Item, Shutdown, TurnOpened
from appliance.floor.manners import Manners
from appliance.floor.notices import Notices
from appliance.floor.presence import Presence
from appliance.floor.reading import Context, Question, Reading
from appliance.floor.recovery import Recovery
from appliance.floor.replies import Replies
from appliance.floor.reply import Kind, Reply
from appliance.floor.states import TRANSITIONS, State
from appliance.floor.timing import Timing
from appliance.floor.turn import Standing, Turn

APOLOGY = "Sorry, something went wrong."
CUT_AFTER_S = 0.5  # Of speech over a reply.
SOFTWARE_GRACE_S = 0.35
AMEND_WITHIN_S = 1
LEAD_IN_S = 0.3
ECHO_TAIL_S = 0.15
CUE_AFTER_QUIET_S = 0.15  # Someone who asks in one breath needs no cue, and it could mask a word.
PICK_UP_AFTER_S = 4
MOST_DRAFTS = 6
ECHOES_THAT_PROVE_A_LEAK = 2


@dataclass
class Window:
    """A time in which speech is a turn."""

    opens: float
    closes: float
    woken: bool = False
    cue_owed: bool = False
    stirred: bool = False  # An empty turn came and went.


class Floor:
    def __init__(self, manners: Manners) -> None:
        self.state = State.IDLE
        self.full_duplex = False
        self.history = History()
        self.question: Question | None = None
        self._manners = manners
        self._out: list[Command] = []
        self._emit = self._out.append
        self._person = Presence()
        self._notices = Notices(self._emit)
        self._replies = Replies(
            manners.max_reply_sentences, self.history, self._notices.waiting.append, self._emit
        )
        self._recovery = Recovery(manners.empty_turn, self._replies, self._emit)
        self._takes = itertools.count(1)
        self._turn: Turn | None = None
        self._window: Window | None = None
        self._amendable: Reply | None = None
        self._now = self._listened_until = -math.inf
        self._grace_s = 0.0
        self._echoes = 0
        self._audible = self._muted = self._shut_down = False

    @property
    def person_speaking(self) -> bool:
        return self._person.speaking

    @property
    def announcements_waiting(self) -> int:
        return len(self._notices.waiting)

    @property
    def free(self) -> bool:
        awaited = self._window and (self._window.woken or self.question or self._recovery.leftover)
        return not (self._replies.current or self._turn or self._person.speaking or awaited)

    def handle(self, event: events.Event, now: float) -> list[Command]:
        if self._shut_down:
            return []
        self._now = now
        self._note(event)
        if not self._shut_down:
            self._settle()
        self._publish_state()
        commands = self._out.copy()
        self._out.clear()
        return commands

    def _note(self, event: events.Event) -> None:
        now = self._now
        match event:
            case events.Tick():
                self._person.age(now)
                self._replies.age(now)
                self.history.age(now)
            case events.SpeechBegan(at) if not self._muted:
                self._person.began(at)
            case events.SpeechEnded(at):
                self._person.ended(at)
            case events.Claimed(claim):
                self._person.claim(claim, now)
            case events.Released(claim):
                self._person.release(claim)
            case events.Woke(phrase, at) if not (
                self._muted or self._replies.is_saying(phrase, now)
            ):
                self._emit(Report("wake", {"phrase": phrase}))
                self._summon(woke_at=at)
            case events.Guessed(take, reading) | events.Transcribed(take, reading) if self._turn:
                self._turn.hear(take, reading, now, final=isinstance(event, events.Transcribed))
            case events.HearingFailed(take) if self._turn and self._turn.listen.take == take:
                self._hearing_failed(self._turn)
            case events.Hush():
                self._hush()
            case events.Typed(reading):
                self._close_turn()
                # Talk that was already going on is not an interruption of this reply.
                self._listened_until = self._person.claimed_since(now)
                self._accept(reading, now, Timing(now), typed=True)
            case events.Pressed():
                self._pressed()
            case Item() | Announcement():
                self._replies.feed(event, now)
            case events.Performed(number, trouble):
                self._performed(number, trouble)
            case events.ReplyFailed(number):
                self._reply_failed(number, APOLOGY)
            case events.Sounding(number, index, at):
                self._replies.sounding(number, index, at)
            case events.Sounded(number, index, at) if reply := self._replies.numbered(number):
                reply.sounded(index, at)
            case events.KitchenChanged(rings, muted):
                self._replies.withdraw("the kitchen changed", now)
                self._notices.set_rings(rings, now)
                self._set_muted(muted)
            case events.SoundReady(full_duplex, hardware_aec):
                grace_s = self._manners.barge_in_grace_s
                self._grace_s = (
                    SOFTWARE_GRACE_S * (not hardware_aec) if grace_s is None else grace_s
                )
                self._audible, self.full_duplex, self._echoes = True, full_duplex, 0
            case events.SoundLost():
                self._audible = False
                self._person.ended(now)
                self._hush()
            case events.Started() if self._manners.greeting:
                self._recovery.greeting_owed = True
                if self._audible and self.free:
                    self._replies.say(Kind.GREETING, self._manners.greeting, now)
            case Shutdown():
                self._hush()
                self._replies.feed(event, now)
                self._shut_down = True

    def _settle(self) -> None:
        self._watch_for_speech()
        if self._turn:
            self._follow_turn(self._turn)
        if self._replies.current:
            self._follow_reply(self._replies.current)
        if self._window:
            self._follow_window(self._window)
        if self._audible and self.free and (notice := self._notices.next_due(self._now)):
            self._window = None
            self._replies.say(*notice, self._now)
        busy = self._replies.current or self._window or self._holding_turn
        self._notices.ring(self._now, free=self.free, busy=bool(busy))

    def _publish_state(self) -> None:
        if reply := self._replies.current:
            state = State.THINKING if reply.first_sound is None else State.SPEAKING
        else:
            state = State.LISTENING if self._window or self._holding_turn else State.IDLE
        if state is not self.state:
            self._emit(Report("floor", {"state": state, "why": TRANSITIONS[self.state, state]}))
            self.state = state

    # The person's turn.

    @property
    def _holding_turn(self) -> bool:
        return self._turn is not None and self._turn.standing is Standing.HOLDING

    def _watch_for_speech(self) -> None:
        onset, reply, window = self._person.onset, self._replies.current, self._window
        if onset is None or self._person.claimed or self._holding_turn:
            return
        if window and self._now >= window.opens:
            if not self.full_duplex:
                self._listened_until = max(self._listened_until, window.opens)
            self._open_turn(Standing.HOLDING, onset)
        elif self._turn:
            return
        elif reply and self.full_duplex and not reply.firm:
            if not (self._grace_s and self._now < (reply.first_sound or -math.inf) + self._grace_s):
                self._replies.pause(self._now)
                self._open_turn(Standing.TENTATIVE, onset)
        elif reply or self._notices.ringing:
            self._open_turn(Standing.SPOTTING, onset)

    def _open_turn(self, standing: Standing, since: float, woke_at: float | None = None) -> None:
        since = max(since, self._listened_until)
        earlier = self._amendable
        fresh = (
            earlier
            and self.full_duplex
            and woke_at is None
            and (earlier.first_sound is None or since - earlier.first_sound <= AMEND_WITHIN_S)
        )
        reply = self._replies.current
        context = Context(
            (reply and reply.question) or self.question,
            earlier.reading if earlier and fresh else None,
        )
        lead_in_s = min(LEAD_IN_S, since - self._listened_until)
        stop_only = standing is Standing.SPOTTING
        own_words = reply.at_hand if reply else ""
        listen = Listen(next(self._takes), since, lead_in_s, context, woke_at, stop_only, own_words)
        self._turn = Turn(listen, standing, self._takes, self._emit)
        self._replies.feed(TurnOpened(), self._now)

    def _summon(self, woke_at: float | None) -> None:
        self._cut()
        self._close_turn()
        self._window = Window(self._now, self._silence_ends(self._now), True, cue_owed=True)
        self._open_turn(Standing.HOLDING, self._now, woke_at)

    def _follow_turn(self, turn: Turn) -> None:
        now = self._now
        if turn.follow(self._person, now, self._manners.max_turn_s):
            self._replies.withdraw("the person carried on", now)
        reading = turn.reading
        if turn.standing is Standing.TENTATIVE and (
            (reading.taken and not reading.echo) or turn.spoken_s >= CUT_AFTER_S
        ):
            self._cut()
            turn.standing = Standing.HOLDING
        if turn.over(now, self.full_duplex):
            self._conclude(turn)
        elif turn.stalled(now):
            self._hearing_failed(turn)
        elif (
            self._manners.speculation
            and turn.standing is Standing.HOLDING
            and reading.taken
            and (reading.whole or turn.transcribed_at is not None)
            and turn.drafts < MOST_DRAFTS
            and not (turn.blank or self._replies.drafted(reading) or reading is turn.drafted)
        ):
            turn.drafts, turn.drafted = turn.drafts + 1, reading
            self._replies.speculate(reading, self._amended(reading), now)

    def _conclude(self, turn: Turn) -> None:
        reading, window = turn.reading, self._window
        if turn.standing is Standing.SPOTTING:
            wanted = reading.stop and not self._replies.is_saying(reading.text, self._now)
        else:
            wanted = reading.taken or bool(window and window.woken)
        if wanted and not turn.blank:
            self._accept(reading, turn.began, turn.timing(self._now, self.full_duplex), typed=False)
            return
        self._close_turn()
        if reading.echo:
            self._heard_itself()
        if turn.standing is not Standing.HOLDING:
            self._replies.resume(self._now)
        elif window:
            window.stirred |= not reading.echo
        elif reading.echo or reading.backchannel:
            self._recovery.pick_up(self._now, firmly=False)
        else:
            self._empty_turn(woken=False)

    def _accept(self, reading: Reading, began: float, timing: Timing, *, typed: bool) -> None:
        self._cut()
        self._forget_leftover(announce_again=not reading.stop)
        self._window, self.question, self._echoes = None, None, 0
        if reading.text:
            self._recovery.words_came()
            ended = self._turn and self._turn.quiet_since
            self.history.record(Utterance("person", reading.text, began, ended or self._now))
            self._emit(Report("transcript", {"text": reading.text, "typed": typed}))
        reply = self._replies.answer(reading, self._amended(reading), timing, typed)
        self._close_turn()
        settled = typed or reading.stop or reading.irreversible or not reading.taken
        self._amendable = None if settled else reply

    def _amended(self, reading: Reading) -> int | None:
        return self._amendable.number if self._amendable and reading.amends else None

    def _close_turn(self) -> None:
        self._replies.withdraw("the turn ended", self._now)
        if turn := self._turn:
            self._turn = None
            self._listened_until = max(self._listened_until, turn.quiet_since or turn.began)
            self._emit(StopListening())

    def _hearing_failed(self, turn: Turn) -> None:
        self._close_turn()
        self._person.ended(self._now)  # Or the same speech would fail again at once.
        if turn.standing is Standing.HOLDING:
            self._hush()
            self._replies.say(Kind.APOLOGY, APOLOGY, self._now)
        self._replies.resume(self._now)

    def _heard_itself(self) -> None:
        self._echoes += 1
        if self.full_duplex and self._echoes >= ECHOES_THAT_PROVE_A_LEAK:
            self.full_duplex = False
            self._emit(Report("echo_leak"))

    def _follow_window(self, window: Window) -> None:
        quiet = not self._person.speaking
        if self._turn and not self._turn.blank:
            window.cue_owed = False
        elif (
            window.cue_owed and quiet and self._now - self._person.quiet_since >= CUE_AFTER_QUIET_S
        ):
            window.cue_owed = False
            self._emit(Cue("wake"))
        if self._now >= window.closes and not self._turn and not self._person.claimed:
            self._window = None
            if window.woken or window.stirred:
                self._empty_turn(window.woken)
            elif not self._recovery.pick_up(self._now, firmly=False):
                self.question = None

    def _empty_turn(self, woken: bool) -> None:
        self._amendable = None
        if self._recovery.recover(self._now):
            return
        # Firmly, or a radio could cut the same sentence for ever.
        if not self._recovery.pick_up(self._now, firmly=True):
            self.question = None
            if woken:
                self._emit(Cue("close"))

    def _silence_ends(self, start: float) -> float:
        return start + (self._manners.silence_timeout_s or math.inf)

    # The device's turn.

    def _follow_reply(self, reply: Reply) -> None:
        if reply.finished:
            self._replies.end(self._now)
            self._listen_on(reply)
        elif reply.told and not self._audible:
            self._hush()
        elif reply.stalled(self._now):
            self._reply_failed(reply.number, APOLOGY)

    def _listen_on(self, reply: Reply) -> None:
        self.question = reply.question or self.question
        if reply.kind is Kind.GREETING:
            self._recovery.greeting_owed = False
        opens = (reply.last_sound or self._now) + ECHO_TAIL_S * (not self.full_duplex)
        if self._muted:
            self._forget_leftover(announce_again=True)
        elif self._recovery.leftover:
            self._window = Window(opens, opens + PICK_UP_AFTER_S)
        elif self.question or reply.kind is Kind.RECOVERY:
            self._window = Window(opens, self._silence_ends(opens))
        elif (
            reply.script and reply.kind in (Kind.ANSWER, Kind.APOLOGY) and self._manners.follow_up_s
        ):
            self._window = Window(opens, opens + self._manners.follow_up_s)
        if self._turn and self._turn.standing is Standing.TENTATIVE:
            self._turn.standing = Standing.HOLDING

    def _cut(self) -> None:
        if reply := self._replies.current:
            self._recovery.leftover = self._recovery.leftover or reply.leftover()
            self.question = reply.question or self.question
            self._replies.end(self._now)

    def _hush(self) -> None:
        self._close_turn()
        self._cut()
        self._forget_leftover(announce_again=True)
        self._window = self._amendable = None

    def _forget_leftover(self, *, announce_again: bool) -> None:
        leftover, self._recovery.leftover = self._recovery.leftover, None
        if (
            announce_again
            and leftover
            and leftover.kind is Kind.ANNOUNCEMENT
            and leftover.sentences
        ):
            self._notices.waiting.appendleft(" ".join(leftover.sentences))

    def _pressed(self) -> None:
        if self._replies.current or (self._window and self._window.woken):
            self._cut()
            self._forget_leftover(announce_again=False)
            self._hush()
            self.question = None
        elif self._audible and not self._muted:
            self._summon(woke_at=None)

    def _set_muted(self, muted: bool) -> None:
        if muted and not self._muted:
            self._person.ended(self._now)
            self._close_turn()
            self._window = None
            self._replies.resume(self._now)
            if not self._replies.current:
                self._recovery.pick_up(self._now, firmly=False)
        self._muted = muted

    def _performed(self, number: int, trouble: str | None) -> None:
        reply = self._replies.numbered(number)
        if reply and trouble:
            self._reply_failed(number, trouble)
        elif reply:
            reply.performed(self._now)
        elif trouble:
            self._forget_leftover(announce_again=True)  # It would report success.
            self._replies.feed(Announcement(trouble), self._now)

    def _reply_failed(self, number: int, words: str) -> None:
        reply = self._replies.numbered(number)
        if reply and reply is self._replies.draft:
            self._replies.withdraw("it failed", self._now)
        elif reply:
            self._replies.end(self._now, failed=reply.kind is not Kind.APOLOGY)
            self._hush()
            self.question = None
            if reply.kind is Kind.APOLOGY:
                self._emit(Cue("error"))
            else:
                self._replies.say(
                    Kind.APOLOGY, words, self._now, typed=reply.typed and not reply.told
                )
