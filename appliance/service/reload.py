"""Reloading: another process proves the new configuration, and only then is this one replaced.

Nearly every setting shapes a model or a device, and all that matters is on disk, so starting
afresh under the same process id is both simpler and surer than changing parts in place.
"""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from appliance.config import Config, load
from appliance.trouble import Trouble

log = logging.getLogger(__name__)


class Reloader:
    def __init__(
        self,
        config: Config,
        file: Path | None,
        unsaved: Callable[[], str | None],
        stop: Callable[[], None],
    ) -> None:
        self._config, self._file = config, file and file.absolute()
        self._unsaved, self._stop = unsaved, stop
        self._folder = Path.cwd()
        self._asker: threading.Thread | None = None

    @property
    def wanted(self) -> bool:
        return self._asker is not None

    def request(self) -> None:
        """Slow, so call it on a thread of its own, which should end soon afterwards."""
        try:
            self._prove()
        except Trouble as trouble:
            refusal = f"{trouble}\nNot reloaded: the old configuration stays in use."
            log.error("%s", refusal)
            raise Trouble(refusal) from None
        self._asker = threading.current_thread()
        self._stop()

    def on_signal(self, *_: object) -> None:
        def request() -> None:
            with contextlib.suppress(Trouble):  # It is in the log.
                self.request()

        threading.Thread(target=request, name="reload", daemon=True).start()

    def cancel(self) -> None:
        self._asker = None

    def start_afresh(self) -> None:
        if self._asker:
            self._asker.join(1)  # Let it send its answer.
        log.info("Reloading.")
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Or one sent during the start would kill it.
        os.chdir(self._folder)
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])

    def _prove(self) -> None:
        config = load(self._file)
        if config.state_dir.resolve() != self._config.state_dir.resolve():
            raise config.trouble(("state_dir",), "a change of folder needs a restart")
        option = ["--config", str(self._file)] if self._file else []
        check = subprocess.run(
            ["nice", sys.executable, "-m", "appliance", "check", *option],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if check.returncode:
            raise Trouble(check.stderr.strip() or "Loading the models crashed.")
        if cause := self._unsaved():
            raise Trouble(f"The latest changes would be lost, because {cause}.")
