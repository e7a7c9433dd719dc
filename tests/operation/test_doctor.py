"""The doctor's judgement, in simulated rooms and on mock pins, and then on a real sound server."""

import os
import re
import subprocess
import sys
import threading

import numpy as np
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from appliance.audio.duplex import Duplex
from appliance.audio.pcm import BLOCK, Reframer, silence
from appliance.audio.room import Acoustics, Room
from appliance.config.schema import Panel
from appliance.doctor import acoustics, computer, panel
from appliance.doctor.sound import PHRASE
from appliance.doctor.visit import Failure, Fine, Note, Visit
from tests.rig import models, people
from tests.rig.loopback import Daemon

HALF, FULL = Duplex("half", "software", ""), Duplex("full", "hardware", "")


def echo_in(**room):
    room = Room(Acoustics(noise_db=-60, **room))
    played = list(Reframer(BLOCK)(people.script(0.5, PHRASE, 1.5)))
    heard = [room.step(silence(BLOCK), block)[0] for block in played]
    return acoustics.measure_echo(np.concatenate(heard), np.concatenate(played))


@pytest.mark.parametrize(("echo_db", "delay_s"), [(-6, 0.03), (-20, 0.25), (0, 1)])
def test_it_measures_the_echo_and_its_delay_and_advises_against_full_duplex(echo_db, delay_s):
    echo = echo_in(echo_db=echo_db, delay_s=delay_s)
    assert echo.delay_s == pytest.approx(delay_s, abs=0.005)
    assert echo.level_db == pytest.approx(echo_db, abs=2)
    *_, advice = acoustics.judge_echo(echo, FULL, was_audible=True)
    assert isinstance(advice, Failure) and "duplex: half" in advice.advice
    assert Failure not in map(type, acoustics.judge_echo(echo, HALF, was_audible=True))


def test_no_echo_means_full_duplex_unless_the_speaker_was_silent():
    echo = echo_in(echo_db=None)
    *_, advice = acoustics.judge_echo(echo, HALF, was_audible=True)
    assert echo.delay_s is None and "duplex: full" in advice.advice
    *_, unsure = acoustics.judge_echo(echo, HALF, was_audible=None)
    assert "provided that" in unsure.words
    (silent,) = acoustics.judge_echo(echo, HALF, was_audible=False)
    assert isinstance(silent, Failure) and "audio.output" in silent.advice


@pytest.mark.parametrize(
    ("gain", "hiss", "kind", "words"),
    [
        (1, 0.001, Fine, "Speech is at"),
        (0, 0, Failure, "pure silence"),
        (0, 0.001, Failure, "No speech"),
        (0.02, 0.00001, Failure, "too faint"),
        (1, 0.05, Failure, "too noisy"),
        (20, 0.001, Failure, "clipping"),
    ],
)
def test_it_judges_the_microphones_level(gain, hiss, kind, words):
    sound = people.script(1, "Hey Jarvis, what time is it?", 1) * gain
    sound += np.random.default_rng(0).normal(0, hiss, len(sound)).astype(np.float32)
    finding = acoustics.judge_level(sound.clip(-1, 1), expect_speech=True, hardware=True)
    assert isinstance(finding, kind) and words in finding.words


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_it_names_the_group_to_join_and_says_how_to_turn_spi_on(tmp_path, monkeypatch):
    write(tmp_path, {"dev/snd/pcmC1D0c": "", "dev/gpiochip0": ""})
    monkeypatch.setattr(
        os, "access", lambda path, _: "gpio" in path.name
    )  # Root may open anything.
    config = models.config(panel={"lights": "apa102", "button": 17})
    _, spi, sound, pins = computer.permissions(config, tmp_path)
    assert "raspi-config" in spi.advice
    assert f"usermod -aG {tmp_path.group()} " in sound.advice
    assert isinstance(pins, Fine)


