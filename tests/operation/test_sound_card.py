"""Absent, stalled and re-plugged devices. Only the hardware is fake: PortAudio and /proc/asound."""

import threading
import time
from collections import deque

import numpy as np
import pytest

from appliance.assembly import FLAT, Appliance
from appliance.audio import sound_card
from appliance.audio.devices import Devices, Listed
from appliance.audio.pcm import BLOCK, BLOCK_S, RATE, silence
from appliance.control.desk import Desk
from appliance.kitchen.clock import system_clock
from appliance.kitchen.keeper import Keeper
from appliance.kitchen.store import Store
from appliance.loop import RealLoop
from appliance.trouble import Trouble
from tests.operation.device import Device, loaded_models
from tests.rig import models
from tests.rig.loopback import wait_for

JABRA, EYE = "0b0e:0420", "1415:2000"
HISS = np.random.default_rng(0).normal(0, 1e-3, BLOCK).astype(np.float32)


class Hardware:
    def __init__(self, asound):
        self.asound = asound
        self.microphones, self.speakers = [], [Listed(0, "default", 2, RATE, default=True)]
        self.sound, self.stalled = HISS, False
        self.opened, self.loudest = [], 0

    def plug_in(self, card, usb_id=JABRA):
        (self.asound / f"card{card}").mkdir()
        (self.asound / f"card{card}/usbid").write_text(usb_id)
        self.microphones = [Listed(card, f"USB: Audio (hw:{card},0)", 1, RATE)]
        (self.asound / "cards").write_text(f"{card} [USB]")

    def pull_out(self):
        self.microphones = []
        (self.asound / "cards").write_text("")

    def open(self, devices):
        self.stalled = False
        self.opened.append(FakeStreams(self, devices))
        return self.opened[-1]


class FakeStreams:
    def __init__(self, hardware, devices):
        self.captured, self.played = deque(), deque(maxlen=300)
        self.closed, self.speaker_idle_s = False, 0
        self.microphone = self.deaf = None
        self._hardware, self._captured_at = hardware, time.monotonic()
        self.speaker = devices.speaker(hardware.speakers)
        try:
            self.microphone = devices.microphone(hardware.microphones)
        except Trouble as trouble:
            self.deaf = str(trouble)

    @property
    def microphone_idle_s(self):
        return time.monotonic() - self._captured_at

    @property
    def quiet(self):
        return not any(block.any() for block in self.played.copy())

    def start(self, mixer, arrived):
        def run():
            while not self.closed:
                self.played.append(block := mixer.render(BLOCK, time.monotonic()))
                self._hardware.loudest = max(self._hardware.loudest, block.max())
                if self.microphone and not self._hardware.stalled:
                    self._captured_at = time.monotonic()
                    self.captured.append((self._hardware.sound, self._captured_at))
                    arrived()
                time.sleep(BLOCK_S)

        mixer.open(RATE)
        threading.Thread(target=run, daemon=True).start()

    def close(self):
        self.closed = True


class Running:
    def __init__(self, asound):
        self.hardware, self.loop, self.reports = Hardware(asound), RealLoop(), []
        config = models.config()
        keeper = Keeper(Store(None), system_clock(), self.loop)
        self.appliance = Appliance(config, loaded_models(), keeper, self.loop)
        self.appliance.conversation.listeners.append(self.reports.append)
        self.desk = Desk(self.appliance)
        devices = Devices(config.audio, asound)
        self.card = sound_card.SoundCard(devices, self.appliance, self.loop, self.hardware.open)
        self.thread = threading.Thread(target=self.loop.run, args=(self.appliance.tick, 0.05))

    def start(self):
        self.appliance.start(self.card.start)
        self.thread.start()

    def events(self, name, detail):
        return [report.details[detail] for report in self.reports if report.event == name]

    def until_fault_is(self, fault, within_s=20):
        wait_for(lambda: self.desk.status()["fault"] == fault, within_s, f"the fault {fault}")


