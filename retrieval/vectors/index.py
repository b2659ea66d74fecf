"""What stage 2 asks of a vector index."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct


class Evidence(Struct, frozen=True):
    listing_id: str
    text: str
    similarity: float  # cosine


class TextIndex(Protocol):
    """Both methods embed the query themselves, and raise UnavailableError."""

    async def sentences(self, query: str, ids: Sequence[str]) -> Sequence[Evidence]:
        """Up to three sentences from the notes of each of these listings, nearest first."""

    async def records(
        self, query: str, limit: int, ids: Sequence[str] | None = None
    ) -> Sequence[Evidence]:
        """Whole records, nearest first: among `ids`, or among all."""
