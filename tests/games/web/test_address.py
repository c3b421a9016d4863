from types import SimpleNamespace

import pytest

from games.web import address


@pytest.fixture
def adapters(monkeypatch):
    def plug_in(**by_name):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
            for name, ip in by_name.items()
        ]
        monkeypatch.setattr(address.ifaddr, "get_adapters", lambda: found)
        address._network_address.cache_clear()

    monkeypatch.setattr(address, "_host", "0.0.0.0")
    yield plug_in
    address._network_address.cache_clear()


def test_qr_codes_point_to_the_shops_network(adapters):
    adapters(lo="127.0.0.1", docker0="172.17.0.1", eth1="169.254.0.9", wlan0="192.168.1.20")
    assert address.public_url() == "http://192.168.1.20:8000"
    assert not address.loopback_only()


def test_without_a_network_they_point_to_this_machine(adapters):
    adapters(lo="127.0.0.1")
    assert address.public_url() == "http://127.0.0.1:8000"


def test_a_public_url_wins_and_ends_the_loopback_warning(settings, monkeypatch):
    monkeypatch.setattr(address, "_host", "127.0.0.1")
    assert address.loopback_only()
    settings.PUBLIC_URL = "https://games.example"
    assert (address.public_url(), address.loopback_only()) == ("https://games.example", False)
