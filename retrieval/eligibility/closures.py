"""Closures and statuses stated in notes. What recurs ("closed Mondays") belongs to the hours."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from msgspec import Struct

from retrieval.eligibility.polarity import Stance
from retrieval.eligibility.rules import Closure
from retrieval.eligibility.statement import Mention, Statement

DAY = timedelta(days=1)
LOOK_BACK = timedelta(days=120)  # a date with no year is the first such day after this long ago
_MONTHS = (
    "jan(?:uary)?|enero", "feb(?:ruary|rero)?", "mar(?:ch|zo)?", "apr(?:il)?|abril", "mayo?",
    "june?|junio", "july?|julio", "aug(?:ust)?|agosto", "sep(?:t|tember|tiembre)?",
    "oct(?:ober|ubre)?", "nov(?:ember|iembre)?", "dec(?:ember)?|diciembre",
)  # fmt: skip
_SEASONS = {"spring": (3, 5), "summer": (6, 8), "fall": (9, 11), "winter": (12, 2)}
_MONTH = "|".join(_MONTHS)
_DATE = re.compile(
    rf"""\b(?: (?P<iso>20\d\d-\d\d-\d\d)
    | (?P<m>\d\d?)/(?P<d>\d\d?)(?:/(?P<y>(?:20)?\d\d))?
    | (?:(?P<day_first>\d\d?)(?:st|nd|rd|th)?\ (?:de|of)\ )?(?P<month>{_MONTH})\b\.?
      (?:\ ?(?P<day>\d\d?)(?:st|nd|rd|th)?\b
        (?:\ ?(?P<link>[-–&]|to|and|through|thru)\ ?(?P<to_day>\d\d?)(?:st|nd|rd|th)?\b(?![:/]|\ ?[ap]m))?)?
      (?:\ ?,?\ (?:de\ )?(?P<year>20\d\d))?
    | (?P<season>{"|".join(_SEASONS)})(?!\ break) )(?!\w)""",
    re.I | re.X,
)
_WEEKDAY = r"(?:\W*(?:on|the|el|in|of|mid|early|late|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b)*\W*$"
_UNTIL = re.compile(rf"\b(?:until|till?|hasta|re-?open\w*|resum\w+|reabr\w+|back){_WEEKDAY}", re.I)
_THROUGH = re.compile(rf"(?:\b(?:through|thru|to|al)\b|[-–]){_WEEKDAY}", re.I)
_SINCE = re.compile(rf"\b(?:as of|since|effective|starting|beginning|after|desde){_WEEKDAY}", re.I)
_PART_OF_MONTH = re.compile(r"\b(?:first|second|third|fourth|last|[1-5](?:st|nd|rd|th)) \w", re.I)
_JUST_CLOSED = re.compile(
    r"\W*(?:(?:this|the|our|food|pantry|site|location|program|status|is|we|are)\W+)*\w+\W*", re.I
)


class _Span(Struct, frozen=True):
    first: date
    last: date
    preface: str  # the words between it and the date before


def closures(statement: Statement, today: date) -> Iterator[Closure]:
    mention = next(statement.about("status"), None)
    if not mention or not _is_about_the_pantry(statement, mention):
        return
    quote = statement.quote(mention)
    spans = list(_spans(statement.text, today))
    lasting = mention.name in ("stopped", "full") or statement.has("lasting")
    if mention.name == "reopens":
        if spans and _UNTIL.search(spans[0].preface):
            yield Closure(quote, last=spans[0].first - DAY)
    elif spans:
        yield from _dated(quote, spans, lasting)
    elif (
        lasting
        and not statement.has("day", "time", "side")
        or _JUST_CLOSED.fullmatch(statement.text)
    ):
        yield Closure(quote)


def _is_about_the_pantry(statement: Statement, mention: Mention) -> bool:
    if statement.has("if", "chance") or mention.stance is Stance.DENIED and mention.name != "full":
        return False
    subjects = [
        t
        for t in statement.terms[: mention.at]
        if t.family == "offer"
        or t.name in ("premises", "side", "food", "walk_in", "appointment", "registration")
    ]
    return not subjects or any(term.name == "food" for term in subjects)


def _dated(quote: str, spans: list[_Span], lasting: bool) -> Iterator[Closure]:
    found: list[Closure] = []
    for span in spans:
        if _UNTIL.search(span.preface):
            first = found.pop().first if found else None
            found.append(Closure(quote, first, span.first - DAY))
        elif _THROUGH.search(span.preface) and (found or re.search("thr", span.preface, re.I)):
            first = found.pop().first if found else None
            if first and first > span.last:  # "December to March", read in March
                first = date(
                    first.year - 1,
                    first.month,
                    min(first.day, monthrange(first.year - 1, first.month)[1]),
                )
            found.append(Closure(quote, first, span.last))
        elif (
            _SINCE.search(span.preface)
            or lasting
            and len(spans) == 1
            and re.search("perman|notice|no longer", quote, re.I)
        ):
            found.append(Closure(quote, span.first))
        elif re.search(r"\b(?:open|next)\b(?<!not open)(?<!be open)", span.preface, re.I):
            break
        elif span.first == span.last or not _PART_OF_MONTH.search(span.preface):
            found.append(Closure(quote, span.first, span.last))
    return iter(found)


def _spans(text: str, today: date) -> Iterator[_Span]:
    previous = 0
    for found in _DATE.finditer(text):
        preface = text[max(previous, found.start() - 60) : found.start()]
        previous = found.end()
        if found[0] == "may":
            continue
        try:
            first, last = _days(found, today)
        except ValueError:  # "24/7", "February 30"
            continue
        if found["link"] in ("&", "and"):
            yield _Span(first, first, preface)
            yield _Span(last, last, "")
        else:
            yield _Span(first, last, preface)


def _days(found: re.Match[str], today: date) -> tuple[date, date]:
    if found["iso"]:
        return (day := date.fromisoformat(found["iso"])), day
    if found["season"]:
        month, last_month = _SEASONS[found["season"].lower()]
    elif found["m"]:
        month = last_month = int(found["m"])
    else:
        month = last_month = next(
            n for n, name in enumerate(_MONTHS, 1) if re.fullmatch(name, found["month"], re.I)
        )
    day_text = found["d"] or found["day"] or found["day_first"]

    def in_year(year: int) -> tuple[date, date]:
        last_year = year + (last_month < month)
        last_day = int(found["to_day"] or day_text or monthrange(last_year, last_month)[1])
        return date(year, month, int(day_text or 1)), date(last_year, last_month, last_day)

    if year := found["y"] or found["year"]:
        return in_year(2000 + int(year) % 100)
    years = (today.year - 1, today.year, today.year + 1)
    return next(days for year in years if (days := in_year(year))[1] >= today - LOOK_BACK)
