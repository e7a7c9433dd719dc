"""When something is to happen: "half past six tomorrow morning", "seven on weekdays".

A `{when}` is a `TimeOfDay` with any of: `ahead` (days), `weekdays`, `repeats`, `half` (of the day).
"""

from typing import Any

from appliance.language.slots import Choice, Pattern, Slot, Slots
from appliance.language.times import WEEKDAYS

EVERY_DAY, WORKDAYS, WEEKEND = tuple(range(7)), tuple(range(5)), (5, 6)


def _read_days(_: str, slots: Slots) -> dict[str, Any]:
    days: dict[str, Any] = dict(slots.get("relative") or slots.get("often") or {})
    if named := sorted({slots[key] for key in ("plural", *"abcd") if key in slots}):
        days = {"weekdays": named, "repeats": "every" in slots or "plural" in slots}
    return days | ({"half": slots["part"]} if "part" in slots else {})


def _read_when(_: str, slots: Slots) -> dict[str, Any]:
    return {**slots["time"], **slots.get("days", {})}


def _often(weekdays: tuple[int, ...], *phrases: str, **more: str) -> dict[str, Any]:
    return {phrase: {"weekdays": list(weekdays), "repeats": True, **more} for phrase in phrases}


_PARTS = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "night"}
_DAY_OR_DAYS = {f"{name}{s}": n for n, name in enumerate(WEEKDAYS) for s in ("", "s")}

SCHEDULE_SLOTS: dict[str, Slot] = {
    "part": Choice(_PARTS),
    "relative": Choice(
        {"today": {"ahead": 0}, "tomorrow": {"ahead": 1}, "tonight": {"half": "night"}}
        | {f"this {part}": {"ahead": 0, "half": half} for part, half in _PARTS.items()}
    ),
    "often": Choice(
        _often(EVERY_DAY, "every day", "everyday", "each day", "daily")
        | _often(EVERY_DAY, "every morning", half="am")
        | _often(EVERY_DAY, "every evening", "every night", "every afternoon", half="pm")
        | _often(WORKDAYS, "every weekday", "weekdays", "weekday", "monday to friday")
        | _often(WEEKEND, "every weekend", "weekends", "weekend")
    ),
    "every": Choice.of(["every", "each"]),
    "plural": Choice({f"{name}s": n for n, name in enumerate(WEEKDAYS)}),
    "day": Choice(_DAY_OR_DAYS),
    "days": Pattern(
        "({relative}|{often}|[{every}] {weekday:a}) [{part}]",
        _read_days,
        rare=["[{every}] ({weekday:a}|{plural}) [[{day:b}] [{day:c}] and {day:d}] [{part}]"],
    ),
    "when": Pattern("{time} [[on|for] {days}]", _read_when, rare=["{days} at {time}"]),
    "whens": Pattern(
        "{when}",
        lambda _, slots: list(slots.values()),
        rare=["{when} and [[another|one|an] [one|alarm] [set]] [for|at] {when:second}"],
    ),
    "half_of_day": Choice(
        {f"{the}{part}": half for part, half in _PARTS.items() for the in ("", "the ", "in the ")}
        | {"a m": "am", "am": "am", "p m": "pm", "at night": "night", "tonight": "night"}
    ),
}
