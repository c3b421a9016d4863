import contextlib

from django.core.management import call_command
from playwright.sync_api import expect

from tests.support.browser import (
    Devices,
    check_page,
    check_small_phones,
    check_tv,
    table_code,
    wait_for_table,
)


def test_a_new_game_that_is_announced_by_an_entry_point_can_be_played(
    chromium, new_server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    call_command("new_game", "high_card")
    installed = tmp_path / "high_card-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: high_card\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[gamenight.games]\nhigh-card = high_card\n")
    server = new_server(PYTHONPATH=tmp_path, GAMENIGHT_BOT_SECONDS=0)
    with chromium.in_use(), contextlib.closing(Devices(chromium, server.url)) as devices:
        phone, tv = devices.phone(), devices.tv()
        phone.goto("/rules/high-card/")
        expect(phone.get_by_text("The highest card scores a point")).to_be_visible()
        phone.get_by_role("button", name="Play a practice match").click()
        wait_for_table(phone)
        check_page(phone, "new-game-phone")
        check_small_phones(phone)
        tv.goto(f"/t/{table_code(phone)}/tv/")
        hand = phone.locator(".trick-hand button:enabled")
        for left in (3, 2, 1):
            expect(hand).to_have_count(left)
            wait_for_table(phone)
            if left == 2:
                check_tv(tv, "new-game-tv")
            hand.last.click()
        expect(phone.locator("#result")).to_be_visible()
        expect(phone.get_by_text("wins the round with the").first).to_be_attached()