@pytest.fixture
def running(tmp_path):
    running = Running(tmp_path)
    yield running
    running.loop.stop()
    running.thread.join()
    running.card.close()
    assert all(streams.closed for streams in running.hardware.opened)


@pytest.mark.loopback
def test_a_microphone_that_returns_under_another_number_works_again_with_timers_intact(running):
    running.hardware.plug_in(card=1)
    running.start()
    running.until_fault_is(None)
    running.desk.ask("set a timer for ten minutes")

    running.hardware.pull_out()
    running.until_fault_is("No microphone was found")
    assert running.events("look", "look")[-1] == "fault"
    running.hardware.plug_in(card=3)
    running.until_fault_is(None, within_s=5)

    assert running.events("sound", "microphone") == ["USB: Audio (hw:1,0)", "USB: Audio (hw:3,0)"]
    assert running.events("look", "look")[-1] == "idle"
    assert len(running.desk.status()["timers"]) == 1


@pytest.mark.loopback
def test_a_stream_that_stalls_with_no_error_is_opened_again(running):
    running.hardware.plug_in(card=1)
    running.start()
    running.until_fault_is(None)

    running.hardware.stalled = True
    running.until_fault_is("The microphone stopped")
    running.until_fault_is(None)

    assert [streams.closed for streams in running.hardware.opened] == [True, False]
    assert running.card.alive


@pytest.mark.loopback
def test_with_no_microphone_a_timer_still_rings(running):
    running.start()
    running.until_fault_is("No microphone was found")
    running.desk.ask("set a timer for three seconds")

    wait_for(lambda: "ring" in running.events("reply", "kind"), what="the ring's words")
    running.hardware.loudest = 0
    wait_for(lambda: running.hardware.loudest > 0.1, what="the sound")
    assert len(running.events("fault", "why")) == 1


@pytest.mark.loopback
@pytest.mark.parametrize(
    ("usb_id", "ever_heard", "fault"),
    [(EYE, True, FLAT), (JABRA, False, FLAT), (JABRA, True, None), (None, False, None)],
    ids=["bare microphone", "dead speakerphone", "gated speakerphone", "sound server"],
)
def test_exact_zeros_are_reported_and_it_listens_on(
    running, monkeypatch, usb_id, ever_heard, fault
):
    monkeypatch.setattr(sound_card, "FLAT_S", 0.3)
    hardware, heard = running.hardware, []
    running.appliance.taps.append(heard.append)
    if usb_id:
        hardware.plug_in(1, usb_id)
    else:
        hardware.microphones = [Listed(0, "pulse", 32, RATE, default=True)]
    hardware.sound = HISS if ever_heard else silence(BLOCK)
    running.start()
    wait_for(lambda: heard)

    hardware.sound = silence(BLOCK)
    wait_for(lambda: running.events("warning", "why") == [FLAT])
    status = running.desk.status()
    assert (status["fault"], status["warnings"]) == (fault, [] if fault else [FLAT])
    assert running.events("look", "look")[-1] == ("fault" if fault else "idle")

    hardware.sound = HISS
    wait_for(lambda: heard[-1].any())
    status = running.desk.status()
    assert (status["fault"], status["warnings"], len(hardware.opened)) == (None, [], 1)


@pytest.mark.parametrize("gone_s", [20, 3600])
def test_a_timer_that_runs_out_with_the_speaker_gone_shows_and_rings_on_its_return(
    tmp_path, gone_s
):
    device = Device(tmp_path)
    device.ask("set a timer for ten seconds")
    device.appliance.disconnect("No speaker was found")
    device.wait(gone_s)
    assert device.events("look", "look")[-1] == "ringing"
    assert len(device.said) == 1

    device.loudest = 0
    device.appliance.connect(None, None)
    device.wait(3)

    assert device.loudest > 0.1
    assert device.said[1:] == ["Your ten second timer is done."]
    assert device.status["ringing"]
