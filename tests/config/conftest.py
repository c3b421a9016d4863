import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def talkative(tmp_path_factory):
    """One process on SQLite that logs all it can, with metrics on."""
    settings = {"GAMENIGHT_LOG_LEVEL": "debug", "GAMENIGHT_METRICS_TOKEN": "metrics" * 5}
    with Server(tmp_path_factory.mktemp("talkative"), **settings) as server:
        yield server
