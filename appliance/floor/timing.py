"""Where the time went between the person's last word and the device's first."""

from dataclasses import dataclass

from appliance.floor.commands import Report


@dataclass
class Timing:
    confirmed: float
    endpointing_s: float | None = None  # A typed turn has neither this nor recognition.
    recognition_s: float | None = None
    drafted: bool = False
    first_sentence: float | None = None

    def report(self, first_sound: float | None) -> Report:
        stages = {
            "endpointing_s": self.endpointing_s,
            "recognition_s": self.recognition_s,
            "first_sentence_s": _between(self.confirmed, self.first_sentence),
            "first_sound_s": _between(self.first_sentence, first_sound),
        }
        known = {stage: seconds for stage, seconds in stages.items() if seconds is not None}
        summary = {
            "total_s": None if first_sound is None else sum(known.values()),
            "largest": max(known, key=known.__getitem__, default=None),
            "draft_used": self.drafted,
        }
        return Report("timings", {**stages, **summary})


def _between(start: float | None, end: float | None) -> float | None:
    return None if start is None or end is None else max(0.0, end - start)
