"""A deployment's store together with the key that its contents were written with."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from bot.settings import Settings
from bot.store.files import create_once
from bot.store.keyring import Keyring
from bot.store.memory import MemoryStore
from bot.store.primitives import Put, Store
from bot.store.sqlite import SqliteStore
from retrieval.errors import InputError

FORMAT = 1
STAMP = "stamp"


class Stamp(Struct, frozen=True):
    format: int
    fingerprint: str


class Vault(Struct, frozen=True):
    store: Store
    keyring: Keyring
    spool_dir: Path | None = None

    async def verify(self) -> None:
        """Stamp a new store, and refuse one that was written with another key or format."""
        ours = Stamp(FORMAT, self.keyring.fingerprint)
        while (found := (await self.store.get(STAMP))[0]) is None:
            await self.store.swap({STAMP: None}, Put(STAMP, msgspec.json.encode(ours)))
        theirs = msgspec.json.decode(found, type=Stamp)
        if theirs.format != ours.format:
            raise InputError(
                f"the store is in format {theirs.format}, and this release reads format {FORMAT}. "
                "Upgrade tracebot."
            )
        if theirs.fingerprint != ours.fingerprint:
            raise InputError(
                "the store was written with another secret key, and going on would void every "
                "opt-out. Restore TRACEBOT_SECRET_KEY, or secret.key in TRACEBOT_DATA_DIR."
            )


def throwaway_vault() -> Vault:
    return Vault(MemoryStore(), Keyring(secrets.token_bytes()))


@asynccontextmanager
async def open_vault(settings: Settings) -> AsyncIterator[Vault]:
    """Redis if REDIS_URL is set, otherwise SQLite in the data directory."""
    spool_dir = settings.data_dir / f"{settings.namespace}-spool"
    try:
        settings.data_dir.mkdir(0o700, parents=True, exist_ok=True)
        spool_dir.mkdir(0o700, exist_ok=True)
        keyring = Keyring(_secret(settings))
    except OSError as error:
        raise InputError(
            f"cannot use {settings.data_dir}: {error.strerror}. "
            "Set TRACEBOT_DATA_DIR to a folder that this user may write to."
        ) from None
    vault = Vault(_store(settings), keyring, spool_dir)
    try:
        await vault.verify()
        yield vault
    finally:
        await vault.store.close()


def _store(settings: Settings) -> Store:
    if settings.redis_url:
        from bot.store.redis import RedisStore

        return RedisStore(settings.redis_url.get_secret_value(), settings.namespace)
    return SqliteStore(settings.data_dir / f"{settings.namespace}-state.sqlite3")


def _secret(settings: Settings) -> bytes:
    if settings.secret_key:
        return settings.secret_key.get_secret_value().strip().encode()
    if settings.redis_url:
        raise InputError(
            "with REDIS_URL, every worker needs the same TRACEBOT_SECRET_KEY. "
            "Make one with `openssl rand -hex 32` and keep it safe."
        )
    path = settings.data_dir / "secret.key"
    if not path.exists():
        create_once(path, secrets.token_hex(32).encode())
    return path.read_bytes().strip()
