"""`tracebot check`: how a directory was read, and what its keeper should mend."""

import json
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from retrieval.directory.reading import read_directory


def check(file: Path, as_json: Annotated[bool, typer.Option("--json")] = False) -> None:
    """Show how a directory is read, and what is wrong in it."""
    for listing in read_directory(file, today=date.today()).listings:
        plain = ("id", "name", "address", "city", "county", "state", "zip", "phone")
        facts = {fact: finding.value for fact, finding in listing.rules.facts.items()}
        line = {field: getattr(listing, field) for field in plain}
        print(json.dumps({**line, "opening_hours": listing.schedule.osm, "facts": facts}))
