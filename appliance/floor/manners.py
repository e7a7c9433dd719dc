"""The settings under `turns:`."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le

Seconds = Annotated[float, Ge(0), Le(3600)]
Count = Annotated[int, Ge(0)]


@dataclass(frozen=True)
class EmptyTurn:
    interrupted_prompt: str | None = (
        "Something interrupted you, but no words were recognised. Briefly ask for a repeat."
    )
    idle_prompt: str | None = None
    max_consecutive_recoveries: Count = 1


@dataclass(frozen=True)
class Manners:
    speculation: bool = True
    allow_barge_in: bool = True
    barge_in_grace_s: Seconds | None = None
    max_reply_sentences: Count = 0
    silence_timeout_s: Seconds = 6
    follow_up_s: Seconds = 5
    max_turn_s: Annotated[float, Ge(2), Le(25)] = 20
    greeting: str | None = None
    empty_turn: EmptyTurn = EmptyTurn()
