import asyncio
from typing import Annotated

import typer

from bot.line.numbers import read_number
from bot.line.people import erase
from bot.settings import read_settings
from bot.store.consent import Spool
from bot.store.vault import open_vault


def forget(number: Annotated[list[str], typer.Argument(help="Such as 316-555-0100.")]) -> None:
    """Erase what is stored about a person. An opt-out is kept, so that it still holds."""
    settings, phone = read_settings(), read_number(" ".join(number))

    async def work() -> tuple[int, bool]:
        async with open_vault(settings, create=False) as vault:
            spool = Spool(vault)
            await spool.refresh()
            await spool.drain()
            return await erase(vault, vault.keyring.digest(phone))

    erased, opted_out = asyncio.run(work())
    print(f"Records erased: {erased}." if erased else "No conversation is stored for that number.")
    if opted_out:
        print("Their opt-out is kept, under a keyed hash of the number.")
