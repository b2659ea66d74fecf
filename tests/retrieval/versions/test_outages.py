"""A worker outlives each server's freeze and death, on servers of this module's own."""

import asyncio
import signal
from datetime import date

import pytest

from bot.catalogs import catalogs, open_library
from retrieval.errors import UnavailableError
from retrieval.graph.scope import Scope
from retrieval.listing import Listing
from tests.support.servers import settings_from

pytest_plugins = ["tests.support.servers"]

TODAY = date(2027, 1, 4)
LISTINGS = [Listing("1", "Corner Pantry", notes="Bring a bag.")]


@pytest.fixture(scope="module")
async def worker(own_servers):
    settings = settings_from(own_servers.start("neo4j", "weaviate"))
    async with open_library(settings) as library:
        await library.publish(LISTINGS, TODAY, settings.cache_dir, replacing=None)
    async with catalogs(settings, None, today=TODAY) as worker:
        worker.current.graph.caching = False
        yield worker


async def ask(worker, part):
    async with asyncio.timeout(5):  # a turn's deadline
        if part == "graph":
            return await worker.current.graph.candidates(Scope())
        return await worker.current.texts.sentences("bag", ["1"])


async def recovered(worker):
    for _ in range(150):
        if not any((await worker.check()).values()):
            return True
        await asyncio.sleep(0.2)
    return False


@pytest.mark.parametrize("fault", ["SIGSTOP", "SIGKILL"])
@pytest.mark.parametrize(("name", "part"), [("neo4j", "graph"), ("weaviate", "vectors")])
async def test_an_outage_is_reported_in_time_and_mends_itself(
    own_servers, worker, name, part, fault
):
    assert await recovered(worker)
    before = await ask(worker, part)
    own_servers.signal(name, signal.Signals[fault])
    await asyncio.sleep(0.1)
    with pytest.raises(UnavailableError):
        await ask(worker, part)
    assert [each for each, wrong in (await worker.check()).items() if wrong] == [part]

    if fault == "SIGSTOP":
        own_servers.signal(name, signal.SIGCONT)
    else:
        await asyncio.to_thread(own_servers.start, name)
    assert await recovered(worker)
    assert await ask(worker, part) == before
