"""Exact vector search in this process, with NumPy."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from msgspec import msgpack

from retrieval.errors import UnavailableError
from retrieval.vectors.embedder import Embedder, Vectors
from retrieval.vectors.index import Evidence
from retrieval.vectors.passages import Passages
from retrieval.vectors.ranking import SLACK, best_of_each, ranked

QUICK_ROWS = 500  # more than these are scored off the event loop


class NumpyIndex:
    def __init__(self, passages: Passages, vectors: Vectors, embedder: Embedder) -> None:
        self.passages = passages
        self.vectors = vectors
        self.embedder = embedder

    @classmethod
    def read(cls, folder: Path, embedder: Embedder) -> Self:
        """The vectors are mapped, not read: they cost nothing until used, and outlive the file."""
        passages = msgpack.decode((folder / "passages.msgpack").read_bytes(), type=Passages)
        return cls(passages, np.asarray(np.load(folder / "vectors.npy", mmap_mode="r")), embedder)

    def write(self, folder: Path) -> None:
        (folder / "passages.msgpack").write_bytes(msgpack.encode(self.passages))
        np.save(folder / "vectors.npy", self.vectors)

    async def sentences(self, query: str, ids: Sequence[str]) -> Sequence[Evidence]:
        of = self.passages.sentences
        rows = [(id, row) for id in dict.fromkeys(ids) for row in of.get(id, ())]
        return best_of_each(await self._search(query, rows, len(rows)))

    async def records(
        self, query: str, limit: int, ids: Sequence[str] | None = None
    ) -> Sequence[Evidence]:
        of = self.passages.records
        among = of if ids is None else dict.fromkeys(ids)
        return await self._search(query, [(id, of[id]) for id in among if id in of], limit)

    async def _search(self, query: str, rows: list[tuple[str, int]], limit: int) -> list[Evidence]:
        if not rows or limit < 1:
            return []
        vector = await self.embedder.query(query)
        if len(rows) <= QUICK_ROWS:
            return self._nearest(vector, rows, limit)
        return await asyncio.to_thread(self._nearest, vector, rows, limit)

    def _nearest(self, query: Vectors, rows: list[tuple[str, int]], limit: int) -> list[Evidence]:
        if len(rows) > max(limit, QUICK_ROWS):
            rough = (self.vectors @ query)[[row for _, row in rows]]
            cut = np.partition(rough, -limit)[-limit] - SLACK
            rows = [rows[close] for close in np.flatnonzero(rough >= cut)]
        found = [(id, self.passages.texts[row]) for id, row in rows]
        return ranked(query, found, self.vectors[[row for _, row in rows]])[:limit]


class MissingIndex:
    """Stands where vectors could not be had, so that answers go on without them."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    async def sentences(self, query: str, ids: Sequence[str]) -> Sequence[Evidence]:
        raise UnavailableError(self.reason)

    async def records(
        self, query: str, limit: int, ids: Sequence[str] | None = None
    ) -> Sequence[Evidence]:
        raise UnavailableError(self.reason)
