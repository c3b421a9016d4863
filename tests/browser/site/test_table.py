import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    call_api,
    check_page,
    check_tv,
    open_table,
    quicken,
    sit_down,
    wait_for_table,
)
from tests.support.players import CARDS, DICE, started

LONGEST_NAME = "W" * 38


def test_the_host_runs_the_waiting_room(devices):
    ana, ben = quicken(devices.phone()), devices.phone()
    code = open_table(ana, DICE, "Ana")
    expect(ana.get_by_role("button", name="Start the match")).to_be_disabled()
    sit_down(ben, code, "Ben")
    expect(ana.locator("#announcer")).to_contain_text("Ben sat down.")
    expect(ben.get_by_role("button", name="Expert")).to_be_hidden()
    ana.get_by_role("button", name="Expert").tap()
    expect(ana.locator("#seats .player")).to_have_count(3)
    ana.get_by_label("Add a person on this phone").fill("Cleo")
    ana.keyboard.press("Enter")
    expect(ana.locator("#seats")).to_contain_text("Cleo on this phone")
    check_page(ana, "waiting-room")

    ana.locator("[data-key=remove-2]").tap()
    expect(ana.locator("#seats .player")).to_have_count(3)
    ana.get_by_role("button", name="Remove Ben").tap()
    ana.get_by_role("dialog").get_by_role("button", name="Remove").tap()
    expect(ben.get_by_text("You no longer have a seat here")).to_be_visible()
    expect(ben.get_by_role("button", name="Sit down")).to_be_hidden()

    expect(ana.locator("#seats .player")).to_have_count(2)
    ana.get_by_label("Who goes first").select_option(label="Cleo")
    ana.get_by_role("button", name="Start the match").tap()
    expect(ana.locator(".status-text")).to_have_text("Your turn, Cleo!")
    expect(ben.get_by_text("You are watching.")).to_be_visible()
    expect(ben.locator(".board-actions")).to_be_hidden()

    ana.get_by_role("button", name="Leave the table").tap()
    ana.get_by_role("dialog").get_by_role("button", name="Leave").tap()
    ana.wait_for_url("/")
    expect(ben.locator("#status")).to_be_hidden()


def test_a_game_without_a_board_is_played_by_keyboard(devices, server):
    laptop, rival = quicken(devices.laptop()), server.guest("Rex")
    code = open_table(laptop, "grave-digger", "Ana", options={"graves": 3})
    rival.do(code, "join")
    table = call_api(laptop, f"tables/{code}/start/", {"first_seat": 0})
    wait_for_table(laptop, table["version"])
    expect(laptop.locator("#announcer")).to_contain_text("Your turn!")
    expect(laptop.locator("#board")).to_be_focused()
    expect(laptop.locator("#board")).to_contain_text("empty grave")
    check_page(laptop, "plain-board")
    laptop.keyboard.press("Tab")
    laptop.keyboard.press("Enter")
    expect(laptop.locator("#announcer")).to_contain_text("Ana: dug grave 0")

    rival.do(code, "leave")
    expect(laptop.get_by_role("heading", name="You win!")).to_be_visible()
    expect(laptop.locator("#result")).to_be_focused()
    laptop.get_by_role("button", name="Let others join").press("Enter")
    expect(laptop.get_by_role("heading", name="Scan to join")).to_be_visible()


