"""The time and the date: here, elsewhere, and days from now."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

from appliance.language.gist import Gist
from appliance.language.numbers import say_number, say_ordinal
from appliance.language.slots import Choice, FreeText, Pattern, Slots
from appliance.language.times import WEEKDAYS, say_time, say_time_of_day
from appliance.language.words import NAMELESS, WEIGHTY, word_set
from appliance.skills.clock.places import find_zones, well_known, zones_by_name
from appliance.skills.skill import Plan, Scene, Skill

FURTHEST_DAYS = 36500
MONTHS = "January February March April May June July August September October November December"


def _days(words: str, slots: Slots) -> int:
    count: int = slots.get("whole", 1) * slots["stretch"]
    return -count if words.endswith("ago") else count


skill = Skill(
    "clock",
    slots={
        "known_place": Choice.of(list(well_known())),
        "place": FreeText(
            "{known_place}", NAMELESS | WEIGHTY | word_set("time zone standard daylight"), longest=4
        ),
        "near_day": Choice(
            {"today": 0, "today's": 0, "tomorrow": 1, "tomorrow's": 1, "the next day": 1}
            | {"after today": 1, "the day after tomorrow": 2, "yesterday": -1, "yesterday's": -1}
        ),
        "stretch": Choice({"day": 1, "days": 1, "week": 7, "weeks": 7, "fortnight": 14}),
        "far_day": Pattern(
            "in (a|{whole}) {stretch} [time|from (now|today)]",
            _days,
            rare=["(a|{whole}) {stretch} (from (now|today)|ago)"],
        ),
    },
    rules={
        "day": "({near_day:days}|{far_day:days})",
        "zone": "[standard|daylight] [time] [zone]",
        "where": "((in|at) [the] {place} <zone>|{known_place:place} <zone>)",
        "date": "(date|day [of the (week|month)]|month|calendar)",
    },
    asides="(exact|correct|full|local|present|up|over there|clock|watch|of day|presently)",
    warm_up=zones_by_name,
)
where = skill.question("[in] {place}")


@skill.intent(
    "time",
    "(what time is it|<what_is> the time|tell me the time) [in {place}]",
    Gist("(time|hour [and minute]|how late|clock)", "[<where>]", "[today]", asks=True),
    Gist("(what time is it|what time it is|current time)", "[<where>]", slack=1, asks=True),
    draws=[40],
)
def tell_time(scene: Scene, place: str | None = None) -> Plan:
    here = scene.now.local
    if place is None:
        return Plan(f"It's {say_time(here.hour, here.minute)}.")
    times = [here.astimezone(ZoneInfo(zone)) for zone in find_zones(place)]
    if not times:
        return Plan(f"I don't know the time in {place.title()}. Try a big city nearby.")
    if len({time.utcoffset() for time in times}) > 1:
        return where(f"{place.title()} has several time zones. Which city?", "clock.time")
    there = times[0]
    day = "" if there.date() == here.date() else f" on {WEEKDAYS[there.weekday()]}"
    return Plan(f"In {place.title()} it's {say_time_of_day(there.hour, there.minute)}{day}.")


def _say_date(day: date, today: date) -> str:
    year = "" if day.year == today.year else f", {say_number(day.year)}"
    month = MONTHS.split()[day.month - 1]
    return f"{WEEKDAYS[day.weekday()]}, the {say_ordinal(day.day)} of {month}{year}"


@skill.intent(
    "date",
    "(<what_is> the (date|day)|what (day|date) (is it|will it be)) [<day>]",
    "(<what_is> {near_day:days} date|what day is {near_day:days})",
    Gist("<date>", "[<day>]", "[<date>]", "[year]", "[today]", asks=True),
    Gist("<day>", "(what|what's|which)", asks=True),
    Gist("is (it|{near_day:days}) [a] {weekday:_}", "[<day>]", asks=True),
    draws=[50],
)
def tell_date(scene: Scene, days: int = 0) -> Plan:
    if abs(days) > FURTHEST_DAYS:
        return Plan("That's too far off for me.")
    today = scene.now.local.date()
    verb = "It's" if days == 0 else "It will be" if days > 0 else "It was"
    return Plan(f"{verb} {_say_date(today + timedelta(days), today)}.")


@skill.intent("year", "what year is it", Gist("year", "(what|what's|which|tell)", asks=True))
def tell_year(scene: Scene) -> Plan:
    return Plan(f"It's {say_number(scene.now.local.year)}.")
