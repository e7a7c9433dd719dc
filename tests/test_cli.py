"""The commands that need no daemon, as a user runs them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
import yaml

from appliance.audio.pcm import RATE
from appliance.kitchen.store import FILE
from tests.rig import models, people

REQUEST = "Hey Jarvis, set a rice timer for ten minutes."
MEANING = {"intent": "timer.start", "slots": {"name": "rice", "duration_s": 600}}


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "config.yaml").write_text(yaml.dump(models.settings(state_dir="state")))

    def cli(command, *arguments, stdin="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "appliance", command, "--config", "config.yaml", *arguments],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(Path.cwd()), **environment},
        )

    return cli


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_understand_gives_one_line_for_each_typed_line_and_touches_nothing(cli, tmp_path):
    result = cli("understand", stdin="\ufeffSet a rice timer for 10 minutes\r\n\nwho won the cup\n")
    assert lines(result.stdout) == [
        {"text": "Set a rice timer for 10 minutes", **MEANING},
        {"text": "", "intent": None, "slots": {}},
        {"text": "who won the cup", "intent": None, "slots": {}},
    ]
    assert not (tmp_path / "state").exists()


def test_understand_hears_each_file_and_a_bad_one_keeps_its_place(cli, tmp_path):
    stereo = np.tile(soxr.resample(people.script(0.5, REQUEST), RATE, 44100)[:, None], 2)
    soundfile.write(tmp_path / "request.flac", stereo, 44100, "PCM_24")
    soundfile.write(tmp_path / "empty.wav", [], RATE)
    (tmp_path / "notes.wav").write_text("not sound")
    result = cli("understand", "notes.wav", "empty.wav", "request.flac")
    bad, empty, good = lines(result.stdout)
    assert good == {"text": "set a rice timer for ten minutes", **MEANING}
    assert empty == {"text": "", "intent": None, "slots": {}}
    assert (result.returncode, result.stderr.strip()) == (1, bad["error"])
    assert bad["error"].startswith("notes.wav: ")


def test_replay_writes_the_answer_the_events_and_a_picture_on_scratch_state(cli, tmp_path):
    soundfile.write(tmp_path / "in.wav", people.script(0.5, REQUEST), RATE)
    result = cli("replay", "in.wav", "--out", "out.wav", "--events", "e.jsonl", "--plot", "p.png")
    assert "you  set a rice timer for ten minutes" in result.stdout, result.stderr
    assert "ten minutes" in people.transcribe(soundfile.read(tmp_path / "out.wav", dtype="f4")[0])
    events = lines((tmp_path / "e.jsonl").read_text())
    assert {"ready", "wake", "transcript", "reply", "timings"} <= {e["event"] for e in events}
    assert [e["t"] for e in events] == sorted(e["t"] for e in events)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["replay", "in.wav", "--out", "./in.wav"], "in.wav is the recording itself"),
        (["replay", "in.wav", "--out", "none/out.wav"], "none/out.wav cannot be written"),
        (["replay", "in.wav", "--out", "out.wav"], "in.wav: No such file"),
        (["replay", "in.wav", "--out", "a", "--events", "a"], "a file of its own"),
        (["replay", "in.wav", "--out", "a", "--plot", "a.xyz"], "must end in .png"),
        (["ask", " "], "The text is empty"),
        (["say", "la " * 4000], "at most 10,000 characters"),
        (["status"], "No appliance is running"),
    ],
)
def test_bad_input_gets_one_plain_line(cli, arguments, message):
    result = cli(*arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert message in result.stderr


def test_telemetry_is_off_before_onnxruntime_is_imported():
    check = (
        "import appliance, os, sys;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", check], env=environment) == b"1 False\n"


def test_installed_by_pip_it_holds_every_file_and_works_outside_the_checkout(cli, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree("appliance", source / "appliance", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(name, source)
    install = "-m pip install --quiet --no-deps --no-build-isolation --no-compile --target".split()
    subprocess.run([sys.executable, *install, target, source], check=True)

    def contents(root):
        return {path.relative_to(root) for path in (root / "appliance").rglob("*")}

    assert contents(target) == contents(source)
    result = cli("understand", stdin="set a rice timer for ten minutes", PYTHONPATH=str(target))
    assert lines(result.stdout)[0]["slots"] == MEANING["slots"]


def test_the_demo_holds_its_whole_conversation(tmp_path):
    demo = [sys.executable, "-m", "tests.rig.demo", tmp_path / "demo.wav"]
    printed = subprocess.check_output(demo, text=True)
    for line in (
        "you  set a pasta timer for ten minutes",
        "(rings)",
        "you  stop",
        "(stops ringing)",
    ):
        assert line in printed
    assert "understand" not in printed
    assert soundfile.info(tmp_path / "demo.wav").duration > 20


def test_list_leaves_a_damaged_file_for_the_daemon_to_deal_with(cli, tmp_path):
    (tmp_path / "state").mkdir()
    (tmp_path / "state" / FILE).write_bytes(b"not a database" * 100)
    assert "cannot be read" in cli("list").stderr
    assert [path.name for path in (tmp_path / "state").iterdir()] == [FILE]
