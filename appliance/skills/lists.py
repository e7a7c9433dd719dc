"""The shopping list, and any other list with a name."""

from collections.abc import Sequence
from dataclasses import dataclass

from appliance.kitchen.clock import Moment
from appliance.kitchen.state import Kitchen, Record
from appliance.language.gist import Gist
from appliance.language.items import is_same_item
from appliance.language.lexicon import stem
from appliance.language.numbers import counted
from appliance.language.request import Offered, Request
from appliance.language.slots import Choice, FreeText, Pattern
from appliance.language.words import NAMELESS, listed, sentence, word_set
from appliance.skills.skill import Plan, Scene, Skill, dropping

SHOPPING = "shopping"
MOST = 500
READ_IN_ONE_BREATH = 6

_SHOPPING_NAMES = ("shopping", "grocery", "groceries", "to buy", "food", "food shopping")


@dataclass(frozen=True)
class Item(Record, kind="item"):
    list_name: str
    text: str


skill = Skill(
    "list",
    slots={
        "name": Choice(
            dict.fromkeys((*_SHOPPING_NAMES, "grocery shopping"), SHOPPING)
            | {"to do": "to do", "todo": "to do"}
            | {name: name for name in ("hardware", "packing", "christmas", "freezer", "pharmacy")}
        ),
        "own_name": FreeText(
            "party", NAMELESS | word_set("list entire whole full off clear empty add"), longest=2
        ),
        "chore": FreeText("call the plumber", word_set("list please not don't"), longest=10),
        "chores": Pattern("{chore}", lambda words, _: [words]),
        "to_do": Choice({"to do": "to do", "todo": "to do"}),
    },
    rules={
        "list": "([my|the|our] [{name:list}] list|(my|the|our) {own_name:list} list)",
        "shopping": "(my|the) shopping list",
        "any": "(<list>|list (for|of) ({name:list}|things to buy)|(my|the) (shopping|groceries))",
        "add": "(add|added|adding|put|putting|include|included|write|jot|note|stick|throw|place|pop"
        "|append|insert|enter)",
        "remove": "(remove|removed|delete|deleted|erase|drop|scratch|cross|strike|tick|rid|take"
        "|taken|cancel|no longer (need|want)|(don't|do not) (need|want))",
        "out": "((out|low|short) (of|on)|(have|got) no [more]|(don't|do not) have [any] [more])",
        "unless": "(if (not|(it's|it is|they're|they are|its) not|(it|they) (isn't|aren't)"
        "|i (haven't|didn't|don't|have not|do not))|unless)",
        "clear": "(clear|empty|wipe|erase|delete|reset)",
    },
    asides="(things|items|products|stuff|contents|entire|whole|full|down|already|too|as well|so far"
    "|listed|update|because|cause|since|(ran|run|running|all) out|out|any more|anymore|instead"
    "|contain|contains|written|at the (store|shop|shops|supermarket)|remember|not sure)",
    phrases=[
        "Added.",
        "Removed.",
        "Yes.",
        "No.",
        "What shall I add?",
        "Your shopping list is empty.",
    ],
)
what_items = skill.question("{items}")
really = skill.question("<answer>")


def items_on(kitchen: Kitchen, name: str) -> list[Item]:
    return [item for item in kitchen.all(Item) if stem(item.list_name) == stem(name)]


def _found(scene: Scene, name: str, wanted: str) -> list[Item]:
    return [item for item in items_on(scene.kitchen, name) if is_same_item(item.text, wanted)]


def _like(scene: Scene, name: str, wanted: str) -> list[Item]:
    """What is wanted, or failing that any kind of it: "oat milk" for "milk"."""
    words = set(map(stem, wanted.split()))
    kinds = [i for i in items_on(scene.kitchen, name) if words <= set(map(stem, i.text.split()))]
    return _found(scene, name, wanted) or kinds


def _is(things: Sequence[str]) -> str:
    return f"{listed(list(things))} {'are' if things[1:] or things[0].endswith('s') else 'is'}"


