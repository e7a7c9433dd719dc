"""The life of a ring: it is stopped, snoozed, or given up on and told later."""

from dataclasses import dataclass, replace

from appliance.kitchen.clock import Moment
from appliance.kitchen.records import Missed, Ring
from appliance.kitchen.state import Kitchen, Record
from appliance.language.durations import say_roughly
from appliance.language.gist import Gist
from appliance.skills.skill import Errand, Plan, Scene, Skill

RINGS_FOR_S = 300
LATE_S = 30
SAME_BREATH_S = 10
REMEMBERED_S = 120
MOST_TOLD = 3

skill = Skill("stop")


@dataclass(frozen=True)
class Silenced(Record, kind="silenced"):
    """Speaking over a ring stops it, so "snooze" must still find it a moment later."""

    ring: Ring
    at: Moment


def ring(words: str, subject: str, now: Moment, late_s: float, name: str | None = None) -> Ring:
    if late_s > LATE_S:
        words += f" I'm late: that was {say_roughly(late_s)} ago."
    return Ring(words, now, subject, name)


def just_rang(scene: Scene, within_s: float = REMEMBERED_S) -> list[Ring]:
    silenced = [s.ring for s in scene.kitchen.all(Silenced) if scene.now.since(s.at) <= within_s]
    return scene.kitchen.all(Ring) or silenced


def forget_rings(kitchen: Kitchen, *rings: Ring) -> Kitchen:
    return kitchen.drop(*rings, *(s for s in kitchen.all(Silenced) if s.ring in rings))


@skill.intent(
    "",
    "stop [it|that|ringing|talking|stop]",
    "(be quiet|quiet|silence|shut up|hush|dismiss|that's enough|enough|turn it off)",
    stop=True,
    draws=[30],
)
@skill.intent("", Gist("(stop|silence|dismiss)", "[ringing|talking|noise|beeping|sound]"))
def stop(scene: Scene) -> Plan:
    rings = scene.kitchen.all(Ring)

    def silence(kitchen: Kitchen, now: Moment) -> Kitchen:
        kitchen = kitchen.drop(*rings, *kitchen.all(Silenced))
        return kitchen.put(*(Silenced(ring, now, id=ring.id) for ring in rings))

    return Plan(action=silence if rings else None)


@skill.watch
def give_up(kitchen: Kitchen, now: Moment) -> Kitchen:
    for ringing in kitchen.all(Ring):
        if abs(now.since(ringing.began)) > RINGS_FOR_S:
            missed = Missed(f"You missed your {ringing.subject}", ringing.began, id=ringing.id)
            kitchen = kitchen.drop(ringing).put(missed)
    for silenced in kitchen.all(Silenced):
        if abs(now.since(silenced.at)) > REMEMBERED_S:
            kitchen = kitchen.drop(silenced)
    return kitchen


def with_missed(plan: Plan, scene: Scene) -> Plan:
    """The plan, followed by news of what rang unheard. A question or an errand is left alone."""
    missed, action = scene.kitchen.all(Missed), plan.action
    if not missed or plan.awaits or isinstance(action, Errand):
        return plan
    news = [
        f"{one.words}, {say_roughly(max(60, scene.now.since(one.began) // 60 * 60))} ago."
        for one in missed[-MOST_TOLD:]
    ]
    if len(missed) > MOST_TOLD:
        news.append("There were more before that.")
    return replace(
        plan,
        words=" ".join([plan.words, *news]).strip(),
        action=lambda kitchen, now: (action(kitchen, now) if action else kitchen).drop(*missed),
    )
