"""What was really said and heard, for a short while."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

LENGTH = 40
FORGET_AFTER_S = 300


@dataclass(frozen=True)
class Utterance:
    speaker: Literal["person", "device"]
    text: str
    start: float
    end: float
    cut: bool = False


class History:
    def __init__(self) -> None:
        self._utterances: deque[Utterance] = deque(maxlen=LENGTH)

    def record(self, utterance: Utterance) -> None:
        self._utterances.append(utterance)

    def age(self, now: float) -> None:
        if self._utterances and now - self._utterances[-1].end > FORGET_AFTER_S:
            self._utterances.clear()

    def recall(self) -> tuple[Utterance, ...]:
        return tuple(self._utterances)
