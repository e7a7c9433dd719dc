"""Whether the person is speaking: by the microphone, or because code has claimed their turn."""

import math

LONGEST_CLAIM_S = 30


class Presence:
    def __init__(self) -> None:
        self.onset: float | None = None  # By the microphone alone.
        self.quiet_since = -math.inf
        self._claims: dict[int, float] = {}

    @property
    def claimed(self) -> bool:
        return bool(self._claims)

    @property
    def speaking(self) -> bool:
        return self.claimed or self.onset is not None

    def claimed_since(self, now: float) -> float:
        return min(self._claims.values(), default=now)

    def began(self, at: float) -> None:
        if self.onset is None:
            self.onset = at

    def ended(self, at: float) -> None:
        if self.onset is not None:
            self.onset, self.quiet_since = None, at

    def claim(self, claim: int, now: float) -> None:
        self._claims[claim] = now

    def release(self, claim: int) -> None:
        self._claims.pop(claim, None)

    def age(self, now: float) -> None:
        for claim, taken in list(self._claims.items()):
            if now - taken > LONGEST_CLAIM_S:
                self.release(claim)
