import pytest

from appliance.config import Config
from appliance.config.schema import Cooking
from appliance.language.lexicon import groceries
from appliance.skills.lists import items_on
from tests.skills.cook import Cook, request


def on(cook, name="shopping"):
    return [item.text for item in items_on(cook.kitchen, name)]


@pytest.mark.parametrize(
    ("said", "items"),
    [
        ("eggs peanut butter and two lemons", ["eggs", "peanut butter", "two lemons"]),
        ("eggs, peanut butter and 2 lemons", ["eggs", "peanut butter", "two lemons"]),
        ("chocolate, milk", ["chocolate", "milk"]),
        ("chocolate milk", ["chocolate milk"]),
        ("mac and cheese and half and half", ["mac and cheese", "half and half"]),
        ("some bread a dozen eggs and an onion", ["bread", "a dozen eggs", "onion"]),
        (
            "leek soup frozen berries and a can of beans",
            ["leek soup", "frozen berries", "a can of beans"],
        ),
        ("two and a half pounds of beef", ["two and a half pounds of beef"]),
        ("apples gochujang and rice", ["apples", "gochujang", "rice"]),
    ],
)
def test_several_things_are_told_apart(said, items):
    assert request(f"add {said} to my shopping list").slots["items"] == items


def test_each_of_a_thousand_groceries_is_one_item():
    assert len(groceries()) > 1000
    for grocery in groceries():
        assert request(f"add {grocery} to my shopping list").slots["items"] == [grocery]


def test_a_household_can_add_groceries_of_its_own():
    cook = Cook(Config(kitchen=Cooking(groceries=["Salt and Vinegar Crisps"])))
    cook.say("we need salt and vinegar crisps and jam")
    assert on(cook) == ["salt and vinegar crisps", "jam"]
    assert any("salt and vinegar crisps" in s for s in cook.catalogue.interpreter.grammar())


@pytest.mark.parametrize(
    "words",
    [
        "add rice",
        "we're out of rice",
        "could you pop some rice on the grocery list for me",
        "we've run out of rice so stick it on the list",
        "put rice on my list unless it's there already",
    ],
)
def test_a_thing_is_added_however_it_is_asked_for(cook, words):
    assert cook.say(words) == "Added. Rice is on your shopping list."
    assert on(cook) == ["rice"]


@pytest.mark.parametrize(
    "words",
    [
        "don't add rice to the list",
        "did I put rice on the list",
        "I put rice on the list",
        "add rice to the pan",
        "add everything to the list",
        "go over the shopping list",
        "get me a coffee with milk",
    ],
)
def test_what_is_not_plainly_an_order_adds_nothing(cook, words):
    cook.say(words)
    assert cook.kitchen.records == {}


def test_a_missing_item_is_asked_for_and_the_question_can_be_dropped(cook):
    assert cook.say("add to my hardware list") == "What shall I add?"
    cook.say("wood screws")
    cook.say("add something to the list")
    cook.say("never mind")
    assert (on(cook, "hardware"), on(cook)) == (["wood screws"], [])


def test_nothing_is_added_twice(cook):
    cook.say("add milk")
    assert "Milk is already on" in cook.say("add milk and eggs")
    assert on(cook) == ["milk", "eggs"]


def test_lists_are_kept_apart_and_read_back(cook):
    cook.say("add eggs and milk")
    cook.say("put towels on my beach trip list")
    cook.say("add call the bank to my to do list")
    assert cook.say("what's on the list") == "Your shopping list has two items. Eggs and milk."
    assert cook.say("read my beach trip list").endswith("Towels.")
    assert on(cook, "to do") == ["call the bank"]


def test_one_can_ask_whether_a_thing_is_there(cook):
    cook.say("add two lemons and oat milk")
    assert cook.say("is lemon on the list") == "Yes. Two lemons are on your shopping list."
    assert cook.say("do we need milk") == "Yes. Oat milk is on your shopping list."
    assert cook.say("did I add jam to my shopping list").startswith("No.")


def test_removing_ignores_the_amount_but_asks_about_another_kind(cook):
    cook.say("add two lemons peanut butter and almond butter")
    assert "Jam is not on" in cook.say("take the lemon and jam off the list")
    assert cook.say("remove butter") == "Do you mean peanut butter?"
    assert cook.say("no") == "Do you mean almond butter?"
    cook.say("yes")
    assert on(cook) == ["peanut butter"]


def test_one_thing_is_swapped_for_another(cook):
    cook.say("add rice")
    cook.say("take rice off the shopping list and add pasta")
    assert on(cook) == ["pasta"]


@pytest.mark.parametrize(
    ("answer", "left"), [("yes please", []), ("no", ["rice"]), ("what time is it", ["rice"])]
)
def test_a_list_is_cleared_only_after_a_yes(cook, answer, left):
    cook.say("add rice")
    assert cook.say("clear the shopping list").endswith("Shall I clear it?")
    cook.say(answer)
    cook.say("yes")
    assert on(cook) == left
