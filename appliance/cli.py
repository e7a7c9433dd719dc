"""The command line. Each command imports what it needs as it runs, so light ones are quick."""

import argparse
import contextlib
import json
import logging
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from appliance.config import Config, load
from appliance.control.client import PATIENCE_S, call, check_text
from appliance.floor.reading import Reading
from appliance.service.logs import start_logging
from appliance.trouble import Trouble


def run(config: Config, args: Namespace) -> None:
    """Run the daemon, first downloading any model that is missing."""
    from appliance import daemon

    daemon.run(config, args.config, args.events)
    # A model may be mid-run on another thread, which the interpreter's own exit would crash into.
    os._exit(0)


def ask(config: Config, args: Namespace) -> None:
    """Take a typed turn. The reply is spoken, and printed."""
    print(call(config.state_dir, "ask", text=check_text(" ".join(args.text))))


def say(config: Config, args: Namespace) -> None:
    """Make an announcement when the floor is free."""
    call(config.state_dir, "say", text=check_text(" ".join(args.text)))


def mute(config: Config, args: Namespace) -> None:
    """Switch the microphone off, or on again with `mute off`."""
    call(config.state_dir, "mute", on=args.state == "on")


def status(config: Config, args: Namespace) -> None:
    """Show what the daemon is doing."""
    state = call(config.state_dir, "status")
    print(json.dumps(state) if args.json else "\n".join(_describe(state)))


def reload(config: Config, _: Namespace) -> None:
    """Have the daemon take up the configuration file, unless something in it is wrong."""
    started = call(config.state_dir, "status")["started"]
    call(config.state_dir, "reload")
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        with contextlib.suppress(Trouble):
            state = call(config.state_dir, "status")
            if state["started"] != started and state["fault"] != "Starting":
                return
        time.sleep(0.2)
    raise Trouble(f"The appliance has not come back after {PATIENCE_S} seconds. See its log.")


def check(config: Config, _: Namespace) -> None:
    """Prove the configuration by loading its models, and show the time zone and the measures."""
    from appliance import locality
    from appliance.speech.models import load_models

    load_models(config)
    print(f"Time zone: {locality.time_zone()}.\n  To change it: {locality.CHANGE_ZONE}")
    print(f"Measures: {locality.measures(config)}.\n  To change them: {locality.CHANGE_MEASURES}")


def doctor(config: Config, _: Namespace) -> None:
    """Try the devices, the models and the clock, and say how to mend what is wrong."""
    from appliance.doctor.examination import examine
    from appliance.doctor.visit import Visit

    visit = Visit(attended=sys.stdin.isatty())
    examine(config, visit)
    sys.exit(visit.failures > 0)


def understand(config: Config, args: Namespace) -> None:
    """Print the meaning of each sound file, or of each line of standard input."""
    from appliance.skills.catalogue import Catalogue

    interpreter = Catalogue(config).interpreter
    if not args.audio:
        _check_vocabulary(config)
        for line in open(0, encoding="utf-8-sig", errors="replace"):  # noqa: SIM115
            _print_meaning(line.strip(), interpreter.read(line))
        return

    from appliance.audio.pcm import read_blocks
    from appliance.understand import Listener

    listener, troubles = Listener(config, interpreter), []
    for path in args.audio:
        try:
            reading = listener.understand(read_blocks(path))
            _print_meaning(reading.text, reading)
        except Trouble as trouble:
            _print_meaning("", Reading(), error=str(trouble))  # Lines stay in step with files.
            troubles.append(str(trouble))
    if troubles:
        raise Trouble("\n".join(troubles))


def list_(config: Config, args: Namespace) -> None:
    """Print the shopping list, or another, one item a line."""
    from appliance.kitchen.store import FILE, Store
    from appliance.language.spelling import spell
    from appliance.skills.lists import SHOPPING, items_on

    store = Store(config.state_dir / FILE, repair=False)  # That is for the daemon.
    if store.refusal:
        raise Trouble(f"The lists in {config.state_dir} cannot be read, because {store.refusal}.")
    for item in items_on(store.saved, spell(" ".join(args.name)) or SHOPPING):
        print(item.text)


