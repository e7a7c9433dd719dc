"""Serving the control socket, to the daemon's own user and group only."""

import contextlib
import json
import socketserver
import threading
from pathlib import Path

from appliance.control.client import LONGEST_TEXT, SOCKET, address, check_text
from appliance.control.desk import Desk
from appliance.trouble import Trouble

LONGEST_LINE = 12 * LONGEST_TEXT + 100  # JSON may spend twelve bytes on a character.


class _Handler(socketserver.StreamRequestHandler):
    server: "ControlServer"
    timeout = 5

    def handle(self) -> None:
        with contextlib.suppress(OSError):  # The caller went away.
            try:
                answer = {"result": self._carry_out(self.rfile.readline(LONGEST_LINE))}
            except Trouble as trouble:
                answer = {"error": str(trouble)}
            self.wfile.write(json.dumps(answer).encode() + b"\n")

    def _carry_out(self, line: bytes) -> object:
        desk = self.server.desk
        try:
            request = json.loads(line)
        except ValueError:
            raise Trouble("A request is one line of JSON.") from None
        match request:
            case {"command": "ask", "text": text}:
                return desk.ask(check_text(text))
            case {"command": "say", "text": text}:
                desk.say(check_text(text))
            case {"command": "mute", "on": bool(on)}:
                desk.mute(on)
            case {"command": "status"}:
                return desk.status()
            case {"command": "reload"}:
                desk.reload()
            case _:
                raise Trouble("The commands are ask, say, mute, status and reload.")
        return None


class ControlServer(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, state_dir: Path, desk: Desk) -> None:
        self.desk = desk
        # The installer links it into /run, where a full or read-only disk cannot hinder it.
        self._path = (state_dir / SOCKET).resolve()
        self._path.unlink(missing_ok=True)
        with address(self._path.parent) as path:
            super().__init__(path, _Handler)
        threading.Thread(
            target=self.serve_forever, args=[3600], name="control", daemon=True
        ).start()

    def server_activate(self) -> None:
        self._path.chmod(0o660)  # Before listening, so that nobody else ever gets in.
        super().server_activate()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # The disk may have turned read-only.
            self._path.unlink()
