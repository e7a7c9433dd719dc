"""The time."""

from datetime import datetime

from appliance.language.numbers import say_number
from appliance.skills.skill import Plan, Scene, Skill

skill = Skill("clock")


def say_time(time: datetime) -> str:
    minute = "o'clock" if time.minute == 0 else "oh " * (time.minute < 10) + say_number(time.minute)
    return f"{say_number(time.hour % 12 or 12)} {minute}"


@skill.intent("time", "what time is it", "(what's|what is|tell me) the time")
def tell_time(scene: Scene) -> Plan:
    return Plan(f"It's {say_time(scene.now.local)}.")
