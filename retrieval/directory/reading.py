"""A keeper's file in, listings and problems out."""

import csv
import json
import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from retrieval.directory.records import Directory
from retrieval.eligibility.reading import read_rules
from retrieval.errors import InputError
from retrieval.hours.reading import read_hours
from retrieval.listing import Listing
from retrieval.places import find_zip, name_key, places_in

__all__ = ["Directory", "read_directory"]


def read_directory(
    path: Path, *, today: date, as_of: date | None = None, mapping: Mapping[str, str] | None = None
) -> Directory:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = json.load(file) if path.suffix == ".json" else list(csv.DictReader(file))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    if not rows:
        raise InputError(f"{path} holds no listings")
    return Directory(tuple(_listing(row, today) for row in rows), as_of or today)


def _listing(row: dict[str, str], today: date) -> Listing:
    address, city = row["address"].strip(), row.get("city", "")
    state, code = row.get("state", ""), row.get("zip", "")
    if found := re.fullmatch(r"(.*?),? ([A-Z]{2}),? *(\d{5})?\S*", address) if not city else None:
        state, code, words = found[2], found[3] or "", found[1].replace(",", " ").split()
        for size in (3, 2, 1):
            if town := places_in(state).towns.get(name_key(" ".join(words[-size:]))):
                address, city = " ".join(words[:-size]), town.name
                break
    place = find_zip(code) or places_in(state).towns.get(name_key(city))
    name = row.get("name") or row["pantry_name"]
    notes = row.get("eligibility") or row.get("other_info") or ""
    phone = re.search(r"\d{3}-\d{3}-\d{4}", row.get("phone") or "")
    return Listing(
        id=row["id"],
        name=name,
        address=address.removeprefix("TEFAP Distribution Site").strip(),
        city=city,
        county=row.get("county", "").partition(" County")[0],
        state=state,
        zip=code,
        phone=phone[0] if phone else "",
        latitude=place.latitude if place else None,
        longitude=place.longitude if place else None,
        zone=place.zone if place else "UTC",
        schedule=read_hours(row.get("hours") or "", today),
        rules=read_rules(notes, today, name=name),
        notes=notes,
    )
