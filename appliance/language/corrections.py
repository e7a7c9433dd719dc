"""People correcting themselves: "ten, no, twelve minutes"."""

import re
from collections.abc import Iterator

from appliance.language.words import NUMERALS

REACH = 8  # How many words back a correction may go.
LONGEST_SLIP = 5

MARKERS = ("no", "sorry", "actually", "wait", "i mean", "i meant", "make it", "make that")
_CORRECTION = re.compile(rf"(?:(.*?) )??(?:(?:oh |{' |'.join(MARKERS)} ))+(?<!oh )(.+)")
_COUNTS = NUMERALS | {"a", "an"}


def split_correction(words: str) -> tuple[str, str] | None:
    """What came before the "no", and what came after."""
    found = _CORRECTION.fullmatch(words)
    return (found[1] or "", found[2]) if found else None


def corrected(before: str, correction: str, *, numbers_only: bool = False) -> Iterator[str]:
    """Each way of putting `correction` in place of some of `before`, the latest words first.

    A number replaces a whole number: "twenty minutes, no, five" is never twenty five.
    """
    old, new = before.split(), correction.split()
    for start in reversed(range(max(0, len(old) - REACH), len(old))):
        counts = any(word in NUMERALS for word in new[:1] + old[start : start + 1])
        alike = old[start] in _COUNTS and new[0] in _COUNTS
        if not alike and (counts or numbers_only):
            continue
        if alike and start and old[start - 1] in NUMERALS:
            continue
        # Putting like for like is likeliest; after that, the more that is taken back the better.
        ends = range(min(len(old), start + LONGEST_SLIP), start, -1)
        for end in sorted(ends, key=lambda end: old[end - 1] != new[-1]):
            if not (new[-1] in NUMERALS and old[end:] and old[end] in NUMERALS):
                yield " ".join([*old[:start], *new, *old[end:]])
