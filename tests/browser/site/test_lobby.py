import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    SHOP_HOST,
    call_api,
    check_page,
    check_small_phones,
    quicken,
    table_code,
    wait_for_table,
)
from tests.support.players import CARDS, DICE


def test_playing_the_computer_is_two_taps_with_a_guide_and_hints(devices, server):
    # On the shop's Wi-Fi, as here, a page is not a secure context.
    phone = quicken(devices.phone(base_url=f"http://{SHOP_HOST}:{server.port}"))
    phone.goto("/")
    assert not phone.evaluate("isSecureContext")
    phone.get_by_role("button", name="Play the computer").first.tap()
    check_page(phone, "lobby-opponents")
    phone.get_by_role("button", name="Timid").tap()

    expect(phone.locator("#status")).to_contain_text("Your turn!")
    expect(phone.locator("#status")).to_have_css("animation-name", "none")
    phone.emulate_media(reduced_motion="no-preference")
    expect(phone.locator("#status")).to_have_css("animation-name", "wobble")
    phone.emulate_media(reduced_motion="reduce")
    first_tip = phone.locator("#advice-text").inner_text()
    assert first_tip
    phone.get_by_role("button", name="Skip the guide").tap()
    phone.reload()
    wait_for_table(phone)
    expect(phone.locator("#advice")).to_be_hidden()

    phone.get_by_role("button", name="Hint").tap()
    expect(phone.locator("#advice-text")).to_contain_text("My pick: Roll")
    expect(phone.locator(".hinted")).to_contain_text("Roll")
    check_page(phone, "hint")
    check_small_phones(phone, "hint", on_screen=".board-actions")
    phone.get_by_role("button", name="Close the hint").tap()
    phone.get_by_role("button", name="Guide me").tap()
    expect(phone.locator("#advice-text")).to_have_text(first_tip)
    phone.locator("[data-key=roll]").tap()
    expect(phone.locator("#log")).to_contain_text(" rolls ")


def test_the_lobby_is_live_and_leads_to_tables(devices, server):
    devices.allow("status of 404")
    phone = devices.phone()
    phone.goto("/")
    host = server.guest("<b>Hal</b>")
    code = host.create(CARDS)
    row = phone.locator(f"#open-tables a[href='/t/{code}/']")
    expect(row).to_have_text("Not Another Zombie Game <b>Hal</b> 5 free seats Join")
    check_page(phone, "lobby")

    phone.get_by_label("Got a code?").fill("nope")
    phone.get_by_role("button", name="Join").tap()
    expect(phone.get_by_label("Got a code?")).to_have_accessible_description(
        re.compile("Nothing has that code")
    )
    phone.get_by_label("Got a code?").fill(code.lower())
    phone.keyboard.press("Enter")
    phone.get_by_label("Your name").fill("Ida")
    wait_for_table(phone)
    check_page(phone, "join")
    phone.get_by_role("button", name="Sit down").tap()
    expect(phone.locator("#waiting-for")).to_have_text("Waiting for <b>Hal</b> to start…")
    expect(phone.locator("#seats li").nth(1)).to_have_text("Ida you")

    host.do(code, "start", first_seat=1)
    phone.goto("/")
    expect(phone.locator("#my-tables")).to_contain_text("Your turn!")
    expect(phone).to_have_title(re.compile("Your turn!"))
    expect(row).to_have_count(0)
    check_small_phones(phone, "my-tables")
    host.do(code, "leave")
    phone.reload()
    phone.get_by_role("button", name="Clear finished tables").tap()
    expect(phone.locator("#mine")).to_be_hidden()


def test_play_now_offers_the_computer_when_nobody_comes(devices):
    phone = devices.phone()
    phone.clock.install()
    phone.goto("/")
    phone.locator("form[action='/play/grave-digger/now/'] button").tap()
    expect(phone.locator("#waiting-for")).to_have_text("Looking for someone to play with…")
    expect(phone.locator("#offer-bots")).to_be_hidden()
    phone.clock.fast_forward(10_000)
    expect(phone.locator("#offer-bots")).to_be_visible()
    check_page(phone, "play-now")
    phone.get_by_role("button", name="Play the computer").tap()
    expect(phone.locator("#status")).to_be_visible()
    code = table_code(phone)
    phone.goto("/")
    phone.get_by_role("button", name=f"Leave table {code}").tap()
    phone.get_by_role("dialog").get_by_role("button", name="Leave").tap()
    expect(phone.locator("#mine")).to_be_hidden()


def test_a_new_table_takes_the_games_options(devices):
    phone = devices.phone()
    phone.goto(f"/new/{DICE}/")
    phone.get_by_label("Your name").fill("Ana")
    phone.get_by_text("Variants and house rules").tap()
    phone.get_by_label("Brains to win").fill("20")
    phone.get_by_label("School Bus").check()
    check_page(phone, "new-table")
    # The browser holds back a second tap, and the server a third that comes after the lock.
    sent = phone.evaluate(
        """async () => {
            const [form] = document.forms;
            const tap = () =>
                form.dispatchEvent(new Event("submit", {bubbles: true, cancelable: true}));
            const taps = [tap(), tap()];
            await fetch("", {method: "POST", body: new FormData(form), redirect: "manual"});
            form.removeAttribute("aria-busy");
            return taps;
        }"""
    )
    assert sent == [True, False]
    phone.get_by_role("button", name="Open the table").tap()
    phone.wait_for_url("**/t/*/")
    assert len(call_api(phone, "me/tables/")["results"]) == 1
    assert call_api(phone, f"tables/{table_code(phone)}/")["options"] == {
        "goal": 20,
        "ending": "finish_round",
        "tiebreak": "extra_round",
        "teams": False,
        "expansions": ["school_bus"],
        "show_odds": True,
    }


@pytest.mark.parametrize("path", ["rules", "rules/grave-digger", "nowhere"])
def test_plain_pages_suit_everyone(devices, path):
    devices.allow("status of 404 .*/nowhere/")
    phone = devices.phone()
    phone.goto(f"/{path}/")
    check_page(phone, path.replace("/", "-"))
