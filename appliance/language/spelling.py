"""One spelling for everything: typed text is rewritten as the recogniser would have heard it."""

import re
import unicodedata
from collections.abc import Callable

from appliance.language.numbers import say_fraction, say_minutes_past, say_number, say_ordinal

_SHORTHAND = {
    "sec": "second", "secs": "seconds", "min": "minute", "mins": "minutes", "hr": "hour",
    "hrs": "hours", "whats": "what's", "dont": "don't", "didnt": "didn't", "cant": "can't",
    "couldnt": "couldn't", "isnt": "isn't", "havent": "haven't", "im": "i'm", "lets": "let's",
    "ok": "okay", "pm": "p m", "oclock": "o'clock", "todays": "today's", "nevermind": "never mind",
    "tomorrows": "tomorrow's", "timezone": "time zone",
}  # fmt: skip
_SIGNS = str.maketrans(
    {"+": " plus ", "*": " times ", "%": " percent ", "&": " and ", "°": " degrees "}
    | {"\N{MULTIPLICATION SIGN}": " times ", "÷": " divided by ", "^": " to the power of "}
)


def _clock_time(found: re.Match[str]) -> str:
    return f"{say_number(int(found[1]))} {say_minutes_past(int(found[2]))}"


def _fraction(found: re.Match[str]) -> str:
    whole, above, below = found[1], int(found[2]), int(found[3])
    if not 0 < above < below <= 16:
        return f"{whole or ''} {above} divided by {below}"
    return f"{whole + ' and' if whole else ''} {say_fraction(above, below)}"


def _number(found: re.Match[str]) -> str:
    digits = found[0].replace(",", "")
    return say_number(float(digits) if "." in digits else int(digits))


# In order: each takes its digits before the next can.
_FIGURES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"(?<=\d) ?([ap])\.?m\b", r" \1 m"),
    (r"\b(\d\d?):(\d\d)\b", _clock_time),
    (r"\b(\d\d?)\.?([0-5]\d)(?= [ap] m\b)", _clock_time),
    (r"\$(\d[\d,]*(?:\.\d+)?)", r"\1 dollars"),
    (r"£(\d[\d,]*(?:\.\d+)?)", r"\1 pounds"),
    (r"(?:\b(\d{1,3}) +)?\b(\d{1,9})/(\d{1,9})\b", _fraction),
    (r"(?<=\d) */ *(?=\d)", " divided by "),
    (r"(?<=\d) *- *(?=\d)|(?<!\S)-(?=\d)", " minus "),
    (r"\b(\d{1,4})(?:st|nd|rd|th)\b", lambda found: say_ordinal(int(found[1]))),
    (
        r"\d{1,3}(?:,\d{3}){1,4}(?!\d)(?:\.\d{1,6})?|\d{0,15}\.\d{1,6}|\d{1,15}",
        lambda found: f" {_number(found)} ",
    ),
]


def spell(text: str) -> str:
    """Lower-case words, with no digits or punctuation."""
    text = text.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text))
        text = re.sub("[\u0300-\u036f]", "", text).replace("\N{FRACTION SLASH}", "/")
        text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if re.search(r"\d", text):
        for figure, said in _FIGURES:
            text = re.sub(figure, said, text)
    words = re.findall(r"\[unk\]|[^\W_]+(?:'[^\W_]+)*", text.translate(_SIGNS))
    return " ".join(_SHORTHAND.get(word, word) for word in words)
