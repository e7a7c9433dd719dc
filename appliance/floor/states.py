"""Who holds the floor, and every way in which that can change."""

from enum import StrEnum, auto


class State(StrEnum):
    IDLE = auto()
    LISTENING = auto()
    THINKING = auto()
    SPEAKING = auto()


TRANSITIONS = {
    (State.IDLE, State.LISTENING): "wake word or button",
    (State.IDLE, State.THINKING): "typed turn, announcement or stop",
    (State.LISTENING, State.THINKING): "turn confirmed, or a recovery",
    (State.LISTENING, State.IDLE): "silence, button or mute",
    (State.THINKING, State.SPEAKING): "first sound",
    (State.THINKING, State.LISTENING): "cut in",
    (State.THINKING, State.IDLE): "nothing to say",
    (State.SPEAKING, State.LISTENING): "cut in, or follow-up",
    (State.SPEAKING, State.THINKING): "stop, or the next reply",
    (State.SPEAKING, State.IDLE): "finished",
}


def diagram() -> str:
    """The transitions, in Mermaid."""
    arrows = (f"    {old} --> {new}: {why}" for (old, new), why in TRANSITIONS.items())
    return "\n".join(["stateDiagram-v2", f"    [*] --> {State.IDLE}", *arrows])
