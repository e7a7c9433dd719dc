"""The slots and rules that every skill and every user's command may use."""

from collections.abc import Iterable

from appliance.language.durations import DURATION_SLOTS
from appliance.language.items import Splitter
from appliance.language.lexicon import STAPLES, groceries
from appliance.language.numbers import NUMBER_SLOTS
from appliance.language.slots import Choice, FreeText, Pattern, Slot
from appliance.language.templates import Compiler
from appliance.language.times import TIME_SLOTS
from appliance.language.words import NAMELESS, word_set

_YES = (
    "yes",
    "yeah",
    "yep",
    "sure",
    "okay",
    "correct",
    "that's right",
    "right",
    "do it",
    "go ahead",
)
_NO = ("no", "nope", "wrong", "that's wrong", "don't", "no don't", "leave it", "keep it")
_SECOND_PERSON = {"my": "your", "me": "you", "i": "you", "i'm": "you're", "myself": "yourself"}
_NO_ITEM = (NAMELESS - word_set("a an some and of can")) | word_set("""
    list lists add added put remove removed delete take off buy shopping grocery clear empty or
    unless because cause timer alarm minute minutes seconds hour hours
""")

RULES = {
    "what_is": "(what's|what is)",
    "cancel": "(cancel|stop|delete|clear|remove|turn off|switch off|end|kill|scrap|abort|dismiss"
    "|get rid of)",
    "answer": "({yes_or_no:yes} [it is|i did|i do|i am|i didn't|do it|go ahead])",
}


def common(more_groceries: Iterable[str] = ()) -> Compiler:
    lexicon = groceries(more_groceries)
    splitter = Splitter(lexicon)
    slots: dict[str, Slot] = {
        **NUMBER_SLOTS,
        **DURATION_SLOTS,
        **TIME_SLOTS,
        "grocery": Choice.of(lexicon),
        "staple": Choice.of(STAPLES),
        "counted": Pattern(
            "{grocery}",
            rare=[
                *["{staple}"] * 3,
                "(a|the|some|more|{small_number}|a dozen|a (bag|bottle|can|box|jar) of) {grocery}",
            ],
        ),
        "groceries": Pattern(
            "{counted}",
            lambda words, _: splitter.split(words),
            rare=["{counted} and {counted}", "{counted} {counted} [{counted}] and {counted}"],
        ),
        "items": FreeText(
            "{groceries}", _NO_ITEM, longest=30, read=lambda words, _: splitter.split(words)
        ),
        "yes_or_no": Choice(dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)),
        "text": FreeText("something", longest=20),
        "errand": FreeText(
            "(check|stir|turn|baste|flip|take out|put on) the (oven|{grocery})",
            never=word_set("please tomorrow today tonight o'clock minutes hours every remind"),
            longest=12,
            read=lambda words, _: " ".join(_SECOND_PERSON.get(w, w) for w in words.split()),
        ),
        "link": Choice.of(["to", "about", "that"]),
        "note": Pattern("{link} {errand}", lambda _, slots: f"{slots['link']} {slots['errand']}"),
    }
    return Compiler(slots, RULES)
