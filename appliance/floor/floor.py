"""The floor: who may speak, and what becomes of what they say.

Events only update the facts: the person, the turn, the reply, the window in which speech needs no
wake word. After each one `_settle` acts on whatever now holds, so the order in which events arrive
matters as little as it can. The published state is derived from those facts and cannot drift.
"""

import math

from appliance.floor import events
from appliance.floor.attention import Attention, Window
from appliance.floor.commands import Command, Cue, Report
from appliance.floor.history import History, Utterance
from appliance.floor.items import Announcement, Item, Shutdown, TurnOpened
from appliance.floor.manners import Manners
from appliance.floor.notices import Notices
from appliance.floor.reading import Context, Question, Reading
from appliance.floor.recovery import Recovery, ask_again
from appliance.floor.replies import Replies
from appliance.floor.reply import Kind, Reply
from appliance.floor.states import TRANSITIONS, State
from appliance.floor.timing import Timing
from appliance.floor.turn import Standing, Turn

APOLOGY = "Sorry, something went wrong."
SOFTWARE_GRACE_S = 0.35
AMEND_WITHIN_S = 1
PICK_UP_AFTER_S = 4
QUESTION_STANDS_S = 30  # Past its window, for an answer that is typed or follows the wake word.
ECHOES_THAT_PROVE_A_LEAK = 2


