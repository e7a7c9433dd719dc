"""Converting measures, and cups to grams by ingredient."""

from appliance.language.gist import Gist
from appliance.language.lexicon import stem, table
from appliance.language.slots import Choice, FreeText, Slots
from appliance.language.words import NAMELESS, WEIGHTY, sentence
from appliance.skills.convert import heat
from appliance.skills.convert.measures import (
    MEASURE_SLOTS,
    NAMES,
    UNITS,
    System,
    say_for_cooking,
    say_measure,
    size,
    sizes,
    system,
)
from appliance.skills.skill import Plan, Scene, Skill

GRAMS_PER_CUP = {
    name: int(grams)
    for grams, names in (line.split(": ") for line in table(__package__, "ingredients.txt"))
    for name in names.split(", ")
}
_BY_STEM = {stem(name): grams for name, grams in GRAMS_PER_CUP.items()}

# What a unit is turned into when the person does not say.
_COUNTERPARTS = {
    **dict.fromkeys(
        ("teaspoon", "tablespoon", "dessert spoon", "cup", "fluid ounce"), "milliliter"
    ),
    **dict.fromkeys(("pint", "quart", "gallon"), "liter"),
    **dict.fromkeys(("ounce", "pound", "stick"), "gram"),
    **{"milliliter": "fluid ounce", "liter": "pint", "gram": "ounce", "kilogram": "pound"},
    **{"inch": "centimeter", "centimeter": "inch", "foot": "meter", "meter": "foot"},
    **{"mile": "kilometer", "kilometer": "mile", "stone": "kilogram"},
}


skill = Skill(
    "convert",
    slots={
        **MEASURE_SLOTS,
        "weighed": Choice.of(list(GRAMS_PER_CUP)),
        "ingredient": FreeText("{weighed}", NAMELESS | WEIGHTY | frozenset(NAMES)),
        **heat.SLOTS,
    },
    rules={
        "of": "[of {ingredient}|{weighed:ingredient}]",
        "into": "(how (many|much)|number of|amount of|in|to|into|as|and) {unit:to} <of>",
    },
    asides="(convert|converted|converting|conversion|change|turn|equal|equals|equivalent|same"
    "|makes|make up|between|difference|total|correct|proper|way|formula|measure|measurement|per"
    "|fit|go|goes|how much|translate|calculate|figure out|work out|oven|degrees|temperature)",
    warm_up=sizes,
)
of_what = skill.question("[of] {ingredient}")
into_what = skill.question("[in|to|into] {unit:to}")


@skill.intent(
    "measure",
    "how many {unit:to} [are|are there] in {measure} <of>",
    "(<what_is>|convert|how much is) {measure} <of> (in|to|into) {unit:to}",
    "how many {unit:to} (is|are|make) {measure} <of>",
    "{measure} <of> (in|to) {unit:to}",
    Gist("<into>", "{measure} <of>", slack=2, asks=True),
    Gist("<into>", "{unit:per} <of>", slack=1, asks=True),
    Gist("(convert|conversion)", "{measure} <of>", asks=True),
    draws=[120, 120],
)
def convert(
    scene: Scene,
    to: str | None = None,
    measure: Slots | None = None,
    per: str = "",
    ingredient: str | None = None,
) -> Plan:
    measure = measure or {"amount": 1, "unit": per}
    amount, unit, measures = measure["amount"], measure["unit"], system(scene.config)
    if not (to := to or _COUNTERPARTS.get(unit)):
        return into_what("Into what?", "convert.measure", measure=measure, ingredient=ingredient)
    if "stick" in (unit, to):
        ingredient = ingredient or "butter"
    if not ingredient:
        unit, to = _as_fluid(unit, to, measures), _as_fluid(to, unit, measures)
    given, wanted = size(unit, measures), size(to, measures)
    result = amount * given.size / wanted.size
    if {given.kind, wanted.kind} == {"volume", "weight"}:
        if not ingredient:
            words = "That depends on the ingredient. What is it?"
            return of_what(words, "convert.measure", measure=measure, to=to)
        if not (grams := _BY_STEM.get(stem(ingredient))):
            return Plan(f"I don't know how much a cup of {ingredient} weighs.")
        density = grams / size("cup", "us").size
        result *= density if given.kind == "volume" else 1 / density
    elif given.kind != wanted.kind:
        return Plan(f"I can't turn {UNITS[unit].plural} into {UNITS[to].plural}.")
    of = f" of {ingredient}" if ingredient else ""
    return Plan(
        sentence(f"{say_measure(amount, unit)}{of} is {say_for_cooking(result, to, measures)}.")
    )


def _as_fluid(unit: str, other: str, measures: System) -> str:
    """The ounces in "how many ounces in a cup" are fluid ones."""
    return "fluid ounce" if unit == "ounce" and size(other, measures).kind == "volume" else unit


@skill.intent(
    "weigh",
    "how much (does|do) {measure} <of> weigh",
    Gist("(weigh|weighs|weight|heavy)", "{measure} <of>", "[in {unit:to}]", asks=True),
)
def weigh(scene: Scene, measure: Slots, ingredient: str | None = None, to: str = "gram") -> Plan:
    return convert(scene, to, measure, ingredient=ingredient)


skill.intent(
    "temperature",
    "(<what_is>|convert) {heat} [(in|to|for|on) [a] {scale:to} [oven]]",
    "{heat} (in|to) {scale:to}",
    "what {scale:to} is {heat}",
    Gist("{heat}", "[{scale:to}]", "[how (many|hot)]", asks=True),
    Gist("{heat}", "{scale:to}", "[how (many|hot)]", slack=2, asks=True),
    Gist("{scale:to}", "{degrees:heat}", "[how (many|hot)]", asks=True),
    Gist("{scale:source} (to|into|in|and) {scale:to}", slack=1, asks=True),
    draws=[80],
)(heat.convert)

skill.intent(
    "safe_temperature",
    "<what_is> the safe temperature (for|of) {meat:food}",
    "what temperature (should|does|is) {meat:food} (be|be cooked to|need to be|done|safe)",
    Gist(
        "(temperature|temp|how hot)",
        "{meat:food}",
        "(safe|safely|internal|done|inside|core|cooked|reach|be)",
        "[safe|internal|minimum|cooking|cooked|cook|eat|be]",
        "[safe|internal|minimum|cooking|cooked|cook|eat]",
        asks=True,
    ),
    Gist(
        "(safe|internal) [internal|cooking] (temperature|temp) (for|of) {ingredient:food}",
        asks=True,
    ),
)(heat.safe_temperature)
