"""Numbers, as words and back."""

from num2words import num2words
from text_to_num import text2num

from appliance.language.slots import Choice, Pattern, Slot


def say_number(number: float) -> str:
    return str(num2words(number)).replace("-", " ").replace(",", "")


def read_number(words: str) -> float | None:
    whole, _, decimals = words.partition("point ")
    try:
        value = text2num(whole.strip().replace("a hundred", "one hundred") or "zero", "en")
        digits = "".join(str(text2num(digit, "en")) for digit in decimals.split())
    except ValueError:
        return None
    return float(f"{value}.{digits}") if digits else value


NUMBER_SLOTS: dict[str, Slot] = {
    "digit": Choice({say_number(n): n for n in range(10)}),
    "small_number": Choice({say_number(n): n for n in range(1, 100)}),
    "number": Pattern(
        "{small_number}",
        rare=(
            "(a|{digit}) hundred [[and] {small_number}]",
            "[{small_number}|zero] point {digit} [{digit}]",
            "zero",
        ),
        read=lambda words, _: read_number(words),
    ),
}
