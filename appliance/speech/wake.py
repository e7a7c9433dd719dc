"""The wake word: openWakeWord's three stages, from sound to spectrogram to embedding to score."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from appliance.audio.pcm import Samples, silence
from appliance.speech.onnx import bundled, session
from appliance.trouble import Trouble

CHUNK = 1280
_OVERLAP = 480
_MEL_FRAMES = 76
_EMBEDDING = 96


def phrase_of(model: Path) -> str:
    """ "hey jarvis", from hey_jarvis_v0.1.onnx."""
    return " ".join(re.findall("[a-z]+", re.sub(r"[_-]v[\d.]+$", "", model.stem.lower())))


class WakeWord:
    def __init__(self, models: Sequence[Path], threshold: float) -> None:
        self._threshold = threshold
        self._spectrogram = session(bundled() / "melspectrogram.onnx")
        self._embedder = session(bundled() / "embedding_model.onnx")
        self._scorers = []
        for model in models:
            scorer = session(model)
            features = scorer.get_inputs()[0]
            if features.shape[2:] != [_EMBEDDING]:
                raise Trouble(f"{model} is not an openWakeWord model")
            self._scorers.append((phrase_of(model), scorer, features.name, features.shape[1]))
        self._blank_mels = np.resize(self._mels(silence(CHUNK + _OVERLAP)), (_MEL_FRAMES, 32))
        depth = max(frames for *_, frames in self._scorers)
        self._blank_embeddings = np.tile(self._embed(self._blank_mels), (depth, 1))
        self.reset()

    def reset(self) -> None:
        """Forget all sound, so that one utterance cannot wake it twice."""
        self._recent = silence(_OVERLAP)
        self._mel_history, self._embeddings = self._blank_mels, self._blank_embeddings

    def scores(self, chunk: Samples) -> dict[str, float]:
        mels = self._mels(np.concatenate((self._recent, chunk)))
        self._recent = chunk[-_OVERLAP:]
        self._mel_history = np.concatenate((self._mel_history, mels))[-_MEL_FRAMES:]
        self._embeddings = np.concatenate((self._embeddings[1:], self._embed(self._mel_history)))
        return {
            phrase: scorer.run(None, {name: self._embeddings[None, -frames:]})[0].max()
            for phrase, scorer, name, frames in self._scorers
        }

    def hear(self, chunk: Samples) -> str | None:
        phrase, score = max(self.scores(chunk).items(), key=lambda pair: pair[1])
        if score < self._threshold:
            return None
        self._embeddings = self._blank_embeddings
        return phrase

    def _mels(self, samples: Samples) -> Samples:
        decibels = self._spectrogram.run(None, {"input": samples[None] * 32767})[0].squeeze()
        mels: Samples = decibels / 10 + 2  # The scale that the embedding was trained on.
        return mels

    def _embed(self, mels: Samples) -> Samples:
        embedding: Samples = self._embedder.run(None, {"input_1": mels[None, :, :, None]})[0]
        return embedding.reshape(1, _EMBEDDING)
