"""A listing's free text -> Rules: read each sentence by itself, then weigh what they say."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from retrieval.eligibility.audience import audience
from retrieval.eligibility.claims import Ages, Claim, Weight, Welcome
from retrieval.eligibility.closures import closures
from retrieval.eligibility.offers import offers
from retrieval.eligibility.requirements import requirements
from retrieval.eligibility.residency import residency
from retrieval.eligibility.rules import Area, Closure, Fact, Finding, Offer, Restriction, Rules
from retrieval.eligibility.sentences import sentences
from retrieval.eligibility.statement import Statement

LONGEST_TEXT = 20_000
LONGEST_SENTENCE = 1_500
_TEFAP_LINK = re.compile(r"/tefap\b", re.I)

Note = Claim | Restriction | Closure | Ages | Welcome | str  # a str is how often one may come
Kind = TypeVar("Kind")


def read_rules(text: str, today: date, *, name: str = "") -> Rules:
    """`today` dates a closure that gives no year. A `name` limits only where it says "only"."""
    return _weigh((*_read_text(text[:LONGEST_TEXT], today), *_read_name(name, today)))


@lru_cache(maxsize=16_384)
def _read_text(text: str, today: date) -> tuple[Note, ...]:
    notes = [note for sentence in sentences(text) for note in _read_sentence(sentence, today)]
    if link := _TEFAP_LINK.search(text):
        notes.append(Claim(Offer.TEFAP, Finding(True, link[0]), Weight.IMPLIED))
    return tuple(notes)


@lru_cache(maxsize=16_384)
def _read_sentence(sentence: str, today: date) -> tuple[Note, ...]:
    statement = Statement(sentence[:LONGEST_SENTENCE])
    if statement.has("giving") and not statement.has("must", "required"):
        return ()  # addressed to donors and volunteers
    notes: list[Note] = [*offers(statement), *audience(statement), *closures(statement, today)]
    if not statement.has("senior_boxes"):  # a programme's conditions are not the pantry's
        notes += [*requirements(statement), *residency(statement)]
    notes += [statement.words(term) for term in statement.terms if term.family == "often"]
    return tuple(notes)


def _read_name(name: str, today: date) -> list[Note]:
    statement = Statement(name[:LONGEST_SENTENCE])
    notes: list[Note] = [note for note in offers(statement) if isinstance(note, Claim)]
    notes += [note for note in audience(statement) if isinstance(note, Welcome)]
    for part in re.split(r"[()\[\]*:]| [-–—] ", statement.text):
        if re.search(r"\b(?:only|closed)\b", part, re.I):
            notes += _read_sentence(part.strip(), today)
    return notes


def _weigh(notes: tuple[Note, ...]) -> Rules:
    if not notes:
        return Rules()
    claims = _of_kind(Claim, notes)
    # The firmest claim wins. Between equals, the one that spares a person a wasted trip.
    winners = {
        claim.about: claim.finding
        for claim in sorted(
            reversed(claims),
            key=lambda c: (c.weight, c.finding.value == isinstance(c.about, Fact)),
        )
    }
    facts = {about: finding for about, finding in winners.items() if isinstance(about, Fact)}
    details = [c.detail for c in claims if c.finding.value and winners[c.about].value]
    ages = next(iter(_of_kind(Ages, notes)), Ages(None, None))
    return Rules(
        facts=facts,
        offers={about: finding for about, finding in winners.items() if isinstance(about, Offer)},
        welcomes={each.group: each.quote for each in reversed(_of_kind(Welcome, notes))},
        photo_id="photo" in details,
        area=_union(_of_kind(Area, details)),
        min_age=ages.least,
        max_age=ages.most,
        frequency=next(iter(_of_kind(str, notes)), None),
        restrictions=tuple(dict.fromkeys(_of_kind(Restriction, notes))),
        closures=_reconcile(_of_kind(Closure, notes)),
    )


def _of_kind(kind: type[Kind], notes: Iterable[object]) -> list[Kind]:
    return [note for note in notes if isinstance(note, kind)]


def _union(areas: list[Area]) -> Area | None:
    if not areas:
        return None
    return Area(
        counties=tuple(dict.fromkeys(name for area in areas for name in area.counties)),
        towns=tuple(dict.fromkeys(name for area in areas for name in area.towns)),
        zips=tuple(dict.fromkeys(name for area in areas for name in area.zips)),
        complete=all(area.complete for area in areas),
    )


def _reconcile(found: list[Closure]) -> tuple[Closure, ...]:
    """ "Temporarily closed. Reopens March 3." is one closure, and it ends."""
    end = next((each.last for each in found if each.last and not each.first), None)
    return tuple(dict.fromkeys(each if each.last else replace(each, last=end) for each in found))
