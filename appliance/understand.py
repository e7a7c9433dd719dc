"""What a recording means, by the same endpointing and recognition as a live turn."""

import itertools
from collections.abc import Iterable
from dataclasses import replace

from appliance.audio import duplex
from appliance.audio.pcm import BLOCK, BLOCK_S, Samples, silence
from appliance.config import Config
from appliance.conversation import Conversation
from appliance.fakes import FakeAnswering, FakeSpeaking
from appliance.floor.events import Pressed, SoundReady
from appliance.floor.reading import Reading
from appliance.floor.states import State
from appliance.language.interpreter import Interpreter
from appliance.loop import VirtualLoop
from appliance.skills.commands import report_unknown_words
from appliance.speech.ear import Ear
from appliance.speech.model_files import ModelFiles
from appliance.speech.recogniser import Recogniser
from appliance.speech.wake import phrase_of

TRAILING_BLOCKS = 300


class Listener:
    def __init__(self, config: Config, interpreter: Interpreter) -> None:
        files = ModelFiles(config)
        phrases = [phrase_of(model) for model in files.wake_words()]
        self._recogniser = Recogniser(files.recogniser(), interpreter, phrases)
        self._config = config
        report_unknown_words(config, self._recogniser.model.knows)

    def understand(self, blocks: Iterable[Samples]) -> Reading:
        """The first turn, as if the wake word had come just before it."""
        loop = VirtualLoop()
        ear, answering = Ear(self._recogniser, None, loop), FakeAnswering(loop, lambda _: None)
        conversation = Conversation(self._config.turns, loop, ear, answering, FakeSpeaking(loop))
        conversation.tell(SoundReady(duplex.choose(self._config).mode == "full"))
        conversation.tell(Pressed())
        for block in itertools.chain(blocks, [silence(BLOCK)] * TRAILING_BLOCKS):
            loop.advance(BLOCK_S)
            ear.captured(block, loop.now())
            conversation.tick()
            if conversation.floor.state is not State.LISTENING:
                break
        turns = conversation.floor.history.recall()
        return replace(answering.asked[-1].reading, text=turns[0].text) if turns else Reading()
