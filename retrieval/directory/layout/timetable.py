"""Every layout of hours, as one text."""

import re
from calendar import day_name
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from retrieval.directory.cells import as_date, as_flag, written
from retrieval.directory.layout.columns import TIMETABLE, Row
from retrieval.directory.layout.contents import TIME
from retrieval.directory.layout.headings import Field
from retrieval.directory.layout.remarks import needs_appointment
from retrieval.directory.layout.slots import WEEKDAY, slot_text

Cells = dict[Field, str]

SHUT = re.compile(r"closed?|none|no|n|false|0|00?:00(?::00)?", re.I)
ABOUT_DAYS = re.compile(rf"{WEEKDAY.pattern}|\b(?:mo|tu|we|th|fr|sa|su|m-f|daily|24/7)\b", re.I)


def hours_text(rows: list[Row]) -> str:
    """The hours of one listing, which may have a row for each slot."""
    booked = [needs_appointment(row) for row in rows]
    slots = (
        # Where only some slots are booked, a walk-in must not be sent to those.
        f"{slot} by appointment only" if is_booked and not all(booked) else slot
        for row, is_booked in zip(rows, booked, strict=True)
        for slot in _slots(row)
    )
    return "; ".join(dict.fromkeys(filter(None, slots)))


def _slots(row: Row) -> Iterator[str]:
    groups: dict[tuple[int | None, str], Cells] = defaultdict(dict)
    for field in TIMETABLE:
        for column in row.layout.get(field, ()):
            if cell := row.cell(column):
                cells = groups[column.weekday, _slot_number(column.heading)]
                if column.rank < 0 and field in cells:  # mapped as "A + B"
                    cells[field] += f" {cell}"
                cells.setdefault(field, cell)
    common = groups.get((None, ""), {})
    weekdays = sorted((day, n) for day, n in groups if day is not None)
    numbered = [cells for (day, n), cells in groups.items() if day is None and n]
    if weekdays and not ABOUT_DAYS.search(common.get(Field.HOURS, "")):
        slots = [_weekday_slot(day, groups[day, n], common) for day, n in weekdays]
        if any(slots):
            yield from slots
            return
    # "Day 2" and "Time 2" are a slot of their own, but a lone "Time 2" is on the common days.
    shared = {
        f: cell for f, cell in common.items() if f not in (Field.HOURS, Field.OPENS, Field.CLOSES)
    }
    if not numbered or len(shared) < len(common):
        yield _slot(common)
    for cells in numbered:
        yield _slot(cells if ABOUT_DAYS.search(" ".join(cells.values())) else shared | cells)


@lru_cache(maxsize=4096)
def _slot_number(heading: str) -> str:
    return ".".join(re.findall(r"\d+", re.sub(r"\([^()]{2,}\)", "", heading)))


def _weekday_slot(weekday: int, cells: Cells, common: Cells) -> str:
    times = [cells.get(field, "") for field in (Field.HOURS, Field.OPENS, Field.CLOSES)]
    if all(not cell or SHUT.fullmatch(cell) for cell in times) or as_flag(times[0]) is False:
        return ""
    if as_flag(times[0]):  # a tick: the times are in a column of their own
        cells = {field: cell for field, cell in cells.items() if field is not Field.HOURS}
    elif WEEKDAY.search(times[0]):  # "2nd Tuesday 9-11" under Tuesday
        return _slot(common | cells)
    elif nths := re.match(r"((?:[1-5](?:st|nd|rd|th)\b(?:\W|and)*)+)(.*)", times[0], re.S):
        cells = cells | {Field.WEEKS: nths[1].strip(" ,:-("), Field.HOURS: nths[2].strip("()")}
    if Field.HOURS in cells:
        common = {f: cell for f, cell in common.items() if f not in (Field.OPENS, Field.CLOSES)}
        cells = cells | {Field.HOURS: cells[Field.HOURS].replace("\n", ", ").replace(";", ",")}
    return _slot(common | cells | {Field.DAYS: day_name[weekday], Field.DATE: ""})


def _slot(cells: Cells) -> str:
    cell = defaultdict(str, cells)
    days, times = re.sub(r"(?<=[a-z]) ?[\n;|] ?", ", ", cell[Field.DAYS]), cell[Field.HOURS]
    if ABOUT_DAYS.search(times):
        # A text that names its own days is the fuller account, unless the days are the choosier.
        choosy = re.search(r"\d|first|second|third|fourth|last|other", days, re.I)
        days, times = (f"{days}; {times}" if choosy and days not in times else times), ""
        if TIME.search(days):
            cell[Field.OPENS] = cell[Field.CLOSES] = ""
    elif cell[Field.DATE] and (times or cell[Field.OPENS]) and not cell[Field.WEEKS]:
        days = written(day) if (day := as_date(cell[Field.DATE])) else cell[Field.DATE]
    if not days and not cell[Field.OPENS]:
        days, times = times, ""
    return slot_text(
        days=days,
        weeks=cell[Field.WEEKS],
        times=times,
        opens=cell[Field.OPENS],
        closes=cell[Field.CLOSES],
        season=cell[Field.SEASON],
        first_day=cell[Field.FIRST_DAY],
        last_day=cell[Field.LAST_DAY],
    )
