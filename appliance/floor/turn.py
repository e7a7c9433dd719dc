"""One stretch of the person's speech, and deciding when it is over.

The transcript is asked for early, and is then only a better guess: the wait follows from its
closure, and if the person carries on, the whole turn is recognised again as a new take.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto

from appliance.floor.commands import Emit, Listen, Transcribe
from appliance.floor.presence import Presence
from appliance.floor.reading import Closure, Reading
from appliance.floor.timing import Timing

# Quiet that ends a turn, in full and in half duplex. Full duplex can be hasty, because a person
# who carries on is still heard and amends the request.
WAITS_S = {
    Closure.CLOSED: (0.15, 0.2),
    Closure.OPEN: (0.17, 0.3),
    Closure.UNKNOWN: (0.7, 0.7),
    Closure.UNFINISHED: (1.6, 1.6),
}
IRREVERSIBLE_WAIT_S = 0.6
TRANSCRIBE_WHOLE_S = 0.13  # Quiet before asking for the transcript of what seems a whole request.
TRANSCRIBE_OTHER_S = 0.25
CUT_AFTER_S = 0.5  # Of speech over a reply.
MOST_DRAFTS = 6
LONGEST_SPOT_S = 3
RECOGNISER_STALL_S = 15


class Standing(Enum):
    HOLDING = auto()  # The person has the floor.
    TENTATIVE = auto()  # A reply is paused until we know whether this is an interruption.
    SPOTTING = auto()  # Only a bare "stop" will count.


class Turn:
    def __init__(
        self, listen: Listen, standing: Standing, takes: Iterator[int], emit: Emit
    ) -> None:
        self.listen = listen
        self.standing = standing
        self.began = listen.since
        self.reading = Reading()
        self.spoken_s = 0.0
        self.quiet_since: float | None = None
        self.transcribed_at: float | None = None
        self.clipped = False  # Its start was lost under the device's own voice.
        self._drafted: list[Reading] = []
        self._asked_at: float | None = None
        self._overlong = False
        self._earlier_speech_s = 0.0
        self._speech_from = listen.since
        self._takes, self._emit = takes, emit
        emit(listen)

    def hear(self, take: int, reading: Reading, now: float, *, final: bool) -> None:
        if take == self.listen.take and self.transcribed_at is None:
            self.reading = reading
            self.transcribed_at = now if final else None

    def follow(self, person: Presence, now: float, longest_s: float) -> bool:
        """Keep up with the person. True if they have just resumed speaking."""
        if self.standing is Standing.SPOTTING:
            longest_s = LONGEST_SPOT_S
        self._overlong = now - self.began > longest_s
        speaking = person.speaking and not self._overlong
        resumed = speaking and self.quiet_since is not None
        if resumed:
            self._resume(now if person.onset is None else person.onset)
        elif not speaking and self.quiet_since is None:
            self.quiet_since = now if person.speaking else max(person.quiet_since, self.began)
        until = now if self.quiet_since is None else self.quiet_since
        self.spoken_s = self._earlier_speech_s + until - self._speech_from
        if self._asked_at is None and self._quiet_for(
            TRANSCRIBE_WHOLE_S if self.reading.whole else TRANSCRIBE_OTHER_S, now
        ):
            self._asked_at = now
            self._emit(Transcribe(self.listen.take))
        return resumed

    @property
    def interrupts(self) -> bool:
        """Whether speech over a reply has shown itself to be meant."""
        reading = self.reading
        if self.standing is not Standing.TENTATIVE or reading.backchannel or reading.echo:
            return False
        return reading.taken or self.spoken_s >= CUT_AFTER_S

    def use_draft(self, already_drafted: Callable[[Reading], bool]) -> bool:
        """Whether the words so far deserve one of this turn's drafts."""
        reading = self.reading
        deserved = (
            self.standing is Standing.HOLDING
            and reading.taken
            and (reading.whole or self.transcribed_at is not None)
            and len(self._drafted) < MOST_DRAFTS
            and not (self.blank or already_drafted(reading))
            and not (self._drafted and self._drafted[-1] is reading)
        )
        self._drafted += [reading] * deserved
        return deserved

    def wait_s(self, full_duplex: bool) -> float:
        reading = self.reading
        if self.blank or (self.standing is Standing.SPOTTING and not reading.stop):
            return 0
        if self.standing is Standing.TENTATIVE and reading.closure is Closure.UNKNOWN:
            return 0
        wait_s = WAITS_S[reading.closure][not full_duplex]
        return max(wait_s, IRREVERSIBLE_WAIT_S * reading.irreversible)

    def over(self, now: float, full_duplex: bool) -> bool:
        return self.transcribed_at is not None and self._quiet_for(self.wait_s(full_duplex), now)

    def timing(self, now: float, full_duplex: bool) -> Timing:
        quiet_s = now - (self.quiet_since or now)
        recognition_s = max(
            0.0, quiet_s - (now - (self.transcribed_at or now)) - self.wait_s(full_duplex)
        )
        return Timing(now, quiet_s - recognition_s, recognition_s)

    def stalled(self, now: float) -> bool:
        waiting = self._asked_at is not None and self.transcribed_at is None
        return waiting and now - (self._asked_at or 0) > RECOGNISER_STALL_S

    @property
    def blank(self) -> bool:
        return not self.reading.text or self.reading.backchannel or self.reading.echo

    def _quiet_for(self, seconds: float, now: float) -> bool:
        return self.quiet_since is not None and (
            self._overlong or now - self.quiet_since >= seconds
        )

    def _resume(self, at: float) -> None:
        self._earlier_speech_s, self._speech_from = self.spoken_s, at
        self.quiet_since, self.reading = None, Reading(self.reading.text)
        if self._asked_at is not None:
            self._asked_at = self.transcribed_at = None
            self.listen = replace(self.listen, take=next(self._takes))
            self._emit(self.listen)
