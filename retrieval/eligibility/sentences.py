"""Free text -> verbatim sentences."""

import re

_BREAK = re.compile(r"https?://\S+|\n|(?<=[.!?;])\s+|\s(?=Clients\b|Must\b|Click Here)")
_NO = re.compile(r"\b(?:no|not|never|without|sin)\b|n't", re.I)


def sentences(text: str) -> list[str]:
    return [piece for part in _BREAK.split(text) if (piece := part.strip(" ,"))]


def denies(sentence: str) -> bool:
    return bool(_NO.search(sentence))


def negated(sentence: str, phrase: str) -> bool:
    before, found, _ = sentence.lower().partition(phrase.lower())
    return bool(found) and denies(before.rpartition(",")[2])
