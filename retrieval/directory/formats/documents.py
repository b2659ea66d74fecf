"""JSON of any shape as tables: plain records, GeoJSON features or nested HSDS."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from retrieval.directory.cells import as_text
from retrieval.directory.formats import hsds
from retrieval.directory.formats.table import IsHeading, Table, from_grid, from_records

Record = dict[str, Any]

WRAPPERS = {"properties", "attributes", "fields"}  # GeoJSON's, ArcGIS's and Airtable's
MAX_NESTED = 50  # records within one record, such as its time slots


def tables_in(name: str, document: Any, is_heading: IsHeading) -> list[Table]:
    if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
        return [from_grid(name, [list(map(as_text, row)) for row in document], is_heading)]
    if isinstance(document, dict) and "name" not in document:
        kinds = {hsds.kind_of(key) for key, value in document.items() if _are_records(value)}
        if {"service", "location"} <= kinds:
            return _unnest(document)
    records = _records(document, is_heading)
    if kind := _hsds_kind(records):
        return _unnest({kind: records})
    return [from_records(name, [dict(_flatten(_unwrap(record))) for record in records])]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _records(value: Any, is_heading: IsHeading) -> list[Record]:
    """The listings, wherever an API's envelope has put them."""
    if isinstance(value, list):
        return [each for each in value if isinstance(each, dict)]
    if not isinstance(value, dict):
        return []
    if "features" in value and value.get("type") == "FeatureCollection":
        return _records(value["features"], is_heading)
    plain = [key for key, each in value.items() if isinstance(each, str) and is_heading(key)]
    if (len(plain) > 2 and any("name" in key.lower() for key in plain)) or "geometry" in value:
        return [value]
    groups = [_records(each, is_heading) for each in value.values()]
    if all(group == [each] for group, each in zip(groups, value.values(), strict=True)):
        return [{"id": key, **each} for key, each in value.items()]
    lists = [group for group in groups if group and sum(map(is_heading, _unwrap(group[0]))) > 1]
    shapes = [set(_unwrap(group[0])) for group in lists]
    if len(lists) > 1 and len(set.intersection(*shapes)) > 2:  # grouped, as by county
        return [record for group in lists for record in group]
    return max(lists, key=lambda group: len(group) * len(_unwrap(group[0])), default=[value])


def _unwrap(record: Record) -> Record:
    inner = next((record[key] for key in WRAPPERS if isinstance(record.get(key), dict)), None)
    if inner is None:
        return record
    unwrapped = dict(inner)
    if isinstance(record.get("id"), str):  # a feature's number is only its place in the file
        unwrapped.setdefault("id", record["id"])
    match record.get("geometry"):
        case {"type": "Point", "coordinates": [x, y, *_]} | {"x": x, "y": y}:
            unwrapped["geometry"] = {"longitude": x, "latitude": y}
        case {"type": "MultiPoint", "coordinates": [[x, y, *_]]}:
            unwrapped["geometry"] = {"longitude": x, "latitude": y}
    return unwrapped


def _flatten(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """{"hours": [{"day": "Mon"}]} has the column "hours.1.day"."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _flatten(each, f"{path}.{key}" if path else key)
    elif _are_records(value):
        for number, each in enumerate(value[:MAX_NESTED], 1):
            yield from _flatten(each, f"{path}.{number}")
    elif isinstance(value, list):
        yield path, "\n".join(map(as_text, value))
    else:
        yield path, as_text(value)


def _hsds_kind(records: list[Record]) -> str | None:
    """Which HSDS object these records are, told by what is nested in them."""
    for record in records[:100]:
        nested = {
            hsds.kind_of(key)
            for key, value in record.items()
            if isinstance(value, dict) or _are_records(value)
        }
        if {"service", "location"} <= nested:
            return "organization" if "name" in record else "service_at_location"
        if "service" in nested and "organization" in nested:
            return "location"
        if "service" in nested and not any("address" in key.lower() for key in record):
            return "organization"
        if "service_at_location" in nested or {"organization", "location"} <= nested:
            return "service"
    return None


def _unnest(document: Record) -> list[Table]:
    """Nested HSDS objects as the linked tables of the same standard."""
    tables: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    numbers = count(1)

    def add(kind: str, record: Record, links: dict[str, str]) -> str:
        own = as_text(record.get("id")) if kind in hsds.SHARED else ""
        key = own or f"{hsds.UNNAMED}{next(numbers)}"
        row = tables[kind].setdefault(key, {})
        for field, value in record.items():
            inner = hsds.kind_of(field)
            if inner and isinstance(value, dict):
                row[f"{inner}_id"] = add(inner, value, {f"{kind}_id": key})
            elif inner and _are_records(value):
                for each in filter(lambda each: isinstance(each, dict), value):
                    add(inner, each, {f"{kind}_id": key})
            else:
                row.update(_flatten(value, field))
        row.update(links, id=key)
        return key

    add("document", document, {})
    return [from_records(kind, list(rows.values())) for kind, rows in tables.items()]
