import time
from types import SimpleNamespace

import pytest
from django.test import Client

from games.accounts import services
from games.accounts.models import User
from games.store.models import Store
from games.web import limits

RIGHTS = {
    "owner": {"is_staff": True, "is_superuser": True},
    "staff": {"is_staff": True},
    "helper": {"is_helper": True},
    "player": {},
}


@pytest.fixture(autouse=True)
def _one_window(monkeypatch):
    """A limit's window must not end in the middle of a test."""
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: 0, monotonic=time.monotonic))


@pytest.fixture
def person(db):
    def make(role, username=None):
        return User.objects.create_user(username or role, password="correct horse", **RIGHTS[role])

    return make


@pytest.fixture
def browser_of(db):
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def staff(api, person):
    return api.signed_in_as(person("staff", "clerk"))


@pytest.fixture
def guest_browser(db):
    """Makes a browser in which a walk-in has typed a name, and gives it their `user`."""

    def arrive(name="Ana"):
        client = Client()
        client.user = services.create_guest(display_name=name, address="10.0.0.1")
        client.force_login(client.user)
        client.get("/account/")
        return client

    return arrive


@pytest.fixture
def open_registration(db):
    Store.objects.create(registration_open=True)
