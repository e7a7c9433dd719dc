"""The log: plain lines, which carry their priority when the journal is reading them."""

import faulthandler
import logging
import os

_PRIORITIES = {logging.CRITICAL: 2, logging.ERROR: 3, logging.WARNING: 4, logging.INFO: 6}


class _JournalFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        priority = _PRIORITIES.get(record.levelno, 7)
        return "\n".join(f"<{priority}>{line}" for line in super().format(record).splitlines())


def start_logging() -> None:
    # The log has its own descriptor, since the usual one is silenced while devices are probed.
    stream = os.fdopen(os.dup(2), "w")
    handler, status = logging.StreamHandler(stream), os.fstat(2)
    if os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}":
        handler.setFormatter(_JournalFormatter())
    logging.basicConfig(handlers=[handler], format="%(message)s")
    logging.getLogger("appliance").setLevel(logging.INFO)
    faulthandler.enable(stream)  # The watchdog's signal then shows where each thread was stuck.
