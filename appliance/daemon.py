"""`appliance run`: wiring only."""

import contextlib
import fcntl
import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from appliance import journal
from appliance.assembly import Appliance
from appliance.audio.devices import Devices
from appliance.audio.sound_card import SoundCard
from appliance.config import Config
from appliance.control.desk import Desk
from appliance.control.server import ControlServer
from appliance.floor.commands import Report
from appliance.kitchen.clock import system_clock
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.store import Store
from appliance.loop import RealLoop
from appliance.panel.controls import Controls
from appliance.panel.display import Display
from appliance.panel.lights import open_lights
from appliance.speech.models import load_models
from appliance.speech.wake import phrase_of

TICK_S = 0.05  # When no sound is arriving to set the pace.


def run(config: Config, events_file: Path | None) -> None:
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
        keeper = Keeper(Store(config.state_dir / "kitchen.sqlite"), system_clock(), loop)
        appliance = Appliance(config, models, keeper, loop)
        conversation = appliance.conversation
        sound_card = SoundCard(Devices(config.audio), appliance, loop)
        display = Display(partial(open_lights, config.panel), config.panel.brightness)
        controls = Controls(
            config.panel,
            conversation.claim_user_turn,
            press=lambda: loop.post(appliance.press),
            set_muted=lambda on: loop.post(partial(appliance.set_muted, on)),
        )
        server = ControlServer(config.state_dir, Desk(appliance))
        for part in (display, controls, sound_card, conversation, server):
            stack.callback(part.close)

        def rehearse(report: Report) -> None:
            if report.event == "sound":  # Only now is the speaker's rate known.
                appliance.rehearse()

        conversation.listeners += [display, rehearse]
        conversation.listeners += [journal.off_the_loop(loop, writer) for writer in writers]
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.stop())
        # The sound callbacks need the interpreter promptly, and a full collection is a long pause.
        sys.setswitchinterval(0.001)
        gc.freeze()
        appliance.start(sound_card.start)
        loop.run(appliance.tick, TICK_S)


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
