"""`tracebot check`: how a directory was read, and what its keeper should mend."""

import json
from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import AsOfOption, MapOption, MappingFileOption, read_mapping, refuse_same
from retrieval.directory.records import Directory
from retrieval.errors import InputError

PLAIN_FIELDS = ("id", "name", "address", "city", "county", "state", "zip", "phone")
MORE_FIELDS = ("latitude", "longitude", "pinpointed", "zone", "services", "confidential", "notes")


def check(
    file: Annotated[Path, typer.Argument(help="The directory: a file, a zip or an HSDS folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line per listing.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="PAGE", help="Also write a page for the keeper.")
    ] = None,
    pairs: MapOption = None,
    mapping: MappingFileOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Show how a directory is read, and what its keeper should mend."""
    from retrieval.directory.reading import read_directory

    today = date.today()
    directory = read_directory(file, today=today, as_of=as_of, mapping=read_mapping(pairs, mapping))
    if html:
        from bot.report.page import render_page

        refuse_same(file, html)
        try:
            html.write_text(render_page(directory, file.name, today), encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {html}: {error.strerror}") from None
    if as_json:
        _print_lines(directory)
    else:
        from bot.report.terminal import print_summary

        print_summary(directory, file.name, today, html)


def _print_lines(directory: Directory) -> None:
    problems = defaultdict(list)
    for each in directory.problems:
        problems[each.listing].append(
            f"row {each.row}, {each.column}: {each.message} {each.remedy}"
        )
    for listing in directory.listings:
        line = {
            **{field: getattr(listing, field) for field in PLAIN_FIELDS},
            "problems": problems[listing.id],
            "hours": listing.schedule.text,
            "opening_hours": listing.schedule.osm,
            "facts": {fact: finding.value for fact, finding in listing.rules.facts.items()},
            "offers": {offer: finding.value for offer, finding in listing.rules.offers.items()},
            "verified": (listing.verified or directory.as_of).isoformat(),
            **{field: getattr(listing, field) for field in MORE_FIELDS},
        }
        print(json.dumps(line))
