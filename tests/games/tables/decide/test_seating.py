import pytest

from games.engine import commitment
from games.tables import selectors, services
from games.web import limits
from tests.support.players import CARDS, DICE, ok, play_out, refusal, seated, started

SHORT = {"goal": 5}


def names(table):
    return [seat["name"] for seat in table["seats"]]


def stop_when_allowed(moves):
    return {"type": "stop"} if {"type": "stop"} in moves else moves[0]


@pytest.mark.parametrize(("game", "most"), [(DICE, 12), (CARDS, 6)])
def test_a_new_table_is_public_with_the_most_seats_and_no_clock(api, game, most):
    table = ok(api.guest("Ana").post("tables/", game=game), 201)
    assert (table["status"], table["version"], table["host"]) == ("waiting", 1, 0)
    assert (table["visibility"], table["max_players"], table["turn_seconds"]) == (
        "public",
        most,
        None,
    )
    assert (table["you"]["seat"], table["you"]["legal_moves"], names(table)) == (0, [], ["Ana"])
    assert table["join_url"].endswith(f"/t/{table['code']}/")


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"game": "chess"}, "game"),
        ({"options": {"gaol": 13}}, "options"),
        ({"options": {"goal": 4}}, "options"),
        ({"options": []}, "options"),
        ({"max_players": 1}, "max_players"),
        ({"max_players": 13}, "max_players"),
        ({"turn_seconds": 4}, "turn_seconds"),
        ({"turn_seconds": 259_201}, "turn_seconds"),
        ({"visibility": "secret"}, "visibility"),
    ],
)
def test_a_bad_table_is_refused_by_field(api, body, field):
    response = api.guest().post("tables/", **{"game": DICE, **body})
    assert refusal(response) == (400, "invalid")
    assert list(response.json()["errors"]) == [field]


def test_a_code_is_taken_in_any_case_and_joining_again_changes_nothing(api):
    ana, ben = api.guests(2)
    code = ana.create()
    version = ben.do(code.lower(), "join")["version"]
    assert ben.do(f"{code[:3]}-{code[3:]}", "join")["version"] == version == 2
    ana.do(code, "start")
    assert ben.do(code, "join")["you"]["seat"] == 1


def test_two_people_of_one_name_can_be_told_apart(api):
    code = seated([api.guest("Sam"), api.guest("sam"), api.guest("Sam")])
    assert names(api.anonymous().table(code)) == ["Sam", "sam 2", "Sam 3"]


def test_the_tables_state_refuses_in_the_contracts_words(api):
    ana, ben, cy = api.guests(3)
    code = ana.create(max_players=2)
    assert refusal(ana.post(f"tables/{code}/start/")) == (409, "not_enough_players")
    assert refusal(ana.post(f"tables/{code}/rematch/")) == (409, "not_finished")
    ben.do(code, "join")
    assert refusal(cy.post(f"tables/{code}/join/")) == (409, "table_full")
    assert refusal(ana.post(f"tables/{code}/bots/")) == (409, "table_full")
    assert refusal(ana.post(f"tables/{code}/start/", first_seat=2)) == (400, "invalid")
    for action in ("start", "bots", "rematch", "reopen"):
        assert refusal(ben.post(f"tables/{code}/{action}/")) == (403, "not_host")
    ana.do(code, "start")
    for player, action in ((cy, "join"), (ana, "start"), (ana, "bots"), (ana, "rematch")):
        assert refusal(player.post(f"tables/{code}/{action}/")) == (409, "already_started")


def test_the_game_can_refuse_a_number_of_players(api):
    players = api.guests(3)
    code = seated(players, options={"teams": True})
    assert refusal(players[0].post(f"tables/{code}/start/")) == (409, "not_enough_players")


def test_private_means_unlisted(api):
    ana, ben = api.guests(2)
    private, dice, cards = (
        ana.create(visibility="private"),
        ana.create(),
        started([ana, ben], CARDS),
    )

    def listed(**query):
        return [table["code"] for table in ok(api.anonymous().get("tables/", **query))["results"]]

    assert listed() == [cards, dice]
    assert listed(game=DICE) == listed(status="waiting") == [dice]
    assert api.anonymous().table(private)["you"] is None
    assert refusal(ana.get("tables/", status="asleep")) == (400, "invalid")


def test_lists_are_paged_by_cursor(api, settings):
    settings.THROTTLE = False
    ana = api.guest()
    made = [ana.create() for _ in range(51)]
    first = ok(ana.get("tables/"))
    ana.create()
    second = ok(ana.http.get(first["next"]))
    assert [table["code"] for table in first["results"] + second["results"]] == made[::-1]
    assert second["next"] is None


def test_seats_close_up_and_the_next_person_becomes_host(api):
    ana, ben = api.guest("Ana"), api.guest("Ben")
    code = ana.create()
    ana.do(code, "bots")
    ben.do(code, "join")
    table = ana.do(code, "leave")
    assert [(seat["seat"], seat["kind"]) for seat in table["seats"]] == [(0, "bot"), (1, "human")]
    assert (table["host"], table["you"]) == (1, None)
    assert ana.do(code, "leave")["version"] == table["version"]
    assert ben.do(code, "start")["status"] == "playing"


def test_a_table_closes_when_its_last_person_leaves(api):
    ana = api.guest()
    code = ana.create()
    ana.do(code, "bots")
    ana.do(code, "bots", level="Timid")
    ana.do(code, "start")
    table = ana.do(code, "leave")
    assert (table["status"], table["view"], table["result"]) == ("closed", {}, None)
    assert refusal(ana.post(f"tables/{code}/join/")) == (409, "already_started")
    assert ok(ana.get("me/tables/"))["results"] == ok(ana.get("tables/"))["results"] == []


