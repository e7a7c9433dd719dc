"""Times of day and days of the week, as words and back."""

from typing import TypedDict

from appliance.language.numbers import say_minutes_past, say_number
from appliance.language.slots import Choice, Pattern, Slot, Slots

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class TimeOfDay(TypedDict):
    hour: int
    minute: int
    settled: bool  # False for a bare "seven", whose `hour` could as well be twelve more.


def say_time(hour: int, minute: int) -> str:
    return f"{say_number(hour % 12 or 12)} {say_minutes_past(minute)}"


def say_time_of_day(hour: int, minute: int) -> str:
    if minute == 0 and hour % 12 == 0:
        return "noon" if hour else "midnight"
    part = "morning" if hour < 12 else "afternoon" if hour < 18 else "evening"
    return f"{say_time(hour, minute)} in the {part}"


def settle(time: TimeOfDay, half: str | None) -> TimeOfDay:
    if time["settled"] or not half:
        return time
    hour = time["hour"] % 12
    # "Two at night" is before dawn, and "twelve at night" is midnight.
    later = half == "pm" or (half == "night" and hour >= 5)
    return TimeOfDay(hour=hour + 12 * later, minute=time["minute"], settled=True)


def _read_time(_: str, slots: Slots) -> TimeOfDay:
    if "noon" in slots:
        return TimeOfDay(hour=slots["noon"], minute=0, settled=True)
    said = TimeOfDay(hour=slots["hour"], minute=0, settled=not 0 < slots["hour"] <= 12)
    said = settle(said, slots.get("half"))
    minutes = said["hour"] * 60 + slots.get("past", 0) - slots.get("to", 0)
    hour, minute = divmod(minutes % (24 * 60), 60)
    if "to" in slots and slots["hour"] == 12 and "half" in slots:
        # "Ten to twelve in the morning" is just before noon: the half describes the result.
        hour = 11 if slots["half"] == "am" else 23
    return TimeOfDay(hour=hour, minute=minute, settled=said["settled"])


TIME_SLOTS: dict[str, Slot] = {
    "weekday": Choice({name: index for index, name in enumerate(WEEKDAYS)}),
    "hour_of_twelve": Choice({say_number(n): n for n in range(1, 13)}),
    "hour_of_day": Choice({say_number(n): n for n in (0, *range(13, 24))}),
    "minute_of_hour": Choice(
        {say_minutes_past(n): n for n in range(60)} | {"hundred": 0, "zero zero": 0}
    ),
    "minutes_off": Choice(
        {say_number(n) + unit: n for n in (5, 10, 20, 25) for unit in ("", " minutes")}
        | {"quarter": 15, "a quarter": 15, "half": 30}
    ),
    "noon": Choice(
        {"noon": 12, "midday": 12, "twelve noon": 12, "midnight": 0, "twelve midnight": 0}
    ),
    "half": Choice(
        dict.fromkeys(("a m", "am", "in the morning"), "am")
        | dict.fromkeys(("p m", "in the afternoon", "in the evening"), "pm")
        | {"at night": "night"}
    ),
    "time": Pattern(
        "{hour_of_twelve:hour} [{minute_of_hour:past}] [{half}]",
        _read_time,
        rare=(
            "{noon}",
            "{hour_of_day:hour} {minute_of_hour:past}",
            "{minutes_off:past} (past|after) {hour_of_twelve:hour} [{half}]",
            "{minutes_off:to} to {hour_of_twelve:hour} [{half}]",
        ),
    ),
}
