"""A private PulseAudio server, and the real daemon talking through it.

The person and the speaker are the two channels of one sink, so one recording holds both, sample
for sample. The source `mic` hears only the person, as a perfect canceller would; `echo` hears both.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import yaml

from appliance.audio.pcm import RATE, to_int16
from appliance.control.client import call
from tests.rig import models, people

RAW = ["--raw", "--format=s16le", f"--rate={RATE}", "--latency-msec=20"]


def wait_for(condition, within_s=20, what="the condition"):
    deadline = time.monotonic() + within_s
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return outcome


class SoundServer:
    def __init__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="pulse")
        folder = self._folder.name
        self.socket = Path(folder, "native")
        self.environment = {
            **os.environ,
            "XDG_RUNTIME_DIR": folder,
            "PULSE_SERVER": f"unix:{self.socket}",
            "PULSE_SINK": "speaker",
        }
        self._processes = []
        self._recorded = bytearray()

    def start(self):
        mono = "channels=1 channel_map=mono"
        left, right = (f"{mono} remix=no master_channel_map=front-{s}" for s in ("left", "right"))
        modules = [
            f"native-protocol-unix socket={self.socket} auth-anonymous=1",
            f"null-sink sink_name=room rate={RATE} channels=2 norewinds=1",
            f"remap-sink sink_name=person master=room {left}",
            f"remap-sink sink_name=speaker master=room {right}",
            f"remap-source source_name=mic master=room.monitor {left}",
            f"remap-source source_name=echo master=room.monitor {mono} master_channel_map=mono",
        ]
        flags = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm".split()
        self.socket.unlink(missing_ok=True)
        loads = [f"--load=module-{module}" for module in modules]
        self._spawn(
            "pulseaudio", *flags, *loads, env={**self.environment, "HOME": self._folder.name}
        )
        wait_for(lambda: "echo" in self._sources(), what="PulseAudio")
        self._recorded = recorded = bytearray()
        recorder = self._spawn(
            "parec", "-d", "room.monitor", "--channels=2", *RAW, stdout=subprocess.PIPE
        )

        def record():
            with recorder.stdout as sound:
                while chunk := sound.read(640):
                    recorded.extend(chunk)

        threading.Thread(target=record, daemon=True).start()
        wait_for(lambda: recorded, what="the recording")
        return self

    def stop(self):
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def close(self):
        self.stop()
        self._folder.cleanup()

    def say(self, *parts, person="john"):
        sound = to_int16(people.script(*parts, person=person)).tobytes()
        command = ["pacat", "-d", "person", "--channels=1", *RAW, "--latency-msec=60"]
        subprocess.run(command, input=sound, env=self.environment, check=True)

    def now(self):
        return len(self._recorded) // 4 / RATE

    def recording(self, start_s=0):
        """The person and the device."""
        both = np.frombuffer(self._recorded[round(start_s * RATE) * 4 :], np.int16)
        person, device = both[: len(both) // 2 * 2].reshape(-1, 2).T / np.float32(32768)
        return person, device

    def _sources(self):
        command = ["pactl", "list", "short", "sources"]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def _spawn(self, *command, **options):
        options = {"env": self.environment, "stderr": subprocess.DEVNULL, **options}
        self._processes.append(subprocess.Popen(command, **options))
        return self._processes[-1]


class Daemon:
    def __init__(self, server, folder, source="echo", **settings):
        folder.mkdir(exist_ok=True)
        self.state_dir = folder / "state"
        self.config = folder / "config.yaml"
        settings.setdefault("tts", {"voice": models.steady_voice(folder)})
        self.config.write_text(yaml.dump(models.settings(state_dir="state", **settings)))
        self.environment = {**server.environment, "PULSE_SOURCE": source}
        self._events, self._log = folder / "events.jsonl", folder / "log.txt"
        self.process = None

    def start(self, until="ready"):
        self._events.write_text("")
        with self._log.open("a") as log:
            command = self._command("run", "--events", self._events)
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.wait_for(until, within_s=60)
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            return self.process.wait(10)
        return None

    def cli(self, *arguments):
        command = self._command(*arguments)
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def call(self, command, **arguments):
        return call(self.state_dir, command, **arguments)

    def events(self, name=None):
        entries = map(json.loads, self._events.read_text().split("\n")[:-1])
        return [entry for entry in entries if name in (None, entry["event"])]

    def log(self):
        return self._log.read_text()

    def wait_for(self, name, count=1, within_s=20):
        def happened():
            assert self.process.poll() is None, self.log()
            return self.events(name)[count - 1 :]

        return wait_for(happened, within_s, f"{name} number {count}")[0]

    def until(self, *states, within_s=30):
        wait_for(lambda: self.call("status")["floor"] in states, within_s, states)

    def _command(self, name, *arguments):
        return [sys.executable, "-m", "appliance", name, "--config", self.config, *arguments]
