"""Alarms and reminders by the clock, once or repeating."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from appliance.kitchen.clock import Moment
from appliance.kitchen.records import Missed, Ring, Timer
from appliance.kitchen.state import Kitchen, Record
from appliance.language.durations import say_duration
from appliance.language.gist import Gist
from appliance.language.schedules import EVERY_DAY, SCHEDULE_SLOTS, WEEKEND, WORKDAYS
from appliance.language.slots import Choice, Slots
from appliance.language.times import WEEKDAYS, TimeOfDay, say_time, say_time_of_day, settle
from appliance.language.words import listed, sentence
from appliance.skills.ringing import SAME_BREATH_S, forget_rings, just_rang, ring, stop
from appliance.skills.skill import Plan, Scene, Skill, dropping

DAY_S = 86400
STALE_S = 3600  # An alarm this overdue is reported, not rung.
SNOOZE_S = 9 * 60
MOST = 50
NO_ALARMS = "There are no alarms set."
OTHER_ALARMS = "smoke fire burglar car"
FOR_WHEN = "For what time?"


@dataclass(frozen=True)
class Alarm(Record, kind="alarm"):
    hour: int
    minute: int
    due: Moment
    weekdays: tuple[int, ...] = EVERY_DAY  # On which it may fall. Monday is 0.
    repeats: bool = False
    note: str | None = None


@dataclass(frozen=True)
class Snoozed(Record, kind="snoozed"):
    ring: Ring
    until: Moment


skill = Skill(
    "alarm",
    slots={
        **SCHEDULE_SLOTS,
        "kind": Choice.of(["alarms", "reminders"]),
        "waking": Choice(
            dict.fromkeys(
                ["wake me", "wake me up", "wake us up", "get up", "get me up", "wake up"], "am"
            )
        ),
    },
    rules={
        "set": "(set|make|create|add) [an|a|the|my]",
        "alarm": "(alarm [clock]|reminder|wake up call)",
        "at": "(for|at) {whens:times}",
        "which": "[the|my] [{when}] <alarm> [(for|at) {when}]",
        "all": "(all [[of] (the|my)]|[the|my]) {kind}",
        "enquiry": "(what|what's|which|when|did|do i have|(is|are) (there|my|the)|list|check)",
        "nudge": "((remind|alert|ping|buzz|notify|call) (me|us)|let me know|ring)",
    },
    asides="(set|setting|create|add|schedule|put|new|up|both|another|play|ring|sound"
    "|(go|goes|set) off|repeating|recurring)",
    phrases=[NO_ALARMS, FOR_WHEN, "Alarm set.", "Reminder set.", "Snoozed."],
)
for_when = skill.question("[for|at] {whens:times}")
which_half = skill.question("{half_of_day:half}", "[for|at] {whens:times}")
which_one = skill.question("[the] [one (at|for)] {when} [one|alarm]")


def _on(day: date, hour: int, minute: int) -> float:
    """A time that the clocks skip comes an hour later; one that they repeat comes only once."""
    return datetime.combine(day, time(hour, minute)).timestamp()


def _next(now: Moment, hour: int, minute: int, weekdays: tuple[int, ...], ahead: int = 0) -> Moment:
    days = (now.local.date() + timedelta(n) for n in range(ahead, ahead + 9))
    walls = (_on(day, hour, minute) for day in days if day.weekday() in weekdays)
    return now.after(next(wall for wall in walls if wall > now.wall) - now.wall)


def _planned_anew(alarm: Alarm, now: Moment) -> Alarm:
    return replace(alarm, due=_next(now, alarm.hour, alarm.minute, alarm.weekdays))


def _say_when(alarm: Alarm, now: Moment) -> str:
    if alarm.repeats:
        usual = {EVERY_DAY: "every day", WORKDAYS: "on weekdays", WEEKEND: "at weekends"}
        days = usual.get(alarm.weekdays) or f"every {listed([WEEKDAYS[n] for n in alarm.weekdays])}"
    else:
        ahead = (alarm.due.local.date() - now.local.date()).days
        days = {0: "today", 1: "tomorrow"}.get(ahead, f"on {WEEKDAYS[alarm.due.local.weekday()]}")
    return f"{say_time_of_day(alarm.hour, alarm.minute)} {days}"


def _called(alarm: Alarm, now: Moment) -> str:
    when = _say_when(alarm, now)
    return f"reminder {alarm.note} at {when}" if alarm.note else f"alarm for {when}"


def _time(when: Slots, half: str | None = None) -> TimeOfDay:
    said = TimeOfDay(hour=when["hour"], minute=when["minute"], settled=when["settled"])
    return settle(said, when.get("half") or half)


def _alarms(when: Slots, at: TimeOfDay, note: str | None, now: Moment) -> list[Alarm]:
    """One alarm, or one for each day of "on Monday and Thursday"."""
    hour, minute, repeats = at["hour"], at["minute"], when.get("repeats", False)
    named = tuple(when.get("weekdays", ()))
    groups = [(day,) for day in named] if named and not repeats else [named or EVERY_DAY]
    return [
        Alarm(
            hour, minute, _next(now, hour, minute, days, when.get("ahead", 0)), days, repeats, note
        )
        for days in groups
    ]


@skill.intent(
    "set",
    "<set> alarm <at>",
    "{waking} [<at>]",
    "(remind me|set a reminder) <at> [{note}]",
    "remind me [{days}] {note} [<at>]",
    "<set> (<alarm>|{whens:times} alarm) [for {days}]",
    "alarm <at>",
    Gist(
        "([one] <alarm>|[two] alarms [one])",
        "[{whens:times}]",
        "[{days}]",
        "[{note}]",
        slack=3,
        unless=OTHER_ALARMS,
    ),
    Gist("({waking}|<nudge>)", "(at|for|by) {whens:times}", "[{days}]", "[{note}]", slack=2),
    Gist("remind me", "{days} at {whens:times}", "[{note}]"),
    needs=["times"],
    draws=[200, 60, 30],
)
def set_alarm(
    scene: Scene,
    times: list[Slots] | None = None,
    days: Slots | None = None,
    half: str | None = None,
    waking: str | None = None,
    note: str | None = None,
) -> Plan:
    if not times:
        return for_when(FOR_WHEN, "alarm.set", days=days, waking=waking, note=note)
    whens = [{**(days or {}), **when} for when in times]
    alarms = []
    for index, when in enumerate(whens):
        at = _time(when, half or waking)
        if not at["settled"]:
            words = sentence(f"{say_time(at['hour'], at['minute'])} in the morning or evening?")
            return which_half(words, "alarm.set", times=whens, note=note)
        if not (when["settled"] or "half" in when):  # An answer settles only the one asked about.
            whens[index], half = when | at, None
        made = _alarms(when, at, note, scene.now)
        if when.get("ahead") == 0 and made[0].due.local.date() != scene.now.local.date():
            return Plan(f"It's already past {say_time_of_day(at['hour'], at['minute'])}.")
        alarms += made
    if len(scene.kitchen.all(Alarm)) + len(alarms) > MOST:
        return Plan("There are too many alarms. Cancel one first.")

    def put(kitchen: Kitchen, _: Moment) -> Kitchen:
        for alarm in alarms:
            kitchen = kitchen.put(replace(alarm, id=kitchen.new_id()))
        return kitchen

    when_words = listed([_say_when(alarm, scene.now) for alarm in alarms])
    words = (
        f"Reminder set. At {when_words}, {note}." if note else f"Alarm set. {sentence(when_words)}."
    )
    offer = f"Shall I set {'a reminder' if note else 'an alarm'} for {when_words}?"
    return Plan(words, put, offer=offer)


@skill.intent(
    "status",
    "(what|which) (alarms|reminders) (are|do i have) [set]",
    "((when|what time) is|when's) (my|the) [next] <alarm> [set [for]]",
    "(list|check) [all] [my|the] (alarms|reminders)",
    Gist(
        "(<alarm>|alarms|reminders)",
        "<enquiry>",
        "[time]",
        "[next|all]",
        "[{when:_}|{days:_}]",
        asks=True,
    ),
)
def status(scene: Scene) -> Plan:
    alarms = sorted(scene.kitchen.all(Alarm), key=lambda alarm: alarm.due.wall)
    lines = [f"{sentence(_called(alarm, scene.now))}." for alarm in alarms]
    lines += [
        f"Reminder {timer.note} in {say_duration(timer.remaining_s(scene.now))}."
        for timer in scene.kitchen.all(Timer)
        if timer.note
    ]
    lines += [f"Your {snoozed.ring.subject} is snoozed." for snoozed in scene.kitchen.all(Snoozed)]
    return Plan(" ".join(lines) or NO_ALARMS)


def _is_at(alarm: Alarm, when: Slots, now: Moment) -> bool:
    if "hour" in when:
        at = _time(when)
        hours = 24 if at["settled"] else 12
        if (alarm.hour % hours, alarm.minute) != (at["hour"] % hours, at["minute"]):
            return False
    if "ahead" in when:
        return alarm.due.local.date() == now.local.date() + timedelta(when["ahead"])
    falls_on = alarm.weekdays if alarm.repeats else [alarm.due.local.weekday()]
    return not set(when.get("weekdays", EVERY_DAY)).isdisjoint(falls_on)


@skill.intent(
    "cancel",
    "<cancel> <which>",
    Gist("<alarm>", "<cancel>", "[{when}|{days:when}]", "[{note}]", slack=1, unless=OTHER_ALARMS),
    Gist("<alarm>", "(turn|switch|shut)", "off", "[{when}|{days:when}]"),
    draws=[30],
)
def cancel(scene: Scene, when: Slots | None = None, note: str | None = None) -> Plan:
    if not (when or note):
        if just_rang(scene, SAME_BREATH_S):
            return replace(stop(scene), words="Okay.", offer="Shall I stop the ringing?")
        if snoozed := scene.kitchen.all(Snoozed):
            return Plan("Snooze cancelled.", dropping(*snoozed), offer="Shall I end the snooze?")
    found: dict[Record, str] = {
        alarm: _called(alarm, scene.now)
        for alarm in scene.kitchen.all(Alarm)
        if _is_at(alarm, when or {}, scene.now) and note in (None, alarm.note)
    }
    if not when and (note or not found):
        counting = [t for t in scene.kitchen.all(Timer) if t.note and note in (None, t.note)]
        found |= {timer: f"reminder {timer.note}" for timer in counting}
    names = list(dict.fromkeys(found.values()))
    if not names:
        return Plan("There's no such alarm." if scene.kitchen.all(Alarm) else NO_ALARMS)
    if len(names) > 1:
        return which_one(f"Which one: {listed([f'the {n}' for n in names], 'or')}?", "alarm.cancel")
    words = f"Okay. {sentence(names[0])} cancelled."
    return Plan(words, dropping(*found), offer=f"Shall I cancel the {names[0]}?")


@skill.intent("cancel_all", "<cancel> <all>", Gist("<all>", "<cancel>", slack=1))
def cancel_all(scene: Scene, kind: str) -> Plan:
    doomed: list[Record]
    if kind == "reminders":
        doomed = [alarm for alarm in scene.kitchen.all(Alarm) if alarm.note]
        doomed += [timer for timer in scene.kitchen.all(Timer) if timer.note]
    else:
        doomed = [alarm for alarm in scene.kitchen.all(Alarm) if not alarm.note]
        doomed += scene.kitchen.all(Snoozed)
    if not doomed:
        return Plan(f"There are no {kind} set.")
    return Plan(f"All {kind} cancelled.", dropping(*doomed), offer=f"Shall I cancel all {kind}?")


@skill.intent(
    "snooze", "snooze [it|the alarm] [[for] {duration:duration_s}]", stop=True, draws=[20]
)
@skill.intent(
    "snooze", Gist("snooze", "[<alarm>|timer]", "[[another] {duration:duration_s}]", "[hit]")
)
def snooze(scene: Scene, duration_s: int = SNOOZE_S) -> Plan:
    if not (rings := just_rang(scene)):
        return Plan("Nothing is ringing.")
    if not 0 < duration_s <= DAY_S:
        return Plan("I can snooze for up to a day.")
    return Plan(
        f"Snoozed. I'll ring again in {say_duration(duration_s)}.",
        lambda kitchen, now: forget_rings(kitchen, *rings).put(
            *(Snoozed(one, now.after(duration_s), id=one.id) for one in rings)
        ),
    )


def _clock_was_changed(alarm: Alarm, now: Moment) -> bool:
    """Whether `due` was worked out from a date, or in a zone, that has since proved wrong."""
    leap_s = now.wall - alarm.due.wall - now.since(alarm.due)
    too_far = alarm.due.wall - now.wall > 9 * DAY_S
    shifted = abs(_on(alarm.due.local.date(), alarm.hour, alarm.minute) - alarm.due.wall) > 1
    return abs(leap_s) > DAY_S or too_far or shifted


@skill.watch
def ring_when_due(kitchen: Kitchen, now: Moment) -> Kitchen:
    for alarm in kitchen.all(Alarm):
        if _clock_was_changed(alarm, now):
            kitchen = kitchen.put(_planned_anew(alarm, now))
        elif (late_s := now.wall - alarm.due.wall) >= 0:
            at = say_time(alarm.hour, alarm.minute)
            subject = f"reminder {alarm.note}" if alarm.note else f"{at} alarm"
            news: Record = ring(f"This is your {subject}.", subject, now, late_s)
            if late_s > STALE_S:
                news = Missed(f"You missed your {subject}", now.after(-late_s))
            kitchen = kitchen.put(replace(news, id=kitchen.new_id())).drop(alarm)
            if alarm.repeats:
                kitchen = kitchen.put(_planned_anew(alarm, now))
    for snoozed in kitchen.all(Snoozed):
        if now.since(snoozed.until) >= 0:
            kitchen = kitchen.drop(snoozed).put(replace(snoozed.ring, began=now))
    return kitchen
