"""One spelling for everything: typed text is rewritten as the recogniser would have heard it."""

import re

from appliance.language.numbers import say_number

_NUMBER = re.compile(r"\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{0,15}\.\d{1,6}|\d{1,15}")
_SHORTHAND = {
    "sec": "second", "secs": "seconds", "min": "minute", "mins": "minutes",
    "hr": "hour", "hrs": "hours", "whats": "what's", "dont": "don't", "ok": "okay",
}  # fmt: skip


def spell(text: str) -> str:
    """Lower-case words, with no digits or punctuation."""
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = _NUMBER.sub(lambda found: f" {say_number(float(found[0].replace(',', '')))} ", text)
    words = re.findall(r"\[unk\]|[^\W_]+(?:'[^\W_]+)*", text)
    return " ".join(_SHORTHAND.get(word, word) for word in words)