@skill.intent(
    "add",
    "add {items} to <shopping>",
    "put {items} on <shopping>",
    "(add|put) {items} (to|on|onto) <list>",
    "(at|and|had) {items} to <list>",  # As open vocabulary often hears "add".
    "add {groceries:items}",
    "(we need|(we|i) need (to buy|to get|more)|buy|(we're|we are|i'm) out of) {groceries:items}",
    "add [something|an item] to <list> [{items}]",
    "(add|put) {chores:items} (to|on) (my|the) {to_do:list} list",
    Gist("<any>", "<add>", "[{items}]", "[<out>]", slack=3),
    Gist("<any>", "<unless>", "<add>", "{items}", slack=2, asks=True),
    Gist("<any>", "(<out>|need|needs|want|make sure|goes|go)", "{groceries:items}"),
    Gist("<any>", "<out> {items}"),
    Gist("(<out>|need to (buy|get)|need more)", "{groceries:items}"),
    needs=["items"],
    draws=[2000, 150, 100, 0, 60, 40],
)
@skill.intent("add", "i need {groceries:items}", tentative=True, draws=[0])
def add(scene: Scene, items: Sequence[str] = (), list: str = SHOPPING) -> Plan:
    if not items:
        return what_items("What shall I add?", "list.add", list=list)
    there = {item.text for item in items_on(scene.kitchen, list)}
    new = [item for item in dict.fromkeys(items) if item not in there]
    old = [item for item in dict.fromkeys(items) if item in there]
    already = f"{sentence(_is(old))} already on your {list} list." if old else ""
    if not new:
        return Plan(already)
    if len(scene.kitchen.all(Item)) + len(new) > MOST:
        return Plan("Your lists are full. Clear one first.")

    def put(kitchen: Kitchen, _: Moment) -> Kitchen:
        for text in new:
            kitchen = kitchen.put(Item(list, text, id=kitchen.new_id()))
        return kitchen

    words = f"Added. {sentence(_is(new))} on your {list} list. {already}".strip()
    return Plan(words, put, offer=f"Shall I add {listed(new)} to your {list} list?")


@skill.intent(
    "remove",
    "(remove|delete|take) {items} (from|off [of]) <list>",
    "((remove|cross off) {groceries:items}|(cross|take) {groceries:items} off)",
    Gist("<any>", "<remove>", "{items}", "[off|away]", slack=2),
    draws=[100],
)
def remove(scene: Scene, items: Sequence[str], list: str = SHOPPING) -> Plan:
    for wanted in items:
        if (kinds := _like(scene, list, wanted)) and not _found(scene, list, wanted):
            # "Butter" may or may not mean the peanut butter.
            others = [item for item in items if item != wanted]
            guesses = [
                Request(
                    "list.remove", {"items": [kind.text, *others], "list": list}, heard=kind.text
                )
                for kind in kinds
            ]
            return Plan(f"Do you mean {kinds[0].text}?", awaits=Offered(tuple(guesses)))
    doomed = {item: None for wanted in items for item in _found(scene, list, wanted)}
    missing = [wanted for wanted in items if not _found(scene, list, wanted)]
    absent = f"{sentence(_is(missing))} not on your {list} list." if missing else ""
    if not doomed:
        return Plan(absent)
    gone = [item.text for item in doomed]
    words = f"Removed. {sentence(_is(gone))} off your {list} list. {absent}".strip()
    return Plan(
        words, dropping(*doomed), offer=f"Shall I take {listed(gone)} off your {list} list?"
    )


