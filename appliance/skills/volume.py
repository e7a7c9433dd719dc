"""How loud the device is."""

from appliance.kitchen.records import Volume
from appliance.language.gist import Gist
from appliance.language.numbers import say_number
from appliance.language.slots import Choice, Pattern, Slots
from appliance.skills.skill import Plan, Scene, Skill, putting

LOUDEST = 10


def _level(words: str, slots: Slots) -> int | None:
    if "extreme" in slots:
        return int(slots["extreme"])
    number: int = slots["whole"]
    is_share = words.endswith("percent") or 20 <= number <= 100
    return max(round(number / 10), min(number, 1)) if is_share else number


skill = Skill(
    "volume",
    slots={
        "extreme": Choice(
            dict.fromkeys(["max", "maximum", "full", "all the way up", "the loudest"], LOUDEST)
            | dict.fromkeys(["minimum", "all the way down", "the lowest"], 1)
            | {"half": 5, "medium": 5}
        ),
        "level": Pattern("{whole} [percent]", _level, rare=["{extreme}"]),
        "mute": Choice({"mute": 0}),
        "step": Choice({say_number(n): n for n in range(1, 10)} | {"a lot": 3}),
    },
    rules={
        "volume": "(volume|sound|speaker|speakers|voice|vocals|loudness|audio)",
        "up": "(up|increase|increased|raise|raised|boost|boosted|higher"
        "|louder|crank|amplify|greater|more)",
        "down": "(down|decrease|decreased|lower|lowered|reduce|reduced|quieter|softer|less|drop)",
        "by": "[[by] {step}]",
    },
    asides="(<volume>|level|levels|setting|turn|turned|set|put|change|changed|adjust|switch|bring"
    "|bump|bumped|pump|speak|talk|a (bit|little [bit]|touch|notch|tad)|slightly|way)",
    phrases=[f"Volume {say_number(level)}." for level in range(1, LOUDEST + 1)],
)


def _to(level: int) -> Plan:
    said = say_number(level)
    return Plan(
        f"Volume {said}.", putting(Volume(level)), offer=f"Shall I set the volume to {said}?"
    )


@skill.intent(
    "set",
    "[(set|turn|change) [the]] volume [to] {level}",
    "(set|change) the volume",
    "{mute:level} (the|your) (volume|sound|speaker)",
    Gist("volume", "[to|at] {level}", "[<up>|<down>]", "[<up>|<down>]", slack=2),
    Gist("(<volume>|turn it)", "(to|at) [level] {level}", "[<up>|<down>]"),
    Gist("volume", slack=2),
    needs=["level"],
    draws=[60],
)
def set_level(scene: Scene, level: int | None = None) -> Plan:
    if level is None or level > LOUDEST:
        return how_loud("What volume, from zero to ten?", "volume.set")
    return _to(level)


how_loud = skill.question("{level}")


@skill.intent(
    "up",
    "(volume up|turn (it|the volume) up|turn up the volume|(increase|raise) the volume) <by>",
    "(louder|speak up)",
    Gist("volume", "<up>", "[<up>]", "[by {step}]", slack=2),
    Gist("(<volume>|turn it|speak|talk)", "<up>", "[<up>]", "[by {step}]", slack=1),
    Gist(
        "(louder|more loudly|too (quiet|soft|low)|(can't|cannot|can barely|can hardly) hear)",
        "[<up>]",
    ),
)
def up(scene: Scene, step: int = 1) -> Plan:
    return _to(min(LOUDEST, scene.kitchen.the(Volume).level + step))


@skill.intent(
    "down",
    "(volume down|turn (it|the volume) down|turn down the volume|(decrease|lower) the volume) <by>",
    "(quieter|softer)",
    Gist("volume", "<down>", "[<down>]", "[by {step}]", slack=2),
    Gist("(<volume>|turn it|keep it|quiet)", "<down>", "[<down>]", "[by {step}]", slack=1),
    Gist("(quieter|softer|more (quietly|softly)|(too|not so|less) loud)", "[<down>]", "[you're]"),
)
def down(scene: Scene, step: int = 1) -> Plan:
    # Only an outright "volume zero" leaves the device with no voice.
    level = scene.kitchen.the(Volume).level
    return _to(max(min(level, 1), level - step))


@skill.intent(
    "status",
    "(<what_is> the volume|how loud are you)",
    Gist("volume", "(what|what's|how loud|tell me)", asks=True),
)
def status(scene: Scene) -> Plan:
    return Plan(f"The volume is {say_number(scene.kitchen.the(Volume).level)} out of ten.")
