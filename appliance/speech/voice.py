"""Piper, one sentence at a time."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from appliance.audio.pcm import Samples, resample, silence
from appliance.speech.onnx import session
from appliance.trouble import Trouble

AUDIBLE = 0.01
MARGIN_S = 0.01


class _AbortableSession:
    """Piper has no way to cancel, but the session under it does."""

    def __init__(self, model: Path) -> None:
        # On a Pi that leaves a core for listening.
        self._session = session(model, threads=min(3, len(os.sched_getaffinity(0))))
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = 4

    def run(self, outputs: None, inputs: dict[str, Any]) -> Any:
        return self._session.run(outputs, inputs, self.options)


class Voice:
    def __init__(self, model: Path, speed: float = 1, *, steady: bool = False) -> None:
        """A `steady` voice says a sentence the same way every time."""
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        except (OSError, ValueError, KeyError) as error:
            raise Trouble(f"{model}.json is not a Piper voice's settings: {error}") from None
        self._session = _AbortableSession(model)
        self._piper = PiperVoice(self._session, config)
        noise = 0 if steady else None
        self._style = SynthesisConfig(
            length_scale=config.length_scale / speed, noise_scale=noise, noise_w_scale=noise
        )

    def speak(self, text: str, rate: int) -> Samples:
        """With no silence at either end."""
        self._session.options.terminate = False
        plain = text.replace("[", " ").replace("]", " ")  # Piper reads [[...]] as phonemes.
        chunks = [chunk.audio_float_array for chunk in self._piper.synthesize(plain, self._style)]
        sound = np.concatenate([silence(1), *chunks])
        audible = np.flatnonzero(np.abs(sound) > AUDIBLE)
        own_rate = self._piper.config.sample_rate
        margin = round(MARGIN_S * own_rate)
        if not len(audible):
            return silence(margin)
        return resample(sound[max(0, audible[0] - margin) : audible[-1] + margin], own_rate, rate)

    def abort(self) -> None:
        """From another thread: make the `speak` that is running raise."""
        self._session.options.terminate = True
