"""Who a listing serves and what it offers, each with the words that say so."""

from datetime import date
from enum import StrEnum

from msgspec import Struct


class Fact(StrEnum):
    ID = "id_required"
    PROOF_OF_ADDRESS = "proof_of_address_required"
    RESIDENCY = "residency_required"
    INCOME = "income_limit"
    APPOINTMENT = "appointment_required"
    REFERRAL = "referral_required"
    SENIORS = "seniors_only"
    STUDENTS = "students_only"


class Offer(StrEnum):
    TEFAP = "tefap"
    DELIVERY = "delivery"
    DRIVE_THROUGH = "drive_through"
    WHEELCHAIR = "wheelchair"
    SPANISH = "spanish"
    DIAPERS = "diapers"
    FORMULA = "formula"
    BABY_FOOD = "baby_food"
    PET_FOOD = "pet_food"
    HYGIENE = "hygiene"
    CLOTHING = "clothing"
    PRODUCE = "produce"
    MEALS = "meals"
    HALAL = "halal"
    KOSHER = "kosher"
    GLUTEN_FREE = "gluten_free"
    VEGETARIAN = "vegetarian"
    VEGAN = "vegan"


class Group(StrEnum):
    SENIORS = "seniors"
    STUDENTS = "students"
    VETERANS = "veterans"
    CHILDREN = "children"


class Finding(Struct, frozen=True):
    value: bool
    quote: str  # verbatim from the text


class Area(Struct, frozen=True, omit_defaults=True):
    """Where clients must live: in any one of these."""

    counties: tuple[str, ...] = ()  # without the word "County"
    towns: tuple[str, ...] = ()
    zips: tuple[str, ...] = ()
    complete: bool = True  # False when the text also names what is none of these ("USD 253")


class Restriction(Struct, frozen=True, omit_defaults=True):
    """A limit that fits no named fact. The quote is short enough for a text message."""

    quote: str
    group: Group | None = None


class Closure(Struct, frozen=True, omit_defaults=True):
    """Days on which nobody new is served. No `last` day means until further notice."""

    quote: str
    first: date | None = None
    last: date | None = None

    def covers(self, day: date) -> bool:
        return (self.first or day) <= day <= (self.last or day)


class Rules(Struct, frozen=True, omit_defaults=True):
    """A key that is absent means that the text is silent."""

    facts: dict[Fact, Finding] = {}
    offers: dict[Offer, Finding] = {}  # False for "we do not carry diapers"
    welcomes: dict[Group, str] = {}  # has something for this group, without being limited to it
    photo_id: bool = False
    area: Area | None = None
    min_age: int | None = None
    max_age: int | None = None
    frequency: str | None = None  # "once a month"
    restrictions: tuple[Restriction, ...] = ()
    closures: tuple[Closure, ...] = ()
