"""Loading the three models, side by side."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from appliance.config import Config
from appliance.skills.catalogue import Catalogue
from appliance.skills.commands import report_unknown_words
from appliance.speech.model_files import ModelFiles
from appliance.speech.recogniser import Recogniser
from appliance.speech.voice import Voice
from appliance.speech.wake import WakeWord, phrase_of


@dataclass(frozen=True)
class Models:
    catalogue: Catalogue
    wake_word: WakeWord
    recogniser: Recogniser
    voice: Voice


def load_models(config: Config) -> Models:
    catalogue, files = Catalogue(config), ModelFiles(config)
    wake_words, folder, voice_file = files.wake_words(), files.recogniser(), files.voice()
    phrases = [phrase_of(model) for model in wake_words]
    with ThreadPoolExecutor() as pool:
        recogniser = pool.submit(Recogniser, folder, catalogue.interpreter, phrases)
        voice = pool.submit(Voice, voice_file, config.tts.speed)
        wake_word = WakeWord(wake_words, config.wake.threshold)
        report_unknown_words(config, recogniser.result().model.knows)
        models = Models(catalogue, wake_word, recogniser.result(), voice.result())
    ctypes.CDLL(None).malloc_trim(0)  # Loading leaves more memory free than the models use.
    return models
