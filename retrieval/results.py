"""What a search finds: three answers for each constraint, never two."""

from enum import StrEnum

from msgspec import Struct

from retrieval.hours.schedule import Opening
from retrieval.listing import Listing


class Match(StrEnum):
    YES = "yes"
    UNKNOWN = "unknown"
    NO = "no"


class Check(Struct, frozen=True):
    constraint: str  # a key of Constraints.each(), or "closed"
    match: Match
    quote: str = ""  # the listing's own words


class Hit(Struct, frozen=True):
    listing: Listing  # with its corrections applied
    match: Match  # the worst of its checks
    checks: tuple[Check, ...] = ()
    opening: Opening | None = None  # the one asked for, or else the next
    miles: float | None = None  # from the place asked for, where it lies outside it
    stale: bool = False
    alternative: bool = False  # a near miss, offered as one

    @property
    def label(self) -> str:
        return "alternative" if self.alternative or self.match is Match.NO else self.match.value


class Results(Struct, frozen=True):
    hits: tuple[Hit, ...] = ()
    more: bool = False
    failed: str = ""  # when nothing fits: the key of the constraint to blame


def worst(checks: tuple[Check, ...]) -> Match:
    matches = [check.match for check in checks]
    return (
        Match.NO
        if Match.NO in matches
        else Match.UNKNOWN
        if Match.UNKNOWN in matches
        else Match.YES
    )
