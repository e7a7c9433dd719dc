"""Timers, and reminders that count down."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from appliance.kitchen.clock import Moment
from appliance.kitchen.records import Ring, Timer
from appliance.kitchen.state import Kitchen
from appliance.language.durations import say_duration, say_roughly
from appliance.language.gist import Gist
from appliance.language.lexicon import stem
from appliance.language.numbers import counted
from appliance.language.slots import Choice, FreeText, Pattern
from appliance.language.words import NAMELESS, WEIGHTY, listed, sentence, word_set
from appliance.skills.ringing import (
    REMEMBERED_S,
    SAME_BREATH_S,
    forget_rings,
    just_rang,
    ring,
    stop,
)
from appliance.skills.skill import Plan, Scene, Skill, dropping

LONGEST_S = 72 * 3600
MOST = 100
OKAY = "Okay."
HOW_LONG = "For how long?"
NO_TIMERS = "There are no timers running."
OUT_OF_RANGE = "A timer can run from one second to three days."

_DISHES = "pasta rice egg eggs tea pizza bread chicken potatoes oven cake cookies soup laundry"
_NO_NAME = word_set("""
    all both every or set start create cancel stop pause resume delete clear remove restart reset
    add take change timer timers alarm new another more less left off up down first last called
    named long much many time countdown longer until
