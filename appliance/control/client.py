"""Reaching the daemon. It imports little, so that commands start quickly."""

import contextlib
import json
import os
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from appliance.trouble import Trouble

SOCKET = "control.sock"
LONGEST_TEXT = 10_000
PATIENCE_S = 90


@contextlib.contextmanager
def address(state_dir: Path) -> Iterator[str]:
    """A socket's path may be only 107 bytes long, so it is named through its open folder."""
    folder = os.open(state_dir, os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{folder}/{SOCKET}"
    finally:
        os.close(folder)


def check_text(text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise Trouble("The text is empty.")
    if len(text) > LONGEST_TEXT:
        raise Trouble(f"The text may be at most {LONGEST_TEXT:,} characters long.")
    return text


def call(state_dir: Path, command: str, **arguments: object) -> Any:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE_S)
            with address(state_dir) as path:
                connection.connect(path)
            connection.sendall(json.dumps({"command": command, **arguments}).encode() + b"\n")
            line = connection.makefile("rb").readline()
    except (FileNotFoundError, ConnectionRefusedError):
        installed = (state_dir / SOCKET).is_symlink()
        start = "sudo systemctl start appliance" if installed else "appliance run"
        raise Trouble(f"No appliance is running on {state_dir}. Start it: {start}") from None
    except PermissionError:
        raise Trouble(
            f"You may not open {state_dir / SOCKET}. Join the group that owns it, and log in again."
        ) from None
    except OSError as error:
        raise Trouble(f"The appliance did not answer: {error}") from None
    answer = json.loads(line) if line else {"error": "The appliance stopped before it answered."}
    if "error" in answer:
        raise Trouble(answer["error"])
    return answer["result"]
