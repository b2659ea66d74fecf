"""A table's rows sorted into listings: live or left out, one row or a row for each time slot."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

from msgspec import Struct, field

from retrieval.directory.cells import as_date, as_flag, tidy
from retrieval.directory.formats.table import Table
from retrieval.directory.layout.columns import TIMETABLE, Layout, Row
from retrieval.directory.layout.headings import Field
from retrieval.directory.records import Problem, Topic
from retrieval.places import name_key

CLOSED = re.compile(
    r"^(?!open|active).*\b(?:closed|inactive|defunct|suspended|discontinued|terminated|ended|paused"
    r"|on hold|hiatus|cancell?ed|expired|disabled|deactivated|no longer|not (?:active|open|operat))",
    re.I,
)
DRAFT = re.compile(
    r"\b(?:draft|pending|private|trash(?:ed)?|deleted|removed|archived?|hidden|unpublished|rejected"
    r"|duplicate|future|coming soon|planned|proposed|prospect\w*|not (?:published|approved))\b",
    re.I,
)
CLOSED_IN_NAME = re.compile(
    r"(?:^|[(\[*:]| [-–])\s*(?:(?:permanently|now) )?(?:closed|inactive)(?: permanently)?"
    r"\s*(?:$|[)\]*:]|[-–] )|permanently closed",
    re.I,
)
WHEREABOUTS = (
    *(Field.ADDRESS, Field.CITY, Field.ZIP, Field.COUNTY),
    *(Field.LATITUDE, Field.COORDINATES, Field.PHONE),
)


class Findings(Struct):
    """What the keeper is told, gathered while reading."""

    problems: list[Problem] = []
    left_out: Counter[str] = field(default_factory=Counter)

    def add(self, topic: Topic, row: Row, column: str, message: str, remedy: str) -> None:
        self.problems.append(Problem(topic, row.label, column, message, remedy))


def entries(
    table: Table, layout: Layout, sheet: str, today: date, findings: Findings
) -> list[list[Row]]:
    """The rows of each live listing. `sheet` prefixes row numbers where a file has several."""
    grouped: dict[tuple[str, ...], list[Row]] = {}
    for row in _named_rows(table, layout, sheet, findings):
        if reason := _why_not_live(row, today):
            findings.left_out[reason] += 1
            continue
        same = (row[Field.ID], row[Field.NAME], row[Field.ADDRESS], row[Field.CITY])
        key = (*map(name_key, same), row[Field.NAME], *row.all(Field.CATEGORY))
        grouped.setdefault(tuple(map(str.casefold, key)), []).append(row)
    return list(grouped.values())


def _named_rows(table: Table, layout: Layout, sheet: str, findings: Findings) -> Iterator[Row]:
    above: Row | None = None
    timetable = {column.index for part in TIMETABLE for column in layout.get(part, ())}
    described = len({column.index for columns in layout.values() for column in columns}) > 1
    for number, cells in table.rows:
        row = Row(f"{sheet} {number}".strip(), cells, layout)
        named = row[Field.NAME] or row[Field.ORGANIZATION]
        if _is_shifted(row, table):
            findings.left_out["unreadable"] += 1
            findings.add(
                Topic.IDENTITY,
                row,
                table.columns[-1],
                "The row has more cells than the header, so its columns may have slipped. "
                "It is left out.",
                "Put quotes around any cell that contains a comma.",
            )
        elif named and described and sum(bool(tidy(cell)) for cell in cells) == 1:
            findings.left_out["only a heading"] += 1
            above = None
        elif named:
            above = row
            yield row
        elif above and any(row[part] for part in TIMETABLE) and _has_no_place(row, above):
            # A further slot under merged or blank cells.
            pairs = enumerate(zip(cells, above.cells, strict=False))
            filled = [own if own or i in timetable else upper for i, (own, upper) in pairs]
            yield Row(row.label, filled, layout)
        elif any(row[part] for part in WHEREABOUTS):
            findings.left_out["no name"] += 1
            message = "The row has no name, so it is left out."
            findings.add(Topic.IDENTITY, row, row.heading(Field.NAME), message, "Name the site.")
            above = None


def _is_shifted(row: Row, table: Table) -> bool:
    return any(map(str.strip, row.cells[len(table.columns) :]))


def _has_no_place(row: Row, above: Row) -> bool:
    return all(row[part] in ("", above[part]) for part in (Field.ID, *WHEREABOUTS))


def _why_not_live(row: Row, today: date) -> str | None:
    for status in row.all(Field.STATUS):
        words = status.replace("_", " ")[:80]
        if CLOSED.search(words) or as_flag(status) is False:
            return "closed"
        if DRAFT.search(words):
            return "draft"
    if any(map(as_flag, row.all(Field.CLOSED))) or CLOSED_IN_NAME.search(row[Field.NAME][:300]):
        return "closed"
    last = as_date(row[Field.LAST_DAY]) if Field.LAST_DAY in row.layout else None
    return "ended" if last and last < today else None
