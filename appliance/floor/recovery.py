"""What to do when a turn comes back empty."""

from appliance.floor.commands import Emit, Report
from appliance.floor.manners import EmptyTurn
from appliance.floor.replies import Replies
from appliance.floor.reply import Kind, Leftover
from appliance.floor.timing import Timing

MISSED_THAT = "Sorry, I missed that."
SAY_AGAIN = "What did you say?"


class Recovery:
    def __init__(self, manners: EmptyTurn, replies: Replies, emit: Emit) -> None:
        self.leftover: Leftover | None = None  # Of the reply that the present turn cut.
        self.greeting_owed = False
        self._manners, self._replies, self._emit = manners, replies, emit
        self._in_a_row = 0

    def words_came(self) -> None:
        self._in_a_row, self.greeting_owed = 0, False

    def recover(self, now: float) -> bool:
        """Ask for a repeat, if the settings and the cap allow it."""
        interrupted = self.leftover is not None or self.greeting_owed
        prompt = self._manners.interrupted_prompt if interrupted else self._manners.idle_prompt
        allowed = self._in_a_row < self._manners.max_consecutive_recoveries
        kind = "interrupted" if interrupted else "idle"
        self._emit(Report("empty_turn", {"kind": kind, "recovered": bool(prompt) and allowed}))
        if not prompt or not allowed:
            return False
        self._in_a_row += 1
        question = self.leftover and self.leftover.question
        self._replies.recover(
            prompt, f"{MISSED_THAT} {question.text if question else SAY_AGAIN}", now
        )
        if question and self.leftover and self.leftover.sentences == (question.text,):
            self.leftover = None
        return True

    def pick_up(self, now: float, *, firmly: bool) -> bool:
        """Carry on with the reply that was cut, if there is one."""
        leftover, self.leftover = self.leftover, None
        if leftover and leftover.unanswered:
            reply = self._replies.answer(leftover.unanswered, None, Timing(now), typed=False)
        elif leftover and leftover.sentences and leftover.kind is not Kind.RING:
            text = " ".join(leftover.sentences)
            reply = self._replies.say(leftover.kind, text, now, leftover.question)
        else:
            return False
        reply.firm = firmly
        return True
