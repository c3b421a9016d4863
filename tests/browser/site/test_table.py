import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    SHOP_HOST,
    call_api,
    check_page,
    check_small_phones,
    check_tv,
    open_table,
    quicken,
    sit_down,
    table_code,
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
    ana.get_by_role("button", name="Expert").dblclick()
    expect(ana.locator("#seats .player")).to_have_count(3)
    ana.get_by_label("Add a person on this phone").fill("Cleo")
    ana.keyboard.press("Enter")
    expect(ana.locator("#seats")).to_contain_text("Cleo on this phone")
    check_page(ana, "waiting-room")

    ana.locator("[data-key=remove-2]").tap()
    expect(ana.locator("#seats .player")).to_have_count(3)
    ana.get_by_role("button", name="Remove Ben").tap()
    ana.get_by_role("dialog").get_by_role("button", name="Remove").tap()
    expect(ben.get_by_text("You were removed from this table")).to_be_visible()
    expect(ben.get_by_role("button", name="Sit down")).to_be_hidden()

    expect(ana.locator("#seats .player")).to_have_count(2)
    ana.get_by_label("Who goes first").select_option(label="Cleo")
    ana.get_by_role("button", name="Start the match").tap()
    expect(ana.locator(".status-text")).to_have_text("Your turn, Cleo!")
    expect(ben.get_by_text("You are watching.")).to_be_visible()
    expect(ben.locator(".board-actions")).to_be_hidden()

    ana.get_by_role("button", name="Leave the table").tap()
    ana.get_by_role("dialog").get_by_role("button", name="Everyone on this phone leaves").tap()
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


def test_a_spectators_reactions_reach_the_table(devices, server):
    players = [server.guest("Ana"), server.guest("Ben")]
    code = started(players)
    watcher = devices.phone()
    watcher.goto(f"/t/{code}/")
    with players[0].watch(code) as socket:
        expect(watcher.locator("#spectators")).to_have_text("1 watching")
        watcher.get_by_role("button", name="One more roll!").tap()
        assert socket.next("reaction")["text"] == "One more roll!"
        expect(watcher.locator("#talk")).to_contain_text("A spectator One more roll!")
    expect(watcher.get_by_label("Say something")).to_have_count(0)


def test_the_host_shares_the_link_and_chooses_partners_on_plain_http(devices, server):
    host = devices.phone(base_url=f"http://{SHOP_HOST}:{server.port}")
    host.goto(f"/new/{DICE}/")
    host.get_by_label("Your name").fill("Wolfeschlegels")
    host.get_by_role("button", name="Open the table").tap()
    wait_for_table(host)
    code = table_code(host)
    guests = [server.guest(name) for name in ("Maximiliano Wu", "Cleo", "Dev")]
    for guest in guests:
        guest.do(code, "join")
    link = guests[0].table(code)["join_url"]
    host.get_by_role("button", name="Copy link").tap()
    host.get_by_label("Add a person on this phone").press("ControlOrMeta+V")
    expect(host.get_by_label("Add a person on this phone")).to_have_value(link[:40])
    host.get_by_role("button", name="Share").tap()
    expect(host.get_by_role("link", name="By text message")).to_have_attribute(
        "href", re.compile(code)
    )
    check_page(host, "share")
    host.get_by_role("dialog").get_by_role("button", name="Close").tap()

    watcher = devices.phone()
    watcher.goto(f"/t/{code}/")
    wait_for_table(watcher)
    host.get_by_role("link", name="Change seats, clock or rules").tap()
    host.get_by_text("Variants and house rules").tap()
    host.locator("[name=option-teams]").check()
    check_page(host, "edit-table")
    check_small_phones(host, "edit-table")
    host.get_by_role("button", name="Save").tap()
    expect(watcher.locator("#facts")).to_contain_text("Teams")
    host.get_by_text("Order and partners").tap()
    host.get_by_label("Seat 3").select_option(label="Dev")
    expect(watcher.locator("#seats li", has_text="Team 1").locator("bdi")).to_have_text(
        ["Wolfeschlegels", "Dev"]
    )
    check_page(host, "partners")
    check_small_phones(host, "partners")

    host.get_by_role("button", name="Report or block Cleo").tap()
    host.get_by_role("dialog").get_by_role("button", name="Report").tap()
    host.get_by_label("What is wrong?").fill("Rude messages")
    check_page(host, "report")
    host.get_by_label("What is wrong?").press("Enter")
    expect(host.locator("#toasts")).to_contain_text("The staff will look at it")
    host.get_by_role("button", name="Report or block Cleo").tap()
    host.get_by_role("dialog").get_by_role("button", name="Block").tap()
    host.get_by_role("link", name="People you have blocked").tap()
    host.get_by_role("button", name="Unblock Cleo").tap()
    expect(host.get_by_text("You have blocked nobody.")).to_be_visible()

    # Plain HTTP has no wake lock, so a playing video keeps the screen on.
    host.get_by_role("link", name="Back to your table").tap()
    host.get_by_role("button", name="Start the match").tap()
    expect(host.locator("#status")).to_be_visible()
    expect(host.locator("video")).to_have_js_property("videoWidth", 2)
    expect(host.locator("video")).to_have_js_property("paused", False)
    expect(host.locator("video")).to_have_js_property("muted", True)
    host.evaluate(
        "void Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})"
    )
    host.locator(".status-text").tap()
    expect(host.locator("video")).to_have_js_property("muted", False)
    expect(host.locator("video")).to_have_js_property("paused", False)
    assert host.locator("video").evaluate("(video) => video.srcObject.getAudioTracks().length") == 1
    host.get_by_role("button", name="Mute").tap()
    expect(host.locator("video")).to_have_js_property("muted", True)
    for guest in guests:
        guest.do(code, "leave")
    expect(host.get_by_role("heading", name="Wolfeschlegels and Dev win!")).to_be_visible()
    expect(host.locator(".places .winner .place")).to_have_text(["1st", "1st"])
    expect(host.locator("video")).to_have_js_property("paused", True)
    check_small_phones(host, "result")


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
    tv.clock.install()
    tv.goto(f"/t/{code}/tv/")
    expect(tv.locator("#seats")).to_contain_text("1 free seat")
    # A QR code that is no longer the server's is replaced within a minute.
    tv.locator("#invite .qr").evaluate("(qr) => qr.classList.add('stale')")
    tv.clock.fast_forward(60_000)
    expect(tv.locator("#invite .qr:not(.stale)")).to_be_visible()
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
