"""The package and its pinned dependencies on Debian's own arm64 Pythons, under qemu."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile
import yaml

from appliance.audio.pcm import RATE
from tests.rig import models, people
from tests.system import debian

CHECKOUT = Path(__file__).parents[2]
PLATFORM = "aarch64-manylinux_2_36"  # Bookworm's C library, the older of the two.
PURE_PYTHON_WITH_NO_WHEEL = "docopt", "srt"


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "--no-python-downloads", "pip", *arguments]
    return subprocess.check_output(command, cwd=CHECKOUT, text=True)


class Pi:
    def __init__(self, suite, version, folder):
        self.root, self.version = debian.arm64(suite), version
        self.packages = folder / "packages"

    def python(self, *arguments, **environment):
        emulator = ["qemu-aarch64-static", "-cpu", "cortex-a72", "-L", self.root]
        command = [*emulator, self.root / "usr/bin/python3", *arguments]
        environment = {**os.environ, "PYTHONPATH": self.packages, **environment}
        return subprocess.check_output(command, env=environment, cwd=self.packages, text=True)

    def install(self, scratch):
        target = "--python-platform", PLATFORM, "--python-version", self.version
        pins = uv("compile", "pyproject.toml", "-c", "requirements.lock", "--no-annotate", *target)
        pins = {line.partition("==")[0]: line for line in pins.splitlines() if line[0] != "#"}
        self._build_pyaudio(pins.pop("pyaudio"), scratch)
        sources = [f"--no-binary={name}" for name in (*PURE_PYTHON_WITH_NO_WHEEL, "appliance")]
        options = "--no-deps", "--only-binary=:all:", *sources, "--quiet"
        uv("install", "--target", self.packages, *target, *options, *pins.values(), ".")

    def _build_pyaudio(self, pin, scratch):
        """It has no wheel, so a Pi compiles it. A cross-compiler stands in for the Pi's own."""
        download = "download --quiet --no-deps --no-binary pyaudio --dest".split()
        subprocess.run([sys.executable, "-m", "pip", *download, scratch, pin], check=True)
        (archive,) = scratch.glob("*.tar.gz")
        subprocess.run(["tar", "-xf", archive, "-C", scratch, "--strip-components=1"], check=True)
        package = self.packages / "pyaudio"
        package.mkdir(parents=True)
        (scratch / "src/pyaudio/__init__.py").rename(package / "__init__.py")
        include, libraries = self.root / "usr/include", self.root / "usr/lib/aarch64-linux-gnu"
        compiler = ["aarch64-linux-gnu-gcc", "-shared", "-fPIC", "-o", package / "_portaudio.so"]
        headers = [f"-I{include}/python{self.version}", "-idirafter", include]
        sources = [*scratch.glob("src/pyaudio/*.c"), libraries / "libportaudio.so"]
        subprocess.run([*compiler, *headers, *sources], check=True)


@pytest.mark.parametrize(("suite", "version"), [("bookworm", "3.11"), ("trixie", "3.13")])
def test_on_arm64_it_installs_and_a_recorded_request_is_answered(tmp_path, suite, version):
    pi = Pi(suite, version, tmp_path)
    pi.install(tmp_path)
    identity = "import appliance.daemon, platform as p; print(p.machine(), p.python_version())"
    assert pi.python("-c", identity).startswith(f"aarch64 {version}.")

    request, reply = tmp_path / "request.wav", tmp_path / "reply.wav"
    soundfile.write(request, people.script(1, "Hey Jarvis, set a timer for ten minutes.", 1), RATE)
    config, events = tmp_path / "config.yaml", tmp_path / "events.jsonl"
    config.write_text(yaml.dump(models.settings()))
    options = "--config", config, "--out", reply, "--events", events, "--untimed"
    print(pi.python("-m", "appliance", "replay", request, *options))

    entries = map(json.loads, events.read_text().splitlines())
    heard = [entry["text"] for entry in entries if entry["event"] == "transcript"]
    assert heard == ["set a timer for ten minutes"]
    assert "ten minutes" in people.transcribe(soundfile.read(reply, dtype="float32")[0])
