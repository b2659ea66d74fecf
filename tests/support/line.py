"""The text line inside the test's own process, for when its clock or its desk must be held."""

import secrets
from contextlib import asynccontextmanager
from datetime import datetime

from bot.line.desk import Desk
from bot.line.limits import Limits
from bot.line.line import TextLine
from bot.line.messages import Inbound
from bot.store.vault import open_vault
from tests.support.servers import settings_from
from tests.support.twilio import new_number

NOW = datetime.fromisoformat("2027-01-12T10:30:00-06:00")


class RecordingDesk(Desk):
    def __init__(self, settings, catalog):
        super().__init__(settings, catalog)
        self.followed, self.alerts = [], []

    async def follow_up(self, turn, answer):
        self.followed.append((turn, answer))

    async def alert(self, text):
        self.alerts.append(text)


@asynccontextmanager
async def open_line(environment, catalog, desk=RecordingDesk, **options):
    settings = settings_from(environment)
    async with open_vault(settings) as vault:
        line = TextLine(vault, desk(settings, lambda: catalog), Limits.of(settings), **options)
        yield line
        await line.errands.finish()


class Texter:
    def __init__(self, line):
        self.line, self.number = line, new_number()
        self.person = line.vault.keyring.digest(self.number)

    async def say(self, text, now=NOW, via=None, id=None, **fields):
        inbound = Inbound(id or secrets.token_hex(8), self.number, text, **fields)
        return await (via or self.line).receive(inbound, now)
