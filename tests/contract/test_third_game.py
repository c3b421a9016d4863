"""A game that lives only in tests/ is hosted like the other two."""

from pathlib import Path

import games
from games.engine import registry
from tests.support.players import ok, play_out, refusal, started

SLUG = "grave-digger"


def test_the_host_has_never_heard_of_it():
    sources = [path for path in Path(games.__path__[0]).rglob("*") if path.suffix in (".py", ".js")]
    assert len(sources) > 20
    for path in sources:
        text = path.read_text()
        assert SLUG not in text, path
        assert registry.package(SLUG) not in text, path


def test_it_is_on_offer_with_its_options_and_in_the_schema(api):
    ana = api.guest()
    (game,) = [game for game in ok(ana.get("games/"))["results"] if game["slug"] == SLUG]
    assert (game["name"], game["max_players"], game["bots"]) == ("Grave Digger", 4, ["digger"])
    assert game["options"]["properties"]["graves"]["maximum"] == 9
    assert refusal(ana.post("tables/", game=SLUG, options={"graves": 10})) == (400, "invalid")
    assert "empty_grave" in ana.get("schema/").text


def test_it_plays_over_rest_and_keeps_its_secrets(api):
    players = api.guests(3)
    code = started(players, SLUG, options={"graves": 9})
    table = play_out(players, code)
    assert sorted(table["result"]["ranks"]) == [1, 2, 2]
    clues = [event for event in players[1].events(code) if event["type"] == "whispered"]
    assert ["empty_grave" in clue for clue in clues] == [False, True, False]
    assert clues[1]["empty_grave"] == players[1].table(code)["you"]["empty_grave"]


def test_it_plays_through_the_lobby_and_sockets_with_a_bot(server):
    ana, bo = server.guest("Ana"), server.guest("Bo")
    with bo.socket("lobby/") as lobby:
        lobby.next("lobby")
        code = ana.create(SLUG)
        while code not in [row["code"] for row in lobby.next("lobby")["tables"]]:
            pass
    bo.do(code, "join")
    ana.do(code, "bots")
    with ana.watch(code) as first, bo.watch(code) as second:
        table = ana.do(code, "start", first_seat=2)
        while table["status"] == "playing":
            if table["to_act"] != 2:
                socket = (first, second)[table["to_act"]]
                own = socket.until(lambda shown, table=table: shown["version"] == table["version"])
                socket.send(type="move", version=own["version"], move=own["you"]["legal_moves"][0])
            table = first.until(lambda shown, table=table: shown["version"] > table["version"])
        assert second.until(lambda shown: shown["result"])["result"] == table["result"]
    digs = [e for message in second.received for e in message.get("events", []) if "found" in e]
    assert digs[0]["seat"] == 2
    assert [dig["found"] for dig in digs] == [False] * (len(digs) - 1) + [True]
    assert table["result"]["ranks"][digs[-1]["seat"]] == 1
