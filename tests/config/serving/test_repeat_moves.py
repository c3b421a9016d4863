"""A client's later moves take a short way, which must answer as the ordinary one does."""

import pytest

from tests.support.players import ok, refusal


@pytest.fixture
def alone(server):
    """A player who holds both seats, and whose first move has been accepted."""
    ana = server.guest("Ana")
    code = ana.create(options={"goal": 50})
    ana.do(code, "companions", name="Ben")
    first = roll(ana, ana.do(code, "start"))
    return ana, ok(first), first.headers


def roll(player, table, **changes):
    body = {"version": table["version"], "move": {"type": "roll"}, **changes}
    return player.post(f"tables/{table['code']}/moves/", **body)


def test_the_answer_is_the_same(alone):
    ana, table, headers = alone
    second = roll(ana, table, key="k")
    same = {"now": None}
    assert ok(second) | same == ana.table(table["code"]) | same
    assert second.json()["version"] == table["version"] + 1
    varying = {"content-length": None, "date": None}
    assert dict(second.headers) | varying == dict(headers) | varying
    for repeat in (table, second.json()):
        assert ok(roll(ana, repeat, key="k"))["version"] == table["version"] + 1


def test_the_refusals_are_the_same(alone):
    ana, table, _ = alone
    assert refusal(roll(ana, table, version=1)) == (409, "stale_version")
    assert refusal(roll(ana, table, move={"type": "fly"})) == (409, "illegal_move")
    for wrong in ({"move": []}, {"key": "k" * 65}, {"key": "\x00"}, {"version": None}):
        assert refusal(roll(ana, table, **wrong)) == (400, "invalid")
    assert ana.table(table["code"])["version"] == table["version"]


def test_a_device_that_has_signed_out_cannot_move(alone, server):
    ana, table, _ = alone
    assert ana.post("auth/logout/").is_success
    assert roll(ana, table).status_code == 401
    assert server.anonymous().table(table["code"])["version"] == table["version"]
