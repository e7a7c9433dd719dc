"""What becomes of a reply that was cut, and of a turn that comes back empty."""

from collections.abc import Callable

from appliance.floor.commands import Emit, Report
from appliance.floor.manners import EmptyTurn
from appliance.floor.reading import Question
from appliance.floor.replies import Replies
from appliance.floor.reply import Kind, Leftover
from appliance.floor.timing import Timing

MISSED_THAT = "Sorry, I missed that."
SAY_AGAIN = "What did you say?"


def ask_again(question: Question | None) -> str:
    return f"{MISSED_THAT} {question.text if question else SAY_AGAIN}"


class Recovery:
    def __init__(
        self, manners: EmptyTurn, replies: Replies, requeue: Callable[[str], None], emit: Emit
    ) -> None:
        self.leftover: Leftover | None = None  # Of the reply that the present turn cut.
        self.greeting_owed = False
        self._manners, self._replies, self._requeue, self._emit = manners, replies, requeue, emit
        self._in_a_row = 0
        self._exhausted = False

    def cut(self, now: float) -> None:
        if reply := self._replies.current:
            self.leftover = self.leftover or reply.leftover()
            self._replies.end(now)

    def drop_leftover(self, *, dismissed: bool = False) -> None:
        """The rest of an announcement is still owed, unless the person dismissed it."""
        leftover, self.leftover, self._exhausted = self.leftover, None, False
        if leftover and leftover.kind is Kind.ANNOUNCEMENT and leftover.text and not dismissed:
            self._requeue(leftover.text)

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
            self._exhausted = self.leftover is not None
            return False
        self._in_a_row += 1
        question = self.leftover.question if self.leftover else None
        self._replies.recover(prompt, ask_again(question), now)
        if question and self.leftover and self.leftover.text == question.text:
            self.leftover = None
        return True

    def pick_up(self, leftover: Leftover, now: float) -> None:
        firm, self.leftover, self._exhausted = self._exhausted, None, False
        if leftover.unanswered:
            self._replies.answer(leftover.unanswered, None, Timing(now), typed=False)
        elif leftover.text and leftover.kind is not Kind.RING:
            self._replies.say(leftover.kind, leftover.text, now, leftover.question)
        if self._replies.current:
            self._replies.current.firm = firm  # Or a radio could cut the same sentence for ever.
