"""What one can say."""

from appliance.language.slots import Choice
from appliance.skills.skill import Plan, Scene, Skill

OVERVIEW = (
    "I can set timers and alarms, keep your shopping list, convert measures, do sums and tell the "
    "time. For examples, say: help with timers."
)
EXAMPLES = {
    "timers": ("set a pasta timer for ten minutes", "how long is left", "add two minutes"),
    "alarms": ("wake me at seven on weekdays", "remind me at five p m to start dinner"),
    "lists": ("add eggs and milk to the shopping list", "what's on the list"),
    "conversions": ("how many grams in a cup of flour", "what's gas mark six in celsius"),
    "sums": ("what's half of three quarters of a cup", "what's twenty percent of sixty"),
    "the time": ("what time is it in Tokyo", "what's the date in ten days"),
}
_ALSO = {"reminders": "alarms", "the shopping list": "lists", "math": "sums", "maths": "sums"}

skill = Skill("help", slots={"topic": Choice({topic: topic for topic in EXAMPLES} | _ALSO)})


@skill.intent(
    "", "(help [me]|what can (you do|i say|i ask [you]))", "help with {topic}", draws=[30]
)
def give_help(scene: Scene, topic: str | None = None) -> Plan:
    return Plan(f"You can say: {'. Or: '.join(EXAMPLES[topic])}." if topic else OVERVIEW)
