"""Dropping a request, or a question that the device has asked."""

from appliance.language.gist import Gist
from appliance.language.request import NEVER_MIND
from appliance.skills.skill import Plan, Scene, Skill

skill = Skill(NEVER_MIND.intent, phrases=["Okay."])


@skill.intent(
    "",
    "(never mind|forget it|nothing|cancel|no thanks|that's all|it doesn't matter)",
    Gist("(never mind|forget (it|that|about it))", "[no]"),
)
def never_mind(scene: Scene) -> Plan:
    return Plan("Okay.")
