"""Units of measure: what they are called, how big they are, and how a cook rounds them."""

import math
import os
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple

from appliance.config import Config
from appliance.language.numbers import say_mixed, say_number
from appliance.language.slots import Choice, Pattern, Slot, Slots

System = Literal["us", "uk", "metric"]


@dataclass(frozen=True)
class Unit:
    plural: str
    also: str  # Other names, parted by commas.
    us: str  # As pint writes it.
    elsewhere: str = ""  # Where the same name is another size outside the United States.
    in_fractions: bool = False


UNITS = {
    "teaspoon": Unit("teaspoons", "tsp, tsps, tea spoon, tea spoons", "teaspoon", "5 ml", True),
    "tablespoon": Unit(
        "tablespoons", "tbsp, tbsps, table spoon, table spoons", "tablespoon", "15 ml", True
    ),
    "dessert spoon": Unit("dessert spoons", "", "10 ml", "", True),
    "cup": Unit("cups", "", "cup", "250 ml", True),
    "fluid ounce": Unit("fluid ounces", "fl oz", "fluid_ounce", "imperial_fluid_ounce", True),
    "pint": Unit("pints", "", "pint", "imperial_pint", True),
    "quart": Unit("quarts", "", "quart", "imperial_quart", True),
    "gallon": Unit("gallons", "", "gallon", "imperial_gallon", True),
    "milliliter": Unit("milliliters", "millilitre, millilitres, ml, mls, mil, mils", "ml"),
    "centiliter": Unit("centiliters", "centilitre, centilitres, cl", "cl"),
    "deciliter": Unit("deciliters", "decilitre, decilitres, dl", "dl"),
    "liter": Unit("liters", "litre, litres, l", "liter"),
    "milligram": Unit("milligrams", "mg", "mg"),
    "gram": Unit("grams", "g", "gram"),
    "kilogram": Unit("kilograms", "kilo, kilos, kg, kgs", "kg"),
    "ounce": Unit("ounces", "oz", "ounce", "", True),
    "pound": Unit("pounds", "lb, lbs", "pound", "", True),
    "stone": Unit("stone", "stones", "stone", "", True),
    "stick": Unit("sticks", "", "4 ounce", "", True),  # Of butter.
    "millimeter": Unit("millimeters", "millimetre, millimetres, mm", "mm"),
    "centimeter": Unit("centimeters", "centimetre, centimetres, cm", "cm"),
    "meter": Unit("meters", "metre, metres", "meter"),
    "kilometer": Unit("kilometers", "kilometre, kilometres, km", "km"),
    "inch": Unit("inches", "", "inch", "", True),
    "foot": Unit("feet", "ft", "foot", "", True),
    "yard": Unit("yards", "", "yard", "", True),
    "mile": Unit("miles", "", "mile"),
    **{
        name: Unit(f"{name}s", "", name)
        for name in ("second", "minute", "hour", "day", "week", "month", "year")
    },
}
NAMES = {
    said: name
    for name, unit in UNITS.items()
    for said in (name, unit.plural, *filter(None, unit.also.split(", ")))
}


def _measure(_: str, slots: Slots) -> dict[str, object]:
    return {"amount": slots.get("amount", 1) + slots.get("fraction", 0), "unit": slots["unit"]}


MEASURE_SLOTS: dict[str, Slot] = {
    "unit": Choice(NAMES),
    "measure": Pattern(
        "({amount} [[of] (a|an)]|a|an) {unit}",
        _measure,
        rare=["(a|an|{amount}) {unit} and {fraction}"],
    ),
}


class Size(NamedTuple):
    kind: str  # "volume", "weight", "length" or "time".
    size: float  # In milliliters, grams, meters or seconds.


def system(config: Config) -> System:
    if config.kitchen.measures != "auto":
        return config.kitchen.measures
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MEASUREMENT", "LANG"))
    region = next(filter(None, settings), "").partition(".")[0].partition("_")[2]
    # With no region to go by, follow the speech model, which is American.
    return "us" if region in ("US", "") else "uk" if region in ("GB", "IE") else "metric"


@cache
def sizes() -> dict[tuple[str, bool], Size]:
    """By unit and whether it is American. Loading pint takes a Pi seconds, so it is asked once."""
    import pint

    registry: pint.UnitRegistry[float] = pint.UnitRegistry()
    bases = {"volume": "ml", "weight": "gram", "length": "meter", "time": "second"}
    found = {}
    for name, unit in UNITS.items():
        for american, definition in ((True, unit.us), (False, unit.elsewhere or unit.us)):
            quantity = registry.parse_expression(definition)
            kind = next(kind for kind, base in bases.items() if quantity.is_compatible_with(base))
            found[name, american] = Size(kind, float(quantity.m_as(bases[kind])))
    return found


def size(unit: str, measures: System) -> Size:
    # A "metric" cook who meets a pint or a fluid ounce has met an American recipe.
    american = measures == "us" or (measures == "metric" and "imperial" in UNITS[unit].elsewhere)
    return sizes()[unit, american]


def rounded(amount: float, unit: str) -> Fraction | float:
    """To what can be measured, and never by more than one part in twenty."""
    if UNITS[unit].in_fractions and amount < 20:
        for steps in ((1,), (2,), (3, 4), (8,)):
            error, n = min((abs(round(amount * n) / n - amount), n) for n in steps)
            if error <= amount * (0.02 if steps < (3,) else 0.05):
                return Fraction(round(amount * n), n)
    if abs(amount - round(amount)) < 1e-6 * amount:
        return round(amount)
    if unit in ("gram", "milliliter") and 100 <= amount < 1000:
        return 5 * round(amount / 5)
    return float(f"{amount:.{3 if amount >= 100 or 1 <= amount < 3 else 2}g}")


def say_measure(amount: Fraction | float, unit: str) -> str:
    """ "three quarters of a cup", "half a pint", "two and a half cups"."""
    near = Fraction(amount).limit_denominator(16)
    if not (UNITS[unit].in_fractions and math.isclose(near, amount)):
        return f"{say_number(float(amount))} {unit if amount == 1 else UNITS[unit].plural}"
    if not 0 < near < 1:
        return f"{say_mixed(near)} {unit if near == 1 else UNITS[unit].plural}"
    one = f"{'an' if unit[0] in 'io' else 'a'} {unit}"
    return f"half {one}" if near == 0.5 else f"{say_mixed(near)} of {one}"


def _say_rounded(amount: float, unit: str) -> str:
    near = rounded(amount, unit)
    return "about " * (abs(near - amount) > 1e-4 * amount) + say_measure(near, unit)


def say_for_cooking(amount: float, unit: str, measures: System) -> str:
    """Rounded, and in spoons as well where needed: nobody owns a three-eighths cup."""
    words = _say_rounded(amount, unit)
    smaller, finest = {"cup": ("tablespoon", 4), "tablespoon": ("teaspoon", 2)}.get(unit, ("", 0))
    if smaller and 0 < amount < 1 and Fraction(rounded(amount, unit)).denominator > finest:
        spoons = amount * size(unit, measures).size / size(smaller, measures).size
        return f"{words}, or {_say_rounded(spoons, smaller)}"
    return words