def test_a_turn_is_heard_and_felt_unless_muted_and_keys_can_be_turned_off(devices, server):
    laptop, rival = quicken(devices.laptop()), server.guest("Rex")
    laptop.add_init_script(
        """window.alerts = [];
        navigator.vibrate = () => alerts.push("buzz");
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (at) {
            alerts.push("note");
            start.call(this, at);
        };"""
    )
    code = open_table(laptop, DICE, "Ana")
    rival.do(code, "join")
    laptop.get_by_label("Who goes first").select_option(label="Ana")
    laptop.get_by_label("Keyboard shortcuts").uncheck()
    laptop.evaluate("alerts.length = 0")
    laptop.get_by_role("button", name="Start the match").click()
    expect(laptop).to_have_title(re.compile("Your turn!"))
    assert set(laptop.evaluate("alerts.splice(0)")) == {"note", "buzz"}

    laptop.get_by_role("button", name="Mute").click()
    laptop.keyboard.press("r")
    assert laptop.locator("#board[data-busy]").count() == 0
    version = rival.table(code)["version"]
    laptop.get_by_label("Keyboard shortcuts").check()
    laptop.keyboard.press("r")
    wait_for_table(laptop, version + 1)
    assert laptop.evaluate("alerts") == []
    laptop.reload()
    expect(laptop.get_by_role("button", name="Mute")).to_have_attribute("aria-pressed", "true")


def test_presence_and_a_spectators_reactions_reach_the_table(devices, server):
    players = [server.guest("Ana"), server.guest("Ben")]
    code = started(players)
    watcher = devices.phone()
    watcher.goto(f"/t/{code}/")
    ana = watcher.locator("#board .player", has_text="Ana")
    expect(ana).to_have_text("Ana away")
    with players[0].watch(code) as socket:
        expect(ana).to_have_text("Ana")
        expect(watcher.locator("#spectators")).to_have_text("1 watching")
        watcher.get_by_role("button", name="One more roll!").tap()
        assert socket.next("reaction")["text"] == "One more roll!"
        expect(watcher.locator("#talk")).to_contain_text("A spectator One more roll!")
    expect(ana).to_have_text("Ana away")
    expect(watcher.get_by_label("Say something")).to_have_count(0)


def test_the_tv_shows_no_hand_even_in_a_players_browser(devices, server):
    tv, frames = devices.tv(), []
    code = open_table(tv, CARDS, "Ana")
    server.guest("Ben").do(code, "join")
    call_api(tv, f"tables/{code}/start/", {"first_seat": 0})
    expect(tv.locator("#log")).to_contain_text("Ana is dealt")
    (card,) = call_api(tv, f"tables/{code}/")["you"]["hand"]

    tv.on("websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(text)))
    with tv.expect_response("**/events/**") as events:
        tv.goto(f"/t/{code}/tv/")
    expect(tv.locator("#log")).to_contain_text("The match begins.")
    assert frames
    assert f'"{card}"' not in events.value.text()
    assert not any('"hand"' in frame for frame in frames)


def test_a_full_table_of_long_names_fits_the_tv(devices, server):
    players = [server.guest(f"{LONGEST_NAME}{number}") for number in range(12)]
    code = players[0].create(DICE)
    for player in players[1:11]:
        player.do(code, "join")
    tv = devices.tv()
    tv.goto(f"/t/{code}/tv/")
    expect(tv.locator("#seats")).to_contain_text("1 free seat")
    check_tv(tv, "tv-crowded-room")
    players[11].do(code, "join")
    wait_for_table(tv, players[0].do(code, "start", first_seat=0)["version"])
    check_tv(tv, "tv-crowded-match")
    for player in players[1:]:
        player.do(code, "leave")
    expect(tv.locator(".places li")).to_have_count(12)
    check_tv(tv, "tv-crowded-result")


@pytest.mark.parametrize("game", [DICE, CARDS])
def test_a_tables_first_load_is_under_200_kb(devices, server, game, record_property):
    code = started([server.guest("Ana"), server.guest("Ben")], game)
    phone = devices.phone()
    phone.goto(f"/t/{code}/", wait_until="networkidle")
    wait_for_table(phone)
    loaded = phone.evaluate(
        """() => performance.getEntries().filter((entry) => entry.transferSize)
            .map((entry) => [entry.name, entry.transferSize])"""
    )
    assert any(name.endswith("/board.js") for name, _ in loaded)
    record_property("bytes", total := sum(size for _, size in loaded))
    assert total < 200_000
