"""Taking back the last change."""

from appliance.language.gist import Gist
from appliance.skills.skill import Plan, Scene, Skill

UNDONE, NOTHING = "Undone.", "There's nothing to undo."

skill = Skill("undo", asides="(last [one]|thing|change)", phrases=[UNDONE, NOTHING])


@skill.intent(
    "", "undo [that|it]", "(take that back|scratch that|cancel that)", Gist("(undo|revert)")
)
def undo(scene: Scene) -> Plan:
    return Plan(UNDONE, scene.undo) if scene.undo else Plan(NOTHING)
