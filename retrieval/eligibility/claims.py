"""What one sentence says about one fact, before the sentences are weighed against each other."""

from enum import IntEnum

from msgspec import Struct

from retrieval.eligibility.rules import Area, Fact, Finding, Group, Offer


class Weight(IntEnum):
    IMPLIED = 1  # "no requirements", for any one requirement
    STATED = 2  # "Photo ID"
    DEMANDED = 3  # "ID required", "no ID required"


class Claim(Struct, frozen=True):
    about: Fact | Offer
    finding: Finding
    weight: Weight = Weight.STATED
    detail: Area | str | None = None


class Ages(Struct, frozen=True):
    least: int | None
    most: int | None


class Welcome(Struct, frozen=True):
    group: Group
    quote: str
