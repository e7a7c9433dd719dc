"""Measures in the simulated room, where work can be charged at another computer's speed."""

import itertools
import os
import time
from contextlib import contextmanager, nullcontext
from unittest import mock

import numpy as np

from appliance.audio.pcm import BLOCK, BLOCK_S, RATE, Reframer, to_int16
from appliance.floor import turn
from appliance.floor.events import Hush
from appliance.floor.items import Announcement
from appliance.floor.reading import Closure
from appliance.speech import mouth
from appliance.speech.model_files import ModelFiles
from benchmarks.material import speech_span, summary, trimmed
from benchmarks.stock import CHUNK, Stock
from benchmarks.understanding import noisy, recording
from tests.rig import models, people
from tests.rig.people import stretches
from tests.rig.room import FULL, STORY, Kitchen

PI_SLOWDOWN = 10
OUTPUT_DELAY_S = 0.03
MODES = {"full": {"audio": FULL}, "half": {"echo_db": 0}}


def prepared(**conditions):
    """As the daemon is, once it has been up for a minute."""
    kitchen = Kitchen(delay_s=OUTPUT_DELAY_S, **conditions)
    kitchen.appliance.rehearse()
    kitchen.wait(10 * max(1, conditions.get("slowdown", 0)))
    return kitchen


def delay_in(kitchen, sound):
    began = kitchen.loop.now()
    kitchen.say(sound)
    end = began + speech_span(sound)[1]
    kitchen.wait(
        10,
        until=lambda: (
            kitchen.floor.state == "speaking" and kitchen.events("timings")[-1]["t"] > end
        ),
    )
    kitchen.wait(0.2)
    first = [start for start, _ in stretches(kitchen.aloud(end), threshold=0.002) if start][:1]
    kitchen.appliance.conversation.tell(Hush())
    kitchen.wait(2)
    return first[0] if first else None


def delays_in(kitchen, trials):
    delays = [delay_in(kitchen, trial.sound) for trial in trials]
    return summary([d for d in delays if d], 95) | {"unanswered": delays.count(None)}


