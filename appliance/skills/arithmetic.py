"""Sums, with fractions and percentages."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from appliance.language.gist import Gist
from appliance.language.numbers import DENOMINATORS, say_mixed, say_number, say_ordinal
from appliance.language.slots import Choice, Pattern, Slots
from appliance.language.words import sentence
from appliance.skills.convert.measures import MEASURE_SLOTS, say_for_cooking, size, system
from appliance.skills.skill import Plan, Scene, Skill

NO_ANSWER = "That has no answer that I can say."
LARGEST = 1e15
STEPS = range(5)  # A sum may have this many operations.

# How tightly each binds, and what it does.
OPERATIONS: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "off": (1, lambda share, price: price * (1 - share)),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "of": (3, operator.mul),
    "^": (4, math.pow),
}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "square root of": math.sqrt,
    "root": math.sqrt,
    "cube root of": math.cbrt,
    "double": lambda x: 2 * x,
    "twice": lambda x: 2 * x,
    "triple": lambda x: 3 * x,
    "halve": lambda x: x / 2,
    "minus": operator.neg,
    "negative": operator.neg,
}
SUFFIXES: dict[str, Callable[[float], float]] = {
    "percent": lambda x: x / 100,
    "per cent": lambda x: x / 100,
    "squared": lambda x: x**2,
    "cubed": lambda x: x**3,
    "factorial": lambda x: math.gamma(x + 1),
    "doubled": lambda x: 2 * x,
    "dozen": lambda x: 12 * x,
    **{
        f"to the {say_ordinal(n)}{power}": lambda x, n=n: x**n
        for n in range(2, 21)
        for power in ("", " power")
    },
}


def _safely(function: Callable[..., float], *arguments: float) -> float:
    try:
        return float(function(*arguments))
    except (ArithmeticError, ValueError):
        return math.nan


def _term(words: str, slots: Slots) -> tuple[float, bool]:
    """Its value, and whether it is a percentage."""
    value = slots.get("amount", math.pi)
    for step in ("suffix", "function"):
        value = _safely(slots[step], value) if step in slots else value
    return value, words.endswith("cent")


def _evaluate(terms: list[tuple[float, bool]], signs: list[str]) -> float:
    while signs:
        at = max(range(len(signs)), key=lambda at: OPERATIONS[signs[at]][0])
        (left, _), (right, is_share), sign = terms[at], terms[at + 1], signs.pop(at)
        if is_share and sign in "+-":  # "Eighty plus ten percent" is eighty-eight.
            right *= left
        terms[at : at + 2] = [(_safely(OPERATIONS[sign][1], left, right), False)]
    return terms[0][0]


def _answer(words: str, value: float) -> dict[str, object]:
    return {"words": words, "value": value if abs(value) < LARGEST else None}


def _sum(words: str, slots: Slots) -> dict[str, object] | None:
    steps = [slots[f"step{n}"] for n in STEPS if f"step{n}" in slots]
    terms, signs = [slots["term"], *(term for _, term in steps)], [sign for sign, _ in steps]
    # A number alone is no sum, and "off" takes only a percentage.
    if not (signs or any(name in words for name in (*FUNCTIONS, *SUFFIXES))):
        return None
    if any(sign == "off" and not term[1] for sign, term in zip(signs, terms, strict=False)):
        return None
    return _answer(words, _evaluate(terms, signs))


def _order(sign: str, template: str) -> Pattern:
    """A sum given as an order, whose words say nothing when read back."""
    said = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}[sign]

    def read(_: str, slots: Slots) -> dict[str, object]:
        words = f"{_say(slots['a'])} {said} {_say(slots['b'])}"
        return _answer(words, _safely(OPERATIONS[sign][1], slots["a"], slots["b"]))

    return Pattern(template, read)


def _say(value: float) -> str:
    near = Fraction(value).limit_denominator(max(DENOMINATORS))
    if near.denominator in (2, 3, 4, 6, 8, 16) and abs(near - value) < 1e-9:
        return "minus " * (value < 0) + say_mixed(abs(near))
    short = round(value, 3) if abs(value) >= 1 else float(f"{value:.3g}")
    return "about " * (abs(short - value) > 1e-9) + say_number(short)


_SIGNS = {
    "+": "plus, add, added to",
    "-": "minus, take away, less, subtract",
    "*": "times, multiplied by, x, by",
    "/": "divided by, over",
    "of": "of, tip on, tip for, tax on",
    "off": "off, off of",
    "^": "to the power of",
}
_A, _B = "{amount:a}", "{amount:b}"

skill = Skill(
    "math",
    slots={
        **MEASURE_SLOTS,
        "plus_or_minus": Choice({"plus": 1, "minus": -1}),
        "sign": Choice({said: sign for sign, all_ in _SIGNS.items() for said in all_.split(", ")}),
        "function": Choice(FUNCTIONS),
        "suffix": Choice(SUFFIXES),
        "term": Pattern(
            "{amount}",
            _term,
            rare=[
                "[[the] {function}] ({amount}|pi) [{suffix}] [dollars|euros]",
                "{amount} {suffix}",
            ],
        ),
        "step": Pattern("{sign} {term}", lambda _, slots: (slots["sign"], slots["term"])),
        "chain": Pattern(
            "{term} {step:step0}",
            _sum,
            rare=["{term} " + "".join(f"[{{step:step{n}}} " for n in STEPS) + "]" * len(STEPS)],
        ),
        "adding": _order("+", f"(add [up|together]|[the] (sum|total) of) {_A} (and|to|plus) {_B}"),
        "taking": _order("-", f"(subtract|take [away]) {_B} [away] from {_A}"),
        "multiplying": _order("*", f"(multiply|[the] product of) {_A} (by|and|with|times) {_B}"),
        "dividing": _order(
            "/",
            f"(divide {_A} (by|between|into) {_B}"
            f"|how many times (does|can|will) {_B} (go|fit) into {_A})",
        ),
        "sum": Pattern(
            "{chain}",
            lambda _, slots: next(iter(slots.values())),
            rare=["({adding}|{taking}|{multiplying}|{dividing})"],
        ),
    },
    rules={"units": "[[[of] (a|an)] {unit} [of {grocery:_}]]"},
    asides="(calculate|compute|solve|answer|result|equal|equals|value|figure out|work out|how much"
    "|come to|comes to|total|problem|equation|question)",
)
what_sum = skill.question("[<what_is>] {sum} <units>")


@skill.intent(
    "",
    "[<what_is>|how much is|calculate] {sum} <units>",
    Gist("{sum} <units>", slack=2, asks=True),
    Gist("(math|maths|arithmetic|sum|sums|calculation|calculator)", asks=True),
    draws=[150],
)
def calculate(scene: Scene, sum: Slots | None = None, unit: str | None = None) -> Plan:
    if sum is None:
        return what_sum("What shall I work out?", "math")
    words, value = sum["words"], sum["value"]
    if value is None:
        return Plan(NO_ANSWER)
    if not unit or value <= 0:
        return Plan(sentence(f"{words} is {_say(value)}."))
    return Plan(f"That's {say_for_cooking(value, unit, system(scene.config))}.")


@skill.intent("measures", "[<what_is>] {measure:one} {plus_or_minus:sign} {measure:other}")
def add_measures(scene: Scene, one: Slots, sign: int, other: Slots) -> Plan:
    measures = system(scene.config)
    ours, theirs = size(one["unit"], measures), size(other["unit"], measures)
    total = one["amount"] + sign * other["amount"] * theirs.size / ours.size
    if ours.kind != theirs.kind or total < 0:
        return Plan(NO_ANSWER)
    return Plan(f"That's {say_for_cooking(total, one['unit'], measures)}.")


@skill.intent(
    "share",
    "(what percent[age] of {amount:whole} is {amount:part}"
    "|{amount:part} is what percent[age] of {amount:whole})",
)
def share(scene: Scene, part: float, whole: float) -> Plan:
    if not whole:
        return Plan(NO_ANSWER)
    return Plan(sentence(f"{_say(part)} is {_say(100 * part / whole)} percent of {_say(whole)}."))
