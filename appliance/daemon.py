"""`appliance run`: wiring only."""

import contextlib
import fcntl
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from appliance import journal, recorder
from appliance.assembly import Appliance
from appliance.audio.devices import Devices
from appliance.audio.sound_card import SoundCard
from appliance.config import Config
from appliance.control.desk import Desk
from appliance.control.server import ControlServer
from appliance.floor.commands import Report
from appliance.kitchen import store
from appliance.kitchen.clock import system_clock
from appliance.kitchen.keeper import Keeper
from appliance.loop import RealLoop
from appliance.panel.controls import Controls
from appliance.panel.display import Display
from appliance.panel.lights import open_lights
from appliance.service.notify import Notifier
from appliance.service.reload import Reloader
from appliance.speech.models import load_models
from appliance.speech.wake import phrase_of

log = logging.getLogger(__name__)

TICK_S = 0.05  # When no sound is arriving to set the pace.
STUCK_S = 120  # No job on a lane has reason to take this long.


def run(config: Config, config_file: Path | None, events_file: Path | None) -> None:
    _own(config)
    loop = RealLoop()
    with contextlib.ExitStack() as stack:
        writers: list[Callable[[Report, float], None]] = [journal.log_report]
        if events_file:
            writers.append(partial(journal.write_event, journal.create(events_file)))
        models = load_models(config)
        if sys.stdout.isatty():
            terminal = journal.Terminal(phrase_of(Path(config.wake.words[0])))
            writers.append(stack.enter_context(contextlib.closing(terminal)))
        keeper = Keeper(store.Store(config.state_dir / store.FILE), system_clock(), loop)
        reloader = Reloader(config, config_file, lambda: keeper.trouble, loop.stop)
        appliance = Appliance(config, models, keeper, loop)
        conversation = appliance.conversation
        sound_card = SoundCard(Devices(config.audio), appliance, loop)
        notifier = Notifier(loop.now, lambda: sound_card.alive and loop.longest_job_s < STUCK_S)
        display = Display(partial(open_lights, config.panel), config.panel.brightness)
        controls = Controls(
            config.panel,
            conversation.claim_user_turn,
            press=lambda: loop.post(appliance.press),
            set_muted=lambda on: loop.post(partial(appliance.flip_mute_switch, on)),
        )
        turns = recorder.Recorder(
            config.state_dir / recorder.FOLDER, config.privacy.keep_turns, loop
        )
        for part in (display, controls, sound_card, keeper, conversation):
            stack.callback(part.close)
        try:
            stack.callback(ControlServer(config.state_dir, Desk(appliance, reloader.request)).close)
        except OSError as error:  # A full or read-only disk, which must not stop the voice.
            log.warning("Commands such as `appliance status` will not work: %s", error.strerror)

        def rehearse(report: Report) -> None:
            if report.event == "sound":  # Only now is the speaker's rate known.
                appliance.rehearse()

        def tick() -> None:
            appliance.tick()
            notifier.tick()

        def stop(*_: object) -> None:
            reloader.cancel()
            loop.stop()

        appliance.taps.append(turns.captured)
        conversation.listeners += [display, rehearse, notifier, turns]
        conversation.listeners += [journal.off_the_loop(loop, writer) for writer in writers]
        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        signal.signal(signal.SIGHUP, stop if sys.stdout.isatty() else reloader.on_signal)
        # The sound callbacks need the interpreter promptly, and a full collection is a long pause.
        sys.setswitchinterval(0.001)
        gc.freeze()
        appliance.start(sound_card.start)
        loop.run(tick, TICK_S)
    if reloader.wanted:
        notifier.reloading()
        reloader.start_afresh()


def _own(config: Config) -> None:
    """Hold the state folder for the life of the process."""
    try:
        config.state_dir.mkdir(0o750, parents=True, exist_ok=True)
        fcntl.flock(os.open(config.state_dir, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        problem = f"another appliance is already running on {config.state_dir}"
        raise config.trouble(("state_dir",), problem) from None
    except OSError as error:
        raise config.trouble(("state_dir",), f"{config.state_dir}: {error.strerror}") from None