@skill.intent(
    "swap",
    "(replace|swap) {items:removed} (with|for) {items} on <list>",
    Gist(
        "<any>",
        "(<add> {items}|{items} added)",
        "(<remove> [of] {items:removed}|{items:removed} removed)",
        "[off]",
        slack=1,
    ),
)
def swap(scene: Scene, items: Sequence[str], removed: Sequence[str], list: str = SHOPPING) -> Plan:
    out, into = remove(scene, removed, list), add(scene, items, list)
    if out.awaits:
        return Plan("I'm not sure what to take off. Please ask for one change at a time.")
    changes = [plan.action for plan in (out, into) if callable(plan.action)]

    def both(kitchen: Kitchen, now: Moment) -> Kitchen:
        for change in changes:
            kitchen = change(kitchen, now)
        return kitchen

    offer = f"Shall I swap {listed([*removed])} for {listed([*items])}?"
    return Plan(f"{out.words} {into.words}", both if changes else None, offer=offer)


@skill.intent(
    "read",
    "(<what_is> on|read [me|out]|tell me|show me) <list>",
    "what do (i|we) need to (buy|get)",
    "shopping list",
    Gist(
        "([my|the] {name:list} list|list for {name:list})",
        "[everything|all|list|name]",
        slack=3,
        asks=True,
    ),
    Gist("(my|the|our) [{own_name:list}] list", "[everything|all|list|name]", asks=True),
    Gist("(my|the|our) list", "(what|what's|which)", slack=2, asks=True),
    Gist(
        "what",
        "(need|have) to (buy|pick up|shop|get|go shopping)",
        "[shopping|groceries]",
        asks=True,
    ),
    draws=[20],
)
def read(scene: Scene, list: str = SHOPPING) -> Plan:
    texts = [item.text for item in items_on(scene.kitchen, list)]
    if not texts:
        return Plan(f"Your {list} list is empty.")
    # Short sentences start sooner, and give a person time to write.
    breaths = [
        texts[at : at + READ_IN_ONE_BREATH] for at in range(0, len(texts), READ_IN_ONE_BREATH)
    ]
    lines = [*(", ".join(breath) for breath in breaths[:-1]), listed(breaths[-1])]
    opening = f"Your {list} list has {counted(len(texts), 'item')}."
    return Plan(" ".join([opening, *(f"{sentence(line)}." for line in lines)]))


@skill.intent(
    "check",
    "(is|are|is there|do (i|we) have|did i put) {items} on <list>",
    "do (i|we) need {groceries:items}",
    Gist(
        "<any>",
        "(is|are|does|did|(do|have) (i|we)|if|whether)",
        "{items}",
        "[<add>]",
        "[forget]",
        slack=1,
        asks=True,
        unless="what what's which",
    ),
    Gist("do (i|we) need [to (buy|get)]", "{groceries:items}", asks=True),
    draws=[60],
)
def check(scene: Scene, items: Sequence[str], list: str = SHOPPING) -> Plan:
    there = [item.text for wanted in items for item in _like(scene, list, wanted)]
    missing = [wanted for wanted in items if not _like(scene, list, wanted)]
    if not missing:
        return Plan(f"Yes. {sentence(_is(there))} on your {list} list.")
    if there:
        return Plan(f"{sentence(_is(there))} on your {list} list, but not {listed(missing, 'or')}.")
    return Plan(f"No. {sentence(_is(missing))} not on your {list} list.")


@skill.intent(
    "clear",
    "<clear> <list>",
    Gist("<any>", "<clear>", "[everything|all]", "[off]", slack=1),
    Gist("<any>", "<remove>", "(everything|all)", "[off]", slack=1),
)
def clear(scene: Scene, list: str = SHOPPING, yes: bool | None = None) -> Plan:
    if not (items := items_on(scene.kitchen, list)):
        return Plan(f"Your {list} list is empty.")
    if yes is None:
        words = f"Your {list} list has {counted(len(items), 'item')}. Shall I clear it?"
        return really(words, "list.clear", list=list)
    return Plan(f"Okay. Your {list} list is empty.", dropping(*items)) if yes else Plan("Okay.")


@skill.intent("names", "(what|which) lists (do (i|we) have|are there)")
def names(scene: Scene) -> Plan:
    found = [*dict.fromkeys(item.list_name for item in scene.kitchen.all(Item))]
    return Plan(f"{sentence(listed(found))}." if found else "All your lists are empty.")
