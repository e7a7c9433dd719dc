"""Telling apart the items of a spoken list, which has no commas."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from appliance.language.lexicon import stem
from appliance.language.words import NUMERALS, word_set

# Words that describe the next thing, and so never end an item.
_LEADING = NUMERALS | word_set("""
    a an some more of couple few dozen extra big large small medium fresh frozen dried canned tinned
    organic ripe raw smoked sliced chopped ground grated whole plain red green yellow white black
    brown low fat free gluten range unsalted baby can cans tin tins jar jars bag bags box boxes
    bottle bottles pack packs packet packets carton cartons bunch loaf loaves pint pints gallon
    gallons liter liters litre litres pound pounds kilo kilos grams ounces tub head
""")
_ARTICLES = word_set("a an some more the")
# Things that are often named for what they are made of: "mushroom soup" is one item.
_MADE_OF = word_set("""
    soup sauce juice oil jam jelly pie cake tea salad stock broth vinegar syrup yogurt yoghurt
    cookies muffins sausages pizza curry chutney dressing crisps chips dip
""") | {"ice cream"}
_NO_ITEM = word_set("all everything anything something things stuff items list")
LONGEST_NAME = 4


class _Kind(Enum):
    KNOWN = auto()
    LEADING = auto()
    AND = auto()
    OTHER = auto()


class Splitter:
    def __init__(self, lexicon: Iterable[str]) -> None:
        self._known = set(map(stem, lexicon))

    def split(self, words: str) -> list[str] | None:
        """The items, or None if the words are no list of things."""
        items: list[list[str]] = [[]]
        last, last_kind = "", _Kind.AND
        phrases = list(self._phrases(words.split()))
        for at, (phrase, kind) in enumerate(phrases):
            if kind is _Kind.AND:
                if last_kind in (_Kind.AND, _Kind.LEADING):
                    return None
                items.append([])
            else:
                # Two things at the end of a list would have an "and": "crab cakes" is one.
                pair = at == len(phrases) - 1 and (at < 2 or phrases[at - 2][1] is not _Kind.KNOWN)
                if _starts_anew(last, last_kind, phrase, _Kind.OTHER if pair else kind):
                    items.append([])
                items[-1] += phrase.split()
            last, last_kind = phrase, kind
        if last_kind in (_Kind.AND, _Kind.LEADING) or any(item[0] == "of" for item in items):
            return None
        named = [" ".join(_without_article(item)) for item in items]
        return None if _NO_ITEM.intersection(named) else named

    def _phrases(self, words: list[str]) -> Iterator[tuple[str, _Kind]]:
        at = 0
        while at < len(words):
            longest_first = (" ".join(words[at : at + n]) for n in range(LONGEST_NAME, 0, -1))
            phrase = next((p for p in longest_first if stem(p) in self._known), None)
            word = words[at]
            # The "and" of "two and a half" or "a hundred and fifty" parts nothing.
            if word == "and" and not (at and words[at - 1] in NUMERALS):
                yield word, _Kind.AND
            elif phrase and not (phrase == word and word in _LEADING):
                yield phrase, _Kind.KNOWN
                at += phrase.count(" ")
            else:
                yield word, _Kind.LEADING if word in _LEADING or word == "and" else _Kind.OTHER
            at += 1


def _starts_anew(last: str, last_kind: _Kind, phrase: str, kind: _Kind) -> bool:
    if last_kind in (_Kind.AND, _Kind.LEADING) or phrase == "of":
        return False
    if phrase in NUMERALS | _ARTICLES or (last_kind is _Kind.KNOWN and last.endswith("s")):
        return True
    return last_kind is _Kind.KNOWN and kind is not _Kind.OTHER and phrase not in _MADE_OF


def _without_article(item: list[str]) -> list[str]:
    """ "Some more milk" is milk, but "a dozen eggs" needs its "a"."""
    while len(item) > 1 and item[0] in _ARTICLES and (item[0] != "a" or item[1] not in _LEADING):
        item = item[1:]
    return item


def is_same_item(one: str, other: str) -> bool:
    """Whatever the amount: "lemon" is "two lemons"."""
    return _thing(one) == _thing(other)


def _thing(item: str) -> str:
    words = item.rpartition(" of ")[2].split()
    while len(words) > 1 and words[0] in NUMERALS | _ARTICLES | {"dozen"}:
        words = words[1:]
    return stem(" ".join(words))
