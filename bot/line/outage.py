"""How one worker carries on while the store is down, and catches up afterwards."""

import math
import time

from cachetools import TTLCache

from bot.dialogue.state import State
from bot.line.people import LIFE, set_state
from bot.store.consent import Spool
from bot.store.memory import MemoryStore
from bot.store.primitives import HOUR
from bot.store.vault import Vault

PEOPLE = 20_000


class Outage:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.spool = Spool(vault)
        self.spare = MemoryStore()  # limits and redeliveries still hold, worker by worker
        self.last_seen = -math.inf
        # Whose next text may lean on something that only the store knows.
        self.conversing: TTLCache[str, bool] = TTLCache(PEOPLE, HOUR)
        # Lists sent meanwhile: a later "2" must mean the second of those.
        self.unsaved: TTLCache[str, tuple[State, float]] = TTLCache(PEOPLE, LIFE)

    def note(self) -> None:
        self.last_seen = time.monotonic()

    async def catch_up(self, only: str | None = None) -> None:
        """Write what the store has missed, opt-outs first: for everyone, or for one person."""
        if self.spool:
            await self.spool.drain(only)
        for person in [only] if only else list(self.unsaved):
            if person in self.unsaved:
                await set_state(self._vault, person, *self.unsaved[person])
                self.unsaved.pop(person, None)
