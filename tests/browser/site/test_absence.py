import re

from playwright.sync_api import expect

from tests.support.browser import (
    call_api,
    check_page,
    check_small_phones,
    check_tv,
    quicken,
    sit_down,
    wait_for_table,
)
from tests.support.players import DICE, ok


def test_the_others_go_on_without_someone_who_is_away(devices, new_server):
    shop = new_server(GAMENIGHT_ABSENT_SECONDS="1", GAMENIGHT_BOT_SECONDS="600")
    ana, ben = (quicken(devices.phone(base_url=shop.url)) for _ in range(2))
    tv = devices.tv(base_url=shop.url)
    code = shop.guest("Hal").create(DICE)
    sit_down(ana, code, "Ana")
    sit_down(ben, code, "Benedetta Ross")
    expect(ana.locator("#seats .player").first).to_have_text(re.compile(r"Hal away \d+\ssec"))
    expect(ben.locator("#hold-up")).to_contain_text("The host, Hal, has been away for")
    ana.get_by_role("button", name="Take over as host").tap()
    ana.get_by_label("Who goes first").select_option(label="Benedetta Ross")
    ana.get_by_role("button", name="Start the match").tap()
    expect(ben.locator("#status")).to_contain_text("Your turn!")

    ben.goto("/rules/")
    tv.goto(f"/t/{code}/tv/")
    expect(tv.locator("#hold-up")).to_contain_text("Benedetta Ross has been away for")
    check_tv(tv, "tv-away")
    expect(ana.get_by_role("button", name="Go on without them")).to_be_visible()
    check_page(ana, "away")
    check_small_phones(ana, "away", on_screen="#claims")
    ana.get_by_role("button", name="Let a bot stand in").tap()
    expect(ana.locator("#log")).to_contain_text("A bot is playing for Benedetta Ross.")

    ben.get_by_role("link", name="Back to your table").tap()
    expect(ben.locator("#homecoming")).to_contain_text("Welcome back! A bot kept your seat")
    ben.locator("#homecoming").get_by_role("button", name="Close").tap()
    ben.reload()
    wait_for_table(ben)
    expect(ben.locator("#homecoming")).to_be_hidden()

    ben.goto("/rules/")
    ana.get_by_role("button", name="Go on without them").tap()
    ana.get_by_role("dialog").get_by_role("button", name="Go on").tap()
    expect(tv.locator("#log")).to_contain_text("The match goes on without Benedetta Ross.")
    ben.goto(f"/t/{code}/")
    expect(ben.locator("#homecoming")).to_contain_text("the others went on without you")

    devices.allow("status of 403")
    banned = call_api(ana, "me/")["id"]
    ok(shop.owner().post(f"people/{banned}/ban/", reason="Threw the dice"))
    expect(ana.get_by_text("Threw the dice")).to_be_visible()