""")

skill = Skill(
    "timer",
    slots={
        "dish": Choice.of(_DISHES.split()),
        "food": Pattern("{dish}", rare=["{grocery}"] * 4),
        "name": FreeText("{food}", NAMELESS | WEIGHTY | _NO_NAME),
        "place": Choice({"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}),
        "all_of_them": Choice.of(["all", "both", "all of them", "both of them"]),
        "bare": Pattern("{small_number}", lambda _, slots: 60 * slots["small_number"]),
        "more": Pattern(
            "{small_number} (more|extra) minute[s]", lambda _, slots: 60 * slots["small_number"]
        ),
    },
    rules={
        "set": "(set|start|make|create|set up|give me|i need) [a|an|the|another|a new]",
        "long": "{duration:duration_s}",
        "by": "{duration:by_s}",
        "timer": "(timer|countdown|count down|counting down)",
        "for_name": "((for|on) [the|my]|called|named) {name}",
        "named": "({name} <timer>|<timer> (for [the|my]|called|named) {name})",
        "which": "[the|my] ([{name}|<long>|{place}] timer|timer for ([the|my] {name}|<long>))",
        "it": "(<which>|it|that|(the|my) {food:name})",
        "any": "(<named>|[<long>|{place}] <timer>|<timer> for <long>)",
        "all": "((all|both) [[of] (the|my)] timers|every timer|[the|my] timers)",
        "nudge": "(remind|alert|wake|ping|call|buzz|notify|warn|tell) (me|us) [up]|let me know",
        "pause": "(pause|hold|freeze|suspend)",
        "resume": "(resume|continue|unpause|carry on with)",
        "more": "(add|extend|increase|plus|more|extra|another|longer)",
        "less": "(subtract|remove|reduce|shorten|decrease|cut|take|knock|minus|less)",
        "left": "(left|remaining|remains|to go)",
    },
    asides="(set|setting|start|starting|begin|create|put|run|running|new|up|kitchen|cooking"
    "|(go|goes|going) off|ring|(has|have) (passed|gone by|elapsed)|(is|are) (up|over)|time"
    "|after|from now|about|called)",
    phrases=[OKAY, HOW_LONG, NO_TIMERS, "Timer set.", "All timers cancelled."],
)
how_long = skill.question("[for|in] <long>", "{bare:duration_s}")
how_much = skill.question("[by] <by>")
which_one = skill.question("[the|my] ({name}|<long>|{place}) [one|timer]")
which_to_cancel = skill.question(
    "[the|my] ({name}|<long>|{place}) [one|timer]", "{all_of_them:every}"
)


def _called(timer: Timer) -> str:
    if timer.note:
        return f"reminder {timer.note}"
    return f"{timer.name or say_duration(timer.duration_s, adjective=True)} timer"


def _is_named(name: str | None, said: str) -> bool:
    """ "The egg timer" finds "boiled eggs"."""
    return set(map(stem, said.split())) <= set(map(stem, (name or "").split()))


def _matching(
    scene: Scene, name: str | None = None, duration_s: int | None = None, place: int | None = None
) -> list[Timer]:
    timers = [
        timer
        for timer in scene.kitchen.all(Timer)
        if _is_named(timer.name, name or "") and duration_s in (None, timer.duration_s)
    ]
    if place is not None:
        return timers[place:][:1]
    return [timer for timer in timers if name and timer.name == name] or timers


def _rang(scene: Scene, which: dict[str, Any], within_s: float) -> list[Ring]:
    return [r for r in just_rang(scene, within_s) if _is_named(r.name, which.get("name", ""))]


def _none(scene: Scene) -> Plan:
    names = [f"the {_called(timer)}" for timer in scene.kitchen.all(Timer)]
    return Plan(f"There's no such timer. I have {listed(names)}." if names else NO_TIMERS)


def _with_one(
    scene: Scene, timers: list[Timer], then: Callable[[Timer], Plan], verb: str, **slots: Any
) -> Plan:
    """Carry on with the one timer that is meant, asking which if there are several."""
    if len(timers) <= 1:
        return then(timers[0]) if timers else _none(scene)
    names = [f"the {_called(timer)}" for timer in timers]
    if len(set(names)) < len(names):
        names = [
            f"the {_called(timer)} with {say_roughly(timer.remaining_s(scene.now))} left"
            for timer in timers
        ]
        words = f"There's {listed(names)}. Which one: the first, or the last?"
    else:
        words = f"Which one: {listed(names, 'or')}?"
    return (which_to_cancel if verb == "cancel" else which_one)(words, f"timer.{verb}", **slots)


def _changing(
    timers: list[Timer], change: Callable[[Timer, Moment], Timer], reply: str, offer: str
) -> Plan:
    def action(kitchen: Kitchen, now: Moment) -> Kitchen:
        # One that has run out since the plan was made stays run out.
        return kitchen.put(*(change(t, now) for t in timers if t.key in kitchen.records))

    return Plan(f"{OKAY} {sentence(reply)}", action, offer=offer)


@skill.intent(
    "start",
    "(set|start) [a] timer for <long>",
    "<set> {name} timer for <long>",
    "[<set>|a|an] <long> [{name}] timer",
    "<set> [{name}] timer",
    "<set> timer (for|of|to) <long> [<for_name>]",
    "<set> timer <for_name> [for <long>]",
    "[{food:name}] timer [for] <long>",
    "[set|give me] <long> (for|on) [the|my] {food:name}",
    "(give me|count down [from]|time) <long>",
    "(time|give) the {food:name} [for] <long>",
    "(<nudge>|set an alarm) (in|for) <long> [{note}]",
    "(remind me|set a reminder) {note} in <long>",
    Gist("(<timer>|<named>)", "[<long>]", "[<for_name>]", "[another|one]", slack=2),
    Gist("<long> [{name}] <timer>", "[<for_name>]", "[another|one]", slack=2),
    Gist("(<nudge>|alarm|reminder)", "[when] <long>", "[{note}]", "[when]", slack=1),
    Gist("(set|start|time)", "<long>", "[<for_name>]"),
    needs=["duration_s"],
    draws=[500, 500, 250, 10, 40, 20, 60, 60, 60],
)
@skill.intent(
    "start",
    "[for] <long>",
    "<long> for {name}",
    "[<set> [{name}]] timer for {bare:duration_s}",
    tentative=True,
)
def start(
    scene: Scene, duration_s: int | None = None, name: str | None = None, note: str | None = None
) -> Plan:
    if duration_s is None:
        return how_long(HOW_LONG, "timer.start", name=name, note=note)
    if not 0 < duration_s <= LONGEST_S:
        return Plan(OUT_OF_RANGE)
    if len(scene.kitchen.all(Timer)) >= MOST:
        return Plan(f"There are already {counted(MOST, 'timer')}. Cancel one first.")
    length = say_duration(duration_s)
    what = f"reminder {note} in {length}" if note else f"{name or ''} timer for {length}".strip()
    return Plan(
        f"{OKAY} I'll remind you {note} in {length}."
        if note
        else f"Timer set. {sentence(length)}{f' for the {name}' if name else ''}.",
        lambda kitchen, now: kitchen.put(
            Timer(name, duration_s, now.after(duration_s), note=note, id=kitchen.new_id())
        ),
        offer=f"Shall I set {'an' if what[0] in 'aeiou' else 'a'} {what}?",
    )


@skill.intent(
    "status",
    "how (long|much time|much longer) [is] [<left>] [(on|for) <it>]",
    "how (long|much time) (do i have|have i got|is there) <left> [(on|for) <it>]",
    "(check [on]|how's|how is|<what_is> left on) (<which>|<all>)",
    "(what timers (are|do i have) [running|set]|list <all>|timer status|time left)",
    Gist("(<any>|[all] timers)", "[how (long|much|many) [longer|minutes]]", "[<left>|until|status"
         "|done|finished|finish|ready|list|doing]", slack=1, asks=True),
    Gist("how (long|much (time|longer)|many [more] minutes)", "[<left>]", "[(on|for|until) (the|my)"
         " {food:name} [(is|are) (done|ready)]]", asks=True),
    Gist("(is|are|when (is|are|will)) (the|my) {food:name}", "(done|ready)", "[yet]", asks=True),
    draws=[30],
)  # fmt: skip
def status(scene: Scene, **which: Any) -> Plan:
    lines = [
        sentence(f"{say_roughly(timer.remaining_s(scene.now))} left on the {_called(timer)}")
        + (", which is paused." if timer.paused else ".")
        for timer in _matching(scene, **which)
    ]
    lines = [ringing.words for ringing in scene.kitchen.all(Ring)] + lines
    return Plan(" ".join(lines)) if lines else _none(scene)


@skill.intent("cancel", "<cancel> <which>", Gist("<cancel>", "<any>", slack=1), draws=[60])
@skill.intent(
    "cancel", "(cancel|stop) (the|my) {food:name}", Gist("<any>", "(turn|switch|shut)", "off")
)
def cancel(scene: Scene, every: str | None = None, **which: Any) -> Plan:
    if every:
        return cancel_all(scene)
    timers = _matching(scene, **which)
    # "Stop the timer" is about the one that rings, even if speaking has just silenced it.
    if _rang(scene, which, SAME_BREATH_S) and not (timers and which):
        return replace(stop(scene), words=OKAY, offer="Shall I stop the ringing?")

    def drop(timer: Timer) -> Plan:
        words = f"{OKAY} {sentence(_called(timer))} cancelled."
        return Plan(words, dropping(timer), offer=f"Shall I cancel the {_called(timer)}?")

    return _with_one(scene, timers, drop, "cancel", **which)


@skill.intent("cancel_all", "<cancel> <all>", Gist("<all>", "<cancel>", "[all]", slack=1))
def cancel_all(scene: Scene) -> Plan:
    doomed = [*scene.kitchen.all(Timer), *scene.kitchen.all(Ring)]
    if not doomed:
        return Plan(NO_TIMERS)
    return Plan("All timers cancelled.", dropping(*doomed), offer="Shall I cancel all the timers?")


def _pausing(timers: list[Timer]) -> Plan:
    what = _called(timers[0]) if len(timers) == 1 else "timers"
    return _changing(
        timers,
        lambda timer, now: replace(timer, paused=timer.paused or now),
        f"{what} paused.",
        f"Shall I pause the {what}?",
    )


def _resuming(timers: list[Timer]) -> Plan:
    what = _called(timers[0]) if len(timers) == 1 else "timers"
    return _changing(
        timers,
        lambda timer, now: replace(timer, ends=now.after(timer.remaining_s(now)), paused=None),
        f"{what} running.",
        f"Shall I resume the {what}?",
    )


@skill.intent("pause", "pause [<it>]", Gist("<pause>", "<any>", slack=1), draws=[30])
def pause(scene: Scene, **which: Any) -> Plan:
    timers = _matching(scene, **which)
    running = [timer for timer in timers if not timer.paused]
    return _with_one(scene, running or timers, lambda t: _pausing([t]), "pause", **which)


@skill.intent("resume", "resume [<it>]", Gist("<resume>", "<any>", slack=1), draws=[30])
@skill.intent("resume", "(continue <which>|start <which> again)")
def resume(scene: Scene, **which: Any) -> Plan:
    timers = _matching(scene, **which)
    paused = [timer for timer in timers if timer.paused]
    return _with_one(scene, paused or timers, lambda t: _resuming([t]), "resume", **which)


@skill.intent("pause_all", "pause <all>", Gist("<all>", "<pause>"))
def pause_all(scene: Scene) -> Plan:
    return _pausing(timers) if (timers := scene.kitchen.all(Timer)) else Plan(NO_TIMERS)


@skill.intent("resume_all", "resume <all>", Gist("<all>", "<resume>"))
def resume_all(scene: Scene) -> Plan:
    return _resuming(timers) if (timers := scene.kitchen.all(Timer)) else Plan(NO_TIMERS)


def _moving(timer: Timer, by_s: int, now: Moment) -> Plan:
    left = timer.remaining_s(now) + by_s
    if left <= 0:
        only = say_roughly(timer.remaining_s(now))
        return Plan(f"The {_called(timer)} has only {only} left, so I haven't changed it.")
    if left > LONGEST_S:
        return Plan(OUT_OF_RANGE)
    length, called = say_duration(abs(by_s)), _called(timer)
    done, offer = ("added to", "add {} to") if by_s > 0 else ("taken off", "take {} off")
    return _changing(
        [timer],
        lambda t, _: replace(t, ends=t.ends.after(by_s)),
        f"{length} {done} the {called}. {sentence(say_roughly(left))} left.",
        f"Shall I {offer.format(length)} the {called}?",
    )


@skill.intent(
    "add",
    "add [another] <by> [more] [(to|on|onto) <it>]",
    "(extend <it> [by <by>]|add [more] time to <it>)",
    "[give (me|<it>)] (another <by>|<by> (more|longer)|{more:by_s}) [(on|for) <it>]",
    Gist("<any>", "<more>", "(<by>|{more:by_s})", "[<more>]", slack=1),
    needs=["by_s"],
    draws=[60],
)
def add(scene: Scene, by_s: int | None = None, **which: Any) -> Plan:
    if by_s is None:
        return how_much("By how much?", "timer.add", **which)
    timers = _matching(scene, **which)
    rang = _rang(scene, which, SAME_BREATH_S if timers else REMEMBERED_S)
    if rang and not (timers and which):
        # It has just run out, and the food is not done.
        again = start(scene, by_s, rang[-1].name)
        if callable(action := again.action):
            again = replace(again, action=lambda k, now: action(forget_rings(k, rang[-1]), now))
        return again
    return _with_one(
        scene, timers, lambda t: _moving(t, by_s, scene.now), "add", by_s=by_s, **which
    )


@skill.intent(
    "subtract",
    "(take|knock|remove|subtract) <by> (off [[of] <it>]|from <it>)",
    "((take off|subtract) <by> [from <it>]|(shorten|reduce) <it> by <by>)",
    Gist("<any>", "<less>", "<by>", "[off|away]", slack=1),
    draws=[30],
)
def subtract(scene: Scene, by_s: int, **which: Any) -> Plan:
    timers = _matching(scene, **which)
    return _with_one(
        scene, timers, lambda t: _moving(t, -by_s, scene.now), "subtract", by_s=by_s, **which
    )


@skill.intent(
    "restart",
    "(restart|reset) <which>",
    "(change|reset) <which> to {duration:to_s}",
    Gist("(restart|reset|start over)", "<any>", "[to {duration:to_s}]"),
    Gist("(change|adjust|update)", "<any>", "to {duration:to_s}"),
)
def restart(scene: Scene, to_s: int | None = None, **which: Any) -> Plan:
    def afresh(timer: Timer) -> Plan:
        length = timer.duration_s if to_s is None else to_s
        if not 0 < length <= LONGEST_S:
            return Plan(OUT_OF_RANGE)
        what = f"{timer.name or ''} timer"
        return _changing(
            [timer],
            lambda t, now: replace(t, duration_s=length, ends=now.after(length), paused=None),
            f"{what} restarted at {say_duration(length)}.",
            f"Shall I restart the {_called(timer)}?",
        )

    return _with_one(scene, _matching(scene, **which), afresh, "restart", to_s=to_s, **which)


@skill.watch
def ring_when_done(kitchen: Kitchen, now: Moment) -> Kitchen:
    for timer in kitchen.all(Timer):
        if not timer.paused and timer.remaining_s(now) == 0:
            called = _called(timer)
            words = f"This is your {called}." if timer.note else f"Your {called} is done."
            ringing = ring(words, called, now, now.since(timer.ends), timer.name)
            kitchen = kitchen.drop(timer).put(replace(ringing, id=timer.id))
    return kitchen
