"""Lengths of time, as words and back."""

from appliance.language.numbers import say_number
from appliance.language.slots import Choice, Pattern, Slot, Slots

UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def say_duration(seconds: float, *, adjective: bool = False) -> str:
    """ "ten minutes and thirty seconds", or as an adjective "ten minute thirty second"."""
    parts = []
    left = round(seconds)
    for unit, size in UNITS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{say_number(count)} {unit}{'' if count == 1 or adjective else 's'}")
    return (" " if adjective else " and ").join(parts) or "no time"


def say_roughly(seconds: float) -> str:
    """Nobody wants the seconds of a long wait, or the minutes of a wait of days."""
    step = 1 if seconds < 600 else 60 if seconds < UNITS["day"] else 3600
    return say_duration(max(1, round(seconds / step)) * step)


def _span(unit: str) -> Pattern:
    def read(_: str, slots: Slots) -> float:
        count = slots.get("count", 0 if "part" in slots else 1)
        return float((count + slots.get("part", 0) + slots.get("extra", 0)) * UNITS[unit])

    one = "an" if unit == "hour" else "a"
    rare = (
        f"({one}|{{whole:count}}) {unit}[s] [and {{share:extra}}]",
        f"({{whole:count}} and {{share:extra}}|{{number:count}}|{{couple:count}}) {unit}[s]",
        f"{{share:part}} [[of] {one}] {unit}",
    )
    return Pattern(f"{{whole:count}} {unit}[s]", read, rare)


def _total(_: str, slots: Slots) -> int | None:
    if slots.get("bare_minutes", 0) >= 60 or slots.get("bare_seconds", 0) >= 60:
        return None
    return round(sum(60 * n if name == "bare_minutes" else n for name, n in slots.items()))


_SHARES = {"half": 0.5, "quarter": 0.25}

DURATION_SLOTS: dict[str, Slot] = {
    "share": Choice(
        {f"{a}{name}": share for name, share in _SHARES.items() for a in ("", "a ", "one ")}
        | {"three quarters": 0.75}
    ),
    "couple": Choice({"a couple of": 2, "a couple": 2}),
    **{f"{unit}s": _span(unit) for unit in UNITS},
    "duration": Pattern(
        "{minutes}",
        _total,
        rare=(
            "{seconds}",
            "{hours}",
            "{days} [[and] {hours}]",
            "{minutes} ([and] {seconds}|{small_number:bare_seconds})",
            "{hours} [and] ({minutes} [[and] {seconds}]|{small_number:bare_minutes})",
        ),
    ),
}
