"""Kinds of word that mean the same, or as little, whatever the request."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


UNKNOWN = "[unk]"  # The recogniser's word for whatever is outside its grammar.

OPENERS = (
    *("please", "can you", "could you", "would you", "will you", "okay", "um", "uh", "and"),
    *("i want to", "i'd like to", "i need to", "i need you to", "go ahead and", "just", "let's"),
)
CLOSERS = ("please", "for me", "thanks", "thank you", "now")
BACKCHANNELS = word_set("mm hmm hm mhm uh huh um yeah okay right oh ah")

# Grammar and good manners. A paraphrase may hold any number of these, anywhere.
GLUE = word_set("""
    i me my we our us you your it its it's that that's this these those them there here a an the
    some any to for of on in at by with from into onto as so and also then but just now right
    please thanks thank kindly can could would will shall should may might must do does be is are
    am been being have has having get gets got give let let's ahead go going gonna gotta want wanna
    need needs like love i'd i'm i'll i've we're we've we'll you'd it'll help assist make sure
    possible mind okay hey hi hello um uh er oh well yes yeah maybe really actually exactly quick
    quickly sorry excuse able willing appreciate wondering tell telling know show currently
    immediately jarvis alexa mycroft
""")
# As harmless as glue in a question, but no part of an order.
ASKING = word_set("""
    what what's which when when's how how's did was were had if whether check see look find out say
    says read current again still already moment provide remind
""")
NEGATIONS = word_set("""
    no not never don't doesn't didn't won't wouldn't shouldn't can't cannot couldn't isn't aren't
    wasn't haven't hasn't nothing neither nor without except instead
""")
NUMERALS = word_set("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million point half quarter quarters
""")
TIME_UNITS = word_set("second seconds minute minutes hour hours")
# To pass over one of these would change what was asked.
WEIGHTY = NEGATIONS | NUMERALS | TIME_UNITS | {UNKNOWN}
# No sentence ends on one of these.
DANGLING = word_set("a an the my your to for of and or at in with from by plus minus um uh")
# What a name or an item is never made of.
NAMELESS = GLUE | ASKING | NEGATIONS

_COURTESY = re.compile(
    rf"^(?:(?:{'|'.join(OPENERS)}|hey|jarvis|alexa) )+|(?: (?:{'|'.join(CLOSERS)}))+$"
)


def without_courtesy(words: str) -> str:
    return _COURTESY.sub("", words)


def listed(things: list[str], conjunction: str = "and") -> str:
    """ "eggs, milk and bread"."""
    *most, last = things
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def sentence(words: str) -> str:
    words = " ".join(words.split())
    return words[:1].upper() + words[1:]
