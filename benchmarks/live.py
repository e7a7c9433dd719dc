"""Measures of the real daemons on a private sound server, read off its recording."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from appliance.audio.pcm import RATE
from benchmarks.material import speech_span, summary, trimmed
from tests.rig.loopback import Daemon, SoundServer, wait_for
from tests.rig.people import stretches
from tests.rig.room import COMMANDS, FULL, STORY

EPIC = {"name": "epic", "sentences": ["tell me the epic"], "reply": f"{STORY} " * 20}
AUDIBLE = 0.002


class StockDaemon:
    def __init__(self, server, folder, material):
        self.reply = folder / "reply.txt"
        command = [sys.executable, Path(__file__).with_name("stock.py"), self.reply]
        self.process = subprocess.Popen(
            [*command, *material.model_files],
            env={**server.environment, "PULSE_SOURCE": "mic"},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdout.readline() == b"ready\n"
        self.answers = []
        threading.Thread(
            target=self.answers.extend, args=[self.process.stdout], daemon=True
        ).start()

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def running(material, system, **settings):
    """`system` is stock, full or half. In half duplex the microphone hears the speaker."""
    server = SoundServer().start()
    with contextlib.closing(server), tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        if system == "stock":
            daemon = StockDaemon(server, Path(folder), material)
        else:
            source, audio = ("mic", FULL) if system == "full" else ("echo", {})
            daemon = Daemon(server, Path(folder), source, audio=audio, **settings).start()
        daemon.start_s = time.monotonic() - began
        try:
            yield server, daemon
        finally:
            daemon.stop()


def cpu_s(daemon):
    fields = Path(f"/proc/{daemon.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(daemon):
    pages = int(Path(f"/proc/{daemon.process.pid}/statm").read_text().split()[1])
    return round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)


def settle(daemon):
    """Until it has done rehearsing its stock phrases."""
    used = -1
    while (now := cpu_s(daemon)) - used > 0.15:
        used = now
        time.sleep(0.5)


def exchange(server, daemon, trial):
    """Seconds from the end of the request to the answer's first sound, or None if none came."""
    stock = isinstance(daemon, StockDaemon)
    if stock:
        daemon.reply.write_text(trial.reply)
        answered = len(daemon.answers)
    began = server.now()
    server.say(trial.sound)
    end_s = speech_span(server.recording(began)[0])[1]

    def delay():
        runs = stretches(server.recording(began)[1], gap_s=0.25, threshold=AUDIBLE)
        # The cue is over long before the request is. An answer begun too early does not count.
        return [start - end_s for start, _ in runs if start > end_s][:1]

    outcome = [None]
    with contextlib.suppress(AssertionError):
        outcome = wait_for(delay, within_s=3)
        if stock:
            wait_for(lambda: len(daemon.answers) > answered, within_s=8)
    if not stock:
        daemon.call("ask", text="stop")
    time.sleep(0.6)
    return outcome[0]


def answer_delay(material, count):
    """End of speech to the first word of the answer."""
    trials, figures = material.trials(count), {}
    for system in ("stock", "full", "half"):
        with running(material, system, commands=material.commands) as (server, daemon):
            settle(daemon)
            delays = [(trial.real, exchange(server, daemon, trial)) for trial in trials]
        answered = [delay for _, delay in delays if delay is not None]
        real = [delay for real, delay in delays if real and delay is not None]
        figures[system] = summary(answered, 95) | {
            "unanswered": count - len(answered),
            "real_voices": summary(real) if real else None,
            "each_ms": [round(1000 * delay) for delay in answered],
        }
    return figures


def barge_in(material, count):
    """A real voice's first syllable to the speaker's silence, in full duplex."""
    delays = []
    with running(material, "full", commands=COMMANDS) as (server, daemon):
        settle(daemon)
        orders = iter(material.orders())
        while len(delays) < count:
            order = trimmed(next(orders)[0], before_s=0.3)
            onset_s = speech_span(order)[0]
            daemon.call("ask", text="tell me the story")
            daemon.until("speaking")
            time.sleep(material.random.uniform(0.2, 0.8))
            began = server.now()
            excerpt = order[: round((onset_s + 0.45) * RATE)]
            server.say(excerpt)
            time.sleep(0.05)
            person, device = server.recording(began)
            daemon.call("ask", text="stop")
            # The recording holds the excerpt sample for sample, so its peak places it exactly.
            onset = np.abs(person).argmax() - np.abs(excerpt).argmax() + round(onset_s * RATE)
            sounding = np.flatnonzero(np.abs(device[: onset + RATE // 2]) > AUDIBLE)
            # An onset in one of the reply's own pauses would flatter the figure.
            if len(sounding) and sounding[-1] > onset:
                delays.append((sounding[-1] - onset) / RATE)
            time.sleep(0.4)
    return summary(delays, 90) | {"each_ms": [round(1000 * delay) for delay in delays]}


def kitchen_noise(material, _):
    """Pauses and cuts in a long reply while the noise plays at its recorded level."""
    noise = material.noise()
    with running(material, "full", commands=[EPIC]) as (server, daemon):
        daemon.call("ask", text="tell me the epic")
        server.say(noise)
        return {
            "pauses_a_minute": round(len(daemon.events("pause")) / (len(noise) / RATE / 60), 2),
            "cuts": len(daemon.events("cut")),
            "still_speaking": daemon.call("status")["floor"] == "speaking",
        }


def idle(material, _):
    """Start-up, and CPU in a room with only a faint hiss."""
    hiss = np.random.default_rng(0).normal(0, 10 ** (-60 / 20), 15 * RATE).astype(np.float32)
    figures = {}
    for system in ("stock", "half"):
        starts = []
        for _ in range(2):
            with running(material, system) as (_, daemon):
                starts.append(daemon.start_s)
        with running(material, system) as (server, daemon):
            settle(daemon)
            player = threading.Thread(target=server.say, args=[hiss, hiss])
            player.start()
            time.sleep(8)
            used = cpu_s(daemon)
            time.sleep(20)
            percent = 100 * (cpu_s(daemon) - used) / 20
            player.join()
        start_s = np.median([*starts, daemon.start_s])
        figures[system] = {"cpu_percent": round(percent, 1), "start_s": round(start_s, 2)}
    return figures


def memory(material, _):
    """Resident after 100 spoken turns. Time does not matter here, so both run at once."""
    trials, figures = material.trials(100), {}

    def measure(system):
        with running(material, system, commands=material.commands) as (server, daemon):
            turns = sum(exchange(server, daemon, trial) is not None for trial in trials)
            figures[system] = {"resident_mb": resident_mb(daemon), "answered": turns}

    threads = [threading.Thread(target=measure, args=[system]) for system in ("stock", "half")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return figures