def test_the_kicked_stay_out(api):
    ana, ben, cy = api.guests(3)
    code = seated([ana, ben, cy])
    assert refusal(ben.post(f"tables/{code}/kick/", seat=2)) == (403, "not_host")
    for seat in (0, 3):
        assert refusal(ana.post(f"tables/{code}/kick/", seat=seat)) == (400, "invalid")
    assert len(ana.do(code, "kick", seat=1)["seats"]) == 2
    assert refusal(ben.post(f"tables/{code}/join/")) == (403, "kicked")
    assert refusal(ben.post(f"tables/{code}/reactions/", reaction="haha")) == (403, "kicked")
    ana.do(code, "start")
    assert selectors.get_table(code).rated
    assert ana.do(code, "kick", seat=1)["result"] == {"ranks": [1, 2]}
    assert not selectors.get_table(code).rated


@pytest.mark.parametrize("game", [DICE, CARDS])
def test_a_leaver_stalls_nobody_and_ranks_last(api, game):
    players = api.guests(3)
    code = started(players, game, options=SHORT if game == DICE else {})
    table = players[0].do(code, "leave")
    assert (table["to_act"], table["host"], table["seats"][0]["left"]) == (1, 1, True)
    assert play_out(players, code)["result"]["ranks"][0] == 3


def test_a_rematch_drops_leavers_rotates_the_start_and_has_a_new_seed(api):
    players = api.guests(3)
    ana, ben, cy = players
    code = seated(players, options=SHORT)
    promised = ana.table(code)["commitment"]
    ana.do(code, "start", first_seat=0)
    first = play_out(players, code, stop_when_allowed)
    assert commitment(selectors.get_table(code).seed) == promised == first["commitment"]

    ben.do(code, "leave")
    second = ana.do(code, "rematch")
    assert (second["status"], second["result"]) == ("playing", None)
    assert second["version"] == second["match_version"] == first["version"] + 2
    assert second["match_id"] != first["match_id"]
    assert second["commitment"] != promised
    assert second["to_act"] == cy.table(code)["you"]["seat"] == 1
    assert len(second["seats"]) == 2


def test_a_finished_table_reopens_for_newcomers(api):
    ana, ben, cy = api.guests(3)
    code = started([ana, ben])
    finished = ben.do(code, "leave")
    assert refusal(ana.post(f"tables/{code}/rematch/")) == (409, "not_enough_players")
    assert ana.table(code)["version"] == finished["version"]
    assert ana.do(code, "reopen")["status"] == "waiting"
    assert cy.do(code, "join")["you"]["seat"] == 1


def test_people_share_a_phone_only_without_secrets(api):
    ana, ben = api.guest("Ana"), api.guest("Ben")
    cards = ana.create(CARDS)
    assert refusal(ana.post(f"tables/{cards}/companions/", name="Mo")) == (409, "not_shareable")
    code = seated([ben, ana, api.guest("Cy")])
    ana.do(code, "companions", name="Typo")
    ana.do(code, "kick", seat=3)
    assert ana.do(code, "companions", name="Mo")["you"]["seats"] == [1, 3]
    ben.do(code, "start", first_seat=3)
    assert ana.table(code)["you"]["seat"] == 3
    ana.move(code)
    assert not selectors.get_table(code).rated
    assert [seat["left"] for seat in ana.do(code, "leave")["seats"]] == [False, True, False, True]


def test_one_call_says_where_i_sit_and_whose_turn_it_is(api):
    ana, ben = api.guests(2)
    mine, theirs, waiting = started([ana, ben]), started([ben, ana], CARDS), ana.create()
    ben.create()
    found = ok(ana.get("me/tables/"))["results"]
    assert [(t["code"], t["your_seats"], t["to_act"], t["your_turn"]) for t in found] == [
        (waiting, [0], None, False),
        (theirs, [1], 0, False),
        (mine, [0], 0, True),
    ]


def test_open_tables_are_limited_for_each_person(api):
    ana, ben = api.guests(2)
    mine = [ana.create() for _ in range(limits.OPEN_TABLES_PER_USER)]
    assert refusal(ana.post("tables/", game=DICE)) == (429, "throttled")
    assert refusal(ana.post(f"tables/{ben.create()}/join/")) == (429, "throttled")
    ana.do(mine[0], "join")
    ana.do(mine[0], "leave")
    ana.create()


def test_games_are_listed_with_their_options_and_bots(api):
    games = {game["slug"]: game for game in ok(api.anonymous().get("games/"))["results"]}
    dice = games[DICE]
    assert (dice["min_players"], dice["max_players"]) == (2, 12)
    assert dice["options"]["properties"]["goal"]["default"] == 13
    assert dice["bots"] == ["timid", "classic", "expert"]
    ana = api.guest()
    code = ana.create(CARDS)
    assert refusal(ana.post(f"tables/{code}/bots/", level="classic")) == (400, "invalid")
    for level in games[CARDS]["bots"]:
        assert ana.do(code, "bots", level=level)["seats"][-1]["level"] == level


def test_nobody_takes_a_seat_at_a_nights_table(api):
    table = services.open_table(game=DICE, seats=[], night="BCDFGH")
    assert refusal(api.guest().post(f"tables/{table.code}/join/")) == (409, "table_full")
