"""Finding the models, and fetching them once from their publishers."""

import fcntl
import json
import logging
import shutil
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from appliance.config import Config
from appliance.config.loader import suggest
from appliance.config.schema import Key
from appliance.speech.onnx import bundled
from appliance.trouble import Trouble

log = logging.getLogger(__name__)

WAKE_WORDS = ("alexa", "hey_jarvis", "hey_marvin", "hey_mycroft")
TIMEOUT_S = 60


@dataclass(frozen=True)
class Publishers:
    vosk: Sequence[str] = (
        "https://alphacephei.com/vosk/models",
        "https://huggingface.co/rhasspy/vosk-models/resolve/main/en",
    )
    piper: str = "https://huggingface.co/rhasspy/piper-voices/resolve/main"
    # SHA-256. Any other Piper voice is checked against the publisher's own index.
    checksums: Mapping[str, str] = field(
        default_factory=lambda: {
            "vosk-model-small-en-us-0.15.zip": "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",  # noqa: E501
            "en_US-ljspeech-medium.onnx": "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",  # noqa: E501
            "en_US-ljspeech-medium.onnx.json": "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",  # noqa: E501
        }
    )


class ModelFiles:
    def __init__(self, config: Config, publishers: Publishers | None = None) -> None:
        self._config, self._publishers = config, publishers or Publishers()

    def wake_words(self) -> list[Path]:
        return [self._wake_word(n, word) for n, word in enumerate(self._config.wake.words)]

    def recogniser(self) -> Path:
        name, key = self._config.stt.model, ("stt", "model")
        folder = self._config.models_dir / name
        if "/" not in name and not folder.exists():
            with self._staging(key, "the folder of an unpacked Vosk model") as stage:
                if not folder.exists():
                    self._fetch_recogniser(name, stage).rename(folder)
        # Often the folder given is the one that the archive was unpacked into.
        found = [*folder.glob("am/final.mdl"), *folder.glob("*/am/final.mdl")]
        if not found:
            raise self._config.trouble(key, f"{folder} is not the folder of a Vosk model")
        return found[0].parent.parent

    def voice(self) -> Path:
        name, key = self._config.tts.voice, ("tts", "voice")
        model = Path(name) if "/" in name else self._config.models_dir / f"{name}.onnx"
        if "/" not in name and not model.exists():
            with self._staging(key, "a Piper .onnx file, with its .onnx.json beside it") as stage:
                # The model comes last, so that its presence means both files are whole.
                for file in [] if model.exists() else self._fetch_voice(name, stage):
                    file.rename(model.parent / file.name)
        for file in (model, Path(f"{model}.json")):
            if not file.is_file():
                raise self._config.trouble(key, f"there is no file {file}")
        return model

    def _wake_word(self, index: int, word: str) -> Path:
        key = ("wake", "words", index)
        if "/" in word:
            if not Path(word).is_file():
                raise self._config.trouble(key, f"there is no file {word}")
            return Path(word)
        name = "_".join(word.lower().replace("-", " ").split())
        if name not in WAKE_WORDS:
            raise self._config.trouble(key, f"{word!r} is not bundled. {suggest(name, WAKE_WORDS)}")
        return bundled() / f"{name}_v0.1.onnx"

    def _fetch_recogniser(self, name: str, stage: Path) -> Path:
        checksums = self._publishers.checksums
        if f"{name}.zip" not in checksums:
            names = [file.removesuffix(".zip") for file in checksums if file.endswith(".zip")]
            raise Trouble(f"{name!r} is neither a folder nor a known model. {suggest(name, names)}")
        failures = []
        for site in self._publishers.vosk:
            try:
                archive = _download(f"{site}/{name}.zip", checksums[f"{name}.zip"], stage)
            except Trouble as failure:
                failures.append(str(failure))
                continue
            with zipfile.ZipFile(archive) as contents:
                contents.extractall(stage)
            return stage / name
        raise Trouble("\n".join(failures))

    def _fetch_voice(self, name: str, stage: Path) -> list[Path]:
        site = self._publishers.piper
        files = (f"{name}.onnx.json", f"{name}.onnx")
        checksums = dict(self._publishers.checksums)
        if files[0] not in checksums:
            index = json.loads(_download(f"{site}/voices.json", None, stage).read_bytes())
            if name not in index:
                english = [voice for voice in index if voice.startswith("en_")]
                raise Trouble(f"Piper has no voice {name!r}. {suggest(name, english)}")
            for path, facts in index[name]["files"].items():
                checksums[Path(path).name] = f"md5:{facts['md5_digest']}"
        folder = f"{site}/{name.partition('_')[0]}/{name.replace('-', '/')}"
        return [_download(f"{folder}/{file}", checksums[file], stage) for file in files]

    @contextmanager
    def _staging(self, key: Key, alternative: str) -> Iterator[Path]:
        """A folder for work in progress, which one process holds at a time and none leaves."""
        folder = self._config.models_dir
        stage = folder / ".partial"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / ".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                shutil.rmtree(stage, ignore_errors=True)
                try:
                    yield stage
                finally:
                    shutil.rmtree(stage, ignore_errors=True)
        except (Trouble, OSError) as error:
            advice = f"To do without a download, set {'.'.join(map(str, key))} to {alternative}."
            raise self._config.trouble(key, f"{error}\n{advice}") from None


def _download(url: str, checksum: str | None, folder: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    name = url.rpartition("/")[2]
    log.info("Downloading %s", url)
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_S)
    try:
        return Path(pooch.retrieve(url, checksum, name, folder, downloader=downloader))
    except ValueError:
        raise Trouble(f"{url} does not match its checksum") from None
    except OSError as error:
        cause: BaseException = error
        while cause.__context__:
            cause = cause.__context__
        raise Trouble(f"{url} could not be downloaded: {cause}") from None
