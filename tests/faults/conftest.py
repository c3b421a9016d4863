import time
from pathlib import Path

import pytest

from tests.support.cluster import Cluster
from tests.support.players import started

QUICK = {"GAMENIGHT_THROTTLE": "off", "GAMENIGHT_BOT_SECONDS": 0.01}
ABSENT_SECONDS = 2


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes them all, so that their servers are started once."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("faults"))


class HintsOnly(Cluster):
    """With no heartbeat to make up for it, whatever crosses between these came through Redis."""

    def __init__(self, folder, database_url):
        times = {"GAMENIGHT_HEARTBEAT_SECONDS": 3600, "GAMENIGHT_ABSENT_SECONDS": ABSENT_SECONDS}
        super().__init__(folder, database_url, **times, **QUICK)


@pytest.fixture(scope="session")
def hints_only(real_parts, tmp_path_factory):
    database_url = real_parts.new_database(real_parts.shared_postgres_url())
    with HintsOnly(tmp_path_factory.mktemp("pair"), database_url) as cluster:
        # For the test of silence, which so waits while other tests run.
        one, two = cluster.servers
        cluster.silent_player = one.guest()
        cluster.silent_table = started([cluster.silent_player, one.guest("Ben")])
        with two.anonymous().watch(cluster.silent_table, ping_interval=None) as cluster.listener:
            cluster.last_used = time.monotonic()
            yield cluster
        assert "Traceback" not in cluster.log, cluster.log


@pytest.fixture
def pair(hints_only):
    yield hints_only
    hints_only.last_used = time.monotonic()
