"""Arbitrary frames get an answer or a close, and hurt nobody else."""

import functools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.web import limits
from tests.robustness import junk
from tests.support.players import CARDS, DICE

pytestmark = junk.MARKS

REFUSALS = {"invalid", "not_authenticated", "not_seated", "stale_version", "not_your_turn"}
REFUSALS |= {"illegal_move", "too_large"}
MOVES = [
    {"type": "roll"},
    {"type": "discard", "card": "skip"},
    {"type": "play", "card": "trade", "target": 1},
]
JSON = st.recursive(
    st.sampled_from([*junk.TEXTS, *junk.INTEGERS, *junk.OTHERS]) | st.text() | st.floats(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(junk.TEXTS), inner),
    max_leaves=5,
)
ODD = [
    "[" * 8000,
    '{"a":' * 2000 + "1" + "}" * 2000,
    '{"type":"move","version":%s,"move":{}}' % ("9" * 5000),
    '{"type":"move","version":1e999,"move":{}}',
    '{"type":"auth","type":"move"}',
    "\ufeff{}",
    "",
]


@functools.cache
def frames(version):
    valid = [
        {"type": "auth", "token": "wrong"},
        {"type": "react", "reaction": "haha"},
        {"type": "chat", "text": "Hello"},
        *({"type": "move", "version": version, "move": move, "key": ""} for move in MOVES),
    ]
    whole = st.sampled_from(valid).map(json.dumps)
    nearly = st.builds(junk.spoil, st.sampled_from(valid), st.randoms(use_true_random=True))
    return st.one_of(
        st.text() | st.binary() | st.sampled_from(ODD),
        JSON.map(json.dumps),
        whole.map(str.encode) | st.builds(lambda text, end: text[:end], whole, st.integers(1, 30)),
        nearly.map(json.dumps),
        nearly.map(json.dumps),
    )


@pytest.fixture
def bystanders(served_world):
    """Another table, which must come through untouched and play on."""
    host = served_world.people["host"]
    other = served_world.match_in_play()
    with host.watch(other["playing"]) as socket:
        yield
        socket.send(type="move", version=other["version"], move={"type": "roll"})
        assert socket.next("update", "error")["table"]["version"] == other["version"] + 1


@pytest.mark.usefixtures("bystanders")
@pytest.mark.parametrize(
    ("path", "role", "game"),
    [
        ("tables/{playing}/", "host", DICE),
        ("tables/{playing}/", "host", CARDS),
        ("tables/{playing}/", "anonymous", DICE),
        ("lobby/", "guest", DICE),
        ("nights/{night}/", "seated", DICE),
    ],
)
def test_each_frame_gets_one_answer(served_world, path, role, game):
    values = served_world.values | served_world.match_in_play(game)
    refusals = set()
    with served_world.people[role].socket(path.format_map(values)) as socket:
        socket.next()

        @junk.seeded(60 * junk.ROUNDS)
        @given(st.data())
        def throw(data):
            version = socket.table["version"] if socket.table else 1
            socket.connection.send(data.draw(frames(version)))
            answer = socket.next("error", "update", "snapshot", "reaction", "chat")
            if answer["type"] == "error":
                assert answer["code"] in REFUSALS
                assert answer["detail"]
                refusals.add(answer["code"])

        throw()
    assert "invalid" in refusals


@pytest.mark.usefixtures("bystanders")
@pytest.mark.parametrize("path", ["tables/{playing}/", "lobby/", "nights/{night}/"])
def test_a_frame_that_cannot_be_read_closes_only_its_socket(served_world, path):
    host = served_world.people["host"]
    for frame, close_code in [(b"\xff\xfe", 1007), (b" " * 4 * limits.MESSAGE_BYTES, 1009)]:
        with host.socket(path.format_map(served_world.values)) as socket:
            socket.next()
            socket.connection.send(frame, text=True)
            with pytest.raises(ConnectionClosed) as closed:
                socket.next("error")
            assert closed.value.rcvd is None or closed.value.rcvd.code == close_code


def test_odd_addresses_and_headers_get_a_close_or_a_spectators_place(served_world):
    nobody, code = served_world.people["anonymous"], served_world.values["playing"]
    for kind in ("tables", "nights"):
        for odd in ("%00", "%ED%A0%80", "%FF", "9" * 2000):
            with nobody.socket(f"{kind}/{odd}/") as socket:
                assert socket.close_code() == 4404
    with nobody.socket("lobby/", headers={"Authorization": "Bearer \xff"}) as socket:
        assert socket.close_code() == 4401
    with pytest.raises(InvalidStatus, match="HTTP 400"):
        nobody.socket("lobby/", headers={"Origin": "//["})
    for headers in ({"Cookie": 'sessionid="\\000"'}, {"Cookie": "sessionid=a", "Origin": "null"}):
        with nobody.socket(f"tables/{code}/?spectate=%00&&=", headers=headers) as socket:
            assert socket.next()["table"]["you"] is None