class Floor:
    def __init__(self, manners: Manners) -> None:
        self.state = State.IDLE
        self.full_duplex = False
        self.history = History()
        self.question: Question | None = None
        self._manners = manners
        self._out: list[Command] = []
        self._emit = emit = self._out.append
        self._attention = Attention(emit)
        self._person = self._attention.person
        self._notices = notices = Notices(emit)
        self._replies = Replies(manners.max_reply_sentences, self.history, notices, emit)
        self._recovery = Recovery(
            manners.empty_turn, self._replies, notices.waiting.appendleft, emit
        )
        self._amendable: Reply | None = None
        self._now = self._idle_since = -math.inf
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
    def ringing(self) -> bool:
        return self._notices.ringing

    @property
    def free(self) -> bool:
        turn, window = self._attention.turn, self._attention.window
        in_hand = self._replies.current or self._recovery.leftover or turn
        return not (in_hand or self._person.speaking or (window and window.awaited))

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
        now, turn, replies = self._now, self._attention.turn, self._replies
        match event:
            case events.Tick():
                self._age()
            case events.SpeechBegan(at) if not self._muted:
                self._person.began(at)
            case events.SpeechEnded(at):
                self._person.ended(at)
            case events.Claimed(claim):
                self._person.claim(claim, now)
            case events.Released(claim):
                self._person.release(claim)
            case events.Woke(phrase, at) if not (self._muted or replies.is_saying(phrase, now)):
                self._emit(Report("wake", {"phrase": phrase}))
                self._summon(woke_at=at)
            case events.Guessed(take, reading) | events.Transcribed(take, reading) if turn:
                turn.hear(take, reading, now, final=isinstance(event, events.Transcribed))
            case events.HearingFailed(take) if turn and turn.listen.take == take:
                self._hearing_failed(turn)
            case events.Hush():
                self._hush()
            case events.Typed(reading):
                self._close_turn()
                # Talk that was already going on is not an interruption of this reply.
                self._attention.disregard_before(self._person.claimed_since(now))
                self._accept(reading, None)
            case events.Pressed():
                self._pressed()
            case Item() | Announcement():
                replies.feed(event, now)
            case events.Performed(number, trouble):
                self._performed(number, trouble)
            case events.ReplyFailed(number):
                self._reply_failed(number, APOLOGY)
            case events.Sounding(number, index, at):
                replies.sounding(number, index, at)
            case events.Sounded(number, index, at) if reply := replies.numbered(number):
                reply.sounded(index, at)
            case events.KitchenChanged(rings, muted):
                replies.withdraw("the kitchen changed", now)
                self._notices.set_rings(rings, now)
                self._set_muted(muted)
            case events.SoundReady(full_duplex, hardware_aec):
                usual_s, chosen_s = (
                    SOFTWARE_GRACE_S * (not hardware_aec),
                    self._manners.barge_in_grace_s,
                )
                self._grace_s = usual_s if chosen_s is None else chosen_s
                self._audible, self.full_duplex, self._echoes = True, full_duplex, 0
            case events.SoundLost():
                self._audible = False
                self._person.ended(now)
                self._hush()
            case events.Started() if self._manners.greeting:
                self._recovery.greeting_owed = True
                if self._audible and self.free:
                    replies.say(Kind.GREETING, self._manners.greeting, now)
            case Shutdown():
                self._hush()
                replies.feed(event, now)
                self._shut_down = True

    def _settle(self) -> None:
        now, attention, replies = self._now, self._attention, self._replies
        self._watch_for_speech()
        if attention.turn:
            self._follow_turn(attention.turn)
        if replies.current:
            self._follow_reply(replies.current)
        if (closed := attention.follow_window(now)) and (closed.woken or closed.stirred):
            self._empty_turn(closed.woken)
        busy = replies.current or attention.listening or self._person.claimed or replies.acting
        if self._audible and not busy and self._recovery.leftover:
            self._recovery.pick_up(self._recovery.leftover, now)
        if self._audible and self.free and (notice := self._notices.next_due(now)):
            attention.window = None
            replies.say(*notice, now)
        self._notices.ring(now, free=self.free, busy=bool(replies.current or attention.listening))

    def _publish_state(self) -> None:
        if reply := self._replies.current:
            state = State.THINKING if reply.first_sound is None else State.SPEAKING
        else:
            state = State.LISTENING if self._attention.listening else State.IDLE
        if state is not self.state:
            self._emit(Report("floor", {"state": state, "why": TRANSITIONS[self.state, state]}))
            self.state, self._idle_since = state, self._now

    def _age(self) -> None:
        self._person.age(self._now)
        self._replies.age(self._now)
        self.history.age(self._now)
        if self.state is State.IDLE and self._now - self._idle_since > QUESTION_STANDS_S:
            self.question = None

    # The person's turn.

    def _watch_for_speech(self) -> None:
        attention, onset, reply = self._attention, self._person.onset, self._replies.current
        if onset is None or self._person.claimed or attention.holding:
            return
        turn, window = attention.turn, attention.window
        if window and window.admits(onset, self._now, self.full_duplex):
            clipped = not self.full_duplex and onset < window.opens
            if not self.full_duplex:
                attention.disregard_before(window.opens)
            self._open_turn(Standing.HOLDING, onset).clipped = clipped
        elif reply and self._yields_to_speech(reply, onset):
            if not turn or turn.standing is Standing.SPOTTING:
                self._replies.pause(self._now)
                self._open_turn(Standing.TENTATIVE, onset)
        elif not turn and (reply or self._notices.ringing):
            self._open_turn(Standing.SPOTTING, onset)

    def _yields_to_speech(self, reply: Reply, onset: float) -> bool:
        if reply is self._amendable and reply.crossed_with(onset):
            return True
        in_grace = self._grace_s and self._now < (reply.first_sound or -math.inf) + self._grace_s
        return self.full_duplex and not reply.firm and not in_grace

    def _open_turn(self, standing: Standing, onset: float, woke_at: float | None = None) -> Turn:
        earlier, reply = self._amendable, self._replies.current
        fresh = earlier and (
            onset - (earlier.first_sound or onset) <= AMEND_WITHIN_S
            if self.full_duplex
            else earlier.crossed_with(onset)
        )
        context = Context(
            (reply and reply.question) or self.question,
            earlier.reading if earlier and fresh and not woke_at else None,
        )
        self._replies.feed(TurnOpened(), self._now)
        own_words = reply.at_hand if reply else ""
        return self._attention.open_turn(standing, onset, context, own_words, woke_at)

    def _summon(self, woke_at: float | None) -> None:
        self._cut()
        self._close_turn()
        closes = self._now + (self._manners.silence_timeout_s or math.inf)
        self._attention.window = Window(self._now, closes, woken=True, awaited=True, cue_owed=True)
        self._open_turn(Standing.HOLDING, self._now, woke_at)

    def _follow_turn(self, turn: Turn) -> None:
        now = self._now
        if turn.follow(self._person, now, self._manners.max_turn_s):
            self._replies.withdraw("the person carried on", now)
        if turn.interrupts:
            self._cut()
            turn.standing = Standing.HOLDING
        if turn.over(now, self.full_duplex):
            self._conclude(turn)
        elif turn.stalled(now):
            self._hearing_failed(turn)
        elif self._manners.speculation and turn.use_draft(self._replies.drafted):
            self._replies.speculate(turn.reading, self._amended(turn.reading), now)

    def _conclude(self, turn: Turn) -> None:
        reading, window = turn.reading, self._attention.window
        if turn.standing is Standing.SPOTTING:
            wanted = reading.stop and not self._replies.is_saying(reading.text, self._now)
        else:
            wanted = not turn.blank and (reading.taken or bool(window and window.woken))
        if wanted and (reading.stop or not turn.clipped):
            self._accept(reading, turn)
            return
        self._close_turn()
        if reading.echo:
            self._heard_itself()
        if wanted:  # The end of "twenty five" would pass for "five".
            self._attention.window = None
            self._replies.say(Kind.RECOVERY, ask_again(self.question), self._now)
        elif turn.standing is not Standing.HOLDING:
            self._replies.resume(self._now)
        elif window:
            window.stirred |= not reading.echo
        elif not (reading.echo or reading.backchannel):
            self._empty_turn(woken=False)

    def _accept(self, reading: Reading, turn: Turn | None) -> None:
        """Answer a spoken turn or, with none, a typed one."""
        now = self._now
        began, ended = (turn.began, turn.quiet_since or now) if turn else (now, now)
        self._cut()
        self._recovery.drop_leftover(dismissed=reading.stop)
        self._attention.window, self.question, self._echoes = None, None, 0
        if reading.text:
            self._recovery.words_came()
            self.history.record(Utterance("person", reading.text, began, ended))
            self._emit(Report("transcript", {"text": reading.text, "typed": not turn}))
        timing = turn.timing(now, self.full_duplex) if turn else Timing(now)
        reply = self._replies.answer(reading, self._amended(reading), timing, typed=not turn)
        self._close_turn()
        final = not turn or reading.stop or reading.irreversible or not reading.taken
        self._amendable = None if final else reply

    def _amended(self, reading: Reading) -> int | None:
        return self._amendable.number if self._amendable and reading.amends else None

    def _close_turn(self) -> None:
        self._replies.withdraw("the turn ended", self._now)
        self._attention.close_turn()

    def _hearing_failed(self, turn: Turn) -> None:
        self._close_turn()
        self._person.ended(self._now)  # Or the same speech would fail again at once.
        if turn.standing is Standing.HOLDING:
            self._apologise(APOLOGY)
        self._replies.resume(self._now)

    def _heard_itself(self) -> None:
        self._echoes += 1
        if self.full_duplex and self._echoes >= ECHOES_THAT_PROVE_A_LEAK:
            self.full_duplex = False
            self._emit(Report("echo_leak"))

    def _empty_turn(self, woken: bool) -> None:
        self._amendable = None
        if not self._recovery.recover(self._now) and woken and not self._recovery.leftover:
            self._emit(Cue("close"))

    def _pressed(self) -> None:
        window = self._attention.window
        if self._replies.current or (window and window.woken):
            self._hush()
            self._recovery.drop_leftover(dismissed=True)
            self.question = None
        elif self._audible and not self._muted:
            self._summon(woke_at=None)

    def _set_muted(self, muted: bool) -> None:
        if muted and not self._muted:
            self._person.ended(self._now)
            self._close_turn()
            self._attention.window = None
            self._replies.resume(self._now)
        self._muted = muted

    # The device's turn.

    def _follow_reply(self, reply: Reply) -> None:
        if reply.finished or (reply.told and not self._audible):
            self.question = reply.question or self.question
            self._replies.end(self._now)
            if self._audible and not self._muted:
                self._listen_on(reply)
            if reply.kind is Kind.GREETING:
                self._recovery.greeting_owed = False
        elif reply.stalled(self._now):
            self._reply_failed(reply.number, APOLOGY)

    def _listen_on(self, reply: Reply) -> None:
        attention, opens = self._attention, reply.last_sound or self._now
        if self._recovery.leftover:
            attention.window = Window(opens, opens + PICK_UP_AFTER_S, awaited=True)
        elif reply.question or reply.kind is Kind.RECOVERY:
            closes = opens + (self._manners.silence_timeout_s or math.inf)
            attention.window = Window(opens, closes, awaited=True)
        elif reply.invites_more and self._manners.follow_up_s:
            attention.window = Window(opens, opens + self._manners.follow_up_s)
        if attention.turn and attention.turn.standing is Standing.TENTATIVE:
            attention.turn.standing = Standing.HOLDING

    def _cut(self) -> None:
        if reply := self._replies.current:
            self.question = reply.question or self.question
            self._recovery.cut(self._now)

    def _hush(self) -> None:
        """Stop speaking and listening. Only an announcement will be picked up again."""
        self._close_turn()
        self._cut()
        self._attention.window = self._amendable = None
        if (leftover := self._recovery.leftover) and leftover.kind is not Kind.ANNOUNCEMENT:
            self._recovery.drop_leftover()

    def _performed(self, number: int, trouble: str | None) -> None:
        if trouble and self._replies.numbered(number):
            self._reply_failed(number, trouble)
            return
        self._replies.performed(number, trouble, self._now)
        if trouble:
            self._recovery.drop_leftover()  # It would report success.
            self._replies.feed(Announcement(trouble), self._now)

    def _reply_failed(self, number: int, words: str) -> None:
        reply = self._replies.numbered(number)
        if reply and reply is self._replies.draft:
            self._replies.withdraw("it failed", self._now)
        elif reply and reply.kind is Kind.APOLOGY:
            self._replies.end(self._now)
            self._hush()
            self._emit(Cue("error"))
        elif reply:
            self._replies.end(self._now, failed=True)
            self._apologise(words, typed=reply.typed and not reply.told)

    def _apologise(self, words: str, *, typed: bool = False) -> None:
        self._hush()
        self._recovery.drop_leftover()
        self.question = None
        self._replies.say(Kind.APOLOGY, words, self._now, typed=typed)
