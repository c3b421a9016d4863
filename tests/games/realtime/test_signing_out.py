"""Against the real server: whatever ends a sign-in closes its sockets, and nobody else's."""

import secrets

import pytest

from tests.support.players import ok

SIGNED_OUT = 4401
PASSWORD = "correct horse"


@pytest.fixture(scope="module")
def staff(server):
    return server.member(f"staff-{secrets.token_hex(4)}", is_staff=True)


@pytest.fixture
def ana(server, staff):
    """Two devices of one member."""
    user = ok(staff.post("people/", username=f"ana-{secrets.token_hex(4)}"), 201)

    def device():
        link = ok(staff.post(f"people/{user['id']}/link/"), 201)
        player = server.anonymous()
        return player.signed_in(ok(player.post("auth/link/", token=link["url"])))

    return device(), device()


def revoke_the_phone(staff, phone, tablet):
    [other] = [each for each in ok(tablet.get("me/devices/"))["results"] if not each["current"]]
    return tablet.http.delete(f"/api/v1/me/devices/{other['id']}/")


def by_staff(route, **body):
    return lambda staff, phone, tablet: staff.post(f"people/{phone.user['id']}/{route}/", **body)


@pytest.mark.parametrize(
    ("end", "everywhere"),
    [
        (lambda staff, phone, tablet: phone.post("auth/logout/"), False),
        (revoke_the_phone, False),
        (lambda staff, phone, tablet: tablet.post("me/password/", new_password=PASSWORD), True),
        (by_staff("active", active=False), True),
        (by_staff("sign-out"), True),
        (by_staff("erase"), True),
    ],
    ids=["sign-out", "revocation", "password", "deactivation", "staff sign-out", "erasure"],
)
def test_sockets_close(server, staff, ana, end, everywhere):
    (phone, tablet), ben = ana, server.guest("Ben")
    code = ben.create()
    phone.do(code, "join")
    with phone.watch(code) as first, tablet.watch(code) as second, ben.watch(code) as bens:
        assert end(staff, phone, tablet).is_success
        assert first.close_code() == SIGNED_OUT
        if everywhere:
            assert second.close_code() == SIGNED_OUT
        version = ben.do(code, "bots")["version"]
        for socket in [bens] if everywhere else [bens, second]:
            socket.until(lambda table: table["version"] == version)


def test_signing_out_of_the_site_closes_the_cookies_socket(server, staff, ana):
    link = ok(staff.post(f"people/{ana[0].user['id']}/link/"), 201)["url"]
    browser, code = server.anonymous(), ana[0].create()

    def submit(path):
        form = {"csrfmiddlewaretoken": browser.http.cookies["csrftoken"]}
        assert browser.http.post(path, data=form).status_code == 302

    browser.http.get(path := link[link.index("/account/") :])
    submit(path)
    cookie = {"Cookie": f"sessionid={browser.http.cookies['sessionid']}"}
    with browser.watch(code, headers=cookie) as socket:
        assert socket.table["you"]["seat"] == 0
        submit("/account/sign-out/")
        assert socket.close_code() == SIGNED_OUT
