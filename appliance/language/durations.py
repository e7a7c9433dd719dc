"""Lengths of time, as words and back."""

from appliance.language.numbers import say_number
from appliance.language.slots import Choice, Pattern, Slot, Slots

UNITS = {"hour": 3600, "minute": 60, "second": 1}


def say_duration(seconds: float, *, adjective: bool = False) -> str:
    """ "ten minutes and thirty seconds", or as an adjective "ten minute thirty second"."""
    parts = []
    left = round(seconds)
    for unit, size in UNITS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{say_number(count)} {unit}{'' if count == 1 or adjective else 's'}")
    return (" " if adjective else " and ").join(parts) or "no time"


def _span(unit: str) -> Pattern:
    def read(_: str, slots: Slots) -> float:
        count = slots.get("number", 0 if "part" in slots else 1)
        return float((count + slots.get("part", 0) + slots.get("extra", 0)) * UNITS[unit])

    one = "an" if unit == "hour" else "a"
    rare = (
        f"({one}|{{number}}) {unit}[s] [and {{fraction:extra}}]",
        f"{{number}} and {{fraction:extra}} {unit}[s]",
        f"{{fraction:part}} [[of] {one}] {unit}",
    )
    return Pattern(f"{{number}} {unit}[s]", read, rare)


def _total(_: str, slots: Slots) -> int:
    return round(float(sum(slots.values())))


DURATION_SLOTS: dict[str, Slot] = {
    "fraction": Choice(
        {"half": 0.5, "a half": 0.5, "quarter": 0.25, "a quarter": 0.25, "three quarters": 0.75}
    ),
    **{f"{unit}s": _span(unit) for unit in UNITS},
    "duration": Pattern(
        "{minutes}",
        _total,
        rare=(
            "{seconds}",
            "{hours}",
            "{minutes} [and] {seconds}",
            "{hours} [and] {minutes} [[and] {seconds}]",
        ),
    ),
}
