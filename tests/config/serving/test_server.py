import json

import pytest

from games.web import limits

pytestmark = pytest.mark.xdist_group("talkative")


def test_the_limit_on_messages_is_for_those_that_come_in(talkative):
    for _ in range(3):
        host = talkative.guest("\N{ZOMBIE}" * limits.NAME_LENGTH)
        for _ in range(17):
            host.create()
    with host.socket("lobby/") as lobby:
        listing = json.dumps(lobby.next("lobby"), ensure_ascii=False, separators=(",", ":"))
        assert len(listing.encode()) > limits.MESSAGE_BYTES
        lobby.send(type="x" * limits.MESSAGE_BYTES)
        assert lobby.close_code() in (1009, None)
