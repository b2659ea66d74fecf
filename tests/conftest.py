"""No test sees the developer's own keys, servers or stored state."""

import os
import secrets
from datetime import date

import pytest

from tests.support.redis_server import RedisServer

pytest_plugins = ["tests.support.servers"]

OUTSIDE = ("TRACEBOT_", "TWILIO_", "SLACK_", "ANTHROPIC_", "NEO4J_", "WEAVIATE_", "REDIS_")
KEPT = ("TRACEBOT_TEST_", "TRACEBOT_CACHE_DIR")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(OUTSIDE) and not name.startswith(KEPT):
                patch.delenv(name)
        patch.setenv("TRACEBOT_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
async def sample_catalog(_own_environment):
    from bot.catalogs import open_file
    from bot.sample import SAMPLE
    from bot.settings import read_settings

    return await open_file(SAMPLE, read_settings(), today=date.today())


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    """Keep to a namespace of your own, and leave it running."""
    with RedisServer(tmp_path_factory.mktemp("redis"), appendfsync="everysec") as server:
        yield server


@pytest.fixture
def own_redis(tmp_path_factory):
    """For one test to kill, freeze, restart or reconfigure."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def store_environment(request, tmp_path):
    """The variables of a new deployment, on each kind of store in turn."""
    variables = {"TRACEBOT_DATA_DIR": str(tmp_path / "data")}
    if request.param == "redis":
        variables |= request.getfixturevalue("shared_redis").environment
        variables["TRACEBOT_NAMESPACE"] = f"test{secrets.token_hex(4)}"
    return variables
