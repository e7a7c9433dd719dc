"""Numbers, as words and back."""

from fractions import Fraction

from num2words import num2words
from text_to_num import text2num

from appliance.language.slots import Choice, Pattern, Slot, Slots

DENOMINATORS = (2, 3, 4, 5, 6, 8, 9, 10, 12, 16)


def say_number(number: float) -> str:
    return str(num2words(number)).replace("-", " ").replace(",", "")


def say_ordinal(number: int) -> str:
    return str(num2words(number, to="ordinal")).replace("-", " ").replace(",", "")


def say_minutes_past(minute: int) -> str:
    return "oh " * (minute < 10) + say_number(minute) if minute else "o'clock"


def _part(below: int, plural: bool) -> str:
    if below == 2:
        return "halves" if plural else "half"
    return ("quarter" if below == 4 else say_ordinal(below)) + "s" * plural


def say_fraction(above: int, below: int) -> str:
    return f"{say_number(above)} {_part(below, above != 1)}"


def say_mixed(number: Fraction) -> str:
    """ "two and a half"."""
    whole, rest = divmod(number, 1)
    if not rest:
        return say_number(whole)
    part = say_fraction(rest.numerator, rest.denominator)
    part = part.replace("one eighth", "an eighth").replace("one ", "a ", rest.numerator == 1)
    return f"{say_number(whole)} and {part}" if whole else part


def counted(count: int, noun: str) -> str:
    return f"{say_number(count)} {noun}{'s' * (count != 1)}"


def _read_whole(words: str, _: Slots) -> int | None:
    try:
        return int(text2num(words.replace("a ", "one ", words.startswith("a ")), "en"))
    except ValueError:
        return None


def _read_number(_: str, slots: Slots) -> float:
    whole: int = slots.get("whole", 0)
    decimals = "".join(str(slots[place]) for place in "abc" if place in slots)
    return float(f"{whole}.{decimals}") if decimals else whole


def _fractions() -> dict[str, float]:
    said = {"half": 0.5, "quarter": 0.25, "one fourth": 0.25, "three fourths": 0.75}
    for below in DENOMINATORS:
        said[say_mixed(Fraction(1, below))] = 1 / below
        said |= {say_fraction(above, below): above / below for above in range(1, below)}
    return said | {"three quarter": 0.75}


NUMBER_SLOTS: dict[str, Slot] = {
    "digit": Choice({say_number(n): n for n in range(10)}),
    "small_number": Choice({say_number(n): n for n in range(1, 100)}),
    "hundreds": Pattern(
        "{small_number}", rare=["(a|one|{small_number}) hundred [[and] {small_number}]"]
    ),
    "thousands": Pattern("(a|{hundreds}) thousand [[and] {hundreds}]"),
    "large": Pattern("{thousands}", rare=["(a|{hundreds}) million [{thousands}|[and] {hundreds}]"]),
    "whole": Pattern("{hundreds}", _read_whole, rare=["(zero|{large})"]),
    "number": Pattern(
        "{whole}", _read_number, rare=["[{whole}] point {digit:a} [{digit:b} [{digit:c}]]"]
    ),
    "fraction": Choice(_fractions()),
    "amount": Pattern(
        "{number}",
        lambda _, slots: sum(slots.values()),
        rare=("{fraction}", "{whole} and {fraction}"),
    ),
}
