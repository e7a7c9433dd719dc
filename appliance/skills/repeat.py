"""Saying the last thing again."""

from appliance.language.gist import Gist
from appliance.skills.skill import Plan, Scene, Skill

NOTHING_SAID = "I haven't said anything lately."

skill = Skill(
    "repeat",
    rules={
        "missed": "((didn't|did not|couldn't|could not) [quite] (hear|catch|get|understand)"
        "|missed)",
        "again": "(again|once more|(one more|another|a second) time)",
        "say": "(say|said|tell|ask|hear|run|go over|read|what|come)",
    },
    asides="(<missed>|<again>|said|saying|told|asked|last [one]|previous|thing|question|answer"
    "|response|reply|message|sentence|statement|words|part|yourself|over|back|louder|slower|slowly"
    "|hold on|wait|pardon)",
    phrases=[NOTHING_SAID],
)


@skill.intent(
    "",
    "(repeat [that|it|yourself]|say (that|it) again|say again|come again|one more time)",
    "(what|pardon [me]|sorry|excuse me|what was that|what did you [just] say)",
    "i didn't (hear|catch|get) (that|you)",
    Gist("(repeat|repeated|repeating|restate|reiterate|replay)", slack=1, asks=True),
    Gist("<again>", "[<say>]", asks=True),
    Gist("<missed>", asks=True),
    Gist("what", "(you [just] (say|said|ask|asked|saying)|question|last thing)", asks=True),
)
def repeat(scene: Scene) -> Plan:
    said = [line.text for line in scene.history if line.speaker == "device" and line.text]
    return Plan(said[-1] if said else NOTHING_SAID)
