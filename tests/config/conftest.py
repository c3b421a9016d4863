from types import SimpleNamespace

import pytest

from config.upkeep import notes
from games.web import address
from games.web.address import adapters
from tests.config.migrated import migrated
from tests.support.server import QUICK_PASSWORDS, Server


@pytest.fixture(scope="session")
def talkative(tmp_path_factory):
    """One process on SQLite that logs all it can, with metrics and backups on."""
    settings = {
        "GAMENIGHT_LOG_LEVEL": "debug",
        "GAMENIGHT_METRICS_TOKEN": "metrics" * 5,
        "GAMENIGHT_BACKUPS": "on",
    }
    folder = migrated(tmp_path_factory.mktemp("talkative"))
    with Server(folder, **settings, **QUICK_PASSWORDS) as server:
        yield server


@pytest.fixture
def computer(settings, tmp_path, monkeypatch):
    """A made-up computer that serves with --lan. Call it with its adapters' addresses."""
    settings.DATA_DIR, settings.BACKUPS = tmp_path, True
    monkeypatch.setattr(notes, "_unsaved", {})
    for name, value in {"_host": "0.0.0.0", "_port": 8000, "_adapter": "", "_name": ""}.items():
        monkeypatch.setattr(address, name, value)

    def plug_in(**by_name):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, network_prefix=24)])
            for name, ip in by_name.items()
        ]
        monkeypatch.setattr(adapters.ifaddr, "get_adapters", lambda: found)
        address._network_address.cache_clear()

    plug_in(wlan0="192.168.1.20")
    yield plug_in
    address._network_address.cache_clear()


@pytest.fixture
def owner(client, db, django_user_model):
    """A browser in which the owner has signed in."""
    return signed_in(client, django_user_model, is_superuser=True)


@pytest.fixture
def staff(db, django_user_model, client):
    return signed_in(type(client)(), django_user_model, is_superuser=False)


def signed_in(browser, users, *, is_superuser):
    login = {"username": "owner" if is_superuser else "staff", "password": "correct horse"}
    users.objects.create_user(**login, is_staff=True, is_superuser=is_superuser)
    assert browser.post("/account/sign-in/", login).status_code == 302
    return browser
