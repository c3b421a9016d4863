from itertools import count

import pytest

from games.accounts.services import create_guest
from games.engine import commitment


@pytest.fixture(autouse=True)
def _repeatable_luck(monkeypatch):
    seeds = (commitment(str(number)) for number in count())
    monkeypatch.setattr("games.tables.services.new_seed", lambda: next(seeds))


@pytest.fixture
def people(db):
    return [create_guest(display_name=name) for name in ("Ana", "Ben", "Cy", "Dee")]


@pytest.fixture
def clerk(django_user_model):
    return django_user_model.objects.create_user("clerk", is_staff=True)


@pytest.fixture
def clerk_client(client, clerk):
    client.force_login(clerk)
    return client
