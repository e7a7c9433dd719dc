"""The whole appliance short of its sound card, which the daemon and `replay` each supply."""

import time
from collections.abc import Callable
from dataclasses import asdict, replace

from appliance.audio import duplex
from appliance.audio.devices import Endpoint
from appliance.audio.pcm import Samples
from appliance.config import Config
from appliance.conversation import Conversation
from appliance.floor import events
from appliance.floor.commands import Report
from appliance.floor.floor import APOLOGY
from appliance.floor.recovery import MISSED_THAT, SAY_AGAIN
from appliance.health import Health
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.records import Missed, Mute, Ring, Timer, Volume
from appliance.kitchen.state import Kitchen
from appliance.loop import Loop
from appliance.panel.looks import Look, look_of
from appliance.responder import Responder
from appliance.speech.ear import Ear
from appliance.speech.models import Models
from appliance.speech.mouth import Mouth
from appliance.trouble import Trouble

WATCH_EVERY_S = 0.1
STARTING = "Starting"
FLAT = "The microphone is sending pure silence. If it has a mute button, check that."


class Appliance:
    def __init__(self, config: Config, models: Models, keeper: Keeper, loop: Loop) -> None:
        self.config, self.catalogue, self.keeper, self.loop = config, models.catalogue, keeper, loop
        self._ear = Ear(models.recogniser, models.wake_word, loop)
        self._mouth = Mouth(models.voice, loop)
        self.mixer = self._mouth.mixer
        responder = Responder(config, models.catalogue, keeper, loop)
        self.conversation = Conversation(config.turns, loop, self._ear, responder, self._mouth)
        self.conversation.listeners.append(self._notice)
        self._duplex = duplex.choose(config)
        self._fault: str | None = STARTING
        self.taps: list[Callable[[Samples], None]] = []  # Given what is heard, unless muted.
        self._health = Health(keeper, self.conversation, loop.now)
        self._started = time.time()
        self._ready = self._speaker_gone = self._flat_logged = self._switch_closed = False
        self._look: Look | None = None
        self._next_watch = 0.0
        self._muted = keeper.kitchen.the(Mute).on
        keeper.on_change = self._kitchen_changed

    def start(self, open_sound: Callable[[], None]) -> None:
        self._kitchen_changed()
        self._health.start()
        self.conversation.warm_up(then=open_sound)

    def rehearse(self) -> None:
        self._mouth.rehearse([*self.catalogue.phrases, MISSED_THAT, SAY_AGAIN, APOLOGY])

    def tick(self) -> None:
        if self.loop.now() >= self._next_watch:
            self._next_watch = self.loop.now() + WATCH_EVERY_S
            self._pass_time()
            self.keeper.tick()
            self._health.tick()
        self.conversation.tick()

    def connect(self, microphone: Endpoint | None, speaker: Endpoint | None) -> None:
        self._fault = None
        self._health.set("microphone", None)
        self._speaker_returned()
        if microphone and speaker:
            self.conversation.report("sound", microphone=microphone.name, speaker=speaker.name)
        self._set_duplex(duplex.choose(self.config, microphone, speaker))
        if not self._ready:
            self._ready = True
            self.conversation.report("ready")
            self.conversation.tell(events.Started())
        self._show()

    def disconnect(self, why: str) -> None:
        if not self._speaker_gone:
            self._speaker_gone = True
            self._ear.forget()
            self.conversation.tell(events.SoundLost())
        if why != self._fault:
            self._fault = why
            self.conversation.report("fault", why=f"{why}. Waiting for a sound device.")
            self._show()

    def speak_only(self) -> None:
        """After `disconnect`: the fault stands, but there is a speaker."""
        self._speaker_returned()
        self.conversation.tell(events.SoundReady(full_duplex=False))

    def flatline(self, flat: bool, *, suspect: bool) -> None:
        """It listens on regardless. A quiet room may bring this again and again: log it once."""
        self._health.set("microphone", FLAT if flat else None, log=not self._flat_logged)
        self._flat_logged = True
        self._fault = FLAT if flat and suspect else None
        self._show()

    def played(self, samples: Samples) -> None:
        self._ear.played(samples)

    def captured(self, samples: Samples, ended_at: float) -> None:
        if not self._muted:
            for tap in self.taps:
                tap(samples)
        self._ear.captured(samples, ended_at)

    def set_muted(self, on: bool, saved: Callable[[], None] = lambda: None) -> None:
        if self._switch_closed and not on:
            raise Trouble("The mute switch is closed. Only the switch can undo that.")
        kitchen = self.keeper.kitchen
        self.keeper.replace(kitchen if on == self._muted else kitchen.put(Mute(on)), saved)

    def flip_mute_switch(self, closed: bool) -> None:
        self._switch_closed = closed
        self.set_muted(closed)

    def press(self) -> None:
        """The action button: dismiss a ring, or else interrupt, or else talk."""
        stop = events.Typed(replace(self.catalogue.interpreter.read("stop"), text=""))
        self.conversation.tell(stop if self.conversation.floor.ringing else events.Pressed())

    def status(self) -> dict[str, object]:
        kitchen, now = self.keeper.kitchen, self.keeper.now()
        return {
            "floor": self.conversation.floor.state,
            "duplex": asdict(self._duplex),
            "timers": [
                {
                    "name": timer.name,
                    "duration_s": timer.duration_s,
                    "remaining_s": round(timer.remaining_s(now), 1),
                }
                for timer in kitchen.all(Timer)
            ],
            "ringing": [ring.words for ring in kitchen.all(Ring)],
            "volume": kitchen.the(Volume).level,
            "muted": kitchen.the(Mute).on,
            "fault": self._fault,
            "warnings": [words for words in self._health.warnings if words != self._fault],
            "keep_turns": self.config.privacy.keep_turns,
            "started": self._started,
        }

    def _pass_time(self) -> None:
        # A ring that cannot be heard does not grow old, so it is never given up on.
        before = self._with_fresh_rings() if self._speaker_gone else self.keeper.kitchen
        if (after := self.catalogue.pass_time(before, self.keeper.now())) is not before:
            self.keeper.replace(after)

    def _speaker_returned(self) -> None:
        if self._speaker_gone and self.keeper.kitchen.all(Ring):
            self.keeper.replace(self._with_fresh_rings())
        self._speaker_gone = False

    def _with_fresh_rings(self) -> Kitchen:
        kitchen, now = self.keeper.kitchen, self.keeper.now()
        return kitchen.put(*(replace(ring, began=now) for ring in kitchen.all(Ring)))

    def _set_duplex(self, choice: duplex.Duplex) -> None:
        self._duplex = choice
        self._ear.cancel_echo(choice)
        self.conversation.report("duplex", **asdict(choice))
        self.conversation.tell(events.SoundReady(choice.mode == "full", choice.aec == "hardware"))

    def _kitchen_changed(self) -> None:
        kitchen = self.keeper.kitchen
        self._muted = muted = kitchen.the(Mute).on
        self._ear.mute(muted)
        self.mixer.set_volume(kitchen.the(Volume).level)
        rings = {ring.id: ring.words for ring in kitchen.all(Ring)}
        self.conversation.tell(events.KitchenChanged(rings, muted))
        self._show()

    def _notice(self, report: Report) -> None:
        if report.event == "floor":
            self._show()
        elif report.event == "echo_leak":
            self._set_duplex(duplex.after_leak(self.config))

    def _show(self) -> None:
        kitchen = self.keeper.kitchen
        look = look_of(
            self.conversation.floor.state,
            fault=self._fault not in (None, STARTING),
            muted=kitchen.the(Mute).on,
            ringing=bool(kitchen.all(Ring)),
            missed=bool(kitchen.all(Missed)),
        )
        if look is not self._look:
            self._look = look
            self.conversation.report("look", look=look)
