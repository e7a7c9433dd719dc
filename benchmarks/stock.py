"""The baseline: openWakeWord, open-vocabulary Vosk with its own endpoint, and Piper, on defaults.

It is handed each reply, as if its understanding were perfect and free. It imports nothing of the
appliance, so that its memory and start-up are its own.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
import openwakeword
import pyaudio
import vosk
from piper import PiperVoice

RATE, CHUNK = 16000, 1280


class Stock:
    def __init__(self, wake_word, vosk_folder, voice_file):
        vosk.SetLogLevel(-2)
        with warnings.catch_warnings(action="ignore"):
            self.wake_word = openwakeword.Model([str(wake_word)])
        self._recogniser = vosk.KaldiRecognizer(vosk.Model(str(vosk_folder)), RATE)
        self.voice = PiperVoice.load(voice_file)
        self._listening = False

    def hear(self, chunk):
        """True when a request has ended."""
        if not self._listening:
            self._listening = max(self.wake_word.predict(chunk).values()) >= 0.5
        elif self._recogniser.AcceptWaveform(chunk.tobytes()):
            self._listening = not json.loads(self._recogniser.Result())["text"]
            return not self._listening
        return False

    def forget(self):
        """Its own `reset` keeps the old sound, which would wake it again."""
        self.wake_word.predict(np.zeros(24 * CHUNK, np.int16))


def main(reply_file, *model_files):
    stock, audio = Stock(*model_files), pyaudio.PyAudio()
    speaker = audio.open(stock.voice.config.sample_rate, 1, pyaudio.paInt16, output=True)
    microphone = audio.open(RATE, 1, pyaudio.paInt16, input=True)
    print("ready", flush=True)
    while True:
        if stock.hear(np.frombuffer(microphone.read(CHUNK, False), np.int16)):
            for sentence in stock.voice.synthesize(Path(reply_file).read_text()):
                speaker.write(sentence.audio_int16_bytes)
            stock.forget()
            microphone.read(microphone.get_read_available(), False)
            print("answered", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
