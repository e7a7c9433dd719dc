"""A second opinion on a bare "stop" said over the device's own noise.

Among thousands of words a half-masked "stop" comes out as "stock" or "swap". Here the only rivals
are the words that the device itself was saying, and anything-else.
"""

from appliance.floor.reading import Reading
from appliance.language.spelling import spell
from appliance.speech.decoder import Decoder
from appliance.speech.recogniser import Recogniser

STOP = "stop"
# Enough sounds that other talk has somewhere to go, and the words that would undo a "stop".
_RIVALS = "[unk] [unk] the a to and it is you we at in on that so what don't not up step start"


class StopWord:
    def __init__(self, recogniser: Recogniser) -> None:
        self._model = recogniser.model
        self._reading = recogniser.interpreter.read(STOP)

    def hear(self, sound: bytes, own_words: str) -> Reading | None:
        own = spell(own_words)
        decoder = Decoder(self._model, [STOP, f"{own} {STOP}", own, *_RIVALS.split()])
        decoder.feed(sound)
        others = [word for word in decoder.finish()[0].words if word not in own.split()]
        return self._reading if others == [STOP] else None
