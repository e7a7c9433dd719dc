"""Vosk itself: a model, and decoders that give each way of hearing a sound, with its score."""

import itertools
import json
import math
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import vosk

from appliance.audio.pcm import RATE
from appliance.trouble import Trouble

ALTERNATIVES = 20
# How far behind the best a hearing may score and still be reported. Models ship with 2, which
# hides the "sixty" that was said behind the "sixteen" that was heard.
LATTICE_BEAM = 5
# The model knows only the American "pasta". It has the British one under another spelling.
ALSO_SAID = {"pasta": "pastor"}


class Word(NamedTuple):
    text: str
    start_s: float
    end_s: float


class Hearing(NamedTuple):
    timed: tuple[Word, ...] = ()
    score: float = 0  # A log likelihood, comparable only with others from the same decoding.

    @property
    def words(self) -> list[str]:
        return [word.text for word in self.timed]


class Model:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        try:
            # The beam can be set only in a file, and the model's own are not ours to change.
            with tempfile.TemporaryDirectory() as scratch:
                _mirror(folder.absolute(), Path(scratch))
                self.vosk = vosk.Model(scratch)
        except Exception:  # Vosk raises nothing narrower.
            raise Trouble(f"{folder} is not a usable Vosk model") from None

    def knows(self, word: str) -> bool:
        return bool(self.vosk.vosk_model_find_word(word) >= 0)


def _mirror(folder: Path, mirror: Path) -> None:
    (mirror / "conf").mkdir()
    for part in (*folder.iterdir(), *(folder / "conf").iterdir()):
        if part.name not in ("conf", "model.conf"):
            (mirror / part.relative_to(folder)).symlink_to(part)
    settings = re.sub(r"--lattice-beam=.*", "", (folder / "conf/model.conf").read_text())
    (mirror / "conf/model.conf").write_text(f"{settings}\n--lattice-beam={LATTICE_BEAM}\n")


class Decoder:
    """One Vosk recogniser, used again and again because replacing its grammar leaks."""

    def __init__(self, model: Model, sentences: Sequence[str] = ()) -> None:
        vocabulary = set(" ".join(sentences).split())
        self._meant = {
            said: meant
            for meant, said in ALSO_SAID.items()
            if meant in vocabulary and said not in vocabulary
        }
        variants = [
            sentence.replace(meant, said)
            for said, meant in self._meant.items()
            for sentence in sentences
            if meant in sentence
        ]
        grammar = [json.dumps([*sentences, *variants], ensure_ascii=False)] if sentences else []
        self._vosk = vosk.KaldiRecognizer(model.vosk, RATE, *grammar)
        self._vosk.SetMaxAlternatives(ALTERNATIVES)
        self._vosk.SetWords(True)
        self._fed_s = self._began_s = 0.0  # Vosk times words from the first sound it ever had.
        self._pairs = Counter(
            pair for line in sentences for pair in itertools.pairwise(["", *line.split(), ""])
        )
        self._singles: Counter[str] = Counter()
        for (word, _), count in self._pairs.items():
            self._singles[word] += count

    def begin(self) -> None:
        if self._fed_s > self._began_s:
            self.finish()

    def feed(self, sound: bytes) -> None:
        self._fed_s += len(sound) / 2 / RATE
        self._vosk.AcceptWaveform(sound)

    def partial(self) -> str:
        return " ".join(map(self._spelt, json.loads(self._vosk.PartialResult())["partial"].split()))

    def _spelt(self, word: str) -> str:
        return self._meant.get(word, word)

    def finish(self) -> list[Hearing]:
        """Best first, and never none."""
        began_s, self._began_s = self._began_s, self._fed_s
        return [
            Hearing(
                tuple(
                    Word(self._spelt(word["word"]), word["start"] - began_s, word["end"] - began_s)
                    for word in each.get("result", [])
                ),
                each.get("confidence", 0),
            )
            for each in json.loads(self._vosk.FinalResult()).get("alternatives") or [{}]
        ]

    def by_ear(self, hearing: Hearing) -> float:
        """The score less what the grammar gave it, so that only the sound counts.

        Vosk gives half of a word's probability to the words seen after it, and half to any word.
        """
        if not self._pairs:
            return hearing.score
        total = self._singles.total()
        return hearing.score - sum(
            math.log(
                max(
                    self._pairs[first, second] / max(1, self._singles[first]) / 2,
                    max(1, self._singles[second]) / total / 4,
                )
            )
            for first, second in itertools.pairwise(["", *hearing.words, ""])
        )
