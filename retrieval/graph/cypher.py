"""The read Cypher, written once, and the graph that runs it on either driver."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from cachetools import LRUCache
from msgspec.structs import replace

from retrieval.graph.layout import ANY_DAY, KEY, cell, key
from retrieval.graph.scope import Scope

ANYWHERE = f"(:Service {{{KEY}: $place}})<-[:OFFERS]-(p:Pantry)"
IN_CITY = f"(:City {{{KEY}: $place}})<-[link:IN_CITY]-(p:Pantry)"
IN_COUNTY = f"(:County {{{KEY}: $place}})<-[link:IN_COUNTY]-(p:Pantry)"
IN_ZIPCODE = f"(:Zipcode {{{KEY}: $place}})<-[link:IN_ZIPCODE]-(p:Pantry)"
IN_CELLS = "(c:Cell)<-[link:IN_CELL]-(p:Pantry)"
OPEN = "-[:OPEN]->(h:Hours)"

GIVES_SERVICE = "link.service = $service"
INSIDE_BOX = (
    f"c.{KEY} IN $cells"
    " AND link.latitude >= $south AND link.latitude <= $north"
    " AND link.longitude >= $west AND link.longitude <= $east"
)
OVERLAPS = "h.weekday IN $weekdays AND h.opens < $until AND h.closes > $since"

CACHED_IDS = 1_000_000  # some 60 MB at worst

Parameters = dict[str, Any]


class Driver(Protocol):
    async def ids(self, query: str, parameters: Parameters) -> list[str]:
        """The query's one column. Raises UnavailableError."""


class CypherGraph:
    """One version's graph. Answers come in id order, whatever the driver."""

    def __init__(self, version: str, driver: Driver) -> None:
        self.version = version
        self.driver = driver
        self.caching = True  # benchmarks turn it off
        self._answers: LRUCache[Scope, tuple[str, ...]] = LRUCache(CACHED_IDS, _weight)

    async def candidates(self, scope: Scope) -> Sequence[str]:
        if not scope.rescheduled:
            return await self._stored(scope)
        stored = replace(scope, rescheduled=())
        found = await self._stored(stored)
        at_any_time = await self._stored(replace(stored, weekdays=()))
        moved = set(scope.rescheduled).intersection(at_any_time)
        return sorted(moved.union(found)) if moved else found

    async def _stored(self, scope: Scope) -> tuple[str, ...]:
        if self.caching and (cached := self._answers.get(scope)) is not None:
            return cached
        first, *others = [await self.driver.ids(*each) for each in look_ups(self.version, scope)]
        found = tuple(sorted(set(first).intersection(*others)))
        if self.caching:
            self._answers[scope] = found
        return found


def look_ups(version: str, scope: Scope) -> Iterator[tuple[str, Parameters]]:
    """One query for each place in scope. Usually there is one."""
    for pattern, conditions, parameters in _places(version, scope):
        if scope.weekdays:
            pattern += OPEN
            conditions.append(OVERLAPS)
            weekdays = [ANY_DAY, *scope.weekdays]
            parameters |= {"weekdays": weekdays, "since": scope.start, "until": scope.end}
        where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
        yield f"MATCH {pattern}{where} RETURN DISTINCT p.id", parameters


def _places(version: str, scope: Scope) -> Iterator[tuple[str, list[str], Parameters]]:
    service = str(scope.service)
    for pattern, name in (IN_CITY, scope.city), (IN_COUNTY, scope.county), (IN_ZIPCODE, scope.zip):
        if name:
            yield pattern, [GIVES_SERVICE], {"place": key(version, name), "service": service}
    if scope.box:
        south, west, north, east = map(float, scope.box)
        cells = [
            key(version, (row, column))
            for row in range(cell(max(south, -90)), cell(min(north, 90)) + 1)
            for column in range(cell(max(west, -180)), cell(min(east, 180)) + 1)
        ]
        box = {"south": south, "west": west, "north": north, "east": east}
        yield IN_CELLS, [GIVES_SERVICE, INSIDE_BOX], {"cells": cells, "service": service, **box}
    elif not (scope.city or scope.county or scope.zip):
        yield ANYWHERE, [], {"place": key(version, service)}


def _weight(ids: tuple[str, ...]) -> int:
    """An entry's own overhead counts too, or empty answers would pile up for ever."""
    return min(len(ids) + 20, CACHED_IDS)
