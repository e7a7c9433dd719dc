"""How long each stage takes on this computer, over one request in the device's own voice."""

import time
from collections.abc import Callable, Iterable, Iterator

from appliance.audio.echo import Canceller
from appliance.audio.pcm import BLOCK, RATE, Reframer, Samples
from appliance.doctor.visit import Failure, Finding, Fine
from appliance.floor.reading import Context
from appliance.speech import activity, ear, wake
from appliance.speech.models import Models
from appliance.speech.recogniser import Take

REQUEST = "Set a pasta timer for ten minutes."
BUSIEST = 0.8  # Of a core. Each of these stages has to keep up with the sound.
COOL_IT = "See what else is running with `top`, and fit a heat sink. It needs a Pi 4 or better."


def time_stages(models: Models) -> Iterator[Finding]:
    recogniser, take = models.recogniser, Take(Context())
    detector, cancel = activity.VoiceActivity(), Canceller(gentle=False)
    recogniser.warm_up()
    sound = models.voice.speak(REQUEST, RATE)
    length_s = len(sound) / RATE

    def listening(name: str, size: int, hear: Callable[[Samples], object]) -> Finding:
        share = _seconds(lambda: _each(hear, Reframer(size)(sound))) / length_s
        words = f"{name:20}{share:6.1%} of a core"
        return Fine(words) if share < BUSIEST else Failure(f"{words}: it will lag", COOL_IT)

    yield listening("Wake word", wake.CHUNK, models.wake_word.scores)
    yield listening("Speech detection", activity.FRAME, lambda frame: detector.hear(frame, 0))
    yield listening("Echo cancelling", BLOCK, lambda block: cancel(block, block))
    yield listening("Recognition", ear.FEED, lambda piece: recogniser.feed(take, piece))
    yield Fine(f"{'Final transcript':20}{_seconds(lambda: recogniser.finish(take)) * 1000:6.0f} ms")
    read_s = _seconds(lambda: models.catalogue.interpreter.read(REQUEST))
    yield Fine(f"{'Understanding':20}{read_s * 1000:6.0f} ms")
    voice_s = _seconds(lambda: models.voice.speak(REQUEST, RATE))
    words = f"{'Voice':20}{voice_s * 1000:6.0f} ms for {length_s:.1f} s of speech"
    if voice_s < length_s:
        yield Fine(words)
    else:
        remedy = f"Set `tts.voice` to one whose name ends in -low. {COOL_IT}"
        yield Failure(f"{words}: it will pause between sentences", remedy)


def _each(hear: Callable[[Samples], object], pieces: Iterable[Samples]) -> None:
    for piece in pieces:
        hear(piece)


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
