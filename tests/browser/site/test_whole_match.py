"""A match from the QR code to the rematch, with two phones, a bot and a TV."""

import re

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
from tests.support.players import DICE

MARKUP = "<img src=x onerror=alert(1)>%(name)s"
SILENCE_MS = 15_000


def take_a_step(phones, code):
    """Lets whoever is to act move by hand. False once the match is over."""
    table = call_api(phones[0], f"tables/{code}/")
    if table["status"] == "playing" and table["to_act"] < len(phones):
        phone = phones[table["to_act"]]
        wait_for_table(phone, table["version"])
        move = call_api(phone, f"tables/{code}/")["you"]["legal_moves"][-1]
        phone.locator(f"[data-key={move['type']}]").tap()
        expect(phone.locator("body")).not_to_have_attribute("data-version", str(table["version"]))
    return table["status"] == "playing"


def log_of(page):
    return page.locator("#log li").all_inner_texts()


def test_a_whole_match(devices, wifi):
    ana = quicken(devices.phone(reduced_motion="no-preference"))
    ben = devices.phone(base_url=wifi.url)
    tv = quicken(devices.tv())
    ben.clock.install()
    quicken(ben)
    code = open_table(ana, DICE, "Ana", options={"goal": 5}, max_players=3)
    tv.goto(f"/t/{code}/tv/")
    expect(tv.get_by_role("heading", name="Scan to join")).to_be_visible()
    expect(ana.get_by_text("Keyboard shortcuts")).to_be_hidden()
    ana.get_by_text("Sealed luck").tap()
    commitment = ana.locator("#commitment").inner_text()
    assert re.fullmatch("[0-9a-f]{64}", commitment)

    sit_down(ben, code, MARKUP)
    expect(tv.locator("#seats")).to_contain_text(MARKUP)
    ana.locator("[data-bot]").first.tap()
    expect(tv.get_by_role("heading", name="Scan to join")).to_be_hidden()
    ana.get_by_label("Who goes first").select_option(label="Ana")
    ana.get_by_role("button", name="Start the match").tap()
    expect(ana).to_have_title(re.compile("Your turn!"))
    expect(ben.locator(".status-text")).to_have_text("Ana's turn")
    assert ana.evaluate("scrollY") == 0

    wifi.drop()
    take_a_step([ana, ben], code)
    ben.clock.fast_forward(SILENCE_MS)
    expect(ben.locator("#connection")).to_have_text("Connection lost. Reconnecting…")
    wifi.restore()
    expect(ben.locator("#connection")).to_have_attribute("data-status", "live")
    check_page(ben, "playing")
    check_tv(tv, "tv-playing")

    while take_a_step([ana, ben], code):
        pass
    table = call_api(ana, f"tables/{code}/")
    for page in (ana, ben, tv):
        wait_for_table(page, table["version"])
        expect(page.locator(".places li")).to_have_count(3)
        expect(page.locator(".places")).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0
    winner = table["seats"][table["result"]["ranks"].index(1)]["name"]
    expect(tv.locator("#result h2")).to_contain_text(winner)
    assert table["commitment"] == commitment
    expect(ben.get_by_role("link", name="Watch the replay")).to_have_attribute(
        "href", f"/matches/{table['match_id']}/"
    )
    check_page(ana, "result")

    # The log has no hole where the link was down: it is what a fresh page fetches.
    expect(ben.locator("#log li").first).to_contain_text(" win")
    seen_live = log_of(ben)
    ben.reload()
    expect(ben.locator("#log li")).to_have_count(len(seen_live))
    assert log_of(ben) == seen_live

    expect(ben.get_by_role("button", name="Rematch")).to_be_hidden()
    ana.get_by_role("button", name="Rematch").tap()
    expect(ben).to_have_title(re.compile("Your turn!"))
    expect(tv.locator("#log li").last).to_have_text(f"The match begins. {MARKUP} goes first.")
    expect(ben.locator("#commitment")).not_to_have_text(commitment)
    assert not re.search("[0-9a-f]{64}", tv.locator("body").inner_text())
