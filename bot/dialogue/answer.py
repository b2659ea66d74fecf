"""What the bot has to say, before any channel has worded it."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    RESULTS = "results"
    ALTERNATIVES = "alternatives"
    NO_MATCH = "no_match"
    CLARIFY = "clarify"
    DETAILS = "details"
    HELP = "help"
    OPT_OUT = "opt_out"
    OPT_IN = "opt_in"
    CRISIS = "crisis"
    SILENT = "silent"
    OTHER = "other"


class Answer(Struct, frozen=True):
    kind: Kind
    language: str
    message: str = ""  # a key under [messages] in the language's wording file
