"""A store that lasts as long as its process: for the terminal, and for use during an outage."""

import math
import time
from collections.abc import Mapping, Sequence

from cachetools import LRUCache

from bot.store.primitives import Add, Put, Store


class MemoryStore(Store):
    def __init__(self, capacity: int = 50_000) -> None:
        self._entries: LRUCache[str, tuple[bytes, float]] = LRUCache(capacity)

    async def get(self, *keys: str) -> list[bytes | None]:
        return [self._value(key) for key in keys]

    async def commit(
        self, writes: Sequence[Put | Add], expect: Mapping[str, bytes | None] | None = None
    ) -> list[int] | None:
        if expect and any(self._value(key) != value for key, value in expect.items()):
            return None
        totals = []
        for write in writes:
            expires = math.inf if write.ttl is None else time.monotonic() + write.ttl
            if isinstance(write, Add):
                if before := self._value(write.key):
                    expires = self._entries[write.key][1]
                totals.append(int(before or 0) + write.amount)
                self._entries[write.key] = b"%d" % totals[-1], expires
            elif write.value is None:
                self._entries.pop(write.key, None)
            else:
                self._entries[write.key] = write.value, expires
        return totals

    async def scan(self, prefix: str) -> dict[str, bytes]:
        keys = [key for key in self._entries if key.startswith(prefix)]
        return {key: value for key in keys if (value := self._value(key)) is not None}

    async def close(self) -> None:
        self._entries.clear()

    def _value(self, key: str) -> bytes | None:
        entry = self._entries.get(key)
        return entry[0] if entry and entry[1] > time.monotonic() else None
