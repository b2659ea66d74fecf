"""Published vectors in Weaviate: a collection for each version, named for our namespace."""

import re

from weaviate.classes.config import Configure, DataType, Property, Tokenization
from weaviate.classes.data import DataObject
from weaviate.util import generate_uuid5

from retrieval.errors import UnavailableError
from retrieval.vectors.embedder import Vectors, embedder
from retrieval.vectors.index import TextIndex
from retrieval.vectors.passages import Passages
from retrieval.vectors.weaviate import LOAD_SECONDS, Weaviate, WeaviateIndex
from retrieval.versions.ledger import ID, Version
from retrieval.versions.progress import Progress

BATCH = 500


class WeaviateVectors:
    def __init__(self, server: Weaviate, namespace: str) -> None:
        self._server = server
        self._prefix = f"Tracebot_{namespace}_"

    async def versions(self) -> set[str]:
        async with self._server.within(LOAD_SECONDS) as client:
            names = await client.collections.list_all()
        return {ours[1] for name in names if (ours := re.fullmatch(f"{self._prefix}({ID})", name))}

    async def write(
        self, version: Version, passages: Passages, vectors: Vectors, progress: Progress
    ) -> None:
        name = self._prefix + version.id
        await self._create(name)
        rows = [("record", id, row) for id, row in passages.records.items()]
        rows += [("sentence", id, row) for id, own in passages.sentences.items() for row in own]
        for start in range(0, len(rows), BATCH):
            batch = [
                DataObject(
                    {"kind": kind, "listing": id, "text": passages.texts[row]},
                    uuid=generate_uuid5(position),  # so that a retried batch adds nothing twice
                    vector=vectors[row].tolist(),
                )
                for position, (kind, id, row) in enumerate(rows[start : start + BATCH], start)
            ]
            async with self._server.within(LOAD_SECONDS) as client:
                outcome = await client.collections.use(name).data.insert_many(batch)
            for error in outcome.errors.values():  # these are returned, not raised
                raise UnavailableError(f"Weaviate did not store everything: {error.message}")
            progress("Writing to Weaviate", start + len(batch), len(rows))

    async def index(self, version: Version) -> TextIndex:
        return WeaviateIndex(self._server, self._prefix + version.id, embedder(version.model))

    async def drop(self, version: str) -> None:
        async with self._server.within(LOAD_SECONDS) as client:
            await client.collections.delete(self._prefix + version)

    async def _create(self, name: str) -> None:
        # A flat index is exact, where a graph index would differ from the embedded one.
        exact = Configure.Vectors.self_provided(vector_index_config=Configure.VectorIndex.flat())
        properties = [
            Property(
                name=field,
                data_type=DataType.TEXT,
                tokenization=Tokenization.FIELD,
                index_filterable=field != "text",
                index_searchable=False,
            )
            for field in ("kind", "listing", "text")
        ]
        async with self._server.within(LOAD_SECONDS) as client:
            await client.collections.create(name, vector_config=exact, properties=properties)
