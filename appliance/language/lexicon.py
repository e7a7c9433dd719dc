"""Foods and household goods: the words that a general speech model gets wrong."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

from appliance.language.spelling import spell

# The groceries that the recogniser should expect most.
STAPLES = [
    "milk",
    "eggs",
    "bread",
    "butter",
    "cheese",
    "yogurt",
    "cream",
    "apples",
    "bananas",
    "oranges",
    "lemons",
    "grapes",
    "strawberries",
    "potatoes",
    "onions",
    "carrots",
    "tomatoes",
    "garlic",
    "lettuce",
    "spinach",
    "broccoli",
    "peas",
    "peppers",
    "mushrooms",
    "chicken",
    "beef",
    "bacon",
    "ham",
    "fish",
    "rice",
    "pasta",
    "flour",
    "sugar",
    "salt",
    "cereal",
    "beans",
    "coffee",
    "tea",
    "juice",
    "beer",
    "wine",
    "soap",
]


def table(package: str, name: str) -> Iterator[str]:
    """The lines of a data file, less blanks and comments."""
    lines = files(package).joinpath(name).read_text(encoding="utf-8").splitlines()
    return (line for line in lines if line and not line.startswith("#"))


def stem(phrase: str) -> str:
    """The same for a singular and its plural. It is for comparing, not for saying."""
    return re.sub(r"(ies|ie|y|es|e|s)$", "", re.sub(r"(?<=[al])ves$", "f", phrase))


def groceries(more: Iterable[str] = ()) -> list[str]:
    found = []
    for line in table(__package__, "groceries.txt"):
        for entry in line.split(", "):
            one, _, ending = entry.partition("/")
            found += [one, one + ending]
    return list(dict.fromkeys([*found, *map(spell, more)]))
