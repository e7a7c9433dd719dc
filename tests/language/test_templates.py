import itertools

import hassil
import pytest
from hassil.sample import sample_sentence

from appliance.language.grammar import grammar
from appliance.language.matching import Matcher
from appliance.language.slots import Choice, FreeText
from appliance.language.spelling import spell
from appliance.language.templates import Compiler, TemplateError

compiled = Compiler(
    {"hue": Choice({"red": 1, "sky blue": 2}), "name": FreeText("lamp", frozenset({"the"}), 2)},
    {"turn": "(turn|switch)"},
).compile


def slots(template, words):
    return [dict(fit.slots) for fit in Matcher(words).whole(compiled(template))]


@pytest.mark.parametrize(
    "template",
    [
        "(turn|switch) [the] light[s] (on|off)",
        "a[n] (egg|ice[d] tea)[ please]",
        "(big;hot;red) pan",
    ],
)
def test_a_template_fits_what_hassil_draws_from_it_and_nothing_else(template):
    drawn = {spell(text) for text in sample_sentence(hassil.parse_sentence(template))}
    words = sorted({word for sentence in drawn for word in sentence.split()})
    tries = (" ".join(some) for n in range(1, 5) for some in itertools.product(words, repeat=n))
    assert {attempt for attempt in tries if slots(template, attempt)} == drawn


def test_slots_take_their_values_and_rules_their_place():
    assert slots("<turn> it {hue:to}", "switch it sky blue") == [{"to": 2}]
    assert slots("<turn> it {hue}", "switch it reddish") == []


@pytest.mark.parametrize(
    ("words", "fits"),
    [("old fan on", True), ("the fan on", False), ("big old fan on", False), ("[unk] on", False)],
)
def test_free_text_is_short_and_never_holds_a_forbidden_word(words, fits):
    assert bool(slots("{name} on", words)) == fits


@pytest.mark.parametrize(
    ("words", "could_go_on"),
    [
        ("turn", True),
        ("turn it sky", True),
        ("turn it red", True),
        ("turn it red now", False),
        ("tu", False),
    ],
)
def test_the_matcher_notices_when_the_words_ran_out(words, could_go_on):
    matcher = Matcher(words)
    matcher.whole(compiled("<turn> it {hue} [now]"))
    assert matcher.could_go_on == could_go_on


@pytest.mark.parametrize("template", ["(on|off", "{shade}", "<dim> it"])
def test_a_faulty_template_is_refused(template):
    with pytest.raises(TemplateError):
        compiled(template)


def test_the_grammar_holds_every_value_however_few_its_draws():
    drawn = grammar([(compiled("<turn> it {hue}"), 1)])
    assert slots("<turn> it {hue}", drawn[0])
    assert all(any(hue in sentence for sentence in drawn) for hue in ("red", "sky blue"))
    assert "[unk]" in drawn


@pytest.mark.parametrize(
    ("typed", "heard"),
    [
        ("Set a 10-min timer!", "set a ten minute timer"),
        ("7:05am or 615 P.M.", "seven oh five a m or six fifteen p m"),
        ("1½ cups, 2 3/4 oz", "one and one half cups two and three quarters oz"),
        (
            "5-6 + 20% of $1,200",
            "five minus six plus twenty percent of one thousand two hundred dollars",
        ),
        ("crème fraîche & jalapeños", "creme fraiche and jalapenos"),
        ("the 12th, 0.25", "the twelfth zero point two five"),
    ],
)
def test_typed_text_is_spelled_as_it_would_be_heard(typed, heard):
    assert spell(typed) == heard
