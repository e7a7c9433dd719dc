"""Cutting a reply into the pieces in which it is synthesised, played and counted."""

import re

# Not after an initial or a title, and not before a small letter, as in "2 tsp. of salt".
_BREAK = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b[DMS][rt]\.)(?<!\bMrs\.)(?:(?<=[.!?])|(?<=[.!?][\"”')]))\s+(?![a-z])"
)
_LONGEST = 240  # Synthesis takes time and memory in step with length.
_STRETCH = re.compile(
    rf".{{1,{_LONGEST}}}$|.{{40,{_LONGEST}}}[,;:.] |.{{1,{_LONGEST}}} |.{{{_LONGEST}}}"
)


def split_sentences(text: str) -> list[str]:
    sentences = _BREAK.split(" ".join(text.split()))
    return [stretch.strip() for sentence in sentences for stretch in _STRETCH.findall(sentence)]
