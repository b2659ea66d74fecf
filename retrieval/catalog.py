"""One immutable version of a directory, ready to search."""

from collections.abc import Iterable
from datetime import date

from retrieval.graph.scope import Graph
from retrieval.listing import Listing
from retrieval.vectors.index import TextIndex


class Catalog:
    def __init__(
        self, version: str, as_of: date, listings: Iterable[Listing], graph: Graph, texts: TextIndex
    ) -> None:
        self.version = version
        self.as_of = as_of
        self.listings = {listing.id: listing for listing in listings}
        self.graph = graph
        self.texts = texts

    def warm(self) -> None:
        """Build now what a turn would otherwise build on first use. It blocks: use a thread."""
