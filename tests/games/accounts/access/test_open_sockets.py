"""Against the real server: what a ban and a merge do to a phone that is at a table."""

import secrets

from tests.support.players import ok

SIGNED_OUT = 4401


def test_a_merged_phone_comes_back_to_its_seat_and_a_banned_one_does_not(server):
    staff = server.member(f"staff-{secrets.token_hex(4)}", is_staff=True)
    old, new, host = (server.anonymous().as_guest(name) for name in ("Annie", "Ana", "Ben"))
    code, person = host.create(), f"people/{new.user['id']}"
    old.do(code, "join")
    with old.watch(code) as socket:
        ok(staff.post(f"{person}/merge/", source=old.user["id"]))
        assert socket.close_code() != SIGNED_OUT
    with old.watch(code) as socket:
        assert socket.table["seats"][socket.table["you"]["seat"]]["name"] == "Ana"
        ok(staff.post(f"{person}/ban/", reason="Rude"))
        assert socket.close_code() == SIGNED_OUT
    with old.socket(f"tables/{code}/") as socket:
        assert socket.close_code() == SIGNED_OUT
    assert [seat["name"] for seat in host.table(code)["seats"]] == ["Ben"]
