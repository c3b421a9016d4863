import io
import re
import secrets
import socket
import sys

import pytest
import segno
import zeroconf
from django.core.management import CommandError, call_command

from config.management.commands import serve
from config.upkeep import findings, network, notes
from config.upkeep.local_name import Announcer, NameFailed
from games.web import address

WINDOWS_WIFI = "Intel(R) Wi-Fi 6 AX201 160MHz"


def problems():
    return " ".join(each.text for each in findings.of_address() if each.is_problem)


@pytest.fixture
def announced(monkeypatch):
    """What would have gone out on the network."""
    said = []
    monkeypatch.setattr(network.announcer, "_register", lambda *details: said.append(details))
    yield said
    network.announcer.stop()


@pytest.mark.parametrize(
    ("name", "ip"),
    [
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        ("VMware Virtual Ethernet Adapter for VMnet8", "192.168.0.1"),
        ("Hyper-V Virtual Ethernet Adapter", "172.22.16.1"),
        ("Microsoft Wi-Fi Direct Virtual Adapter #2", "192.168.137.1"),
        ("TAP-Windows Adapter V9", "10.8.0.6"),
        ("WireGuard Tunnel", "192.168.0.2"),
        ("Cisco AnyConnect Secure Mobility Client", "10.1.2.3"),
        ("bridge100", "192.168.2.1"),
        ("utun4", "192.168.0.7"),
        ("en7", "172.20.10.2"),
        ("wlan1", "10.42.0.1"),
        ("docker0", "172.17.0.1"),
        ("some_new_hypervisor", "192.168.99.1"),
        ("eth1", "169.254.0.9"),
        ("lo", "127.0.0.1"),
    ],
)
def test_qr_codes_point_to_the_shops_network(computer, monkeypatch, name, ip):
    monkeypatch.setattr(socket, "socket", None)  # Finding it sends nothing.
    for shop in ("192.168.178.20", "10.9.0.20", "172.30.1.20"):
        computer(**{name: ip, WINDOWS_WIFI: shop})
        assert address.public_url() == f"http://{shop}:8000"
    assert not address.loopback_only()
    assert not problems()


def test_the_owner_is_told_of_no_network_and_of_a_doubtful_one(computer):
    computer(lo="127.0.0.1")
    assert address.public_url() == "http://127.0.0.1:8000"
    assert "on no network" in problems()
    computer(utun4="10.8.0.6")
    assert "VPN" in problems()


def test_a_public_url_wins_and_ends_the_loopback_warning(computer, settings):
    address.listen_on("127.0.0.1", 8000)
    assert address.loopback_only()
    settings.PUBLIC_URL = "https://games.example"
    assert (address.public_url(), address.loopback_only()) == ("https://games.example", False)


def test_a_chosen_adapter_is_followed_to_its_next_address(computer, owner):
    computer(eth0="192.168.1.20", wlan0="10.0.0.5")
    assert "10.0.0.5 (wlan0)" in owner.get("/admin/computer/").text
    assert owner.post("/admin/computer/", {"adapter": "eth9"}).status_code == 200
    assert owner.post("/admin/computer/", {"adapter": "wlan0"}).status_code == 302
    assert address.public_url() == "http://10.0.0.5:8000"
    computer(eth0="192.168.1.20", wlan0="10.0.0.77")
    assert address.public_url() == "http://10.0.0.77:8000"
    computer(eth0="192.168.1.20")
    assert address.public_url() == "http://192.168.1.20:8000"
    assert "wlan0, is not connected" in problems()


def test_flags_name_an_adapter_or_are_refused_with_the_choices(computer):
    computer(eth0="192.168.1.20", wlan0="10.0.0.5")
    assert [network.adapter_called(text) for text in ("10.0.0.5", "WLAN0", "auto")] == [
        "wlan0",
        "wlan0",
        "",
    ]
    assert [network.name_from(text) for text in (" Dragon.local", "off")] == ["dragon", ""]
    with pytest.raises(CommandError, match=r"It has: 192\.168\.1\.20 \(eth0\), 10\.0\.0\.5"):
        call_command("serve", "--address", "10.0.0.6")
    with pytest.raises(CommandError, match="letters from a to z"):
        call_command("serve", "--local-name", "the den")


def test_posters_are_stale_from_a_new_address_until_it_returns_or_they_are_replaced(
    computer, owner, announced
):
    def move(**adapters):
        computer(**adapters)
        network.follow(8000)
        return re.findall(r"that show (\S+) are stale", owner.get("/admin/").text)

    assert move(wlan0="192.168.1.20") == move() == []
    assert move(wlan0="192.168.1.21") == move(wlan0="192.168.1.22") == ["http://192.168.1.20:8000"]
    assert move(wlan0="192.168.1.20") == []
    assert move(wlan0="192.168.1.23")
    guest = type(owner)()
    assert "Ask the staff for a sign-in link" in guest.get("/").text
    assert "Played here before" not in owner.get("/").text
    owner.post("/admin/computer/posters/")
    assert "Played here before" not in guest.get("/").text
    assert move(wlan0="192.168.1.23") == announced == []


def test_with_a_name_a_new_address_changes_no_code(computer, announced):
    network.choose(local_name="dragon")
    for ip in ("192.168.1.20", "192.168.1.20", "192.168.1.21"):
        computer(wlan0=ip)
        network.follow(8000)
        assert address.public_url() == "http://dragon.local:8000"
    assert announced == [("dragon", "192.168.1.20", 8000), ("dragon", "192.168.1.21", 8000)]
    assert not problems()


def test_a_name_that_fails_gives_way_to_the_address(computer, monkeypatch):
    def refuse(*details):
        raise NameFailed("It is taken.")

    monkeypatch.setattr(network.announcer, "_register", refuse)
    notes.change(local_name="dragon")
    network.follow(8000)
    assert (address.public_url(), problems()) == ("http://192.168.1.20:8000", "It is taken.")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux, for a second loopback address.")
def test_a_name_is_looked_up_on_loopback_and_cannot_be_taken_twice():
    name, first, second = f"shop-{secrets.token_hex(4)}", Announcer(), Announcer()
    try:
        first.announce(name, "127.0.0.1", 8000)
        with zeroconf.Zeroconf(interfaces=["127.0.0.1"]) as phone:
            found = zeroconf.AddressResolverIPv4(f"{name}.local.")
            assert found.request(phone, 20_000)
        assert found.parsed_addresses() == ["127.0.0.1"]
        with pytest.raises(NameFailed, match="Another computer"):
            # The objection is sent to the asker's address, so it needs one of its own.
            second.announce(name, "127.0.0.2", 8000)
    finally:
        first.stop()
        second.stop()


def test_the_greeting_shows_the_other_addresses_and_the_owners_link_as_a_code(computer, db):
    computer(wlan0="192.168.1.20", vboxnet0="192.168.56.1")
    greeting = serve.Command().greeting("0.0.0.0", 8000)
    assert "Players join at http://192.168.1.20:8000/" in greeting
    assert "also has 192.168.56.1 (vboxnet0)" in greeting
    link = re.search(r"http://192\.168\.1\.20:8000/account/link/\S+", greeting)[0]
    segno.make_qr(link, error="l").terminal(drawing := io.StringIO(), compact=True)
    assert re.sub(r"\x1b\[[0-9;]+m", "", greeting).endswith(drawing.getvalue().rstrip("\n"))
