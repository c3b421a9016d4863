import time

from playwright.sync_api import expect

from tests.support.browser import (
    call_api,
    check_page,
    open_table,
    quicken,
    wait_for_table,
)
from tests.support.players import DICE


def start_against(rival, page, **settings):
    """Gives the table's code and version, with the page's player to roll."""
    code = open_table(page, DICE, "Ana", **settings)
    rival.do(code, "join")
    version = call_api(page, f"tables/{code}/start/", {"first_seat": 0})["version"]
    wait_for_table(page, version)
    return code, version


def test_a_move_made_on_a_dead_link_arrives_once(devices, server, wifi):
    devices.allow("WebSocket connection to")
    phone, rival = devices.phone(base_url=wifi.url), server.guest("Rex")
    phone.clock.install()
    quicken(phone)
    code, version = start_against(rival, phone)
    wifi.drop()
    phone.locator("[data-key=roll]").tap()
    phone.locator("[data-key=roll]").tap()
    phone.clock.fast_forward(4500)
    expect(phone.locator("#connection")).to_have_text("Connection lost. Reconnecting…")
    check_page(phone, "connection-lost")
    assert rival.table(code)["version"] == version
    wifi.restore()
    wait_for_table(phone, version + 1)
    assert [event["type"] for event in rival.events(code, version)].count("rolled") == 1
    expect(phone.locator("#toasts .bad")).to_have_count(0)


def test_a_phone_that_wakes_catches_up_without_waiting_for_a_timer(devices, server, wifi):
    phone, rival = devices.phone(base_url=wifi.url), server.guest("Rex")
    code, _ = start_against(rival, phone)
    wifi.drop()
    rival.do(code, "leave")
    wifi.restore()
    phone.evaluate(
        """() => {
            const now = Date.now;
            Date.now = () => now() + 60_000;
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
    )
    # Well before the heartbeat's silence would be noticed.
    expect(phone.get_by_role("heading", name="You win!")).to_be_visible(timeout=10_000)


def test_two_tabs_agree_and_closing_one_leaves_the_player_present(devices, server):
    first, rival = quicken(devices.phone()), server.guest("Rex")
    code, version = start_against(rival, first)
    second = first.context.new_page()
    second.goto(f"/t/{code}/")
    wait_for_table(second, version)
    second.locator("[data-key=roll]").tap()
    for tab in (first, second):
        expect(tab.locator("#log")).to_contain_text("Ana rolls")
    with rival.watch(code) as socket:
        socket.next("presence")
        first.close()
        assert socket.next("presence")["seats"] == [0, 1]
    rival.do(code, "leave")
    expect(second.get_by_role("heading", name="You win!")).to_be_visible()


def test_a_page_that_is_signed_out_becomes_a_spectators(devices, server):
    phone = devices.phone()
    start_against(server.guest("Rex"), phone)
    call_api(phone, "auth/logout/", {})
    expect(phone.get_by_text("You were signed out on this device.")).to_be_visible()
    expect(phone.get_by_text("You are watching.")).to_be_visible()
    expect(phone.locator("[data-key=roll]")).to_be_hidden()


def test_the_countdown_is_right_on_a_phone_whose_clock_is_five_minutes_off(devices, server):
    phone = devices.phone()
    phone.clock.install(time=time.time() + 5 * 60)
    start_against(server.guest("Rex"), phone, turn_seconds=600)
    assert phone.evaluate("Date.now()") / 1000 - time.time() > 4 * 60
    assert 570 < int(phone.get_by_role("timer").inner_text()) <= 600
    phone.clock.fast_forward(3000)
    assert 560 < int(phone.get_by_role("timer").inner_text()) <= 597


def test_a_tv_and_a_phone_outlive_a_restart_and_learn_what_the_staff_did(devices, new_server):
    devices.allow("WebSocket connection to")
    server = new_server()
    phone, tv = quicken(devices.phone(base_url=server.url)), devices.tv(base_url=server.url)
    rival = server.guest("Rex")
    code = open_table(phone, DICE, "Ana", turn_seconds=600)
    rival.do(code, "join")
    version = call_api(phone, f"tables/{code}/start/", {"first_seat": 1})["version"]
    tv.goto(f"/t/{code}/tv/")
    wait_for_table(tv, version)
    expect(tv.get_by_role("timer")).to_be_visible()

    server.kill()
    expect(tv.locator("#connection")).to_have_text("Connection lost. Reconnecting…")
    server.shell(
        "from games.tables import staff;"
        f"staff.set_paused(code={code!r}, paused=True); staff.hand_to_bot(code={code!r}, seat=0);"
        f"staff.rename_seat(code={code!r}, seat=1, name='Max');"
        "Store.objects.update_or_create(defaults={'chat_enabled': True})"
    )
    server.start()
    expect(tv.get_by_text("Clocks paused")).to_be_visible()
    expect(tv.get_by_role("timer")).to_be_hidden()
    expect(tv.locator("#log")).to_contain_text("A bot is playing for Ana.")
    expect(tv.locator("#log li").last).to_have_text("The match begins. Max goes first.")
    expect(phone.get_by_text("The staff have paused the clocks.")).to_be_visible()

    phone.reload()
    phone.get_by_label("Say something").fill("<i>Back</i> again")
    wait_for_table(phone)
    phone.keyboard.press("Enter")
    expect(tv.locator("#log")).to_contain_text("Ana: <i>Back</i> again")
    check_page(phone, "paused-stand-in-chat")
    phone.get_by_role("button", name="Take my seat back").tap()
    expect(tv.locator("#log")).to_contain_text("Ana is back!")
    expect(phone.locator("#stand-in")).to_be_hidden()


def test_where_sockets_are_blocked_the_page_names_the_cause_and_still_plays(devices, server):
    devices.allow("WebSocket connection to")
    phone, rival = quicken(devices.phone()), server.guest("Rex")
    # The server refuses the handshake at this address, as a proxy without Upgrade does at any.
    phone.add_init_script(
        """const Real = WebSocket;
        WebSocket = function () { return new Real(`ws://${location.host}/no-upgrade/`); };"""
    )
    start_against(rival, phone)
    expect(phone.locator("#connection")).to_contain_text("pass the Upgrade header")
    phone.locator("[data-key=roll]").tap()
    expect(phone.locator("#log")).to_contain_text("Ana rolls")
    check_page(phone, "sockets-blocked")


def test_a_table_that_closes_says_so(devices, server):
    host = server.guest()
    code = host.create()
    phone = devices.phone()
    phone.goto(f"/t/{code}/")
    wait_for_table(phone)
    host.do(code, "leave")
    expect(phone.get_by_role("heading", name="This table is closed")).to_be_visible()
    expect(phone.get_by_role("button", name="Sit down")).to_be_hidden()
    check_page(phone, "closed")
