from functools import partial

import pytest

from games.store.models import Store
from tests.support.seasons import Clock, Season


@pytest.fixture
def clock(monkeypatch):
    """A Monday. New York's clocks go forward on 9 March."""
    return Clock(monkeypatch, "2031-02-17T12:00:00Z")


@pytest.fixture
def owner(api, clock):
    Store.objects.create(name="Dragon's Den", time_zone="America/New_York")
    return api.member("sal", is_staff=True, is_superuser=True, display_name="Sal")


@pytest.fixture
def new_season(api, owner):
    return partial(Season, owner, api.guest, starts_at="2031-02-21T19:00")


@pytest.fixture
def owners_browser(owner, client, django_user_model):
    client.force_login(django_user_model.objects.get(username="sal"))
    return client
