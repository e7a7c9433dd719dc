"""Generated speech in other voices than the device's, kitchen noises, and an independent ear."""

import functools
import hashlib
import json
import os

import numpy as np
import vosk
from piper import PiperVoice, SynthesisConfig

from appliance.audio.pcm import RATE, resample, silence, to_int16
from appliance.speech.model_files import ModelFiles
from tests.rig import models

LEVEL = 0.35


@functools.cache
def _voice(model):
    return PiperVoice.load(model)


def piper(model, text, speed=1.0):
    """Piper as it comes, but with nothing left to chance and no silence at either end."""
    voice = _voice(model)
    style = SynthesisConfig(length_scale=1 / speed, noise_scale=0, noise_w_scale=0)
    chunks = [chunk.audio_float_array for chunk in voice.synthesize(text, style)]
    sound, rate = np.concatenate([silence(1), *chunks]), voice.config.sample_rate
    audible, margin = np.flatnonzero(np.abs(sound) > 0.01), round(rate / 100)
    return resample(sound[max(0, audible[0] - margin) : audible[-1] + margin], rate, RATE)


def speech(text, person="john", speed=1.0):
    key = hashlib.sha256(f"{person} {speed} {text}".encode()).hexdigest()[:24]
    path = models.FOLDER / "speech" / f"{key}.npy"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.npy")
        np.save(draft, piper(models.voice_file(person), text, speed))
        draft.rename(path)
    return np.load(path) * np.float32(LEVEL)


def pause(seconds):
    return silence(round(seconds * RATE))


def script(*parts, person="john"):
    """Text is spoken, a number is a pause, and sound stays as it is."""

    def sound(part):
        if isinstance(part, str):
            return speech(part, person)
        return part if isinstance(part, np.ndarray) else pause(part)

    return np.concatenate([sound(part) for part in parts])


def clatter(seconds, seed=0):
    """Pans and cutlery: bursts of ringing partials over a scrape."""
    random = np.random.default_rng(seed)
    sound = pause(seconds)
    t = np.arange(RATE // 4) / RATE
    for start in random.integers(0, len(sound) - len(t), round(4 * seconds)):
        partials = np.sin(2 * np.pi * random.uniform(900, 7000, (5, 1)) * t).mean(axis=0)
        scrape = random.standard_normal(len(t)) * np.exp(-t * 120)
        sound[start : start + len(t)] += 0.25 * (partials * np.exp(-t * 22) + 0.5 * scrape)
    return sound


def cough(seed=0):
    random = np.random.default_rng(seed)
    t = np.arange(round(0.3 * RATE)) / RATE
    breath = np.convolve(random.standard_normal(len(t)), np.hanning(12) / 3, "same")
    rasp = 1 + 0.8 * np.sin(2 * np.pi * 140 * t)
    return (0.25 * breath * rasp * np.minimum(1, t / 0.01) * np.exp(-t * 12)).astype(np.float32)


@functools.cache
def _model():
    vosk.SetLogLevel(-2)
    return vosk.Model(str(ModelFiles(models.config()).recogniser()))


def transcribe(sound):
    """On open vocabulary, so it knows nothing of what the device was meant to say."""
    decoder = vosk.KaldiRecognizer(_model(), RATE)
    decoder.AcceptWaveform(to_int16(np.concatenate((pause(0.3), sound, pause(0.3)))).tobytes())
    return json.loads(decoder.FinalResult())["text"]


def stretches(sound, gap_s=0.5, threshold=0.004):
    """When there was sound, as (start, end) in seconds."""
    loud = np.flatnonzero(np.abs(sound) > threshold)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > gap_s * RATE) + 1)
    return [(run[0] / RATE, run[-1] / RATE) for run in runs if len(run)]