@contextmanager
def two_cores():
    """On the projected Pi the voice has two cores, recognition one, and all else the fourth."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def stock_on_a_pi(material, trials):
    stock, delays = Stock(*material.model_files), []
    for trial in trials:
        sound, busy_until = people.script(1, trial.sound, 4), 0
        for n, chunk in enumerate(Reframer(CHUNK)(sound), 1):
            began = time.thread_time()
            ended = stock.hear(to_int16(chunk))
            cost_s = (time.thread_time() - began) * PI_SLOWDOWN
            busy_until = max(busy_until, n * CHUNK / RATE) + cost_s
            if ended:
                began = time.perf_counter()
                next(iter(stock.voice.synthesize(trial.reply)))
                # Measured on two cores, and credited with perfect use of four.
                busy_until += (time.perf_counter() - began) * PI_SLOWDOWN / 2
                delays.append(busy_until + OUTPUT_DELAY_S - speech_span(sound)[1])
                break
        stock.forget()
    return summary(delays, 95) | {"unanswered": len(trials) - len(delays)}


class CaptureLoad:
    """The fourth core: the main loop, the mixer, the echo canceller and the wake word."""

    def __init__(self, kitchen):
        self.backlog_s = self.worst_s = self._spent_s = self._total_s = self._blocks = 0
        appliance = kitchen.appliance
        self._charge(appliance, "captured")
        self._charge(appliance.mixer, "render")
        self._charge(kitchen.models.wake_word, "hear")
        tick = self._charge(appliance, "tick")
        appliance.tick = lambda: (tick(), self._end_block())

    def _charge(self, part, name):
        call = getattr(type(part), name)

        def charged(*arguments):
            began = time.thread_time()
            outcome = call(part, *arguments)
            self._spent_s += (time.thread_time() - began) * PI_SLOWDOWN
            return outcome

        setattr(part, name, charged)
        return charged

    def _end_block(self):
        self.backlog_s = max(0, self.backlog_s + self._spent_s - BLOCK_S)
        self.worst_s = max(self.worst_s, self.backlog_s)
        self._total_s, self._spent_s = self._total_s + self._spent_s, 0
        self._blocks += 1

    def figures(self):
        load = self._total_s / (self._blocks * BLOCK_S)
        return {"capture_core_load": round(load, 2), "worst_backlog_ms": round(self.worst_s * 1000)}


def pi_projection(material, count):
    """Every stage charged ten times its measured time, on a timeline of four cores."""
    trials = material.trials(count)
    with two_cores():
        figures = {"stock": stock_on_a_pi(material, trials)}
        for mode, conditions in MODES.items():
            kitchen = prepared(slowdown=PI_SLOWDOWN, commands=material.commands, **conditions)
            load = CaptureLoad(kitchen)
            figures[mode] = delays_in(kitchen, trials)
            began = kitchen.loop.now()
            kitchen.appliance.conversation.tell(Announcement(STORY))
            kitchen.until("speaking")
            kitchen.until("idle")
            runs = stretches(kitchen.aloud(began), gap_s=0.1)
            gaps = [start - end for (_, end), (start, _) in itertools.pairwise(runs)]
            figures[mode] |= load.figures() | {"longest_gap_in_a_story_s": round(max(gaps), 2)}
    return figures


def mechanisms(material, count):
    """The delay in full duplex with each mechanism switched off, here and projected to a Pi."""
    trials = material.trials(count)
    # Without regard to the words, the wait must be long enough for a pause in mid-request.
    fixed_wait = dict.fromkeys(Closure, turn.WAITS_S[Closure.UNKNOWN])
    variants = {
        "everything on": (nullcontext(), {}),
        "no speculation": (nullcontext(), {"turns": {"speculation": False}}),
        "no phrase cache": (mock.patch.object(mouth, "CACHE_BYTES", 1), {}),
        "no adaptive endpoint": (mock.patch.dict(turn.WAITS_S, fixed_wait), {}),
    }
    figures = {}
    for name, (patch, settings) in variants.items():
        with patch, two_cores():
            figures[name] = {
                computer: delays_in(
                    prepared(slowdown=slowdown, audio=FULL, commands=material.commands, **settings),
                    trials,
                )["median_ms"]
                for computer, slowdown in (("here_ms", 1), ("pi_ms", PI_SLOWDOWN))
            }
    return figures


def early_answers(material, _):
    """Real speakers whose order was answered before they finished, and never put right."""
    orders, figures = material.orders(), {}
    for mode, conditions in MODES.items():
        early = lost = 0
        for order, slots in orders:
            kitchen = Kitchen(commands=material.commands, **conditions)
            kitchen.appliance.press()
            end = kitchen.loop.now() + speech_span(trimmed(order))[1]
            kitchen.say(trimmed(order), 1)
            if any(heard["t"] < end for heard in kitchen.events("transcript")):
                early += 1
                lost += not all(value in kitchen.replies()[-1].lower() for value in slots.values())
        figures[mode] = {"answered_early": early, "lost_part": lost, "n": len(orders)}
    return figures


def wake_word(material, _):
    """Hits on real "alexa" clips in kitchen noise at 10 dB, and wakes on all the other sound."""
    settings = {"wake": {"words": ["alexa"]}, "turns": {"silence_timeout_s": 0.1}}
    stock = Stock(ModelFiles(models.config(**settings)).wake_words()[0], *material.model_files[1:])
    noise = material.noise()
    clips = [
        noisy(people.script(1, recording(path), 0.5), noise, 10, seed).astype(np.float32)
        for seed, path in enumerate(sorted((material.data / "alexa").iterdir()))
    ]
    others = [order for order, _ in material.orders()] + np.array_split(noise, 25)

    def stock_wakes(sound):
        stock.forget()
        chunks = Reframer(CHUNK)(sound)
        return any(max(stock.wake_word.predict(to_int16(c)).values()) >= 0.5 for c in chunks)

    def we_wake(sound):
        kitchen = Kitchen(noise_db=None, **settings)
        kitchen.say(2, sound)  # The stillness first, so that the detector has to be roused.
        return bool(kitchen.events("wake"))

    return {
        name: {"hits": sum(map(wakes, clips)), "of": len(clips), "false": sum(map(wakes, others))}
        for name, wakes in (("stock", stock_wakes), ("ours", we_wake))
    }


def idle_models(material, _):
    """CPU for listening alone, in a room with only a faint hiss."""
    hiss = np.random.default_rng(0).normal(0, 10 ** (-60 / 20), 60 * RATE).astype(np.float32)
    stock, kitchen = Stock(*material.model_files), Kitchen(noise_db=-60)

    def ours(block):
        kitchen.appliance.captured(block, kitchen.loop.now())
        kitchen.loop.advance(BLOCK_S)

    figures = {}
    for name, hear, size in (
        ("stock", lambda c: stock.hear(to_int16(c)), CHUNK),
        ("ours", ours, BLOCK),
    ):
        began = time.process_time()
        for piece in Reframer(size)(hiss):
            hear(piece)
        figures[name] = {"cpu_percent": round(100 * (time.process_time() - began) / 60, 2)}
    return figures
