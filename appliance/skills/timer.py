"""Timers."""

from appliance.kitchen.clock import Moment
from appliance.kitchen.records import Ring, Timer
from appliance.kitchen.state import Kitchen
from appliance.language.durations import say_duration
from appliance.language.slots import FreeText
from appliance.skills.skill import Plan, Scene, Skill

LONGEST_S = 72 * 3600
NO_TIMERS = "There are no timers running."

_NAMES = "pasta rice egg eggs tea pizza bread chicken potatoes oven cake cookies soup laundry"
_NO_NAME = (
    "[unk] a an the my all every for to of on and or no not don't set start cancel stop timer "
    "timers hour hours minute minutes second seconds new how what is"
)

skill = Skill(
    "timer",
    slots={"name": FreeText(_NAMES.split(), frozenset(_NO_NAME.split()))},
    rules={
        "set": "(set|start|make|give me|i need) [a|an|the|another]",
        "long": "{duration:duration_s}",
        "which": "[the|my] [{name}|<long>] timer",
        "cancel": "(cancel|stop|delete|clear|turn off)",
    },
    phrases=["For how long?", NO_TIMERS],
)
how_long = skill.question("[for] <long>")
which_one = skill.question("[the] ({name}|<long>) [one|timer]")


def _called(timer: Timer) -> str:
    return f"{timer.name or say_duration(timer.duration_s, adjective=True)} timer"


def _matching(scene: Scene, name: str | None, duration_s: int | None) -> list[Timer]:
    return [
        timer
        for timer in scene.kitchen.all(Timer)
        if name in (None, timer.name) and duration_s in (None, timer.duration_s)
    ]


@skill.intent(
    "start",
    "<set> [{name}] timer [for <long>]",
    "[<set>] <long> [{name}] timer",
    "[{name}] timer for <long>",
    "<set> timer for <long> (for [the]|called) {name}",
    needs=["duration_s"],
)
def start(scene: Scene, duration_s: int | None = None, name: str | None = None) -> Plan:
    if duration_s is None:
        return how_long("For how long?", "timer.start", name=name)
    if not 0 < duration_s <= LONGEST_S:
        return Plan("A timer can run from one second to three days.")
    return Plan(
        f"{name or ''} timer set for {say_duration(duration_s)}.".strip().capitalize(),
        lambda kitchen, now: kitchen.put(
            Timer(name, duration_s, now.after(duration_s), id=kitchen.new_id())
        ),
    )


@skill.intent(
    "status",
    "how (long|much time|much longer) [is] (left|remaining) [on <which>]",
    "how much longer [on <which>]",
    "check <which>",
)
def status(scene: Scene, duration_s: int | None = None, name: str | None = None) -> Plan:
    lines = [
        f"{say_duration(timer.remaining_s(scene.now))} left on the {_called(timer)}.".capitalize()
        for timer in _matching(scene, name, duration_s)
    ]
    return Plan(" ".join(lines) or _none(scene))


@skill.intent("cancel", "<cancel> <which>")
def cancel(scene: Scene, duration_s: int | None = None, name: str | None = None) -> Plan:
    timers = _matching(scene, name, duration_s)
    if (rings := scene.kitchen.all(Ring)) and not (timers and (name or duration_s)):
        return Plan(action=lambda kitchen, _: kitchen.drop(*rings))
    if not timers:
        return Plan(_none(scene))
    if len(timers) > 1 and not (name or duration_s):
        choices = ", or ".join(f"the {_called(timer)}" for timer in timers)
        return which_one(f"Which one: {choices}?", "timer.cancel")
    words = f"{_called(timers[-1])} cancelled.".capitalize()
    return Plan(words, lambda kitchen, _: kitchen.drop(timers[-1]))


@skill.intent("cancel_all", "<cancel> (all|both) [[of] (the|my)] timers")
def cancel_all(scene: Scene) -> Plan:
    doomed = [*scene.kitchen.all(Timer), *scene.kitchen.all(Ring)]
    if not doomed:
        return Plan(NO_TIMERS)
    return Plan("All timers cancelled.", lambda kitchen, _: kitchen.drop(*doomed))


def _none(scene: Scene) -> str:
    return "There's no such timer." if scene.kitchen.all(Timer) else NO_TIMERS


@skill.watch
def ring_when_done(kitchen: Kitchen, now: Moment) -> Kitchen:
    for timer in kitchen.all(Timer):
        if timer.remaining_s(now) == 0:
            ring = Ring(f"Your {_called(timer)} is done.", now, id=timer.id)
            kitchen = kitchen.drop(timer).put(ring)
    return kitchen
