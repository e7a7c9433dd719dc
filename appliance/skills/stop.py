"""Stopping whatever is making a noise."""

from appliance.kitchen.records import Ring
from appliance.skills.skill import Plan, Scene, Skill

skill = Skill("stop")


@skill.intent("", "stop [it|that|ringing|talking]", "be quiet", "that's enough", stop=True)
def stop(scene: Scene) -> Plan:
    rings = scene.kitchen.all(Ring)
    return Plan(action=(lambda kitchen, _: kitchen.drop(*rings)) if rings else None)