def test_it_names_the_program_that_holds_a_card_and_notices_a_weak_supply(tmp_path):
    files = {
        "proc/asound/card0/pcm0p/sub0/status": "closed\n",
        "proc/asound/card2/pcm0c/sub0/status": "state: RUNNING\nowner_pid   : 812\n",
        "proc/812/comm": "pipewire\n",
        "sys/class/hwmon/hwmon1/name": "rpi_volt\n",
        "sys/class/hwmon/hwmon1/in0_lcrit_alarm": "1\n",
    }
    write(tmp_path, files)
    (rival,) = computer.rivals(models.config(state_dir=tmp_path), tmp_path)
    assert rival.words == "Sound card2 is in use by pipewire"
    assert [type(finding) for finding in computer.power(tmp_path)] == [Failure]


def test_it_checks_the_state_folder_and_points_out_a_damaged_database(tmp_path):
    write(tmp_path, {"kitchen.sqlite.damaged-1": "", "file": ""})
    assert list(map(type, computer.disk(models.config(state_dir=tmp_path)))) == [Fine, Note]
    assert list(map(type, computer.disk(models.config(state_dir=tmp_path / "file")))) == [Failure]


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", MockFactory(pin_class=MockPWMPin))
    monkeypatch.setattr(panel, "EACH_COLOUR_S", 0)
    monkeypatch.setattr(panel, "PATIENCE_S", 0.05)
    return Device.pin_factory


def test_it_lights_each_led_in_turn_and_says_what_to_do_if_they_looked_wrong(pins, capsys):
    visit, lit = Visit(attended=True), []
    leds = [pins.pin(number) for number in (22, 23, 24)]
    visit.confirm = lambda _: False

    def watching(settings):
        lights = panel.open_lights(settings)
        show = lights.show
        lights.show = lambda *look: (show(*look), lit.append([led.state > 0 for led in leds]))
        return lights

    panel.walk_lights(Panel(lights="rgb", pins=[22, 23, 24]), visit, watching)

    assert lit == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]
    assert visit.failures == 1 and "panel.pins" in capsys.readouterr().out


def test_it_passes_a_button_that_is_pressed_and_fails_a_switch_that_does_nothing(pins, capsys):
    visit = Visit(attended=True)
    visit.tell = lambda words: pins.pin(17).drive_low() if "button" in words else print(words)
    panel.try_controls(Panel(button=17, mute_switch=27), visit)
    assert visit.failures == 1
    assert re.search("ok +The button.*FAIL +The mute switch", capsys.readouterr().out, re.S)


@pytest.mark.loopback
def test_on_a_sound_server_it_hears_the_wake_word_and_its_own_echo(server, tmp_path):
    daemon = Daemon(server, tmp_path, source="echo", audio={"aec": "hardware"})
    command = [sys.executable, "-u", "-m", "appliance", "doctor", "--config", daemon.config]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    report = ""
    with subprocess.Popen(command, env=daemon.environment, **options) as doctor:
        for line in doctor.stdout:
            report += line
            if "say:" in line:
                threading.Thread(target=server.say, args=["Hey Jarvis, what time is it?"]).start()
    assert re.search(r"microphone +pulse", report), report
    assert re.search(r"ok +The wake word scored", report), report
    assert re.search(r"echo comes back at -\d+ dB after \d+ ms", report), report
    assert re.search(r"FAIL +Half duplex.*\n +> Set .*duplex: half", report), report
    assert re.search(r"Voice +\d+ ms", report), report
    assert doctor.returncode == 1


def test_with_no_models_and_no_such_device_it_goes_on_and_each_failure_has_a_remedy(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("stt: {model: ./none}\naudio: {output: Nil}\npanel: {lights: none}")
    command = [sys.executable, "-m", "appliance", "doctor", "--config", config]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert len(re.findall(r"FAIL .*\n +> \w", done.stdout)) == 2, done.stdout
    assert done.returncode == 1 and "2 things to mend" in done.stdout
