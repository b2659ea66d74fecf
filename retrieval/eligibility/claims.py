"""What one sentence says, before the sentences are weighed against each other."""

from datetime import date
from enum import IntEnum

from msgspec import Struct

from retrieval.eligibility.rules import Area, Closure, Fact, Finding, Group, Offer, Restriction


class Weight(IntEnum):
    IMPLIED = 1  # "no requirements", for any one requirement
    STATED = 2  # "Photo ID"
    DEMANDED = 3  # "ID required", "no ID required"


class Claim(Struct, frozen=True):
    about: Fact | Offer
    finding: Finding
    weight: Weight = Weight.STATED
    photo: bool = False
    area: Area | None = None


class Limit(Struct, frozen=True):
    """The people whom a sentence says that the listing is for."""

    quote: str
    groups: tuple[str, ...]  # the vocabulary's names
    either: bool  # belonging to any one of the groups is enough
    firm: bool  # "seniors only", as against "serves seniors"
    min_age: int | None = None
    max_age: int | None = None


class OpenToAll(Struct, frozen=True):
    pass


class Welcome(Struct, frozen=True):
    group: Group
    quote: str


class Frequency(Struct, frozen=True):
    words: str


class Reopening(Struct, frozen=True):
    quote: str
    day: date


Note = Claim | Limit | OpenToAll | Welcome | Frequency | Reopening | Restriction | Closure
