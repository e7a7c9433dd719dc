import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.config import Config
from appliance.config.schema import Cooking
from appliance.language.spelling import spell
from appliance.skills.convert import GRAMS_PER_CUP
from appliance.skills.convert.heat import SAFE
from appliance.skills.convert.measures import UNITS, rounded, system
from tests.skills.cook import Cook


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many teaspoons in a tablespoon", "is 3 teaspoons"),
        ("how many ounces are in a cup", "is 8 fluid ounces"),
        ("how many ounces in a pound", "is 16 ounces"),
        ("convert 2 1/2 cups to ml", "is about 590 milliliters"),
        ("what's 4 tablespoons in cups", "is a quarter of a cup"),
        ("9 inches in cm", "is about 23 centimeters"),
        ("how many pounds make a kilo", "is about two and a quarter pounds"),
        ("how do I get from feet to inches", "one foot is 12 inches"),
        ("how many grams in ¾ cup of sugar", "is 150 grams"),
        ("how many cups of flour is 500g", "is 4 cups"),
        ("how much does a cup and a half of oats weigh", "is 135 grams"),
        ("how many tablespoons in a stick of butter", "8 tablespoons"),
        ("how many cups in a mile", "can't turn miles into cups"),
        ("how many grams in a cup of gravel", "don't know"),
        ("what's three fifty fahrenheit in celsius", "177 Celsius. For an oven, use 180"),
        ("-18 °C in fahrenheit", "is 0 Fahrenheit"),
        ("what's gas mark 6 in celsius", "is 200 Celsius"),
        ("what gas mark is 180 degrees", "is gas mark 4"),
        ("what gas mark is 40 celsius", "outside the gas marks"),
        ("what's 200 celsius in a fan oven", "is 180 Celsius in a fan oven"),
        ("what's the safe temperature for chicken", "165 Fahrenheit in the middle. That's 74"),
        ("how hot does pork need to be inside", "63 Celsius. Then let it rest for 3 minutes"),
        ("what's the safe temperature for burgers", "That's 72 Celsius"),  # 71.1, rounded up.
        ("what's the safe temperature for ostrich", "don't have"),
        ("half of three quarters of a cup", "three eighths of a cup, or six tablespoons"),
        ("what's a third of 250 grams", "about 83 grams"),
        ("what's a cup minus 4 tablespoons", "three quarters of a cup"),
        ("a cup plus a mile", "no answer"),
        ("100 grams of butter in cups", "or about 7 tablespoons"),
        ("double two thirds of a cup", "one and a third cups"),
        ("what's 15% of 80", "is 12"),
        ("what's 80 plus 10 percent", "is 88"),
        ("25% off 60", "is 45"),
        ("what percent of 80 is 20", "is 25 percent"),
        ("2 + 3 * 4", "is 14"),
        ("10 - 3 - 2", "is 5"),
        ("one half plus one third", "is five sixths"),
        ("subtract 9 from 4", "is minus 5"),
        ("how many times does 7 go into 91", "is 13"),
        ("the square root of 2", "is about 1.414"),
        ("12,500 times 8", "is one hundred thousand"),
        ("1 divided by 0", "no answer"),
        ("9 to the power of 9999", "no answer"),
    ],
)
def test_it_answers_as_a_cook_would(cook, question, answer):
    assert spell(answer) in spell(cook.say(question))


def test_cups_to_grams_asks_for_the_ingredient(cook):
    assert cook.say("how many grams in two cups").endswith("What is it?")
    assert cook.say("sugar") == "Two cups of sugar is four hundred grams."


def test_over_a_hundred_ingredients_can_be_weighed(cook):
    assert len(GRAMS_PER_CUP) > 100
    for name, grams in GRAMS_PER_CUP.items():
        assert spell(f"is {grams} grams") in spell(cook.say(f"how many grams in a cup of {name}"))


def test_every_safe_temperature_can_be_asked_for(cook):
    for food, (fahrenheit, _) in SAFE.items():
        assert spell(f"{fahrenheit} F") in spell(
            cook.say(f"what's the safe temperature for {food}")
        )


@pytest.mark.parametrize(
    ("measures", "pint", "cup"), [("us", 475, 235), ("uk", 570, 250), ("metric", 475, 250)]
)
def test_sizes_follow_the_configuration(measures, pint, cup):
    cook = Cook(Config(kitchen=Cooking(measures=measures)))
    assert spell(f"{pint} milliliters") in cook.say("how many ml in a pint")
    assert spell(f"{cup} milliliters") in cook.say("how many ml in a cup")


@pytest.mark.parametrize(
    ("locale", "measures"),
    [("en_US.UTF-8", "us"), ("en_GB.UTF-8", "uk"), ("en_AU", "metric"), ("C.UTF-8", "us")],
)
def test_measures_default_from_the_locale(monkeypatch, locale, measures):
    monkeypatch.setenv("LC_ALL", locale)
    assert system(Config()) == measures


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.floats(1e-3, 1e6), st.sampled_from(list(UNITS)))
def test_rounding_never_strays_by_more_than_a_twentieth(amount, unit):
    assert abs(rounded(amount, unit) - amount) <= amount * 0.0501