def replay(config: Config, args: Namespace) -> None:
    """Run the whole appliance against a recording, faster than real time."""
    from appliance.audio.room import Acoustics
    from appliance.replay import replay_file

    acoustics = Acoustics(args.echo_db, args.delay_s, args.noise_db)
    replay_file(config, args.audio, acoustics, args.out, args.events, args.plot, not args.untimed)


def models(config: Config, _: Namespace) -> None:
    """Download any model that is missing, and print where each one is."""
    from appliance.speech.model_files import ModelFiles

    files = ModelFiles(config)
    print(*files.wake_words(), files.recogniser(), files.voice(), sep="\n")


def _check_vocabulary(config: Config) -> None:
    """Typed text needs no model, so none is downloaded for this."""
    if (config.commands or config.kitchen.groceries) and (
        config.models_dir / config.stt.model
    ).exists():
        from appliance.skills.commands import report_unknown_words
        from appliance.speech.decoder import Model
        from appliance.speech.model_files import ModelFiles

        report_unknown_words(config, Model(ModelFiles(config).recogniser()).knows)


def _describe(state: dict[str, Any]) -> list[str]:
    lines = [
        f"floor    {state['floor']}{', muted' * state['muted']}",
        f"duplex   {state['duplex']['mode']}: {state['duplex']['reason']}",
        f"volume   {state['volume']}",
        *(f"ringing  {words}" for words in state["ringing"]),
    ]
    for timer in state["timers"]:
        minutes, seconds = divmod(round(timer["remaining_s"]), 60)
        lines.append(f"timer    {minutes}:{seconds:02} left  {timer['name'] or ''}".rstrip())
    if state["keep_turns"]:
        lines.append(f"privacy  recordings of the last {state['keep_turns']} turns are kept")
    lines += [f"warning  {words}" for words in state["warnings"]]
    return [*lines, f"fault    {state['fault']}"] if state["fault"] else lines


def _print_meaning(text: str, reading: Reading, **more: object) -> None:
    intent, slots = getattr(reading.meaning, "intent", None), getattr(reading.meaning, "slots", {})
    if guesses := getattr(reading.meaning, "guesses", ()):
        more["guesses"] = [guess.slots for guess in guesses]
    print(json.dumps({"text": text, "intent": intent, "slots": slots, **more}), flush=True)


def _between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"it must be from {low} to {high}")
        return float(text)

    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("appliance", description="A voice assistant for the kitchen.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(command: Callable[[Config, Namespace], None]) -> Callable[..., object]:
        sub = commands.add_parser(
            command.__name__.rstrip("_"), help=command.__doc__, description=command.__doc__
        )
        sub.add_argument("--config", type=Path, metavar="FILE", help="the configuration file")
        sub.set_defaults(command=command)
        return sub.add_argument

    events = {"type": Path, "metavar": "FILE", "help": "write each event as a line of JSON"}
    add(run)("--events", **events)
    add(ask)("text", nargs="+", metavar="TEXT")
    add(say)("text", nargs="+", metavar="TEXT")
    add(status)("--json", action="store_true")
    add(mute)("state", nargs="?", choices=("on", "off"), default="on")
    add(understand)("audio", nargs="*", type=Path, metavar="AUDIO")
    add(list_)("name", nargs="*", metavar="NAME")
    option = add(replay)
    option("audio", type=Path, metavar="AUDIO")
    option("--out", type=Path, required=True, metavar="WAV", help="what the speaker played")
    option("--events", **events)
    option("--plot", type=Path, metavar="PNG", help="draw the conversation's timeline")
    option("--echo-db", type=_between(-80, 30), help="let the microphone hear the speaker")
    option("--delay-s", type=_between(0, 2), default=0.03, help="how late the speaker plays")
    option("--noise-db", type=_between(-100, 0), help="add hiss, against full scale")
    option("--untimed", action="store_true", help="as if this computer took no time to think")
    add(models)
    add(check)
    add(doctor)
    add(reload)
    return parser


def main() -> None:
    args = _parser().parse_args()
    start_logging()
    try:
        args.command(load(args.config), args)
    except Trouble as trouble:
        logging.error("%s", trouble)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(141)
