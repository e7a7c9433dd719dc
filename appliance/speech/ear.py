"""The part that hears. Sound goes on the tape, and each model reads from there at its own pace."""

import logging
from functools import partial

from appliance.audio.duplex import Duplex
from appliance.audio.echo import LONGEST_DELAY_S, Canceller, Reference, is_own_echo
from appliance.audio.pcm import BLOCK, RATE, Reframer, Samples, to_int16
from appliance.audio.tape import Tape, Track
from appliance.conversation import Tell
from appliance.floor.commands import HearingCommand, Listen, StopListening, Transcribe
from appliance.floor.events import Guessed, HearingFailed, Transcribed, Woke
from appliance.floor.reading import Reading
from appliance.loop import Lane, Loop
from appliance.speech import activity, wake
from appliance.speech.recogniser import Recogniser, Take
from appliance.speech.stop_word import StopWord

log = logging.getLogger(__name__)

WAKE_WORD_S = 1.1  # Recognition starts this far before a detection, so as to lose no word.
WAKE_REST_S = 1  # The end of a wake word can score again.
WAKE_LEAD_IN = 2 * wake.CHUNK  # What the detector gets of the stillness before a sound.
FEED = 3 * BLOCK


class Ear:
    tell: Tell

    def __init__(self, recogniser: Recogniser, wake_word: wake.WakeWord | None, loop: Loop) -> None:
        self.lane = Lane(loop, "hearing")
        self._wake_lane = Lane(loop, "wake word")
        self._recogniser, self._wake_word = recogniser, wake_word
        self._stop_word = StopWord(recogniser)
        self._activity = activity.VoiceActivity()
        self._tape = Tape()
        self._blocks = Reframer(BLOCK)
        self._reference = Reference()
        self._canceller: Canceller | None = None
        self._muted = False
        self._listen: Listen | None = None
        self._take: Take | None = None
        self._decoding = self._spotting = False
        self._take_start = self._decoded = self._spotted = self._watched = self._may_wake_from = 0

    def warm_up(self) -> None:
        self._recogniser.warm_up()

    def close(self) -> None:
        self._drop_take()

    def cancel_echo(self, duplex: Duplex) -> None:
        gentle = duplex.mode == "half"
        self._canceller = Canceller(gentle) if duplex.aec == "software" else None

    def mute(self, on: bool) -> None:
        if on and not self._muted:
            self.forget()
        self._muted = on

    def forget(self) -> None:
        self._tape.erase()
        self._activity.reset()
        self._reference = Reference()
        self._spotted = self._tape.end
        if self._wake_word:
            self._wake_lane.run(self._wake_word.reset, lambda _: None, self._spotting_failed)

    def played(self, samples: Samples) -> None:
        if not self._muted:
            self._reference.played(samples)

    def captured(self, samples: Samples, ended_at: float) -> None:
        if self._muted:
            return
        tape = self._tape
        for raw in self._blocks(samples):
            played = self._reference.take()
            cleaned = self._canceller(raw, played) if self._canceller else raw
            at = ended_at - len(self._blocks.held) / RATE
            tape.record(cleaned, raw, played, at)
            if tape.end - self._watched >= activity.FRAME:
                frame = tape.since(self._watched)[: activity.FRAME]
                self._watched += activity.FRAME
                if change := self._activity.hear(frame, tape.time(self._watched)):
                    self.tell(change)
        self._spot()
        self._decode()

    def obey(self, command: HearingCommand) -> None:
        match command:
            case Listen(woke_at=woke_at):
                self._drop_take()
                start = woke_at - WAKE_WORD_S if woke_at else command.since - command.lead_in_s
                self._take_start = self._decoded = self._tape.position(start)
                self._listen = command
                self._take = Take(command.context, woke_at and WAKE_WORD_S, command.stop_only)
            case Transcribe() if self._take and self._listen:
                self._transcribe(self._listen, self._take)
            case StopListening():
                self._drop_take()

    def _drop_take(self) -> None:
        if self._take:
            self._take.abandoned = True
        self._take = self._listen = None

    def _decode(self) -> None:
        take, listen = self._take, self._listen
        if self._decoding or not (take and listen) or self._tape.end - self._decoded < FEED:
            return

        def fed(guess: Reading | None) -> None:
            self._decoding = False
            if guess:
                self.tell(Guessed(listen.take, guess))

        sound, self._decoded = self._tape.since(self._decoded), self._tape.end
        self._decoding = True
        work = partial(self._recogniser.feed, take, sound)
        self.lane.run(work, fed, partial(self._decoding_failed, listen.take))

    def _transcribe(self, listen: Listen, take: Take) -> None:
        tape, start, number = self._tape, self._take_start, listen.take
        rest, raw, cleaned = (
            tape.since(self._decoded),
            tape.since(start, Track.RAW),
            tape.since(start),
        )
        played = tape.since(start - round(LONGEST_DELAY_S * RATE), Track.PLAYED)
        self._listen = None

        def work() -> Reading:
            # After the wake word, and for "stop", echo under the words is to be expected.
            if not (take.woke_s or take.stop_only) and is_own_echo(raw, cleaned, played):
                return Reading(echo=True)
            self._recogniser.feed(take, rest)
            reading = self._recogniser.finish(take)
            if take.stop_only and not reading.stop:
                return (
                    self._stop_word.hear(to_int16(cleaned).tobytes(), listen.own_words) or reading
                )
            return reading

        self.lane.run(
            work,
            lambda reading: self.tell(Transcribed(number, reading)),
            partial(self._decoding_failed, number),
        )

    def _decoding_failed(self, number: int, error: Exception) -> None:
        log.error("Recognition failed", exc_info=error)
        self._decoding = False
        self.tell(HearingFailed(number))

    def _spot(self) -> None:
        if self._activity.still:
            self._spotted = max(self._spotted, self._tape.end - WAKE_LEAD_IN)
            return
        if self._spotting or not self._wake_word or self._tape.end - self._spotted < wake.CHUNK:
            return
        self._spotted = max(self._spotted, self._tape.end - 2 * RATE)  # Stale sound wakes nothing.
        chunk = self._tape.since(self._spotted)[: wake.CHUNK]
        self._spotted += wake.CHUNK
        self._spotting = True
        then = partial(self._spotted_up_to, self._spotted)
        self._wake_lane.run(partial(self._wake_word.hear, chunk), then, self._spotting_failed)

    def _spotted_up_to(self, position: int, phrase: str | None) -> None:
        self._spotting = False
        if phrase is not None and position >= self._may_wake_from:
            self._may_wake_from = position + WAKE_REST_S * RATE
            self.tell(Woke(phrase, self._tape.time(position)))
        self._spot()

    def _spotting_failed(self, error: Exception) -> None:
        log.error("The wake word model failed", exc_info=error)
        self._spotting = False
