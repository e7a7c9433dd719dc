"""Temperatures: the scales, gas marks, fan ovens, and what is safe to eat."""

import math

from appliance.language.lexicon import stem, table
from appliance.language.numbers import counted, say_number
from appliance.language.slots import Choice, Pattern, Slot, Slots
from appliance.language.words import sentence
from appliance.skills.convert.measures import system
from appliance.skills.skill import Plan, Scene

FAHRENHEIT, CELSIUS, GAS, FAN = "fahrenheit", "celsius", "gas mark", "fan"
FAN_COOLER_C, FAN_COOLER_F = 20, 25

# What the dials of ovens say, which is rounder than the arithmetic.
DIALS: list[dict[str, float]] = [
    {GAS: gas, FAHRENHEIT: fahrenheit, CELSIUS: celsius, FAN: celsius - FAN_COOLER_C}
    for gas, fahrenheit, celsius in (
        *((0.25, 225, 110), (0.5, 250, 120), (1, 275, 140), (2, 300, 150), (3, 325, 160)),
        *((4, 350, 180), (5, 375, 190), (6, 400, 200), (7, 425, 220), (8, 450, 230), (9, 475, 240)),
    )
]
SAFE = {
    food: tuple(map(int, figures.split()))
    for figures, foods in (row.split(": ") for row in table(__package__, "safe_temperatures.txt"))
    for food in foods.split(", ")
}


def _degrees(words: str, slots: Slots) -> dict[str, object]:
    value = 100 * slots.get("digit", 0) + slots.get("tens", 0) + slots.get("number", 0)
    return {"degrees": -value if words.startswith("minus") else value}


def _heat(_: str, slots: Slots) -> dict[str, object]:
    if "amount" in slots:
        return {"degrees": slots["amount"], "scale": GAS}
    return {**slots["degrees"], "scale": slots.get("scale")}


SLOTS: dict[str, Slot] = {
    "scale": Choice(
        dict.fromkeys(("fahrenheit", "f"), FAHRENHEIT)
        | dict.fromkeys(("celsius", "centigrade", "c"), CELSIUS)
        | dict.fromkeys(("gas mark", "gas marks", "gas"), GAS)
        | dict.fromkeys(("fan", "fan assisted", "convection", "celsius fan", "c fan"), FAN)
    ),
    "tens": Choice({say_number(n): n for n in range(10, 100)}),
    "degrees": Pattern("({digit} {tens}|{number})", _degrees, rare=["minus {number}"]),
    "heat": Pattern(
        "({degrees} [degrees] {scale}|{degrees} degrees|(gas mark|gas) {amount})", _heat
    ),
    "meat": Choice.of([*SAFE, *(food[:-1] for food in SAFE if food.endswith("s"))]),
}


def _say(degrees: float, scale: str) -> str:
    if scale == GAS:
        return (
            f"gas mark {({0.25: 'a quarter', 0.5: 'a half'}).get(degrees) or say_number(degrees)}"
        )
    return f"{say_number(degrees)} {'Celsius in a fan oven' if scale == FAN else scale.title()}"


def _celsius(degrees: float, scale: str) -> float:
    return (degrees - 32) / 1.8 if scale == FAHRENHEIT else degrees + FAN_COOLER_C * (scale == FAN)


def convert(
    scene: Scene, heat: Slots | None = None, to: str | None = None, source: str | None = None
) -> Plan:
    if heat is None:
        one, other = (_say(DIALS[5][scale or GAS], scale or GAS) for scale in (source, to))
        return Plan(f"Tell me the temperature too. For example, {one} is {other}.")
    american = system(scene.config) == "us"
    degrees, scale = (
        heat["degrees"],
        heat.get("scale") or _likely_scale(heat["degrees"], to, american),
    )
    to = to or (FAHRENHEIT if scale == CELSIUS or (american and scale != FAHRENHEIT) else CELSIUS)
    given = sentence(_say(degrees, scale))
    dial = next((dial for dial in DIALS if dial[scale] == degrees), None)
    if scale == GAS:
        return Plan(f"{given} is {_say(dial[to], to)}." if dial else "Gas marks go up to nine.")
    celsius = _celsius(degrees, scale)
    if to == GAS:
        dial = dial or min(DIALS, key=lambda dial: abs(dial[CELSIUS] - celsius))
        if abs(dial[CELSIUS] - celsius) > 15:
            return Plan(f"{given} is outside the gas marks.")
        return Plan(f"{given} is {'about ' * (dial[scale] != degrees)}{_say(dial[GAS], GAS)}.")
    if to == FAN and scale == FAHRENHEIT and american:
        return Plan(f"{given} is {_say(degrees - FAN_COOLER_F, scale)} in a fan oven.")
    exact = round(celsius * 1.8 + 32 if to == FAHRENHEIT else celsius - FAN_COOLER_C * (to == FAN))
    if dial and dial[to] != exact:
        if FAN in (scale, to):
            return Plan(f"{given} is {_say(dial[to], to)}.")
        return Plan(f"{given} is {_say(exact, to)}. For an oven, use {say_number(dial[to])}.")
    return Plan(f"{given} is {_say(exact, to)}.")


def _likely_scale(degrees: float, to: str | None, american: bool) -> str:
    if to in (FAHRENHEIT, CELSIUS):
        return CELSIUS if to == FAHRENHEIT else FAHRENHEIT
    # No oven reaches 275 Celsius.
    return FAHRENHEIT if degrees >= 275 or (american and to is None) else CELSIUS


def safe_temperature(scene: Scene, food: str) -> Plan:
    figures = next((SAFE[known] for known in SAFE if stem(known) == stem(food)), None)
    if not figures:
        return Plan(f"I don't have a safe temperature for {food}.")
    fahrenheit, rest = figures
    # Up, never down: rounding must not make it unsafe.
    both = [
        _say(fahrenheit, FAHRENHEIT),
        _say(math.ceil(_celsius(fahrenheit, FAHRENHEIT)), CELSIUS),
    ]
    first, second = both if system(scene.config) == "us" else reversed(both)
    resting = f" Then let it rest for {counted(rest, 'minute')}." if rest else ""
    return Plan(f"Cook {food} to at least {first} in the middle. That's {second}.{resting}")
