"""Piper, made to stream.

A Piper model is an encoder, which lays out a whole sentence, and a decoder, which turns that into
sound and takes most of the time. Cut apart, the decoder can work a stretch at a time, and a
sentence starts to play in a third of the time that it takes to make.
"""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from appliance.audio.pcm import Clip, Samples, silence
from appliance.speech.onnx import session_from
from appliance.trouble import Trouble

AUDIBLE = 0.01
MARGIN_S = 0.01
PEAK = 0.9
# In frames of the layout, of about 12 ms. Each stretch must be made before the last has played.
FIRST_STRETCH, LONGEST_STRETCH, GROWTH = 28, 160, 1.5
CONTEXT = 12  # How far the decoder looks to each side. With less, the joins could be heard.


class _Encoder:
    """Stands in for Piper's session, and can be aborted, which Piper cannot."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = 4

    def run(self, outputs: None, inputs: dict[str, Any]) -> Any:
        return self._model.run(outputs, inputs, self.options)


class Voice:
    def __init__(self, model: Path, speed: float = 1, *, steady: bool = False) -> None:
        """A `steady` voice says a sentence the same way every time."""
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            encoder, decoder = _halves(model)
        except Exception as error:  # The parsers' errors share no narrower base.
            raise Trouble(f"{model}, with its .json, is not a Piper voice: {error!r}") from None
        threads = min(3, len(os.sched_getaffinity(0)))  # On a Pi that leaves a core for listening.
        self._encoder = _Encoder(session_from(encoder, threads))
        self._decoder = session_from(decoder, threads)
        self._layout_name, *others = (each.name for each in self._decoder.get_inputs())
        self._speaker = {name: np.array([config.default_speaker_id]) for name in others}
        self._piper = PiperVoice(self._encoder, config)
        noise = 0 if steady else None
        self._style = SynthesisConfig(
            length_scale=config.length_scale / speed, noise_scale=noise, noise_w_scale=noise
        )

    def stream(self, text: str, rate: int) -> Iterator[Clip]:
        """The sentence so far, again and again as it grows. It has no silence at either end."""
        own_rate, gain, layout = self._piper.config.sample_rate, self._gain, self._lay_out(text)
        resampler = soxr.ResampleStream(own_rate, rate, 1)
        expected_s = layout.shape[1] * self._piper.config.hop_length / own_rate
        sound, margin = silence(0), round(MARGIN_S * rate)
        for stretch, last in self._decode(layout):
            sound = np.concatenate((sound, resampler.resample_chunk(stretch * gain, last)))
            audible = np.flatnonzero(np.abs(sound) > AUDIBLE)
            first, final = audible[[0, -1]] if len(audible) else (0, 0)
            if last:
                whole = sound[max(0, first - margin) : final + margin]
                yield Clip(whole, len(whole) / rate)
            elif len(audible):
                yield Clip(sound[max(0, first - margin) :], expected_s, complete=False)

    def speak(self, text: str, rate: int) -> Samples:
        *_, clip = self.stream(text, rate)
        return clip.samples

    def abort(self) -> None:
        """From another thread: make a sentence that is being laid out raise."""
        self._encoder.options.terminate = True

    @cached_property
    def _gain(self) -> float:
        """Voices differ in level, and a sentence's own peak is not known until it is made."""
        stretches = self._decode(self._lay_out("All right, cooks."))
        return PEAK / max(float(np.abs(stretch).max()) for stretch, _ in stretches)

    def _lay_out(self, text: str) -> Samples:
        self._encoder.options.terminate = False
        piper = self._piper
        plain = text.replace("[", " ").replace("]", " ")  # Piper reads [[...]] as phonemes.
        phonemes = [phoneme for sentence in piper.phonemize(plain) for phoneme in (*sentence, " ")]
        layout = piper.phoneme_ids_to_audio(piper.phonemes_to_ids(phonemes[:-1]), self._style)
        return np.asarray(layout)

    def _decode(self, layout: Samples) -> Iterator[tuple[Samples, bool]]:
        hop, start, size = self._piper.config.hop_length, 0, FIRST_STRETCH
        while start < layout.shape[1]:
            before = min(start, CONTEXT)
            frames = layout[None, :, start - before : start + size + CONTEXT]
            sound = self._decoder.run(None, {self._layout_name: frames, **self._speaker})[0].ravel()
            start += size
            yield sound[before * hop : (before + size) * hop], start >= layout.shape[1]
            size = min(LONGEST_STRETCH, round(size * GROWTH))


def _halves(path: Path) -> tuple[bytes, bytes]:
    model = onnx.load(path)
    graph = model.graph
    # The decoder begins at the convolution ahead of its first upsampling.
    maker = {output: node for node in graph.node for output in node.output}
    node = next(node for node in graph.node if node.op_type == "ConvTranspose")
    while node.op_type != "Conv":
        node = maker[node.input[0]]
    layout = node.input[0]
    graph.value_info.append(
        onnx.helper.make_tensor_value_info(layout, onnx.TensorProto.FLOAT, None)
    )
    inputs, extractor = [each.name for each in graph.input], onnx.utils.Extractor(model)
    speaker = [name for name in inputs if name == "sid"]
    return (
        extractor.extract_model(inputs, [layout]).SerializeToString(),
        extractor.extract_model([layout, *speaker], [graph.output[0].name]).SerializeToString(),
    )
