import os
from contextlib import ExitStack

import httpx
import pytest
from django.core.cache import cache
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from games.accounts.access import devices
from tests.support import parts
from tests.support.players import Player
from tests.support.server import own_server, shared_server


def pytest_collection_modifyitems(items):
    """Marks what uses the database that GAMENIGHT_TEST_ON chooses, to be run on each."""
    uses_database = {"db", "transactional_db", "server", "new_server", "_django_db_helper"}
    for item in items:
        if "browser" in item.path.parts:
            item.add_marker("browser")
        elif "real_parts" in item.fixturenames:
            item.add_marker("real_parts")
        elif item.get_closest_marker("django_db") or uses_database & set(item.fixturenames):
            item.add_marker("service")


@pytest.fixture(autouse=True)
def _fresh_limits():
    cache.clear()


class Api:
    """Makes players of the application in this process: quicker than `server`, but no sockets."""

    def __init__(self, user_model):
        self.transport = httpx.WSGITransport(WSGIHandler())
        self.users = user_model.objects

    def anonymous(self):
        return Player(httpx.Client(transport=self.transport, base_url="http://testserver"))

    def guest(self, name="Ana"):
        return self.anonymous().as_guest(name)

    def guests(self, count):
        return [self.guest(f"Player {number}") for number in range(count)]

    def member(self, username, password="correct horse", **fields):
        self.users.create_user(username, password=password, **fields)
        return self.anonymous().as_member(username, password)

    def signed_in_as(self, user):
        token = devices.issue_token(user=user)
        return self.anonymous().signed_in({"token": token, "user": {"id": user.pk}})


@pytest.fixture
def api(db, django_user_model, monkeypatch):
    # The test's transaction must outlive each request.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return Api(django_user_model)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for many tests, with quick bots and no limits of rate."""
    with shared_server(tmp_path_factory.mktemp("server"), GAMENIGHT_BOT_SECONDS=0.02) as running:
        yield running


@pytest.fixture
def new_server(tmp_path_factory):
    """Starts a server of the test's own, with these settings and otherwise the defaults."""
    with ExitStack() as stack:

        def start(**environment):
            folder = tmp_path_factory.mktemp("server")
            return stack.enter_context(own_server(folder, **environment))

        yield start


@pytest.fixture(scope="session")
def real_parts():
    """For tests that start PostgreSQL and Redis themselves. CI must have them."""
    if not parts.installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs PostgreSQL and Redis.")
    return parts
