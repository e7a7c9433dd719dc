"""Where reports go: the event file, the log and the terminal."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from rich.highlighter import NullHighlighter
from rich.live import Live
from rich.logging import RichHandler
from rich.text import Text

from appliance.floor.commands import Report
from appliance.loop import Lane, Loop
from appliance.panel.looks import PATTERNS, Look
from appliance.trouble import Trouble

log = logging.getLogger(__name__)


def create(path: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", buffering=1)
    except OSError as error:
        raise Trouble(f"{path}: {error.strerror}") from None


def as_entry(report: Report, t: float) -> dict[str, object]:
    details = {k: round(v, 3) if isinstance(v, float) else v for k, v in report.details.items()}
    return {"t": round(t, 3), "event": report.event, **details}


def off_the_loop(loop: Loop, write: Callable[[Report, float], object]) -> Callable[[Report], None]:
    """A listener that a slow disk or a stopped terminal cannot turn into a stall."""
    lane, began, backlog = Lane(loop, "journal"), loop.now(), 0

    def written(outcome: object) -> None:
        nonlocal backlog
        backlog -= 1
        if isinstance(outcome, Exception):
            log.error("Writing an event failed: %s", outcome)

    def listener(report: Report) -> None:
        nonlocal backlog
        if backlog < 10_000:
            backlog += 1
            t = loop.now() - began
            lane.run(lambda: write(report, t), written, written)

    return listener


def write_event(file: TextIO, report: Report, t: float) -> None:
    file.write(json.dumps(as_entry(report, t)) + "\n")


def log_report(report: Report, _: float) -> None:
    """The log is kept, so it never holds what anybody said."""
    details = report.details
    match report.event:
        case "sound":
            log.info("Microphone: %(microphone)s. Speaker: %(speaker)s.", details)
        case "duplex":
            log.info("Using %(mode)s duplex: %(reason)s.", details)
        case "fault" | "warning":
            log.warning("%(why)s", details)
        case "ready":
            log.info("Ready.")


class Terminal:
    """Shows the conversation as it happens, above a line that stands in for the lights."""

    def __init__(self, wake_phrase: str) -> None:
        self._wake_phrase = wake_phrase
        self._lamp = Live(auto_refresh=False, transient=True)
        self._lamp.start()
        # Written behind the console's back, a log line would run into the lamp.
        self._usual_handlers = logging.root.handlers
        logging.root.handlers = [
            RichHandler(
                console=self._lamp.console,
                highlighter=NullHighlighter(),
                show_time=False,
                show_level=False,
                show_path=False,
            )
        ]

    def __call__(self, report: Report, _: float) -> None:
        if line := transcript_line(report):
            self._lamp.console.print(Text(line, "bold" if report.event == "transcript" else ""))
        elif report.event == "look":
            look = Look(str(report.details["look"]))
            red, green, blue = (round(90 + 165 * share) for share in PATTERNS[look].colour)
            hint = f': say "{self._wake_phrase}"' if look is Look.IDLE else ""
            self._lamp.update(Text(f"● {look}{hint}", f"rgb({red},{green},{blue})"), refresh=True)

    def close(self) -> None:
        self._lamp.stop()
        logging.root.handlers = self._usual_handlers


def transcript_line(report: Report) -> str | None:
    match report.event, report.details:
        case "transcript", {"text": text}:
            return f"      you  {text}"
        case "reply", {"text": text} if text:
            return f"appliance  {text}"
        case "ring", _:
            return "           (rings)"
        case "ring_over", _:
            return "           (stops ringing)"
        case "cut", {"heard": heard} if heard:
            return "           (cut short)"
        case "timings", {"total_s": float(total_s)}:
            return f"           (after {total_s * 1000:.0f} ms)"
    return None
