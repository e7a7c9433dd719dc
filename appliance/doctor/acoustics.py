"""Judging recordings: the level of a voice, and the echo of the device's own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np

from appliance.audio.duplex import Duplex
from appliance.audio.echo import LONGEST_DELAY_S, Canceller, echo_delay
from appliance.audio.pcm import BLOCK, RATE, Reframer, Samples, frame_power, silence
from appliance.doctor.visit import Failure, Finding, Fine, Note
from appliance.floor.events import SpeechBegan
from appliance.speech import activity

FAINT_DB = -45
CLIPPED_SHARE = 0.001
LEAST_MARGIN_DB = 10
SLOW_S = 0.4
MIXER = "In `alsamixer`, F6 picks the card and F4 shows its microphone. Then `sudo alsactl store`."


def level_db(sound: Samples) -> float:
    return _decibels(np.mean(sound**2) if len(sound) else 0)


def holds_speech(sound: Samples) -> bool:
    """By the same detector that lets a person interrupt."""
    detector = activity.VoiceActivity()
    frames = enumerate(Reframer(activity.FRAME)(sound))
    return any(isinstance(detector.hear(f, n * activity.FRAME_S), SpeechBegan) for n, f in frames)


def judge_level(sound: Samples, *, expect_speech: bool, hardware: bool) -> Finding:
    power = frame_power(sound, RATE // 10)
    loudest_db, room_db = _decibels(power.max()), _decibels(np.quantile(power, 0.1))
    if not sound.any():
        kind = Failure if expect_speech or hardware else Note
        return kind("It sends pure silence", f"Check its mute button, and re-plug it. {MIXER}")
    if np.mean(np.abs(sound) > 0.99) > CLIPPED_SHARE:
        return Failure("It is clipping", f"Turn its gain down. {MIXER}")
    if not holds_speech(sound):
        kind = Failure if expect_speech else Note
        advice = f"If you spoke, check `audio.input` and `audio.channel`, and its gain. {MIXER}"
        return kind(f"No speech was heard. The room is at {room_db:.0f} dB", advice)
    words = f"Speech is at {loudest_db:.0f} dB, and the room at {room_db:.0f} dB"
    if loudest_db < FAINT_DB:
        return Failure(f"{words}: too faint", f"Turn its gain up. {MIXER}")
    if loudest_db - room_db < LEAST_MARGIN_DB:
        return Failure(f"{words}: too noisy", "Move it away from fans, taps and the radio.")
    return Fine(words)


@dataclass(frozen=True)
class Echo:
    delay_s: float | None  # None if the microphone holds no copy of what was played.
    level_db: float  # Against what was played.
    cancelled_db: float  # How much of it software removes.
    heard_as_speech: bool
    speech_after_cancelling: bool


def measure_echo(heard: Samples, played: Samples) -> Echo:
    """The two begin together. Cancellers learn from the first half, and the rest is judged."""
    length = min(len(heard), len(played)) // BLOCK * BLOCK
    heard, played = heard[:length], played[:length]
    delay = echo_delay(heard, np.concatenate((silence(round(LONGEST_DELAY_S * RATE)), played)))
    cancel = Canceller(gentle=False)
    cleaned = np.concatenate(list(map(cancel, heard.reshape(-1, BLOCK), played.reshape(-1, BLOCK))))
    sounding = np.flatnonzero(played)
    start, end = (sounding[0] + sounding[-1]) // 2, sounding[-1]
    late = slice(start + (delay or 0), end + (delay or 0))
    return Echo(
        delay_s=None if delay is None else delay / RATE,
        level_db=level_db(heard[late]) - level_db(played[start:end]),
        cancelled_db=level_db(heard[late]) - level_db(cleaned[late]),
        heard_as_speech=holds_speech(heard[late]),
        speech_after_cancelling=holds_speech(cleaned[late]),
    )


def judge_echo(echo: Echo, in_use: Duplex, *, was_audible: bool | None) -> Iterator[Finding]:
    """`was_audible` is the person's word for it, if there is a person."""
    if was_audible is False:
        yield Failure(
            "The speaker is silent",
            "Set `audio.output` to part of its name, from the list above, and check its volume "
            "in `alsamixer`.",
        )
        return
    if echo.delay_s is not None:
        yield Fine(
            f"The echo comes back at {echo.level_db:.0f} dB after {echo.delay_s * 1000:.0f} ms, "
            f"and software removes {echo.cancelled_db:.0f} dB of it"
        )
        if echo.delay_s > SLOW_S:
            yield Note("That is a long delay", "A wired speaker would make it answer sooner.")
    elif echo.heard_as_speech:
        advice = "If somebody was talking, run this again in quiet."
        yield Note("Speech came back, but not as a clean copy of the phrase", advice)
    else:
        yield Fine("No echo comes back")
    yield _recommend(echo, in_use, proven=was_audible or echo.delay_s is not None)


def _recommend(echo: Echo, in_use: Duplex, *, proven: bool) -> Finding:
    if not echo.heard_as_speech:
        words = "Full duplex suits it, so that you can talk over it"
        if not proven:
            words += ", provided that the phrase could be heard"
        if in_use.mode == "full":
            return Fine(f"{words}. That is in use")
        return Note(words, "Set `audio: {aec: hardware, duplex: full}`.")
    words = "Half duplex suits it, since the microphone takes the speaker for a person"
    remedy = "Set `audio: {aec: software, duplex: half}`."
    if in_use.aec != "software":
        return (Failure if in_use.mode == "full" else Note)(words, remedy)
    if echo.speech_after_cancelling:
        return Failure(words, remedy) if in_use.mode == "full" else Fine(f"{words}. That is in use")
    words = "Half duplex is the safe choice, though software did cancel this echo"
    if in_use.mode == "full":
        return Note(words, "If it ever interrupts itself, set `audio.duplex` to half.")
    return Note(f"{words}. It is in use", "To talk over it, try `audio.duplex: full`.")


def _decibels(power: SupportsFloat) -> float:
    return 10 * math.log10(float(power) + 1e-10)
