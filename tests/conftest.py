from contextlib import ExitStack

import httpx
import pytest
from django.core.cache import cache
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test import TransactionTestCase

from games.accounts.access import devices
from games.tables.commit import writer
from tests.support import databases, parts
from tests.support.players import Player
from tests.support.server import own_server, shared_server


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


@pytest.fixture(scope="session", autouse=True)
def _quick_emptying():
    """Django would also empty the permissions after each test, and make them anew."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda case: databases.empty())
        yield


@pytest.fixture(scope="session")
def _writer(django_db_setup, django_db_blocker):
    writer.start()
    yield
    with django_db_blocker.unblock():
        writer.stop()


@pytest.fixture
def api(transactional_db, django_user_model, _writer):
    """With real commits, and tables changed by the writer's thread, as on a server."""
    return Api(django_user_model)


@pytest.fixture
def undoable_api(db, django_user_model, monkeypatch):
    """Inside one transaction, for tests that undo each request. It bypasses the writer's thread."""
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
    """For tests that start PostgreSQL and Redis themselves."""
    if not parts.installed():
        pytest.skip("Needs PostgreSQL's server programs and Redis: install postgresql and redis.")
    return parts
