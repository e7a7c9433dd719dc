"""What the doctor finds, and how it talks to the person."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rich.console import Console
from rich.live import Live
from rich.prompt import Confirm
from rich.text import Text

METER_DB = 70
METER_WIDTH = 35


@dataclass(frozen=True)
class Fine:
    words: str


@dataclass(frozen=True)
class Note:
    words: str
    advice: str = ""


@dataclass(frozen=True)
class Failure:
    words: str
    advice: str  # Required: a failure is of no use without its remedy.


Finding = Fine | Note | Failure
_LABELS = {Fine: ("ok", "green"), Note: ("note", "yellow"), Failure: ("FAIL", "bold red")}


class Visit:
    def __init__(self, attended: bool) -> None:
        """Unless it is `attended`, nobody is there to speak or to answer questions."""
        self.attended = attended
        self.failures = 0
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

    def heading(self, title: str) -> None:
        self._console.print(f"\n{title}", style="bold")

    def tell(self, words: str) -> None:
        for line in words.splitlines():
            self._console.print(f"        {line}")

    def report(self, *findings: Finding) -> None:
        for finding in findings:
            label, style = _LABELS[type(finding)]
            first, _, rest = finding.words.partition("\n")
            self._console.print(Text.assemble("  ", (f"{label:6}", style), first))
            self.tell(rest)
            if not isinstance(finding, Fine) and finding.advice:
                self.tell(f"> {finding.advice}")
            self.failures += isinstance(finding, Failure)

    def confirm(self, question: str) -> bool | None:
        if not self.attended:
            return None
        try:
            return Confirm.ask(f"        {question}", console=Console())
        except EOFError:
            return None

    @contextlib.contextmanager
    def meter(self) -> Iterator[Callable[[float], None]]:
        def show(level_db: float) -> None:
            lit = round(METER_WIDTH * max(0, 1 + level_db / METER_DB))
            live.update(Text(f"        [{'#' * lit:{METER_WIDTH}}] {level_db:4.0f} dB"))

        with Live(console=self._console, transient=True, refresh_per_second=15) as live:
            yield show
